package base

import (
	"maps"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
)

// otherReleases lists the providers that the revision runs and the work tree does not.
// Where the revision locks nothing, it runs the work tree's version if its constraints allow that.
func otherReleases(work *terraform.WorkingDir, checkout *planner.Checkout) []terraform.Release {
	wanted := config.Requirements(checkout.Dir, checkout.DataDir, work.OpenTofu()).Constraints(work.Registry())
	for provider, lock := range checkout.Locks {
		wanted[provider] = lock.Version
	}
	settings := work.CLIConfig()
	var releases []terraform.Release
	for _, provider := range slices.Sorted(maps.Keys(wanted)) {
		hashes := checkout.Locks[provider].Hashes
		release := terraform.Release{Provider: provider, Version: wanted[provider], Hashes: hashes}
		if !settings.Overrides(provider) && !release.Allows(work.Locks[provider].Version) {
			releases = append(releases, release)
		}
	}
	return releases
}

// withWorkTreeVersions keeps the revision's version only of a provider that the work tree has dropped.
func withWorkTreeVersions(work *terraform.WorkingDir, own []terraform.Release) (_ []terraform.Release, isUpgrade bool) {
	releases := slices.Clone(own)
	for i, release := range releases {
		if lock, isKept := work.Locks[release.Provider]; isKept {
			releases[i].Version, releases[i].Hashes, isUpgrade = lock.Version, lock.Hashes, true
		}
	}
	return releases, isUpgrade
}
