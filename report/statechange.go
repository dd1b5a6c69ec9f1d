package report

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file redacts what a plan does to the state alone.

// refresh is what the refresh did to one object, and whether the baseline has that.
type refresh struct {
	diagnose.Refresh
	known bool
}

func refreshesOf(all []diagnose.Refresh, known map[*evidence.StateChange]bool) map[*evidence.StateChange]refresh {
	refreshes := make(map[*evidence.StateChange]refresh, len(all))
	for _, r := range all {
		refreshes[r.StateChange] = refresh{r, known[r.StateChange]}
	}
	return refreshes
}

// reported keeps, under --provider, the changes of that provider and those that have none, as outputs do.
func reported(changes []evidence.StateChange, provider string) []*evidence.StateChange {
	var kept []*evidence.StateChange
	for i, change := range changes {
		if provider == "" || change.Provider == "" || change.Provider.Named(provider) {
			kept = append(kept, &changes[i])
		}
	}
	slices.SortStableFunc(kept, func(a, b *evidence.StateChange) int {
		return cmp.Or(address.Compare(a.Address, b.Address), cmp.Compare(a.Kind, b.Kind))
	})
	return kept
}

func stateChanges(
	run *evidence.Run, refreshes map[*evidence.StateChange]refresh, provider string, policy *redact.Policy,
) []document.StateChange {
	var changes []document.StateChange
	for _, change := range reported(run.StateChanges, provider) {
		shown := namedStateChange(run, change, policy)
		shown.Attributes = stateAttributes(policy.Scope(&change.Resource), *change)
		if r, isDrift := refreshes[change]; isDrift {
			shown.Explanations, shown.Explained, shown.Known = r.Explanations, !r.Counts(), r.known
		}
		changes = append(changes, shown)
	}
	return changes
}

func namedStateChange(run *evidence.Run, change *evidence.StateChange, policy *redact.Policy) document.StateChange {
	return document.StateChange{
		Kind:    change.Kind,
		Address: string(policy.Address(change.Address)),
		From:    string(policy.Address(change.From)),
		Unit:    policy.Name(cmp.Or(change.Unit, run.Unit)),
	}
}

// unplannedDrift returns the outside changes that an ordinary plan leaves as they are, and the baseline does not have.
func unplannedDrift(
	run *evidence.Run, refreshes map[*evidence.StateChange]refresh, provider string, policy *redact.Policy,
) []document.StateChange {
	if len(run.Drift) == 0 {
		return nil
	}
	planned := map[evidence.Key]*evidence.Resource{}
	for _, resource := range run.Resources {
		planned[resource.Key()] = resource
	}
	var changes []document.StateChange
	for _, change := range reported(run.Drift, provider) {
		var left []diagnose.Difference
		for _, d := range refreshes[change].Outside {
			if leavesAsItIs(planned[change.Key()], d.Path.Top()) {
				d.Prior, d.Planned = d.Planned, d.Prior
				left = append(left, d)
			}
		}
		if len(left) > 0 && !refreshes[change].known {
			shown := namedStateChange(run, change, policy)
			shown.Attributes = attributes(policy.Scope(&change.Resource), left)
			changes = append(changes, shown)
		}
	}
	return changes
}

func leavesAsItIs(planned *evidence.Resource, attribute string) bool {
	if planned == nil || planned.Action != evidence.Update {
		return planned == nil || planned.Action == evidence.NoOp
	}
	detail := cmp.Or(planned.Detail, &evidence.Detail{})
	return detail.Prior.Present() && value.Equal(detail.Prior.Field(attribute), detail.Planned.Field(attribute))
}

func stateAttributes(scope redact.Scope, change evidence.StateChange) []document.Attribute {
	detail := cmp.Or(change.Detail, &evidence.Detail{})
	switch {
	case change.Vanished():
		return []document.Attribute{{Planned: redact.Value{Value: value.Of(value.Null)}}}
	case change.Kind == evidence.OutputChanged:
		return outputAttribute(scope, detail)
	}
	var differences []diagnose.Difference
	add := func(path value.Path, before, after value.Value) {
		equivalence, _ := alike.Compare(before, after)
		differences = append(differences,
			diagnose.Difference{Path: path, Prior: before, Planned: after, Equivalence: equivalence})
	}
	if detail.Prior.Present() && detail.Planned.Present() {
		for _, d := range value.Diff(detail.Prior, detail.Planned) {
			add(d.Path, d.Before, d.After)
		}
	}
	for _, note := range change.RefreshNotes {
		if len(note.Path) > 0 && note.Was.Present() && note.Now.Present() {
			add(note.Path, note.Was, note.Now)
		}
	}
	return attributes(scope, differences)
}

// outputAttribute takes an output's two values from under its name, where they were redacted.
func outputAttribute(scope redact.Scope, detail *evidence.Detail) []document.Attribute {
	if len(detail.Planned.Keys()) != 1 {
		return nil
	}
	path := value.Attr(detail.Planned.Keys()[0])
	before, after := detail.Prior.At(path), detail.Planned.At(path)
	if !before.Present() && !after.Present() {
		return nil
	}
	return []document.Attribute{{
		Prior:   redact.Value{Value: scope.Value(path, before)},
		Planned: redact.Value{Value: scope.Value(path, after)},
	}}
}

// countDrift counts the objects with a new outside change in a refresh-only plan, which lists them as no changes.
func countDrift(changes []document.StateChange) (count int) {
	for _, change := range changes {
		if change.IsNewDrift() {
			count++
		}
	}
	return count
}
