package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// versionProof is for a change that a clean plan lacked, when nothing but a version has changed since.
var versionProof = proof{
	conditions: slices.Concat([]condition{
		{
			name:  "an earlier plan was clean for the object",
			holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(c.clean().wasClean()) },
		},
		{
			name:  "a version differs",
			holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(c.upgradeSince(c.clean()) != nil) },
		},
		{
			name:  "it is the same object in the same state",
			doubt: "nothing shows that both plans read the same state",
			holds: func(c change, _ *Difference) evidence.Tristate { return c.sameStateAsCleanPlan() },
		},
		{
			name:  "the configuration of the attribute is the same",
			holds: change.configuredAsInCleanPlan,
		},
		{
			name:  "this refresh left the attribute as it was",
			doubt: "this refresh may have changed the value",
			holds: func(c change, d *Difference) evidence.Tristate {
				return c.refreshUnchanged("now", c.resource, *c.States, d)
			},
		},
		{
			name:  "the earlier refresh left the attribute as it was",
			doubt: "the earlier refresh may have changed the value",
			holds: func(c change, d *Difference) evidence.Tristate {
				return c.refreshUnchanged("then", c.clean().Resource, c.clean().states(), d)
			},
		},
		{
			name:  "ignore_changes did not make the earlier plan clean",
			doubt: "`ignore_changes` applied in the earlier plan",
			holds: func(c change, d *Difference) evidence.Tristate {
				then := c.clean()
				coveredOthers := len(then.Ignored) > 0 && !slices.Contains(then.Ignored, d.Path.Top())
				return yesIf(!then.Ignores || coveredOthers || then.run.SameConfiguration || c.onlyUpgradeBrings(d))
			},
		},
		{
			name:  "the provider's settings are the same",
			doubt: "the provider's block may have been edited too",
			holds: func(c change, d *Difference) evidence.Tristate {
				if c.onlyUpgradeBrings(d) {
					return evidence.Yes
				}
				same := c.sameSettingsAs(c.clean())
				// Such a map is nearly always the provider block's own, as default tags are.
				if same == evidence.Unknown && isInheritedMap(d) {
					return evidence.No
				}
				return same
			},
		},
		{
			name:  "a value of the provider's own came from the same environment",
			doubt: "the value may come from the environment or a file, which may have changed too",
			holds: func(c change, d *Difference) evidence.Tristate {
				providersOwn := !d.Planned.Empty() && !d.Planned.Unset() && !value.Roughly(d.Config, d.Planned)
				return yesIf(!providersOwn || c.clean().run.SameEnvironment)
			},
		},
	}, wholeDifference),
	claim: func(c change, d *Difference) Result {
		const sameInput = "The same state and configuration planned no change under "
		switch upgrade := c.upgradeSince(c.clean()); {
		case upgrade != nil && upgrade.Of == ByCore && c.clean().run.Tool.Name != c.Tool.Name:
			return Result{
				Cause: CoreUpgrade, Origin: ByCore,
				Why: sameInput + upgrade.From + ", before the switch to " + upgrade.To + ".",
			}
		case upgrade != nil && upgrade.Of == ByCore:
			return Result{Cause: CoreUpgrade, Origin: ByCore, Why: sameInput + "the earlier version."}
		}
		j := Result{Cause: ProviderUpgrade, Origin: ByProvider, Stage: AtPlan, Why: sameInput + "the earlier version."}
		priorThen := c.counterpart(c.clean().states().Prior, c.paired, d.Path)
		if c.upgraderChanged(d) || (hasContent(priorThen) && !value.Roughly(priorThen, d.Prior)) {
			j.Stage = AtUpgrade
		}
		return j
	},
}

func (c change) configuredAsInCleanPlan(d *Difference) evidence.Tristate {
	if c.clean().run.SameConfiguration {
		return evidence.Yes
	}
	// An argument that had been set would have left its value in the state.
	same := yesIf(d.configured == evidence.No && d.Prior.Kind == value.Null)
	if then := c.clean().asReferenceRun(); then.config.Present() && c.Config.Present() {
		same = c.sameConfigAs(then, d)
	}
	if same == evidence.Unknown && c.onlyUpgradeBrings(d) {
		return evidence.Yes
	}
	return same
}

// refreshUnchanged says whether one run's refresh returned exactly the stored value of an attribute.
func (c change) refreshUnchanged(
	run string, resource *evidence.Resource, states evidence.States, d *Difference,
) evidence.Tristate {
	prefix := c.stablePrefix(d.Path)
	return c.once("refresh left "+run, prefix, func() evidence.Tristate {
		stored, read := states.Upgraded.At(prefix), states.Prior.At(prefix)
		switch {
		case resource.Refreshed == evidence.No:
			return evidence.Yes
		case !stored.Present() || !read.Present() || states.FromPlanText():
			noted := slices.ContainsFunc(resource.RefreshNotes, func(note evidence.Note) bool {
				return note.Path.Overlaps(prefix)
			})
			return yesIf(resource.WarnsOfRefresh && !noted)
		case value.Equal(stored, read):
			return evidence.Yes
		case sameButForEmptiness(stored, read):
			return evidence.Unknown
		default:
			return evidence.No
		}
	})
}

func isInheritedMap(d *Difference) bool {
	return d.configured == evidence.No && (d.Planned.Kind == value.Map || d.Path[len(d.Path)-1].Kind == value.Key)
}

// sameSettingsAs says whether the provider instance that serves the object is set up as in an earlier plan.
func (c change) sameSettingsAs(earlier earlierObject) evidence.Tristate {
	return c.once("same settings", nil, func() evidence.Tristate {
		if earlier.run.SameConfiguration || (earlier.NoProviderBlock && c.resource.NoProviderBlock) {
			return evidence.Yes
		}
		if earlier.Detail != nil && earlier.Detail.Settings != "" && c.detail.Settings != "" {
			return evidence.TristateOf(earlier.Detail.Settings == c.detail.Settings)
		}
		kind := c.resource.Provider.Type()
		return sameDumpedSettings(earlier.run.ProviderSettings[kind], c.ProviderSettings[kind])
	})
}

// sameDumpedSettings compares the dump files of Configure. They name no alias, so with several that differ
// nothing says which one serves the object.
func sameDumpedSettings(then, now []value.Value) evidence.Tristate {
	all := slices.Concat(then, now)
	switch {
	case len(then) == 0 || len(now) == 0 || slices.ContainsFunc(all, func(v value.Value) bool { return !v.Present() }):
		return evidence.Unknown
	case !value.Pairs(then, now, value.Roughly):
		return evidence.No
	default:
		differs := func(v value.Value) bool { return sameConfigValue(all[0], v, schemaMayDiffer, true) != evidence.Yes }
		return yesIf(!slices.ContainsFunc(all, differs))
	}
}
