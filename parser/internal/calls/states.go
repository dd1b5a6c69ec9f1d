package calls

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// maxCandidates bounds the calls that one object keeps. More would tell a reader nothing.
const maxCandidates = 200

// fill gives an object the states of its call, or of each call that may be its own.
func (g *group) fill(object *tracelog.Object, inPlace, fresh options) {
	own := inPlace
	if len(own.calls) == 0 {
		own, fresh = fresh, options{}
	}
	if len(own.calls) == 0 || len(own.calls) > maxCandidates {
		return
	}
	var candidates []evidence.Candidate
	for _, c := range own.calls {
		candidates = append(candidates, evidence.Candidate{Call: c.ID, States: g.statesOf(object, c, fresh)})
	}
	if own.mayLack {
		candidates = append(candidates, evidence.Candidate{})
	}
	detail := object.Details()
	if len(candidates) == 1 && len(detail.ReplacePaths) == 0 && object.Action == evidence.Replace {
		detail.ReplacePaths = planjson.Paths(own.calls[0].value(recording.RequiresReplace))
	}
	agrees := func(c evidence.Candidate) bool { return !contradicts(c.States, detail.Planned) }
	if detail.Planned.Present() && !detail.Rendered && !slices.ContainsFunc(candidates, agrees) {
		g.run.Contradicted = cmp.Or(g.run.Contradicted, object.Address)
	}
	if fromJSON := detail.Prior.Present() && !detail.Rendered; fromJSON && g.run.Recording == nil {
		weigh(detail, candidates)
	}
	merge(detail, candidates)
}

// weigh lets the calls dispute the plan JSON's values, or confirm them.
func weigh(detail *evidence.Detail, candidates []evidence.Candidate) {
	if !slices.ContainsFunc(candidates, func(c evidence.Candidate) bool { return bearsOut(c.States, detail.States) }) {
		detail.Disputed = true
	} else if only := candidates[0]; len(candidates) == 1 && only.Prior.Present() && only.Planned.Present() {
		detail.Disputed = false
	}
}

// bearsOut reports whether what is left of a call has the values of the plan JSON.
func bearsOut(call, json evidence.States) bool {
	same := func(logged, exact value.Value) bool { return !logged.Present() || value.Roughly(logged, exact) }
	// A provider writes a set in any order, but core writes the configuration and the JSON in one.
	reordered := slices.ContainsFunc(call.Config.Keys, func(name string) bool {
		asked, planned := call.Config.Field(name), json.Planned.Field(name)
		return value.Roughly(asked, planned) && !slices.Equal(filled(asked), filled(planned))
	})
	return same(call.Prior, json.Prior) && same(call.Planned, json.Planned) && !reordered
}

func filled(v value.Value) []string {
	return slices.DeleteFunc(v.Scalars(), func(text string) bool { return text == "" })
}

// contradicts reports whether a call was asked for a new value and planned it, while the plan JSON has another.
// Core may rewrite other answers, but not such a one.
func contradicts(call evidence.States, planned value.Value) bool {
	return slices.ContainsFunc(value.Diff(call.Prior, call.Planned), func(d value.Difference) bool {
		named := !slices.ContainsFunc(d.Path, func(step value.Step) bool { return !step.Named() })
		other := planned.At(d.Path)
		return named && d.After.Scalar() && !d.After.Zero() && value.Equal(call.Config.At(d.Path), d.After) && other.Scalar() && other.Text != d.After.Text
	})
}

// merge keeps the plan JSON's values, which are the address's for certain, and prefers a call's to the plan text's.
func merge(detail *evidence.Detail, candidates []evidence.Candidate) {
	shared := candidates[0].States
	for i, stage := range shared.Stages() {
		for _, other := range candidates[1:] {
			*stage = value.Shared(*stage, *other.Stages()[i])
			shared.Patched = shared.Patched || other.Patched
		}
	}
	whole := shared.Prior.Present() && shared.Planned.Present()
	switch {
	case detail.Prior.Present() && !detail.Rendered:
		shared.Prior, shared.Planned, shared.Patched, shared.Disputed = detail.Prior, detail.Planned, false, detail.Disputed
		shared.Upgraded = shared.Upgraded.Or(detail.Upgraded)
	case detail.Rendered && (!whole || shared.Patched):
		return
	case len(candidates) > 1 && (!whole || !shared.Config.Present()):
		detail.Candidates = candidates
	}
	detail.States = shared
}

