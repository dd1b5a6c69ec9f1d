package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file classifies an update or a replacement by the state and the configuration beside a plain log.
// The state stands in for the prior, and what is written for the plan. That is never proof.

// byWritten reports false where the two show no cause.
func (c change) byWritten(hasReason bool) (Finding, bool) {
	beside := c.detail.Directory
	if beside == nil {
		return Finding{}, false
	}
	if beside.Tainted && c.resource.Action == evidence.Replace && !hasReason {
		return Finding{Result: tainted.label(realChange("The state marks the object as tainted."))}, true
	}
	states := c.statesFromDirectory(c.resource)
	guess := c.withStates(&states)
	differences := guess.differences()
	if len(differences) == 0 {
		return guess.byMarks()
	}
	for i := range differences {
		differences[i].Unanswered = true
	}
	finding := guess.byAttributes(differences, hasReason)
	finding.Result = unproved(finding.Result)
	for i, d := range finding.Differences {
		finding.Differences[i].Result = unproved(d.Result)
	}
	// The log's own lines may know more of a value that only comes or goes.
	return finding, finding.Verdict != Unknown || c.withoutValues().Verdict == Unknown
}

// unproved takes from a rule's result what it would claim of the plan's own states.
func unproved(j Result) Result {
	j.Proved = false
	if j.Cause == ConfigEdit {
		j.Why = "The configuration asks for another value than the state holds."
		return configEdit.label(j)
	}
	return j
}

// byMarks is for an update whose block sets nothing new, but in which a value becomes sensitive or ceases to be.
func (c change) byMarks() (Finding, bool) {
	beside := c.detail.Directory
	finding := Finding{Result: sensitivityOnly.label(suspect("", "The configuration and the state differ only in "+
		"what is sensitive.").byCore())}
	marks := beside.NewMarks
	// A value from another resource may have its mark from that one's schema.
	if len(c.sourcesOf(nil)) == 0 {
		marks = slices.Concat(marks, beside.LostMarks)
	}
	for _, mark := range marks {
		stored, written := c.Prior.At(mark), beside.Written.At(mark)
		if written.Present() && stored.Present() && sameButForEmptiness(stored, written) {
			d := c.difference(mark, stored, written, alike.Equivalence{})
			d.Causing, d.Unanswered, d.Result = true, true, finding.Result
			finding.Differences = append(finding.Differences, d)
		}
	}
	return finding, c.resource.Action == evidence.Update && len(finding.Differences) > 0
}

// whyNoValues says, for a change that has no states, what the files beside the log leave open.
func (c change) whyNoValues() string {
	if !c.detail.StoredBeside().Present() || !c.detail.Directory.Written.Present() {
		return "The evidence has the action, but not the values behind it."
	}
	what := "The state holds all that the configuration sets"
	if c.detail.Directory.Written.Contains(value.Absent) {
		what += ", as far as that can be evaluated"
	}
	return what + ". So the refresh read another value, an argument was removed, or the provider adds one."
}

// statesFromDirectory returns the states that the files suggest. They are absent where the files have none.
func (g graph) statesFromDirectory(resource *evidence.Resource) evidence.States {
	stored := resource.Detail.StoredBeside()
	if !stored.Present() {
		return evidence.States{}
	}
	prior := refreshedState(resource, stored)
	planned := expectedPlan(prior, resource.Detail.Directory.Written)
	for _, d := range value.Diff(prior, planned) {
		isLeftOut := d.Before.Empty() && slices.ContainsFunc(resource.BlocksLeftOut, d.Path.Same)
		if isLeftOut || (len(g.tolerated) > 0 && g.tolerated[toleranceOf(resource, d)]) {
			planned = planned.Set(d.Path, d.Before)
		}
	}
	return evidence.States{Upgraded: stored, Prior: prior, Config: planned, Planned: planned}
}

// refreshedState returns the stored object with each value that the log shows the refresh to have changed.
func refreshedState(resource *evidence.Resource, stored value.Value) value.Value {
	for _, note := range resource.RefreshNotes {
		if len(note.Path) > 0 && note.Now.Present() && value.Roughly(stored.At(note.Path), note.Was) {
			stored = stored.Set(note.Path, note.Now)
		}
	}
	return withAPIDrift(resource, stored)
}

// tolerance is a difference between the state and the configuration that a provider plans no change for.
type tolerance struct {
	resourceType, path string
	kind               alike.Kind
}

func toleranceOf(resource *evidence.Resource, d value.Difference) tolerance {
	equivalence, _ := alike.CompareAt(d.Path, d.Before, d.After)
	names := slices.DeleteFunc(slices.Clone(d.Path), func(step value.Step) bool { return !step.Named() })
	return tolerance{resource.Address.Config().Type(), names.String(), equivalence.Kind}
}

// findTolerances goes by the unchanged objects. If one's policy is written with other spacing than it is stored, the
// same is no cause in another object of its type.
func findTolerances(run *evidence.Run) map[tolerance]bool {
	tolerated := map[tolerance]bool{}
	for _, resource := range run.Resources {
		stored := resource.Detail.StoredBeside()
		if resource.Action != evidence.NoOp || !stored.Present() {
			continue
		}
		for _, d := range value.Diff(stored, expectedPlan(stored, resource.Detail.Directory.Written)) {
			tolerated[toleranceOf(resource, d)] = true
		}
	}
	return tolerated
}
