package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// upgradeSince returns the change of version between an earlier plan and this one, or nil.
func (c change) upgradeSince(earlier past) *Upgrade {
	from, to := earlier.run.VersionOf(earlier.Resource), c.VersionOf(c.resource)
	if from != to && from != "" && to != "" {
		return &Upgrade{verdict.Provider, from, to}
	}
	return c.coreUpgradeSince(earlier)
}

func (c change) coreUpgradeSince(earlier past) *Upgrade {
	if from, to := earlier.run.Tool.Version, c.Tool.Version; from != to && from != "" && to != "" {
		return &Upgrade{verdict.Core, from, to}
	}
	return nil
}

// lockedUpgrade returns the change of version that --previous-lock shows, or nil.
func (c change) lockedUpgrade() *Upgrade {
	provider, to := c.Providers[c.resource.Provider], c.VersionOf(c.resource)
	if provider == nil || provider.Previous == "" || provider.Previous == to || to == "" {
		return nil
	}
	return &Upgrade{verdict.Provider, provider.Previous, to}
}

func (c change) cameWith(j Judgement) *Upgrade {
	if !j.Verdict.Noise() && j.Verdict != verdict.Unknown {
		return nil
	}
	if clean, found := c.cleanPlan(); found {
		return c.upgradeSince(clean)
	}
	// Without an earlier plan, only the faults that new versions bring are laid to one.
	if len(c.pasts[c.resource.Key()]) == 0 && j.Origin == verdict.Provider && (j.Stage == verdict.Plan || j.Stage == verdict.Upgrade || j.Cause == NewDefault) {
		return c.lockedUpgrade()
	}
	return nil
}

// broughtByVersion is a proof: state, remote value and configuration are all as in a clean plan, and only a version is not.
func (c change) broughtByVersion(d *Difference) Judgement {
	clean, found := c.cleanPlan()
	if !found || c.upgradeSince(clean) == nil || d.refreshed != evidence.No {
		return Judgement{}
	}
	sameConfig := d.Config.Present() && value.Equal(clean.at(configOf, c.Config, d.Path), d.Config)
	switch {
	case d.configured == evidence.Yes && !sameConfig, d.configured == evidence.Unsure:
		return Judgement{}
	// A value that the resource's block does not set may come from the provider's block or from a file.
	case d.configured == evidence.No && (d.Prior.Kind != value.Null || !d.Planned.Scalar() || c.sameSettings(clean) == evidence.No):
		return Judgement{}
	}
	j := spurious(ProviderUpgrade, verdict.Plan, "The same state and configuration planned no change under the earlier version, and the refresh changed nothing here.")
	if before := clean.at(priorOf, c.Prior, d.Path); c.upgraderLost(d) || c.resource.SchemaUpgraded && hasContent(before) && !value.Roughly(before, d.Prior) {
		j.Stage = verdict.Upgrade
	} else if before.Present() && !value.Roughly(before, d.Prior) {
		// The earlier refresh saw another value, so the remote object may have changed since.
		j = unproved(j, "But the earlier plan began from another value.")
	}
	if c.upgradeSince(clean).Of == verdict.Core {
		j.Cause = CoreUpgrade
		return byCore(j)
	}
	return j
}

// sameSettings says whether the provider's own block is as it was in the earlier plan.
func (c change) sameSettings(earlier past) evidence.Fact {
	then, now := earlier.run.Settings[c.resource.Provider.Type()], c.Settings[c.resource.Provider.Type()]
	absent := func(v value.Value) bool { return !v.Present() }
	switch {
	case len(then) == 0 || len(now) == 0 || slices.ContainsFunc(then, absent) || slices.ContainsFunc(now, absent):
		return evidence.Unsure
	case value.Pairs(then, now, value.Roughly):
		return evidence.Yes
	default:
		return evidence.No
	}
}

// upgraderLost reports whether the state file, which only a recording has, held what the upgraded state lacks.
func (c change) upgraderLost(d *Difference) bool {
	raw := counterpart(c.Stored, c.Prior, d.Path, anyElement)
	return hasContent(raw) && d.Stored.Present() && !value.Roughly(raw, d.Stored)
}

