package tracelog

import (
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file reads the lines about what a plan does to the state alone.

func (r *Run) addStateChange(kind evidence.StateChangeKind, addr, from address.Instance) *evidence.StateChange {
	r.budget.spend(objectCost + len(addr) + len(from))
	r.StateChanges = append(r.StateChanges, evidence.StateChange{Kind: kind, From: from,
		Resource: evidence.Resource{Address: addr}})
	return &r.StateChanges[len(r.StateChanges)-1]
}

// moved reads the move of a resource, an instance or a module.
func (s *stream) moved(r record) {
	rest := r.rest()
	for _, noun := range []string{"resource instance ", "resource ", "module "} {
		rest = strings.TrimPrefix(rest, noun)
	}
	from, rest := address.Cut(rest)
	if to, hasMoved := strings.CutPrefix(rest, "has moved to "); hasMoved && s.current().phase < checking {
		s.run.addStateChange(evidence.Moved, address.Instance(to), from)
	}
}

// output reads a root module's output. The walk that validates logs each as new.
func (s *stream) output(r record) {
	action, rest, _ := strings.Cut(r.rest(), " change for ")
	name, isRoot := strings.CutPrefix(strings.TrimSuffix(rest, " in changeset"), "output.")
	if run := s.current(); isRoot && action != "NoOp" && run.phase == planning {
		run.budget.spend(4 * objectCost)
		run.StateChanges = append(run.StateChanges, evidence.OutputChange(name, value.Value{}, value.Value{}))
	}
}

// removed reads that an object leaves the state, which in a refresh-only plan it does only by having vanished.
func (s *stream) removed(r record) {
	if run := s.current(); run.RefreshOnly && run.phase == planning {
		run.object(address.Instance(r.rest()), "").removed = true
	}
}

// listStateChanges adds those that the objects' own lines show.
func (r *Run) listStateChanges() {
	for _, object := range r.Objects {
		switch {
		case object.Imported:
			r.addStateChange(evidence.Imported, object.Address, "")
		case object.removed && object.InState == evidence.Yes:
			r.addStateChange(evidence.Drifted, object.Address, "").Details().Planned = value.Of(value.Null)
		case r.RefreshOnly && len(object.RefreshNotes) > 0:
			r.addStateChange(evidence.Drifted, object.Address, "").RefreshNotes = object.RefreshNotes
		}
	}
}
