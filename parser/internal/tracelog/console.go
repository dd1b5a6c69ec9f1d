package tracelog

import (
	"bytes"

	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/plantext"
)

// console reads a line without a header: the rest of a record, or what Terraform printed.
func (s *stream) console(line *framing.Line) {
	s.Text = s.Text || len(bytes.TrimSpace(line.Head)) > 0
	s.TerragruntStderr = s.TerragruntStderr || (line.Terragrunt && line.Stderr)
	text := line.Unprefixed()
	s.errorLine(text)
	// A bar marks a line of a provider's field, which may quote anything, a plan included.
	if s.problem(text) || bytes.HasPrefix(text, []byte("  | ")) {
		return
	}
	s.lost = s.lost || line.Lost
	if !line.Stderr {
		s.printed(line)
	}
	if s.run == nil {
		return
	}
	s.run.Terragrunt = s.run.Terragrunt || line.Terragrunt
	if summary, isError := bytes.CutPrefix(bytes.TrimPrefix(text, []byte("│ ")), []byte("Error: ")); isError {
		s.run.consoleErrors = addError(s.run.consoleErrors, string(summary))
	} else if bytes.HasPrefix(text, []byte("Planning failed. ")) ||
		bytes.HasSuffix(text, []byte(", but then encountered a problem:")) {
		s.run.Failed = true
	}
}

// printed reads a line that may be a part of a printed plan, or Terragrunt's own.
func (s *stream) printed(line *framing.Line) {
	s.text.InLog = s.run != nil && s.run.Walked
	s.text.Line(line.Head)
	s.OldLayout = s.OldLayout || s.text.OldLayout
	s.BareReturns = s.BareReturns || s.text.BareReturns
	if !line.Terragrunt && (s.run == nil || !s.run.open()) {
		s.stackLine(line.Head)
	}
}

// beginText gives a printed plan to the run that printed it, or makes it a run of its own.
func (s *stream) beginText(plan *plantext.Plan) {
	awaitsText := s.run != nil && s.run.Text == nil && (s.run.Plans() || s.run.started > 0)
	if !awaitsText {
		s.begin(s.newRun(framing.Console))
	}
	s.run.Text = plan
	s.run.Failed = s.run.Failed || plan.Failed
}
