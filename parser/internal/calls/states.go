package calls

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/planjson"
)

// maxCandidates bounds the calls that one object keeps. More would tell a reader nothing.
const maxCandidates = 200

// fill notes the states of an object's call, or of each call that may be its own.
func (g *group) fill(object *Object, inPlace, fromNull options) {
	own := inPlace
	if len(own.calls) == 0 {
		own, fromNull = fromNull, options{}
	}
	if len(own.calls) == 0 || len(own.calls) > maxCandidates {
		return
	}
	var candidates []evidence.Candidate
	for _, c := range own.calls {
		candidates = append(candidates, evidence.Candidate{Call: c.ID, States: g.statesOf(object, c, fromNull)})
	}
	if own.mayHaveNoCall {
		candidates = append(candidates, evidence.Candidate{})
	}
	found := g.matches.of(object)
	found.Candidates, found.Shared = candidates, sharedStates(candidates)
	if !own.mayHaveNoCall {
		found.Settings = sharedText(own.calls, func(c *call) string { return c.Settings })
		if private := sharedText(own.calls, (*call).private); private != "" {
			found.Private = []byte(private)
		}
	}
	pathsKnown := object.Detail != nil && len(object.Detail.ReplacePaths) > 0
	if len(candidates) == 1 && object.Action == evidence.Replace && !pathsKnown {
		found.ReplacePaths = planjson.Paths(own.calls[0].value(recording.RequiresReplace))
	}
}

// sharedText returns what all the calls have in common, or "".
func sharedText(calls []*call, of func(*call) string) string {
	first := of(calls[0])
	if slices.ContainsFunc(calls[1:], func(c *call) bool { return of(c) != first }) {
		return ""
	}
	return first
}

func (c *call) private() string {
	for _, part := range c.Parts {
		if part.Name == recording.PriorPrivate {
			return string(part.Data)
		}
	}
	return ""
}

func sharedStates(candidates []evidence.Candidate) evidence.States {
	shared := candidates[0].States
	for _, other := range candidates[1:] {
		for i, stage := range shared.Stages() {
			*stage = value.Shared(*stage, *other.Stages()[i])
		}
		if !other.IsExact() {
			shared.Fidelity = other.Fidelity
		}
	}
	return shared
}

func (g *group) statesOf(object *Object, c *call, fromNull options) evidence.States {
	states := evidence.States{
		Prior: c.value(recording.PriorState), Config: c.value(recording.Config),
		Proposed: c.value(recording.ProposedState), Planned: c.value(recording.PlannedState),
		Fidelity: evidence.Exact,
	}
	if states.Prior.Kind == value.Null || object.Action == evidence.Create {
		// A tainted object has a prior, though its call was not told.
		states.Prior = value.Of(value.Null)
		if object.Action == evidence.Replace {
			states.Prior = value.Value{}
		}
		return states
	}
	g.addEarlierStates(object, &states, c.id())
	for _, name := range object.Ignored {
		if states.Prior.Present() {
			states.Planned = states.Planned.With(value.Attr(name), states.Prior.Field(name))
		}
	}
	if object.Action == evidence.Replace {
		states.InPlace = states.Planned
		states.Planned = answerTo(states.Config, fromNull).Or(states.InPlace)
	}
	return states
}

// answerTo returns the answer of a replacement's second call, which has the first one's configuration.
func answerTo(config value.Value, fromNull options) value.Value {
	var answers []value.Value
	for _, c := range fromNull.calls {
		own := c.value(recording.Config)
		mayBeSame := !own.Present() || !config.Present() || value.Roughly(own, config)
		if len(fromNull.calls) == 1 || mayBeSame {
			answers = append(answers, c.value(recording.PlannedState))
		}
	}
	if fromNull.mayHaveNoCall {
		return value.Value{}
	}
	return value.Shared(answers...)
}

// addEarlierStates follows a prior back through the refresh to the stored state.
func (g *group) addEarlierStates(object *Object, states *evidence.States, id string) {
	if !states.Prior.Present() && object.Detail != nil && !object.Detail.FromPlanText() {
		states.Prior, id = object.Detail.Prior, object.Detail.Prior.ID()
	}
	reads := g.callsLeadingTo(g.reads, readWindow(object), recording.NewState, states.Prior, id)
	if !states.Prior.Present() {
		states.Prior, states.Fidelity = sharedPart(reads, recording.NewState), evidence.Inferred
	}
	states.Upgraded = sharedPart(reads, recording.CurrentState)
	if object.Refreshed == evidence.No {
		states.Upgraded = states.Prior
	}
	// The upgrade adds only the stored value, which dump files do not hold.
	if states.Upgraded.Present() && g.run.Recording == nil {
		return
	}
	upgrades := g.callsLeadingTo(g.upgrades, upgradeWindow(object), recording.UpgradedState, states.Upgraded, id)
	states.Upgraded = states.Upgraded.Or(sharedPart(upgrades, recording.UpgradedState))
	states.Stored = sharedPart(upgrades, recording.RawState)
	if object.Refreshed == evidence.No {
		states.Prior = states.Prior.Or(states.Upgraded)
	}
}

// callsLeadingTo returns the calls that may have given the result. One whose answer is lost must at least have the id.
func (g *group) callsLeadingTo(calls timeline, w window, answer recording.Part, result value.Value, id string) []*call {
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

// matchUnplanned finds the prior of a deleted or tainted object: the one refresh in its time that no plan call took up.
func (g *group) matchUnplanned() {
	var claimed map[string]bool
	for _, object := range g.objects {
		timed := g.reads.timed && readWindow(object).known()
		if !object.Wanted || !timed || !g.lacksPrior(object) {
			continue
		}
		if claimed == nil {
			claimed = map[string]bool{}
			for _, c := range g.plans.calls {
				claimed[c.id()] = true
			}
		}
		left := slices.DeleteFunc(g.reads.during(readWindow(object)), func(c *call) bool {
			return c.id() != "" && claimed[c.id()]
		})
		if len(left) == 1 && left[0].id() != "" {
			g.matches.of(object).LastRead = &Read{left[0].value(recording.CurrentState),
				left[0].value(recording.NewState)}
		}
	}
}

// lacksPrior reports whether no plan call was given the object's prior, and nothing else shows it.
func (g *group) lacksPrior(object *Object) bool {
	found := cmp.Or(g.matches.Found[object], &Found{})
	leaves := object.Action == evidence.Delete || object.Action == evidence.Forget
	tainted := object.Reason == evidence.Tainted || found.Tainted
	return (leaves || tainted) && !object.hasPrior() && !found.Shared.Prior.Present()
}

func (o *Object) hasPrior() bool { return o.Detail != nil && o.Detail.Prior.Present() }
