package calls

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// assumptions are what may rule a call out for an object. Clocks can jump and values can be rewritten on their way,
// so each is dropped in turn when the calls contradict it.
type assumptions struct{ times, values bool }

func (g *group) matchPlans() {
	g.logsIgnores = g.run.Tool.Name == "terraform" && g.run.Since("1.11") && !g.run.Interleaved
	mayBeDeleted := func(o *Object) bool { return o.Action == evidence.Delete || o.Action == evidence.Undecided }
	if slices.ContainsFunc(g.objects, mayBeDeleted) {
		// Only some SDKs are asked about a delete, and such a call adds nothing.
		g.plans.calls = slices.DeleteFunc(g.plans.calls, func(c *call) bool {
			return c.summarised().destroys == evidence.Yes
		})
	}
	if len(g.plans.calls) == 0 {
		return
	}
	slots := g.slots()
	if len(slots) == 0 {
		return
	}
	required := make([]bool, len(slots))
	for i, s := range slots {
		required[i] = s.required
	}
	for _, p := range []assumptions{{true, true}, {true, false}, {false, true}, {false, false}} {
		calls := g.plans
		calls.timed = calls.timed && p.times
		if !g.withinPairLimit(calls, g.objects) {
			break
		}
		edges := g.edges(slots, calls, p.values)
		if found, ok := solve(edges, required, len(calls.calls)); ok {
			g.timed = calls.timed
			g.assign(slots, g.narrow(slots, required, found))
			return
		}
	}
	g.matches.Incomplete = true
}

// edges opens a call's files only where a wanted object may own it. Any other call is taken to fit.
func (g *group) edges(slots []slot, calls timeline, byValues bool) [][]int {
	tagged := map[address.Instance]bool{}
	for _, c := range calls.calls {
		tagged[c.Tag] = true
	}
	edges, needed := make([][]int, len(slots)), make([]bool, len(calls.calls))
	for i, s := range slots {
		first, end := calls.span(planWindow(s.object))
		for j, c := range calls.calls[first:end] {
			// Core drops the tag of a replacement's second call.
			mayBeUntagged := s.fromNull || s.object.Action == evidence.Replace || !tagged[s.object.Address]
			mayBeOwn := c.Tag == s.object.Address || (c.Tag == "" && mayBeUntagged)
			if mayBeOwn && (!calls.timed || planWindow(s.object).holds(c)) {
				edges[i] = append(edges[i], first+j)
				needed[first+j] = needed[first+j] || s.object.Wanted
			}
		}
	}
	for i, s := range slots {
		edges[i] = slices.DeleteFunc(edges[i], func(j int) bool {
			if !needed[j] {
				return false
			}
			return !g.allows(s, calls.calls[j]) || (byValues && !s.agrees(calls.calls[j]))
		})
	}
	return edges
}

// narrow brings in the refreshes' ids, which cost more files, for the objects that are still unmatched.
func (g *group) narrow(slots []slot, required []bool, found solution) solution {
	edges, narrowed := slices.Clone(found.calls), false
	for i, s := range slots {
		if g.timed && s.object.Wanted && len(edges[i]) > 1 {
			edges[i] = slices.DeleteFunc(slices.Clone(edges[i]), func(j int) bool {
				return !g.refreshedAs(s, g.plans.calls[j])
			})
			narrowed = narrowed || len(edges[i]) < len(found.calls[i])
		}
	}
	if narrowed {
		if closer, ok := solve(edges, required, len(g.plans.calls)); ok && closer.complete == found.complete {
			return closer
		}
	}
	return found
}

// options are the calls that a slot may have.
type options struct {
	calls         []*call
	mayHaveNoCall bool
}

func (g *group) assign(slots []slot, found solution) {
	for i := 0; i < len(slots); {
		object := slots[i].object
		var inPlace, fromNull options
		for ; i < len(slots) && slots[i].object == object; i++ {
			own := &inPlace
			if slots[i].fromNull {
				own = &fromNull
			}
			own.mayHaveNoCall = found.mayHaveNoCall[i]
			for _, j := range found.calls[i] {
				own.calls = append(own.calls, g.plans.calls[j])
			}
		}
		if !object.Wanted || object.Action == evidence.Undecided {
			continue
		}
		neverInPlace := len(inPlace.calls) == 0 && found.complete
		if object.Action == evidence.Replace && object.Reason == evidence.NoReason && neverInPlace {
			g.matches.of(object).Tainted = true
		}
		g.fill(object, inPlace, fromNull)
	}
}
