package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// applyProof is for a value that the provider itself normalised when it was applied.
var applyProof = proof{
	conditions: slices.Concat([]condition{
		{
			name: "a named comparer finds the values alike",
			holds: func(_ change, d *Difference) evidence.Tristate {
				return evidence.TristateOf(d.Equivalence.Kind != "")
			},
		},
		{
			name:  "no name has to be resolved",
			doubt: "the name may stand for something else by now",
			holds: func(_ change, d *Difference) evidence.Tristate {
				return yesIf(!slices.Contains(d.Equivalence.Kinds, alike.ResolvedName))
			},
		},
		{
			name:  "an earlier apply sent the planned value",
			holds: func(c change, d *Difference) evidence.Tristate { return yesIf(c.applySent(d)) },
		},
		{
			// A format that only the next refresh brought may be drift.
			name:  "that apply answered with the prior value",
			holds: func(c change, d *Difference) evidence.Tristate { return yesIf(c.applyAnswered(d)) },
		},
		{
			name: "that apply ended without an error",
			holds: func(c change, _ *Difference) evidence.Tristate {
				return evidence.TristateOf(c.referenceRun().run.CleanApply)
			},
		},
		{
			name:  "the state holds what that apply left",
			doubt: "the state has changed since that apply, or is another",
			holds: func(c change, d *Difference) evidence.Tristate {
				if call := c.referenceRun().call; call != nil {
					return yesIf(c.holdsAnswerOf(*call))
				}
				// Core's warning gives the answer at the attribute alone, and a refresh that moved it there came later.
				return yesIf(d.refreshed != evidence.Yes)
			},
		},
		{
			name:  "the elements around the attribute stand in the order that was sent",
			doubt: "the list around the value may have been reordered since",
			holds: change.sentInOrder,
		},
		{
			name:  "the elements around the attribute are those that were answered",
			doubt: "the list around the value may have changed outside Terraform",
			holds: change.readAsAnswered,
		},
		noEarlierEdit,
	}, recordedApplyConditions, wholeDifference),
	claim: func(_ change, d *Difference) Result {
		return Result{Cause: causeOf(d.Equivalence.Kind), Origin: ByProvider, Stage: AtApply,
			Why: "An earlier apply sent this very value, " +
				"and the provider itself answered with the format that the state now holds."}
	},
}

// applySent reports whether the object's last apply sent the value that is planned now.
func (c change) applySent(d *Difference) bool {
	if call := c.referenceRun().call; call != nil {
		return value.Equal(c.counterpart(call.Sent, c.Planned, d.Path), d.Planned)
	}
	sent, noted := d.Prior, false
	for _, note := range c.applyNotesWithin(d.Path) {
		sent, noted = sent.With(note.Path[len(d.Path):], note.Was), true
	}
	bothUnset := sent.Unset() && d.Planned.Unset()
	return noted && (value.Equal(sent, d.Planned) || bothUnset)
}

// applyAnswered reports whether the object's last apply answered with the value that is the prior now.
func (c change) applyAnswered(d *Difference) bool {
	if call := c.referenceRun().call; call != nil {
		return value.Equal(c.counterpart(call.Answered, c.paired, d.Path), d.Prior)
	}
	notes := c.applyNotesWithin(d.Path)
	return len(notes) > 0 && !slices.ContainsFunc(notes, func(note evidence.Note) bool {
		// A key that appeared is noted without its value.
		return note.Was.Kind != value.Missing && !value.Equal(d.Prior.At(note.Path[len(d.Path):]), note.Now)
	})
}

// applyNotesWithin returns core's warnings of what the last apply changed at a path. They stand in for its dump files.
func (c change) applyNotesWithin(path value.Path) []evidence.Note {
	var notes []evidence.Note
	for _, note := range c.referenceRun().applyNotes {
		if note.Path.Within(path) && note.Was.Present() {
			notes = append(notes, note)
		}
	}
	return notes
}

// sentInOrder guards against an edit that only swaps elements, each of which the apply did send.
func (c change) sentInOrder(d *Difference) evidence.Tristate {
	call, prefix := c.referenceRun().call, c.stablePrefix(d.Path)
	// Core's warnings name each element by its position.
	if call == nil || len(prefix) == len(d.Path) {
		return evidence.Yes
	}
	return c.once("sent in order", prefix, func() evidence.Tristate {
		sameConfig := call.Config.Present() && value.Equal(call.Config.At(prefix), c.Config.At(prefix))
		return yesIf(sameConfig || value.Equal(call.Sent.At(prefix), c.Planned.At(prefix)))
	})
}

// readAsAnswered guards against drift that gives one element of a sorted list the configured value, and so hides at its
// place.
func (c change) readAsAnswered(d *Difference) evidence.Tristate {
	prefix := c.stablePrefix(d.Path)
	if len(prefix) == len(d.Path) {
		return evidence.Yes
	}
	return c.once("read as answered", prefix, func() evidence.Tristate {
		left := c.Upgraded
		if call := c.referenceRun().call; call != nil {
			left = left.Or(call.Answered)
		}
		return yesIf(left.Present() && sameButForEmptiness(left.At(prefix), c.Prior.At(prefix)))
	})
}
