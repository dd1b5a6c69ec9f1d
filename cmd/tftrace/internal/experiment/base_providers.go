package experiment

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
)

// This file gets the providers of the base revision. The mirror keeps the user's lock file and packages, and those that
// differ are swapped in. So a provider that only the work tree has is at hand, should the state already hold its resources.

// baseProviders are the swaps for each plan of the base revision. Without an upgrade, upgraded is nil.
type baseProviders struct{ own, upgraded []recorder.Swap }

// takeBaseLock returns the base's lock file, which is empty if git has none, and puts the user's in its place.
func (b *basePlanner) takeBaseLock(ctx context.Context) (config.LockFile, error) {
	path := filepath.Join(b.mirror.original, config.LockFileName)
	var locks config.LockFile
	if _, err := repository(b.mirror.original).git(ctx, "cat-file", "-e", b.commit+":./"+config.LockFileName); err == nil {
		if locks, err = config.ReadLockFile(b.mirror.path(path)); err != nil {
			return nil, err
		}
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return locks, b.mirror.clear(path)
	}
	if err != nil {
		return nil, err
	}
	return locks, b.mirror.put(path, content)
}

// otherReleases lists those that the base runs and the work tree does not.
// Where nothing is locked, it runs the work tree's version if its constraints allow that.
func (b *basePlanner) otherReleases(locks config.LockFile) []terraform.Release {
	required := config.Requirements(b.mirror.Dir, b.mirror.DataDir, b.folder.OpenTofu())
	wanted := required.Constraints(b.folder.Registry())
	for provider, lock := range locks {
		wanted[provider] = lock.Version
	}
	settings := b.folder.CLIConfig()
	var releases []terraform.Release
	for _, provider := range slices.Sorted(maps.Keys(wanted)) {
		release := terraform.Release{Provider: provider, Version: wanted[provider], Hashes: locks[provider].Hashes}
		if !settings.Overrides(provider) && !release.Allows(b.folder.Locks[provider].Version) {
			releases = append(releases, release)
		}
	}
	return releases
}

func (b *basePlanner) installProviders(ctx context.Context, locks config.LockFile) (baseProviders, error) {
	var providers baseProviders
	isUpgrade := false
	for _, release := range b.otherReleases(locks) {
		old, err := b.install(ctx, release)
		if err != nil {
			return providers, fmt.Errorf("%s %s could not be installed (--plugin-dir names a folder that has it): %w",
				release.Provider.Short(), release.Version, err)
		}
		if _, isLocked := locks[release.Provider]; !isLocked && release.Version != old.Version {
			b.warn("%s does not lock %s, so it was planned with %s, which its constraints allow.",
				b.Ref, release.Provider.Short(), old.Version)
		}
		current := old
		if lock, isKept := b.folder.Locks[release.Provider]; isKept {
			isUpgrade = true
			current.Version = lock.Version
			if current.Executable, err = b.folder.Executable(release.Provider); err != nil {
				return providers, err
			}
		}
		providers.own = append(providers.own, old)
		providers.upgraded = append(providers.upgraded, current)
	}
	if !isUpgrade {
		providers.upgraded = nil
	}
	return providers, nil
}

// install prefers a package that is on this machine. One that is unpacked may lack a hash in the lock file, so it goes on.
func (b *basePlanner) install(ctx context.Context, release terraform.Release) (recorder.Swap, error) {
	b.Progress(fmt.Sprintf("Installing %s %s", release.Provider.Short(), release.Version))
	var failure error
	for _, pluginDir := range append(b.folder.LocalMirrors(release), b.PluginDir) {
		dir, err := os.MkdirTemp(b.scratch, "provider")
		if err != nil {
			return recorder.Swap{}, err
		}
		release.PluginDir = pluginDir
		executable, err := b.folder.Install(ctx, release, dir)
		if err != nil {
			failure = err
			continue
		}
		chosen, err := config.ReadLockFile(filepath.Join(dir, config.LockFileName))
		version := chosen[release.Provider].Version
		return recorder.Swap{Provider: release.Provider, Version: version, Executable: executable, MayGoUnused: true}, err
	}
	return recorder.Swap{}, failure
}