func (g *group) statesOf(object *tracelog.Object, c *call, fresh options) evidence.States {
	states := evidence.States{
		Prior: c.value(recording.PriorState), Config: c.value(recording.Config),
		Proposed: c.value(recording.ProposedState), Planned: c.value(recording.PlannedState),
	}
	if states.Prior.Kind == value.Null || object.Action == evidence.Create {
		// A tainted object has a prior, though its call was not told.
		if states.Prior = value.Of(value.Null); object.Action == evidence.Replace {
			states.Prior = value.Value{}
		}
		return states
	}
	g.trace(object, &states, c.id())
	for _, name := range object.Ignored {
		if states.Prior.Present() {
			states.Planned = states.Planned.With(value.Attr(name), states.Prior.Field(name))
		}
	}
	if object.Action == evidence.Replace {
		states.InPlace = states.Planned
		states.Planned = answerTo(states.Config, fresh).Or(states.InPlace)
	}
	return states
}

// answerTo returns the answer of a replacement's second call, which has the first one's configuration.
func answerTo(config value.Value, fresh options) value.Value {
	var answers []value.Value
	for _, c := range fresh.calls {
		if own := c.value(recording.Config); len(fresh.calls) == 1 || !own.Present() || !config.Present() || value.Roughly(own, config) {
			answers = append(answers, c.value(recording.PlannedState))
		}
	}
	if fresh.mayLack {
		return value.Value{}
	}
	return value.Shared(answers...)
}

// trace follows a prior back through the refresh to the stored state.
func (g *group) trace(object *tracelog.Object, states *evidence.States, id string) {
	if !states.Prior.Present() && object.Detail != nil && !object.Detail.Rendered {
		states.Prior, id = object.Detail.Prior, object.Detail.Prior.ID()
	}
	reads := g.leadingTo(g.reads, readWindow(object), recording.NewState, states.Prior, id)
	if !states.Prior.Present() {
		states.Prior, states.Patched = sharedPart(reads, recording.NewState), true
	}
	if states.Upgraded = sharedPart(reads, recording.CurrentState); object.Refreshed == evidence.No {
		states.Upgraded = states.Prior
	}
	if states.Upgraded.Present() && g.run.Recording == nil {
		return
	}
	upgrades := g.leadingTo(g.upgrades, upgradeWindow(object), recording.UpgradedState, states.Upgraded, id)
	states.Upgraded, states.Stored = states.Upgraded.Or(sharedPart(upgrades, recording.UpgradedState)), sharedPart(upgrades, recording.RawState)
	if object.Refreshed == evidence.No {
		states.Prior = states.Prior.Or(states.Upgraded)
	}
}

// leadingTo returns the calls that may have given the result. One whose answer is lost must at least have the id.
func (g *group) leadingTo(calls timeline, w window, answer recording.Part, result value.Value, id string) []*call {
	calls.timed = calls.timed && g.timed
	fingerprint := result.Fingerprint()
	return slices.DeleteFunc(calls.during(w), func(c *call) bool {
		if id != "" && c.id() != id {
			return true
		}
		if own := c.value(answer); own.Present() && result.Present() {
			return own.Fingerprint() != fingerprint
		}
		return id == "" && !result.Present()
	})
}

func sharedPart(calls []*call, name recording.Part) value.Value {
	values := make([]value.Value, len(calls))
	for i, c := range calls {
		values[i] = c.value(name)
	}
	return value.Shared(values...)
}

// tieUnplanned finds the prior of a deleted or tainted object: the one refresh in its time that no plan call took up.
func (g *group) tieUnplanned() {
	var claimed map[string]bool
	for _, object := range g.objects {
		unplanned := object.Action == evidence.Delete || object.Action == evidence.Forget || object.Reason == evidence.Tainted
		if !unplanned || !g.wants(object) || object.Detail != nil && object.Detail.Prior.Present() || !g.reads.timed || !readWindow(object).known() {
			continue
		}
		if claimed == nil {
			claimed = map[string]bool{}
			for _, c := range g.plans.calls {
				claimed[c.id()] = true
			}
		}
		left := slices.DeleteFunc(g.reads.during(readWindow(object)), func(c *call) bool { return c.id() != "" && claimed[c.id()] })
		if len(left) != 1 || left[0].id() == "" {
			continue
		}
		detail := object.Details()
		detail.Upgraded, detail.Prior = left[0].value(recording.CurrentState), left[0].value(recording.NewState)
		if object.Action != evidence.Replace {
			detail.Planned = value.Of(value.Null)
		}
	}
}
