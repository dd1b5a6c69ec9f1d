package parser

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file is the part of the merge that joins a plan and its apply.

// addRecordedApply makes a recorded plan an applied one. It takes every object that the plan writes: without the state
// that the apply left, nothing would show a later apply that the input lacks.
func (m *merged) addRecordedApply() {
	if m.log.Recording == nil || m.log.Recording.Apply == nil || !m.finished {
		return
	}
	apply := m.log.Recording.Apply
	if !apply.Succeeded {
		m.ApplyFailed = true
		return
	}
	left := map[*object]value.Value{}
	for _, object := range m.objects {
		if object.Action != evidence.Create && !object.Action.Compares() {
			continue
		}
		attributes, isJSON := value.FromJSON(apply.Objects[object.Address])
		if !isJSON || attributes.Kind != value.Map {
			m.lacksAppliedState = true
			return
		}
		left[object] = attributes
	}
	for object, attributes := range left {
		object.Details().Left = attributes
	}
	m.BeganApply, m.CleanApply, m.ApplyUnconfirmed = true, true, !apply.Confirmed
}

// warnOfLostApplies says why an apply under `tftrace run` shows nothing.
func (p plan) warnOfLostApplies() {
	for _, earlier := range p.history {
		if earlier.lacksAppliedState {
			p.Warn("The apply of run %d proves nothing, because `%s state pull` did not give the objects that it left.",
				earlier.Position, earlier.Tool.Command())
		}
	}
}

// addValuesToApplies gives an apply whose log has no values those of the plan before it. They are Inferred: the
// configuration may have been edited between the two.
func (p plan) addValuesToApplies() {
	var today map[evidence.Key]*object
	for i := 1; i < len(p.history); i++ {
		before, apply := p.history[i-1], p.history[i]
		serialsDiffer := before.State.Serial != "" && apply.State.Serial != "" && before.State != apply.State
		if before.BeganApply || !apply.BeganApply || serialsDiffer || before.RefreshOnly != apply.RefreshOnly {
			continue
		}
		if today == nil {
			today = p.objectsByKey()
			for _, refreshed := range p.Objects {
				today[refreshed.Key()] = &object{Resource: *refreshed}
			}
		}
		planned := before.objectsByKey()
		for _, applied := range apply.objects {
			then := planned[applied.Key()]
			if then == nil || then.Action != applied.Action || !applied.Action.Changes() || !then.hasValues() ||
				applied.hasValues() || !apply.mayHaveCarriedOut(then, applied, today[applied.Key()]) {
				continue
			}
			detail := *then.Detail
			if detail.IsExact() {
				detail.Fidelity = evidence.Inferred
			}
			applied.Detail = &detail
		}
	}
}

func (m *merged) objectsByKey() map[evidence.Key]*object {
	byKey := make(map[evidence.Key]*object, len(m.objects))
	for _, object := range m.objects {
		byKey[object.Key()] = object
	}
	return byKey
}

func (o *object) hasValues() bool {
	return o.Detail != nil && o.Detail.Prior.Present() && o.Detail.Planned.Present()
}

// mayHaveCarriedOut reports whether the apply may have sent what an earlier plan had planned. Core warns of each value
// that an apply stores otherwise than planned, so the state must hold all the others. Where the evidence does not show
// the state, the apply must be of a saved plan.
func (m *merged) mayHaveCarriedOut(planned, applied, today *object) bool {
	if today == nil || !today.StoredState().Present() || planned.Detail.FromPlanText() || today.Detail.FromPlanText() {
		return !m.log.Walked || planned.Action == evidence.Delete
	}
	for _, d := range value.Diff(planned.Detail.Planned, today.Detail.Upgraded.Or(today.StoredState())) {
		wasWarnedOf := slices.ContainsFunc(applied.ApplyNotes, func(note evidence.Note) bool {
			return note.Path.Overlaps(d.Path)
		})
		if !wasWarnedOf && !d.Before.Contains(value.Unknown) && !value.Roughly(d.Before, d.After) {
			return false
		}
	}
	return true
}
