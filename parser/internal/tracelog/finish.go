package tracelog

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/framing"
)

// ApplyFailed is the warning for an apply that logged an error.
const ApplyFailed = "The apply that followed this plan failed."

// finish draws what follows from a run's lines once all are read.
func (r *Run) finish() {
	if r.Interleaved {
		r.separateUnits()
	} else {
		r.dropRepeats()
	}
	if r.destroyRequested && !r.Interleaved {
		r.dropRefreshActions()
	}
	r.resolveProviders()
	r.finishRejections()
	// Each graph logs its edges again.
	for from, targets := range r.References {
		r.References[from] = slices.Compact(slices.Sorted(slices.Values(targets)))
	}
	if r.Recording != nil && len(r.Recording.Failures) > 0 {
		r.Failed = true
	}
	r.BeganApply = r.Applies()
	r.CleanApply = r.Applies() && !r.applyFailed && !r.Failed
	if r.applyFailed {
		r.Warn(ApplyFailed)
	}
	if len(r.Errors) == 0 && (r.Failed || !r.Finished) {
		r.Errors = r.consoleErrors
	}
	// Core stopped warning of what a refresh changes in Terraform 1.11.
	versionWarns := r.Tool.Name == "opentofu" || (r.Since("0.14") && !r.Since("1.11"))
	warnsOfRefresh := versionWarns && r.Level >= framing.Warn && !r.Interleaved
	if !r.HasActions() {
		r.ActionsFromGraph = r.recoverActions()
	}
	for _, object := range r.Objects {
		if r.skipRefresh {
			object.Refreshed = evidence.No
		}
		if slices.Contains(r.requested, object.Address) {
			object.Reason = evidence.Requested
		}
		// Old versions log the end of a data source, which no plan shows.
		if object.Action == evidence.Delete && object.Address.Config().IsData() {
			object.Action = evidence.NoOp
		}
		object.WarnsOfRefresh = warnsOfRefresh
		object.Invokes = r.invokes[object.Address.Config()]
	}
	r.listStateChanges()
	r.byKey, r.byRequest = nil, nil
}

// dropRepeats keeps the last action where one run logged several for an object.
func (r *Run) dropRepeats() {
	if len(r.byKey) == len(r.Objects) {
		return
	}
	first := make(map[evidence.Key]*Object, len(r.Objects))
	r.Objects = slices.DeleteFunc(r.Objects, func(object *Object) bool {
		kept, repeats := first[object.Key()]
		if !repeats {
			first[object.Key()] = object
		} else if object.Action != evidence.Undecided {
			kept.Action, kept.CreateFirst, kept.Forgets = object.Action, object.CreateFirst, object.Forgets
			kept.Decided = object.Decided
		}
		return repeats
	})
}

// Since reports whether the run's tool is known to have at least the version.
func (r *Run) Since(least string) bool { return r.Tool.Since(least) }

// HasActions reports whether core's own action lines were found.
func (r *Run) HasActions() bool {
	return slices.ContainsFunc(r.Objects, func(o *Object) bool { return o.Action != evidence.Undecided })
}

// dropRefreshActions keeps only the deletions of a destroy. Since 0.14 it refreshes by making a normal plan first,
// so a log that ends there is full of creates and updates that were never meant.
func (r *Run) dropRefreshActions() {
	deletes, dropped := false, false
	for _, object := range r.Objects {
		switch object.Action {
		case evidence.Delete, evidence.Forget:
			deletes = true
		case evidence.Undecided:
		default:
			dropped = true
			object.Action, object.Planning = evidence.Undecided, 0
		}
	}
	if dropped && !deletes && !r.Destroy && !r.Applies() {
		r.Finished = false
	}
	r.Destroy = true
}
