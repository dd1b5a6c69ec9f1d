package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file adds to a finding what a change of the provider's version has to do with it. It changes no verdict.

// NotRefreshed is the cause of a new attribute that no refresh has filled in.
const NotRefreshed Cause = "not-refreshed"

var notRefreshed = Rule{
	Cause: NotRefreshed, Title: "a new attribute, planned without a refresh",
	Advice: Advice{Text: "Plan again without `-refresh=false`.", NoEdit: true},
	Remedy: Remedy{Confirm: ByAdvice},
}

func (c change) explainUpgrade(finding *Finding) {
	if finding == nil {
		return
	}
	before := c.underOtherVersion()
	allPlannedBefore := len(finding.Differences) > 0 && finding.Differences[0].Causing
	for i := range finding.Differences {
		d := &finding.Differences[i]
		if !d.Causing {
			break
		}
		if c.wasPlannedIn(before, d) {
			d.PlannedUnder = before.run.VersionOf(before.Resource)
		} else {
			d.SchemaChange, allPlannedBefore = c.schemaChangeAt(d), false
		}
		if !c.awaitsRefresh(d) {
			continue
		}
		decides := i == 0 && finding.Cause == d.Cause && finding.Verdict == d.Verdict && finding.Proved == d.Proved
		d.Result = Result{
			Verdict: d.Verdict, Proved: d.Proved, Cause: NotRefreshed, Origin: ByProvider, Stage: AtPlan,
			Why: "Only a refresh fills in a new attribute, and this plan skipped the refresh.",
		}
		if decides {
			finding.Result = d.Result
		}
	}
	if allPlannedBefore && before.Action == c.resource.Action && finding.Since != SinceUpgrade {
		finding.PlannedUnder, finding.CameWith = finding.Differences[0].PlannedUnder, nil
	}
}

// wasPlannedIn reports whether an earlier plan of the object had the very same difference.
func (c change) wasPlannedIn(earlier earlierObject, d *Difference) bool {
	if !earlier.Action.Compares() || value.Equal(d.Prior, d.Planned) {
		return false
	}
	then := earlier.states()
	prior := c.counterpart(then.Prior, c.paired, d.Path)
	// Every update makes computed values unknown, so that is the same difference only if nothing else differed.
	mayHaveFollowed := d.Planned.Kind == value.Unknown && d.configured != evidence.Yes && c.changesKnownValue(earlier)
	return prior.Present() && value.Equal(prior, d.Prior) && !mayHaveFollowed &&
		c.attributeIn(earlier.run, d) == evidence.Yes
}

func (c change) changesKnownValue(earlier earlierObject) bool {
	return c.once("changed a known value", nil, func() evidence.Tristate {
		then := earlier.states()
		isKnown := func(d value.Difference) bool { return d.After.Kind != value.Unknown }
		return evidence.TristateOf(slices.ContainsFunc(value.Diff(then.Prior, then.Planned), isKnown))
	}) == evidence.Yes
}

// awaitsRefresh reports whether noise lies in a new attribute that the configuration leaves to the provider, which had
// no chance to read it.
func (c change) awaitsRefresh(d *Difference) bool {
	return c.resource.Refreshed == evidence.No && d.SchemaChange.Kind == NewAttribute && d.Verdict.Noise() &&
		d.configured != evidence.Yes
}
