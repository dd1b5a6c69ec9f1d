package parser

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/configuration"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// locks are the lock files that the user named. Each is read once, since it may be a pipe.
type locks struct {
	options           Options
	current, previous configuration.LockFile
}

func readLocks(options Options) (named locks, err error) {
	named.options = options
	if options.Lock != "" {
		named.current, err = configuration.ReadLockFile(options.resolve(options.Lock))
	}
	if err == nil && options.PreviousLock != "" {
		named.previous, err = configuration.ReadLockFile(options.resolve(options.PreviousLock))
	}
	return named, err
}

func (l locks) addTo(run *tracelog.Run) (err error) {
	current := l.current
	// A recording has its own entries, and no one lock file is that of several units.
	if current == nil && run.Recording == nil && !run.Interleaved {
		if current, err = findLock(run, l.options); err != nil {
			return err
		}
		if current == nil && (run.Tool.Version == "" || run.Since("0.14")) {
			run.Warn("No %s was found beside the log or in this folder; name it with --lock to compare versions.", filepath.Join(run.Unit, configuration.LockFileName))
		}
	}
	if current != nil {
		run.Add(evidence.LockFile)
		guessProviders(run, current)
	}
	if l.previous != nil {
		run.Add(evidence.PreviousLock)
	}
	for _, source := range slices.Sorted(maps.Keys(run.Providers)) {
		provider := run.Providers[source]
		if provider.Previous = lockedVersion(l.previous, source); current != nil {
			provider.Locked = lockedVersion(current, source)
		}
		switch {
		case provider.Overridden:
			run.Warn("%s is overridden, so the locked version is not what ran.", source.Short())
		case provider.Several:
			run.Warn("Several versions of %s ran, and the log does not always say which planned what.", source.Short())
		case provider.Ran != "" && provider.Locked != "" && provider.Ran != provider.Locked:
			run.Warn("%s %s ran, but the lock file has %s.", source.Short(), provider.Ran, provider.Locked)
		case current != nil && provider.Locked == "" && source != address.BuiltIn && run.Since("0.14"):
			run.Warn("The lock file has no entry for %s, so it may be empty, or another configuration's.", source.Short())
		}
	}
	return nil
}

// findLock returns nil when there is no lock file.
func findLock(run *tracelog.Run, options Options) (configuration.LockFile, error) {
	for _, dir := range []string{filepath.Dir(run.LogPath), "."} {
		path := filepath.Join(options.resolve(dir), filepath.FromSlash(run.Unit), configuration.LockFileName)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return configuration.ReadLockFile(path)
		}
	}
	return nil, nil
}

// lockedVersion also matches across the default registries, since a move to OpenTofu changes the host.
func lockedVersion(file configuration.LockFile, source address.Provider) string {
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

// guessProviders serves a plan known only by its text, by Terraform's own default: aws_vpc belongs to aws.
func guessProviders(run *tracelog.Run, file configuration.LockFile) {
	for _, object := range run.Objects {
		if object.Provider != "" || !object.Action.Changes() {
			continue
		}
		name, _, _ := strings.Cut(object.Address.Config().Type(), "_")
		sources := append(slices.Collect(maps.Keys(file)), address.BuiltIn)
		if sources = slices.DeleteFunc(sources, func(source address.Provider) bool { return source.Type() != name }); len(sources) == 1 {
			object.Provider = run.Provider(sources[0]).Address
		}
	}
}