// lostValue judges a configured value that the state lacks after a state upgrade or an import.
func (c change) lostValue(d *Difference) Judgement {
	raw := counterpart(c.Stored, c.Prior, d.Path, anyElement)
	imported := c.resource.Imported || slices.ContainsFunc(c.pasts[c.resource.Key()], func(p past) bool { return p.Imported })
	switch {
	case c.upgraderLost(d) && value.Roughly(raw, d.Planned):
		return suspect(UpgradeGap, verdict.Upgrade, "The state file has the configured value, and the provider's state upgrade changed it.")
	case !d.Prior.Zero() || d.Prior.Kind == value.Missing || d.configured == evidence.No:
		return Judgement{}
	case c.resource.SchemaUpgraded && !raw.Present() && !c.heldAnotherBefore(d):
		return suspect(UpgradeGap, verdict.Upgrade, "The provider upgraded this object's state, and left a zero value where the configuration has another. An edit would look the same.")
	case imported:
		return suspect(ImportGap, verdict.Read, "The object was imported, and the provider's read left this value out. The remote object may also really lack it.")
	default:
		return Judgement{}
	}
}

// heldAnotherBefore reports whether an earlier, clean plan shows that the planned value is not the one that was lost.
func (c change) heldAnotherBefore(d *Difference) bool {
	clean, found := c.cleanPlan()
	before := clean.at(priorOf, c.Prior, d.Path)
	return found && before.Present() && !value.Roughly(before, d.Planned)
}

// providerDefault judges a value that the provider plans although the resource's block does not set it.
func (c change) providerDefault(d *Difference) Judgement {
	isNew := d.Prior.Kind == value.Null && d.Planned.Scalar()
	clean, wasClean := c.cleanPlan()
	switch {
	case d.configured == evidence.Unsure && isNew && len(c.additions[additionAt(d.Path, d.Planned)]) >= manyTypes:
		return suspect(NewDefault, "", "Resources of several types gain the same attribute with the same value, as they do from a new provider version.")
	case d.configured != evidence.No || d.Planned.Unset() || d.Planned.Empty():
		return Judgement{}
	case isNew && (!wasClean || c.sameSettings(clean) != evidence.No):
		return suspect(NewDefault, verdict.Plan, "The state and the configuration are both null, and the provider plans a value of its own.")
	case wasClean && c.upgradeSince(clean) != nil && c.sameSettings(clean) != evidence.No && d.Path[len(d.Path)-1].Kind != value.Key && d.Planned.Kind != value.Map &&
		clean.at(configOf, c.Config, d.Path).Unset():
		return suspect(NewDefault, verdict.Plan, "Neither configuration sets the value, and the new version plans another than the state holds.")
	case d.refreshed == evidence.No:
		return asked(Inherited, "The resource's block does not set the value. It comes from the provider's block, or an argument was removed and its default returns.")
	default:
		return Judgement{}
	}
}

// manyTypes is how many resource types must share an addition before it looks like a provider's doing.
const manyTypes = 3

// addition is a top-level attribute that goes from null to a constant.
type addition struct{ name, constant string }

func additionAt(path value.Path, planned value.Value) addition {
	if len(path) != 1 {
		return addition{}
	}
	return addition{path.Top(), planned.Text}
}

func countAdditions(run *evidence.Run) map[addition]map[string]bool {
	additions := map[addition]map[string]bool{}
	for _, resource := range run.Resources {
		if resource.Action != evidence.Update || resource.Detail == nil {
			continue
		}
		planned := resource.Detail.Planned
		for i, name := range planned.Keys {
			if key := additionAt(value.Attr(name), planned.Items[i]); planned.Items[i].Scalar() && resource.Detail.Prior.Field(name).Kind == value.Null {
				if additions[key] == nil {
					additions[key] = map[string]bool{}
				}
				additions[key][resource.Address.Config().Type()] = true
			}
		}
	}
	return additions
}
