package parser

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
)

// locks are the lock files that the user named. Each is read once, since it may be a pipe.
type locks struct {
	options           Options
	current, previous config.LockFile
}

func readLocks(options Options) (named locks, err error) {
	named.options = options
	if options.Lock != "" {
		named.current, err = config.ReadLockFile(options.resolve(options.Lock))
	}
	if err == nil && options.PreviousLock != "" {
		named.previous, err = config.ReadLockFile(options.resolve(options.PreviousLock))
	}
	return named, err
}

// currentFor returns the lock file that a run was made under, or nil.
func (l locks) currentFor(run *merged) (config.LockFile, error) {
	if l.current != nil && len(l.current) == 0 {
		run.Warn("The file given to --lock is empty: it locks no provider.")
	}
	if l.previous != nil && len(l.previous) == 0 {
		run.Warn("The file given to --previous-lock is empty: it locks no provider, so no upgrade can be seen.")
	}
	// A recording has its own entries, no one lock file is that of several units, and a test's is gone.
	if l.current != nil || run.log.Recording != nil || run.log.Interleaved || run.InAcceptanceTest {
		return l.current, nil
	}
	if run.lock != nil {
		return run.lock, nil
	}
	found, err := findLock(run, l.options)
	mayHaveLock := run.Tool.Version == "" || run.Tool.Since("0.14")
	if found == nil && err == nil && mayHaveLock && !run.log.Numbered {
		name := filepath.Join(run.Unit, config.LockFileName)
		run.Warn("No %s was found beside the log or in this directory; name it with --lock to compare versions.", name)
	}
	return found, err
}

// findLock returns nil when there is no lock file.
func findLock(run *merged, options Options) (config.LockFile, error) {
	for _, dir := range rootModuleCandidates(run, options) {
		if holdsLock(dir) {
			return config.ReadLockFile(filepath.Join(dir, config.LockFileName))
		}
	}
	return nil, nil
}

// lockedVersion also matches across the default registries, since a move to OpenTofu changes the host.
func lockedVersion(file config.LockFile, source address.Provider) string {
	if entry, locked := file[source]; locked {
		return entry.Version
	}
	for other, entry := range file {
		if other.Short() == source.Short() {
			return entry.Version
		}
	}
	return ""
}

// impliedProvider serves a plan known only by its text, by Terraform's own default: aws_vpc belongs to aws.
// It returns "" unless exactly one provider fits.
func impliedProvider(file config.LockFile, resource address.Instance) address.Provider {
	name, _, _ := strings.Cut(resource.Config().Type(), "_")
	sources := append(slices.Collect(maps.Keys(file)), address.BuiltIn)
	sources = slices.DeleteFunc(sources, func(source address.Provider) bool { return source.Type() != name })
	if len(sources) != 1 {
		return ""
	}
	return sources[0]
}
