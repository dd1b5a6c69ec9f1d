package diagnose

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file compares the plan with those of a base revision, which --base makes against the same state.

func (c change) since() Since {
	switch {
	case c.Base == nil:
		return ""
	case c.Base.Rewritten[c.resource.Key()] || c.Base.Unverified[c.resource.Key()]:
		return SinceEdit
	case c.plannedAlikeIn(c.Base.Plan):
		return SinceBase
	case c.Base.Upgraded != nil && c.plannedAlikeIn(c.Base.Upgraded):
		return SinceUpgrade
	case c.upgradeUntried() && c.configuredAsIn(c.Base.Plan):
		return SinceUpgrade
	default:
		return SinceEdit
	}
}

// upgradeUntried reports whether the object's provider moved, and the base revision could not be planned under the new
// one.
func (c change) upgradeUntried() bool {
	return c.Base.Upgraded == nil && c.upgradeSince(c.objectInRun(c.Base.Plan)) != nil
}

// configuredAsIn reports whether another plan has the object, with no sign of other provider settings, or of another
// Config than the new schema demands.
func (c change) configuredAsIn(run *evidence.Run) bool {
	other := c.objectInRun(run)
	config := withoutForbidden(c.detail.Schema, other.states().Config)
	return config.Present() && sameConfigValue(config, c.Config, schemaMayDiffer, true) != evidence.No &&
		c.sameSettingsAs(other) != evidence.No
}

// objectInRun returns the object in one earlier run. Where that run lacks it, it has no action.
func (c change) objectInRun(run *evidence.Run) earlierObject {
	for _, earlier := range c.history {
		if resource := c.objectIn(earlier); earlier.Run == run && resource != nil {
			return earlierObject{run, resource}
		}
	}
	return earlierObject{run, &evidence.Resource{Provider: c.resource.Provider}}
}

// plannedAlikeIn reports whether another plan has the identical action, paths and values. What cannot be compared is
// not.
func (c change) plannedAlikeIn(run *evidence.Run) bool {
	other := c.objectInRun(run)
	then := other.states()
	sameAction := other.Action == c.resource.Action && other.CreateFirst == c.resource.CreateFirst
	if !sameAction || !slices.Equal(other.Invokes, c.resource.Invokes) {
		return false
	}
	if c.leavesTheState() {
		return true
	}
	if !then.Planned.Present() || !c.Planned.Present() {
		return false
	}
	// An edit can hide behind a value that the provider plans as unknown.
	configChanged := then.Config.Present() && c.Config.Present() &&
		sameConfigValue(then.Config, c.Config, schemaMayDiffer, true) == evidence.No
	marksChanged := !slices.EqualFunc(c.changeOf(other.Resource).changedMarks(), c.changedMarks(), value.Path.Same)
	return !configChanged && !marksChanged &&
		slices.EqualFunc(changesOf(then, *c.States), changesOf(*c.States, then), sameDifference)
}

// changesOf lists what a plan changes, less the attributes that only its own schema has and that it leaves unset or
// unknown.
func changesOf(own, other evidence.States) []value.Difference {
	prior := own.Prior
	if prior.Kind != value.Map {
		prior = value.MapOf(nil)
	}
	return slices.DeleteFunc(value.Diff(prior, own.Planned), func(d value.Difference) bool {
		inAnObject := d.Path[len(d.Path)-1].Kind == value.Attribute
		newAttribute := inAnObject && other.Planned.At(d.Path).Kind == value.Missing
		return newAttribute && (d.After.Kind == value.Unknown || d.After.Empty())
	})
}

func sameDifference(a, b value.Difference) bool {
	return a.Path.Same(b.Path) && sameInBothSchemas(a.Before, b.Before) && sameInBothSchemas(a.After, b.After)
}

// sameInBothSchemas is value.Equal, but for the attributes that one version lacks and the other leaves unset or
// unknown.
func sameInBothSchemas(a, b value.Value) bool {
	if value.Equal(a, b) {
		return true
	}
	if a.Kind == value.List && b.Kind == value.List {
		return slices.EqualFunc(a.Items(), b.Items(), sameInBothSchemas)
	}
	areObjects := a.Form == value.Object && b.Form == value.Object
	return areObjects && !slices.ContainsFunc(value.UnionKeys(a, b), func(name string) bool {
		lacks := func(missing, other value.Value) bool {
			return missing.Kind == value.Missing && (other.Kind == value.Unknown || other.Empty())
		}
		x, y := a.Field(name), b.Field(name)
		return !lacks(x, y) && !lacks(y, x) && !sameInBothSchemas(x, y)
	})
}

// attributeIn says whether another plan of the same state changes an attribute just as this one does.
func (c change) attributeIn(run *evidence.Run, d *Difference) evidence.Tristate {
	other := c.objectInRun(run)
	then := other.states()
	switch {
	case other.Action == evidence.NoOp:
		return evidence.No
	case !other.Action.Compares() || !then.Planned.Present():
		return evidence.Unknown
	default:
		return evidence.TristateOf(value.Equal(c.counterpart(then.Planned, c.Planned, d.Path), d.Planned))
	}
}

// onlyHeadPlans reports whether the base revision, under the same providers, lacks an attribute. Then an edit brought
// it, wherever that was made: in the provider's block, in a module, or in a file.
func (c change) onlyHeadPlans(d *Difference) bool {
	if c.Base == nil || c.upgradeUntried() || (d.configured != evidence.Yes && d.Equivalence.Kind == alike.Emptiness) {
		return false
	}
	underSameProviders := cmp.Or(c.Base.Upgraded, c.Base.Plan)
	// The remote object may have changed between the two plans.
	priorThen := c.counterpart(c.objectInRun(underSameProviders).states().Prior, c.paired, d.Path)
	samePrior := d.refreshed != evidence.Yes || value.Equal(priorThen, d.Prior)
	return samePrior && c.attributeIn(underSameProviders, d) == evidence.No
}

// onlyUpgradeBrings reports whether the base revision plans an attribute under the new providers, and not under its
// own.
func (c change) onlyUpgradeBrings(d *Difference) bool {
	upgraded := c.Base != nil && c.Base.Upgraded != nil
	return upgraded && c.attributeIn(c.Base.Upgraded, d) == evidence.Yes && c.attributeIn(c.Base.Plan, d) == evidence.No
}
