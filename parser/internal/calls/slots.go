package calls

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
)

// slot is one PlanResourceChange call that core makes, or may make, for an object. An update has one, and a replacement
// two.
type slot struct {
	object *Object
	// fromNull is set for a call with a null prior: a create, or the second call of a replacement.
	fromNull bool
	required bool
	// known is what other evidence says of the call's prior or, for a fresh call, of its answer.
	known value.Value
	// exact is set when known is whole, and fingerprint is then its own.
	exact       bool
	fingerprint uint64
}

func (g *group) slots() []slot {
	slots := make([]slot, 0, len(g.objects))
	add := func(object *Object, fromNull, required bool) {
		s := slot{object: object, fromNull: fromNull, required: required}
		if object.hasPrior() {
			s.known, s.exact = object.Detail.Prior, !object.Detail.FromPlanText()
			if fromNull {
				s.known = object.Detail.Planned
			}
			s.fingerprint = s.known.Fingerprint()
			if !s.exact {
				s.known = withoutHeredocs(s.known)
			}
		} else if object.ID != "" && !fromNull {
			s.known = value.MapOf(map[string]value.Value{"id": value.Str(object.ID)})
		}
		slots = append(slots, s)
	}
	for _, object := range g.objects {
		switch object.Action {
		case evidence.NoOp, evidence.Update:
			// An orphan that is already gone is a no-op that was never planned.
			add(object, false, object.Planning != 0 || object.Action == evidence.Update)
		case evidence.Create:
			add(object, true, true)
		case evidence.Replace:
			if object.Reason != evidence.Tainted {
				add(object, false, object.hasPrior())
			}
			add(object, true, true)
		case evidence.Undecided:
			add(object, false, false)
			add(object, true, false)
		}
	}
	return slots
}

// withoutHeredocs drops the strings that the plan text trims.
func withoutHeredocs(view value.Value) value.Value {
	return view.Transform(func(v value.Value) value.Value {
		if v.Kind == value.String && strings.Contains(v.Text, "\n") {
			return value.Value{}
		}
		return v
	})
}

// callSummary is what a plan call's values say about the action that it can belong to.
type callSummary struct {
	fromNull, destroys evidence.Tristate
	// changed is set when the answer differs from the prior, and asked when the proposal does so at the same attribute.
	changed, asked bool
	prior, planned uint64
}

func isNull(v value.Value) evidence.Tristate {
	if !v.Present() {
		return evidence.Unknown
	}
	return evidence.TristateOf(v.Kind == value.Null)
}

func (c *call) summarised() *callSummary {
	if c.callSummary != nil {
		return c.callSummary
	}
	prior, planned := c.value(recording.PriorState), c.value(recording.PlannedState)
	o := &callSummary{prior: prior.Fingerprint(), planned: planned.Fingerprint()}
	o.fromNull, o.destroys = isNull(prior), isNull(planned)
	if !planned.Present() {
		request := c.value(recording.ProposedState)
		if !request.Present() {
			request = c.value(recording.Config)
		}
		o.destroys = isNull(request)
	}
	o.changed = prior.Kind == value.Map && planned.Kind == value.Map && o.prior != o.planned
	if o.changed {
		proposed := c.value(recording.ProposedState)
		o.asked = proposed.Present() && slices.ContainsFunc(planned.Keys(), func(name string) bool {
			return !value.Roughly(planned.Field(name), prior.Field(name)) &&
				!value.Roughly(proposed.Field(name), prior.Field(name))
		})
	}
	c.callSummary = o
	return o
}

// allows reports whether the action leaves room for the call.
func (g *group) allows(s slot, c *call) bool {
	o := c.summarised()
	if o.fromNull != evidence.Unknown && s.fromNull != (o.fromNull == evidence.Yes) {
		return false
	}
	// Core undoes a legacy provider's change under ignore_changes, and says so only since 1.11.
	mayUndo := s.object.Ignores || !g.logsIgnores
	return s.object.Action != evidence.NoOp || !o.changed || (mayUndo && !o.asked)
}

// agrees reports whether the call's values are those that other evidence gives the slot.
func (s slot) agrees(c *call) bool {
	part, fingerprint := recording.PriorState, c.summarised().prior
	if s.fromNull {
		part, fingerprint = recording.PlannedState, c.summarised().planned
	}
	switch own := c.value(part); {
	case !s.known.Present():
		return true
	case !own.Present():
		return s.fromNull || s.known.ID() == "" || c.id() == "" || s.known.ID() == c.id()
	case s.exact:
		return s.fingerprint == fingerprint
	default:
		return value.Fits(s.known, own)
	}
}

// refreshedAs reports whether the call is about an object that was read while the slot's object was refreshed.
func (g *group) refreshedAs(s slot, c *call) bool {
	w := readWindow(s.object)
	if s.fromNull || !w.known() || !g.reads.timed || c.id() == "" {
		return true
	}
	return slices.ContainsFunc(g.reads.during(w), func(read *call) bool {
		return read.id() == "" || read.id() == c.id()
	})
}
