package parser

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/calls"
)

// This file is the part of the merge that takes in the states of provider calls. merge.go states the precedence.

// addCalls takes what the providers' calls say of one object.
func (m *merged) addCalls(object *object, found *calls.Found) {
	if len(found.LoggedChanges) > 0 {
		object.Details().LoggedChanges = found.LoggedChanges
	}
	for _, name := range found.LoggedChanges {
		if object.Action == evidence.Replace && m.log.ForcesReplacement(object.Address.Config().Type(), name) {
			object.Detail.LoggedReplacements = append(object.Detail.LoggedReplacements, name)
		}
	}
	if found.Tainted {
		object.Reason = evidence.Tainted
	}
	if len(found.Candidates) > 0 {
		m.checkAgainstCalls(object, found.Candidates)
		takeStates(object.Details(), found)
	}
	if read := found.LastRead; read != nil {
		detail := object.Details()
		detail.Upgraded, detail.Prior = read.Before, read.After
		if object.Action != evidence.Replace {
			detail.Planned = value.Of(value.Null)
		}
	}
	if found.Schema != nil {
		// The plan JSON's values get the forms that the calls' values already have.
		detail := object.Details()
		detail.Schema, detail.SchemaVersion = found.Schema, found.SchemaVersion
		detail.Settings, detail.Private = found.Settings, found.Private
		for _, state := range detail.Stages() {
			*state = value.Annotate(found.Schema, *state)
		}
	}
}

// checkAgainstCalls lets the calls that may be an object's contradict the plan JSON's values, mark them as possibly
// stale, or confirm them.
func (m *merged) checkAgainstCalls(object *object, candidates []evidence.Candidate) {
	detail := object.Details()
	if detail.FromPlanText() {
		return
	}
	agrees := func(call evidence.Candidate) bool { return !callContradicts(call.States, detail.Planned) }
	if detail.Planned.Present() && !slices.ContainsFunc(candidates, agrees) {
		m.contradicted = cmp.Or(m.contradicted, object.Address)
	}
	// A recording's plan JSON is its own for certain.
	if !detail.Prior.Present() || m.log.Recording != nil {
		return
	}
	confirms := func(call evidence.Candidate) bool { return callConfirms(call.States, detail.States) }
	oneWholeCall := len(candidates) == 1 && candidates[0].Prior.Present() && candidates[0].Planned.Present()
	if !slices.ContainsFunc(candidates, confirms) {
		detail.Fidelity = evidence.Mismatched
	} else if oneWholeCall {
		detail.Fidelity = evidence.Exact
	}
}

// takeStates keeps the plan JSON's values, which are the address's for certain, and prefers a call's to the printed
// plan's.
func takeStates(detail *evidence.Detail, found *calls.Found) {
	if len(detail.ReplacePaths) == 0 {
		detail.ReplacePaths = found.ReplacePaths
	}
	states := found.Shared
	whole := states.Prior.Present() && states.Planned.Present()
	fromJSON := detail.Prior.Present() && !detail.FromPlanText()
	switch {
	case fromJSON:
		states.Prior, states.Planned = detail.Prior, detail.Planned
		states.Fidelity = detail.Fidelity
		states.Upgraded = states.Upgraded.Or(detail.Upgraded)
	case detail.FromPlanText() && (!whole || states.Fidelity == evidence.Inferred):
		return
	case len(found.Candidates) > 1 && (!whole || !states.Config.Present()):
		detail.Candidates = found.Candidates
	}
	if detail.FromPlanText() {
		printed := detail.States
		detail.Printed = &printed
	}
	detail.States = states
}
