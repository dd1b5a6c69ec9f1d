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

// stateChanges keeps, under --provider, those of that provider and those that have none, as outputs do.
func stateChanges(run *evidence.Run, provider string, policy *redact.Policy) []document.StateChange {
	ordered := slices.SortedStableFunc(slices.Values(run.StateChanges), func(a, b evidence.StateChange) int {
		return cmp.Or(address.Compare(a.Address, b.Address), cmp.Compare(a.Kind, b.Kind))
	})
	var changes []document.StateChange
	for _, change := range ordered {
		if provider != "" && change.Provider != "" && !change.Provider.Named(provider) {
			continue
		}
		changes = append(changes, document.StateChange{
			Kind:       change.Kind,
			Address:    string(policy.Address(change.Address)),
			From:       string(policy.Address(change.From)),
			Unit:       policy.Name(cmp.Or(change.Unit, run.Unit)),
			Attributes: stateAttributes(policy.Scope(&change.Resource), change),
		})
	}
	return changes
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
	if len(detail.Planned.Keys) != 1 {
		return nil
	}
	path := value.Attr(detail.Planned.Keys[0])
	before, after := detail.Prior.At(path), detail.Planned.At(path)
	if !before.Present() && !after.Present() {
		return nil
	}
	return []document.Attribute{{
		Prior:   redact.Value{Value: scope.Value(path, before)},
		Planned: redact.Value{Value: scope.Value(path, after)},
	}}
}

// countDrift counts the objects that drifted in a refresh-only plan, which lists them as no changes.
func countDrift(changes []document.StateChange) (count int) {
	for _, change := range changes {
		if change.Kind == evidence.Drifted {
			count++
		}
	}
	return count
}
