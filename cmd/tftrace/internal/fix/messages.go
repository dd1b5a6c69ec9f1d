package fix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// This file says what became of each change.

func (s *session) result() (*Result, error) {
	edits, err := assemble(s.accepted)
	if err != nil {
		return nil, err
	}
	command := s.patcher.choosePaths(edits)
	result := &Result{}
	if result.Patch, err = s.patcher.diff(edits); err != nil {
		return nil, err
	}
	fixed := *s.run
	fixed.Fixes = map[evidence.Key]evidence.Fix{}
	ended, known := 0, 0
	for _, c := range s.changes {
		if s.known[c.Key()] {
			known++
		}
		if !s.isWanted(c) {
			continue
		}
		made, err := s.fixOf(c)
		if err != nil {
			return nil, err
		}
		made.Note = s.policy.Message(made.Note)
		fixed.Fixes[c.Key()] = made
		result.Lines = append(result.Lines, fmt.Sprintf("%s: %s", s.policy.Address(c.Address), made.Note))
		if made.Verified {
			ended++
		}
	}
	result.Runs = planner.Runs(&fixed)
	for _, warning := range s.run.Warnings {
		result.Lines = append(result.Lines, "Warning: "+s.policy.Warning(warning))
	}
	if known > 0 {
		result.Lines = append(result.Lines, "Skipped "+text.Count(known, "change")+" that the baseline has.")
	}
	summary := fmt.Sprintf("The patch ends %d of %s. Apply it by piping it to `%s`.",
		ended, text.Count(len(fixed.Fixes), "change"), command)
	switch {
	case len(fixed.Fixes) == 0 && known == 0:
		summary = "The plan has no changes, so there is nothing to fix."
	case result.Patch == "":
		summary = "There is nothing to patch."
	}
	result.Lines = append(result.Lines, summary)
	return result, nil
}

func (s *session) fixOf(c *change) (evidence.Fix, error) {
	if !slices.Contains(s.accepted, c) {
		if s.isGone(c) {
			const note = "fixed and verified: it ends with the change that it follows from."
			return evidence.Fix{Verified: true, Note: note}, nil
		}
		return evidence.Fix{Note: s.whyNot(c)}, nil
	}
	edits, err := assemble([]*change{c})
	if err != nil {
		return evidence.Fix{}, err
	}
	patch, err := s.patcher.diff(edits)
	return evidence.Fix{Verified: true, Patch: patch, Note: s.whatItDoes(c, edits)}, err
}

func (s *session) whatItDoes(c *change, edits []edit.Edit) string {
	sentences := []string{fmt.Sprintf("fixed and verified, at %s.", places(edits))}
	var ignored []string
	for _, path := range c.attempts[0].ignores {
		ignored = append(ignored, "`"+path.String()+"`")
	}
	if len(ignored) > 0 {
		sentences = append(sentences, fmt.Sprintf("`ignore_changes` will hide every later change to %s, "+
			"yours or made outside, in every instance of the resource.",
			strings.Join(slices.Compact(ignored), " and ")))
	}
	if c.attempts[0].inlines {
		sentences = append(sentences, "The value takes the place of a reference, so that its other uses keep theirs.")
	}
	for _, d := range c.noise {
		if d.Patch() == diagnose.WriteAPIValue && !slices.ContainsFunc(c.attempts[0].ignores, d.Path.Within) {
			path := s.policy.Scope(c.Resource).Path(d.Path)
			sentences = append(sentences,
				"This gives up your value of `"+path.String()+"` for the one that the API keeps.")
		}
	}
	if slices.ContainsFunc(c.noise, s.mayBeEdit) && !c.EditRuledOut() {
		sentences = append(sentences, "The change is only suspect: if you merged this value and have not applied it, "+
			"the patch undoes it.")
	}
	if !s.isGone(c) {
		sentences = append(sentences, "The resource still changes, because of another dependency.")
	}
	return strings.Join(sentences, " ")
}

func (s *session) whyNot(c *change) string {
	switch causes := c.Dependencies(); {
	case c.Verdict == diagnose.Real && c.Shared != nil && c.Shared.Function != "":
		return fmt.Sprintf("left alone: it comes from `%s()` at %s.", c.Shared.Function, c.Shared.At)
	case c.Cause == diagnose.TwoOwners:
		return fmt.Sprintf("left alone: %s manages it too, so keep one of them.", s.policy.Address(c.Shared.Others[0]))
	case c.Verdict == diagnose.Real && c.Otherwise != nil && c.Otherwise.Patchable() && !s.Unedited:
		return "left alone: it is `real` if you edited it. If you edited nothing, add `--unedited`."
	case c.Verdict == diagnose.Real:
		return "left alone: it is `real`, so the configuration asks for it."
	case c.Verdict == diagnose.Drift:
		return "left alone: it is `drift`, so the object was changed outside Terraform."
	case slices.ContainsFunc(c.Differences, isDrifted):
		return "left alone: one of its attributes was changed outside Terraform."
	case c.Verdict == diagnose.Unknown && s.Unedited:
		return "left alone: it is `unknown`."
	case c.Verdict == diagnose.Unknown:
		return "left alone: it is `unknown`, so it may be an edit. If you edited nothing, run `tftrace fix --unedited`."
	case c.onlyFollows() && len(causes) == 0:
		return "left alone: it follows from another change."
	case c.onlyFollows():
		return fmt.Sprintf("left alone: it follows from the change to %s.", s.policy.Address(causes[0]))
	}
	reason := cmp.Or(strings.Join(c.reasons, "; "), fmt.Sprintf("no edit to the configuration ends `%s`", c.Cause))
	return fmt.Sprintf("not fixed: %s. %s", reason, s.whatToDo(c))
}

func (s *session) whatToDo(c *change) string {
	if c.hint != "" {
		return c.hint
	}
	if c.MarksOnly() {
		return "Only a sensitivity mark changes: see with `tftrace plan` what applying triggers, and apply once."
	}
	var steps []string
	if c.EndsWithApply() {
		steps = append(steps, "apply once")
	}
	if c.EndsWithPin() {
		steps = append(steps, "pin the version that you had before")
	}
	steps = append(steps, "report it to the provider with `tftrace plan --format markdown`")
	if !s.IgnoreChanges && s.canIgnore(c) {
		steps = append(steps, "hide it with `tftrace fix --ignore-changes`")
	}
	return "You can " + strings.Join(steps, ", or ") + "."
}
