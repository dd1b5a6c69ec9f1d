package fix

import (
	"context"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/uses"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/value"
)

// This file keeps a patch from undoing an edit of the user's. No plan can: a revert verifies as well as a fix.

// mayBeEdit reports whether neither a proof nor --unedited says that a difference is noise.
func (s *session) mayBeEdit(d diagnose.Difference) bool {
	return d.Verdict != diagnose.Spurious && !s.Unedited
}

// keepUserEdits takes all attempts from each change that may be the user's edit.
func (s *session) keepUserEdits(ctx context.Context, changes []*change) {
	changes = slices.DeleteFunc(changes, func(c *change) bool {
		return len(c.attempts) == 0 || !slices.ContainsFunc(c.noise, s.mayBeEdit)
	})
	if len(changes) == 0 {
		return
	}
	edited := editedLines(ctx, s.tree)
	patches := make([]uses.Patch, len(edited))
	for i, lines := range edited {
		patches[i].Spans = lines.spans
	}
	hint := "If you did not edit it, run `tftrace fix --unedited`."
	if len(s.History) == 0 {
		hint = "If you did not edit it, run `tftrace fix --unedited`, or name the log of the last apply."
	}
	reached := s.project.FindHere(patches)
	for _, c := range changes {
		for _, d := range c.noise {
			if reason := s.whyMayBeEdit(c, d, edited, reached); reason != "" {
				c.attempts = nil
				c.addReason("%s %s", s.describe(c, d.Path), reason)
				c.hint = hint
				break
			}
		}
	}
}

// whyMayBeEdit ends a sentence about an attribute, or returns "". reached says what each of the edited lines feeds.
func (s *session) whyMayBeEdit(c *change, d diagnose.Difference, edited []changedLines, reached []uses.Found) string {
	if !s.mayBeEdit(d) {
		return ""
	}
	// A rename keeps the value, whoever added it.
	isRuledOut := c.EditRuledOut() || c.Recurring || c.CameWith != nil || d.Patch() == diagnose.Rename
	if comesOrGoes(c.Detail.Prior.At(d.Path), c.Detail.Planned.At(d.Path)) && !isRuledOut {
		return "differs by something that only appears or vanishes, as it would if you had added or removed it"
	}
	attribute := s.attributeOf(c, d.Path)
	feedsIt := func(use uses.Use) bool { return !use.ViaResource && use.Overlaps(attribute) && isFor(use, c.Address) }
	for i, lines := range edited {
		isPatched := slices.ContainsFunc(c.attempts, func(a attempt) bool {
			return slices.ContainsFunc(a.edits, lines.hold)
		})
		if isPatched || slices.ContainsFunc(reached[i].Uses, feedsIt) {
			return "may be your edit, since it draws on a line of " + lines.file + " that " + lines.reason
		}
	}
	return ""
}

// comesOrGoes reports whether a value, an element, or a field within JSON is there on one side only.
func comesOrGoes(prior, planned value.Value) bool {
	if planned.Kind == value.Unknown {
		return false
	}
	if prior.Unset() != planned.Unset() || prior.Empty() != planned.Empty() ||
		len(prior.Items()) != len(planned.Items()) {
		return true
	}
	before, beforeIsJSON := prior.Content()
	after, afterIsJSON := planned.Content()
	if beforeIsJSON && afterIsJSON {
		isOneSided := func(d value.Difference) bool { return d.Before.Unset() || d.After.Unset() }
		return len(before.Scalars()) != len(after.Scalars()) ||
			slices.ContainsFunc(value.Diff(before, after), isOneSided)
	}
	return !prior.Scalar() && !planned.Contains(value.Unknown) && edit.CountSet(prior) != edit.CountSet(planned)
}
