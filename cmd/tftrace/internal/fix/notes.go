package fix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// This file says what became of each change.

func (s *session) result() (*Result, error) {
	edits, err := assemble(s.accepted)
	if err != nil {
		return nil, err
	}
	command := s.patcher.aim(edits)
	result := &Result{Run: parser.Run(evidence.Seal(s.run))}
	if result.Patch, err = s.patcher.diff(edits); err != nil {
		return nil, err
	}
	s.run.Repair.Fixes = map[evidence.Key]evidence.Fix{}
	shown, ended := 0, 0
	for _, c := range s.changes {
		if s.Report.Provider != "" && !c.Provider.Named(s.Report.Provider) {
			continue
		}
		made, err := s.fixOf(c)
		if err != nil {
			return nil, err
		}
		made.Note = s.policy.Message(made.Note)
		s.run.Repair.Fixes[c.Key()] = made
		result.Lines = append(result.Lines, fmt.Sprintf("%s: %s", s.policy.Address(c.Address), made.Note))
		shown++
		if made.Verified {
			ended++
		}
	}
	for _, warning := range s.run.Warnings {
		result.Lines = append(result.Lines, "Warning: "+s.policy.Warning(warning))
	}
	switch {
	case shown == 0:
		result.Lines = append(result.Lines, "The plan has no changes, so there is nothing to fix.")
	case result.Patch == "":
		result.Lines = append(result.Lines, "There is nothing to patch.")
	default:
		summary := fmt.Sprintf("The patch ends %d of %s. Apply it by piping it to `%s`.", ended, text.Count(shown, "change"), command)
		result.Lines = append(result.Lines, summary)
	}
	return result, nil
}

func (s *session) fixOf(c *change) (evidence.Fix, error) {
	if !slices.Contains(s.accepted, c) {
		if s.isGone(c) {
			return evidence.Fix{Verified: true, Note: "fixed and verified: it ends with the change that it follows from."}, nil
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
		sentences = append(sentences, fmt.Sprintf("`ignore_changes` will hide every later change to %s, yours or made outside, "+
			"in every instance of the resource.", strings.Join(slices.Compact(ignored), " and ")))
	}
	for _, root := range c.noise {
		if root.Prior == evidence.OtherValue && !slices.ContainsFunc(c.attempts[0].ignores, root.Path.Within) {
			path := s.policy.Scope(c.Resource).Path(root.Path)
			sentences = append(sentences, "This gives up your value of `"+path.String()+"` for the one that the API keeps.")
		}
	}
	if slices.ContainsFunc(c.noise, func(root evidence.Root) bool { return root.Verdict == string(report.Suspect) }) {
		sentences = append(sentences, "The change is only suspect: if the value was an edit, the patch undoes it.")
	}
	if !s.isGone(c) {
		sentences = append(sentences, "The resource still changes, because of another upstream.")
	}
	if slices.ContainsFunc(edits, func(e edit.Edit) bool { return strings.HasPrefix(e.File, "../") }) {
		sentences = append(sentences, "Other root modules that use that file were not planned.")
	}
	return strings.Join(sentences, " ")
}

// leftAlone says why a change that is no noise gets no patch.
var leftAlone = map[report.Verdict]string{
	report.Real:    "left alone: it is `real`, so the configuration asks for it.",
	report.Drift:   "left alone: it is `drift`, so the object was changed outside Terraform.",
	report.Unknown: "left alone: it is `unknown`, so it may be an edit. If you edited nothing, run `tftrace fix --unedited`.",
}

func (s *session) whyNot(c *change) string {
	if c.followsLocation {
		return "left alone: it draws on `abspath()` or `path.cwd`, which differ in the copy that was planned, " +
			"so your own plan may not have it."
	}
	if note := leftAlone[report.Verdict(c.Verdict)]; note != "" {
		if s.Report.Unedited {
			note, _, _ = strings.Cut(note, ", so it may be an edit")
		}
		return strings.TrimSuffix(note, ".") + "."
	}
	if c.Verdict == string(report.KnockOn) && len(c.noise) == 0 {
		if len(c.CausedBy) == 0 {
			return "left alone: it follows from another change."
		}
		return fmt.Sprintf("left alone: it follows from the change to %s.", s.policy.Address(c.CausedBy[0]))
	}
	reason := strings.Join(c.setbacks, "; ")
	if reason == "" {
		reason = fmt.Sprintf("no edit to the configuration ends `%s`", c.Cause)
	}
	return fmt.Sprintf("not fixed: %s. %s", reason, s.whatToDo(c))
}

func (s *session) whatToDo(c *change) string {
	if c.hint != "" {
		return c.hint
	}
	if c.MarksOnly {
		return "Only a sensitivity mark changes: see with `tftrace plan` what applying sets off, and apply once."
	}
	var steps []string
	if c.EndsWithApply {
		steps = append(steps, "apply once")
	}
	if c.EndsWithPin {
		steps = append(steps, "pin the version that you had before")
	}
	steps = append(steps, "report it to the provider with `tftrace plan --format markdown`")
	if !s.IgnoreChanges && s.canIgnore(c) {
		steps = append(steps, "hide it with `tftrace fix --ignore-changes`")
	}
	return "You can " + strings.Join(steps, ", or ") + "."
}
