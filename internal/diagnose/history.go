package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// past is one object in one earlier run.
type past struct {
	run *evidence.Run
	*evidence.Resource
}

type appliedKey struct{ resourceType, id string }

// history indexes the earlier runs.
type history struct {
	// pasts are newest first.
	pasts map[evidence.Key][]past
	// applied holds the calls of the last error-free apply of each object.
	applied map[appliedKey][]evidence.Applied
}

func newHistory(run *evidence.Run) history {
	h := history{pasts: map[evidence.Key][]past{}, applied: map[appliedKey][]evidence.Applied{}}
	for _, earlier := range slices.Backward(run.Earlier) {
		for _, resource := range earlier.Resources {
			h.pasts[resource.Key()] = append(h.pasts[resource.Key()], past{earlier, resource})
		}
		calls := map[appliedKey][]evidence.Applied{}
		for _, call := range earlier.Applied {
			key := appliedKey{call.Type, call.Answered.ID()}
			if earlier.CleanApply && h.applied[key] == nil {
				calls[key] = append(calls[key], call)
			}
		}
		for key, list := range calls {
			h.applied[key] = list
		}
	}
	return h
}

// lastApply returns the object as the last error-free apply that changed it saw it.
func (h history) lastApply(resource *evidence.Resource) *evidence.Resource {
	for _, earlier := range h.pasts[resource.Key()] {
		if earlier.WasApplied {
			return earlier.Resource
		}
	}
	return nil
}

// answeredOtherwise reports whether an apply sent the planned value, and itself answered with the prior one.
func (c change) answeredOtherwise(d *Difference) bool {
	calls := c.applied[appliedKey{c.resource.Address.Config().Type(), c.Prior.ID()}]
	// Without an id, or with a shared one, only the whole state tells whose call it was.
	needsWhole := c.Prior.ID() == "" || len(calls) > 1
	for _, call := range calls {
		if needsWhole && !value.Roughly(call.Answered, c.Upgraded.Or(c.Prior)) {
			continue
		}
		if value.Equal(counterpart(call.Sent, c.Planned, d.Path, value.Fits), d.Planned) && value.Equal(counterpart(call.Answered, c.Prior, d.Path, anyElement), d.Prior) {
			return true
		}
	}
	applied := c.lastApply(c.resource)
	if applied == nil {
		return false
	}
	sent, noted := d.Prior, false
	for _, note := range applied.ApplyNotes {
		if !note.Path.Within(d.Path) || !note.Was.Present() {
			continue
		}
		// A key that appeared is noted without its value.
		if inner := note.Path[len(d.Path):]; value.Equal(d.Prior.At(inner), note.Now) || note.Was.Kind == value.Missing {
			sent, noted = sent.With(inner, note.Was), true
		}
	}
	return noted && (value.Equal(sent, d.Planned) || sent.Unset() && d.Planned.Unset())
}

// recurs reports whether this very difference outlived an apply.
func (c change) recurs(d *Difference) bool {
	if c.answeredOtherwise(d) {
		return true
	}
	applied := c.lastApply(c.resource)
	if applied == nil || applied.Detail == nil || !applied.Action.Compares() {
		return false
	}
	then := applied.Detail
	return value.Equal(then.Planned.At(d.Path), d.Planned) && (d.Planned.Contains(value.Unknown) || value.Equal(then.Prior.At(d.Path), d.Prior))
}

// respelledByApply is a proof. A spelling that only the next refresh brought may be drift, and is none.
func (c change) respelledByApply(d *Difference) Judgement {
	if d.Likeness.Kind == "" || !c.answeredOtherwise(d) {
		return Judgement{}
	}
	return spurious(causeOf(d.Likeness.Kind), verdict.Apply, "An earlier apply sent this very value, and the provider itself answered with the spelling that the state now holds.")
}

func (c change) notHonoured(d *Difference) Judgement {
	switch {
	case !d.recurring:
		return Judgement{}
	case d.Planned.Zero():
		return suspect(causeOf(compare.ServerAdded), verdict.Apply, "An earlier apply left this value out too, and the provider answered with it filled in.")
	default:
		return suspect(NotHonoured, verdict.Apply, "An earlier apply sent this very value without an error, and the state still holds another.")
	}
}

// cleanPlan returns the latest earlier plan of this same state in which the object did not change.
func (c change) cleanPlan() (past, bool) {
	for _, earlier := range c.pasts[c.resource.Key()] {
		serials := [2]string{earlier.run.State.Serial, c.State.Serial}
		switch {
		case earlier.WasApplied || serials[0] != serials[1] && serials[0] != "" && serials[1] != "":
			return past{}, false
		case earlier.Detail != nil && earlier.Detail.Prior.ID() != c.Prior.ID() && earlier.Detail.Prior.ID() != "" && c.Prior.ID() != "":
			return past{}, false
		case earlier.Action == evidence.NoOp && earlier.run.Planned:
			return earlier, true
		}
	}
	return past{}, false
}

// at returns a path's value in one of the earlier run's states.
func (p past) at(state func(*evidence.Detail) value.Value, reference value.Value, path value.Path) value.Value {
	if p.Resource == nil || p.Detail == nil {
		return value.Value{}
	}
	return counterpart(state(p.Detail), reference, path, anyElement)
}

func configOf(d *evidence.Detail) value.Value { return d.Config }
func priorOf(d *evidence.Detail) value.Value  { return d.Prior }

// editedSinceCleanPlan outranks every likeness: people edit while they upgrade.
func (c change) editedSinceCleanPlan(d *Difference) Judgement {
	clean, found := c.cleanPlan()
	if !found {
		return Judgement{}
	}
	then := clean.at(configOf, c.Config, d.Path)
	if !then.Present() || !d.Config.Present() || value.Equal(then, d.Config) || value.Roughly(then, d.Config) && d.Likeness.Kind != compare.Order {
		return Judgement{}
	}
	return asked(ConfigEdit, "The configuration has another value than in the earlier, clean plan.")
}
