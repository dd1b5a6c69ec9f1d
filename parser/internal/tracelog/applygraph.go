package tracelog

import (
	"bytes"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file works out the actions of a DEBUG log, which has no action lines, from its apply graph and its apply.

// applyStep reads `a.b: applying the planned Create change`. It is no form, since it starts with the address.
func (s *stream) applyStep(head []byte) {
	addr, rest, found := bytes.Cut(head, []byte(": applying the planned "))
	if !found {
		return
	}
	name, _, _ := bytes.Cut(rest, []byte(" "))
	if object := s.run.byKey[evidence.Key{Address: address.Instance(addr)}]; object != nil {
		step, _ := evidence.ActionNamed(string(name))
		// The deletion of a deposed object is logged under the address of the current one.
		if step.Action != evidence.Delete || object.inApplyGraph != evidence.Update {
			object.applied = step.Action
		}
	}
}

// recoverActions takes the actions from the apply graph, and reports whether it had any.
func (r *Run) recoverActions() bool {
	for _, object := range r.Objects {
		object.Action = r.actionInApplyGraph(object)
		// Before 0.14 the refresh is over when the plan begins, so a new object looks like one that vanished.
		if object.Action == evidence.Create && object.InState == evidence.Unknown && r.Since("0.14") {
			object.InState = evidence.TristateOf(!object.missingAtPlan)
		}
	}
	r.ActionsFromApply = r.applyFinished()
	for _, object := range r.Objects {
		// An unchanged resource that has a condition is in the apply graph too, only to be checked.
		if r.ActionsFromApply && object.Action == evidence.Update && object.applied == evidence.Undecided {
			object.Action = evidence.NoOp
		}
	}
	return r.HasActions()
}

func (r *Run) actionInApplyGraph(object *Object) evidence.Action {
	action, isData := object.inApplyGraph, object.Address.Config().IsData()
	switch {
	case object.IsEphemeral(), action == evidence.Delete && isData:
		return evidence.Undecided
	case action != evidence.Update:
		return action
	case isData:
		return evidence.Read
	case object.applied != evidence.Undecided:
		return object.applied
	case r.lacksState(object):
		return evidence.Create
	default:
		return evidence.Update
	}
}

// lacksState reports whether an apply would find no such object. Since 1.5 one that the plan did not find may be
// imported.
func (r *Run) lacksState(object *Object) bool {
	return object.InState == evidence.No || object.missingAtApply || (object.missingAtPlan && !r.Since("1.5"))
}

// applyFinished reports whether an apply ran to its end without an error. No DEBUG line says so, but by then
// each provider has exited, and each creation and deletion has its line.
func (r *Run) applyFinished() bool {
	if !r.CleanApply || r.Interleaved || r.applyPlugins.exited < r.applyPlugins.started {
		return false
	}
	wasApplied := func(o *Object) bool { return o.applied != evidence.Undecided }
	isPending := func(o *Object) bool {
		createsOrDeletes := o.Action == evidence.Create || o.Action == evidence.Replace || o.Action == evidence.Delete
		return createsOrDeletes && o.Deposed == "" && !wasApplied(o)
	}
	return slices.ContainsFunc(r.Objects, wasApplied) && !slices.ContainsFunc(r.Objects, isPending)
}
