package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file says what new provider versions do to an object, by the plans of a base revision. An object that was edited
// too counts as an edit, so its Since alone would hide the upgrade's part.

// UpgradeEffect is what decides whether an upgrade is safe. Its answers are Unknown without a base revision.
type UpgradeEffect struct {
	Destroys evidence.Tristate
	// ChangesConfigured is about the values that the configuration sets, or set before the upgrade. Paths are those
	// that change, or may.
	ChangesConfigured evidence.Tristate
	Paths             []value.Path
}

func (c change) upgradeEffect(f Finding) UpgradeEffect {
	if c.Base == nil {
		return UpgradeEffect{}
	}
	effect := UpgradeEffect{Destroys: evidence.No, ChangesConfigured: evidence.No}
	if f.Since == SinceBase {
		return effect
	}
	if destroys(c.resource) {
		effect.Destroys = c.upgradeBrings(f, func(run *evidence.Run) evidence.Tristate {
			return evidence.TristateOf(destroys(c.objectInRun(run).Resource))
		})
	}
	lacksValues := c.resource.Action.Compares() && (!c.Prior.Present() || !c.Planned.Present())
	if f.Since == SinceUpgrade && (lacksValues || c.resource.Action == evidence.Create) {
		effect.ChangesConfigured = evidence.Unknown
	}
	for i := range f.Differences {
		d := &f.Differences[i]
		isEdit := f.Since != SinceUpgrade && c.Base.Upgraded == nil && d.edited == evidence.Yes
		if !d.Causing || isEdit {
			continue
		}
		brought := c.upgradeBrings(f, func(run *evidence.Run) evidence.Tristate { return c.attributeIn(run, d) })
		if changes := both(brought, c.changesConfigured(d)); changes != evidence.No {
			effect.Paths = append(effect.Paths, d.Path)
			if effect.ChangesConfigured != evidence.Yes {
				effect.ChangesConfigured = changes
			}
		}
	}
	return effect
}

func destroys(resource *evidence.Resource) bool {
	return resource.Action == evidence.Delete || (resource.Action == evidence.Replace && !resource.Forgets)
}

// upgradeBrings says whether the base revision plans a part of the change under the new providers, and not under its
// own.
func (c change) upgradeBrings(f Finding, plannedIn func(*evidence.Run) evidence.Tristate) evidence.Tristate {
	switch {
	case plannedIn(c.Base.Plan) == evidence.Yes:
		return evidence.No
	case f.Since == SinceUpgrade:
		return evidence.Yes
	case c.Base.Upgraded != nil:
		return plannedIn(c.Base.Upgraded)
	default:
		// The new providers could not plan the revision.
		return evidence.Unknown
	}
}

// changesConfigured says whether a difference lies in a value that the user wrote. Null against empty is no change.
func (c change) changesConfigured(d *Difference) evidence.Tristate {
	configuredBefore := c.counterpart(c.objectInRun(c.Base.Plan).states().Config, c.paired, d.Path)
	// Core gives a block that is not written as an empty list.
	isWritten := func(config value.Value) bool {
		return config.Present() && !config.Unset() && (config.Kind != value.List || !config.Empty())
	}
	switch {
	case sameButForEmptiness(d.Prior, d.Planned):
		return evidence.No
	case isWritten(configuredBefore) || isWritten(d.Config):
		return evidence.Yes
	case !d.Config.Present(), isInheritedMap(d) && hasContent(d.Prior):
		// Such a map may hold what the provider's block sets, as default tags.
		return evidence.Unknown
	default:
		return evidence.No
	}
}
