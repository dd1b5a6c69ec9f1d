package report

import (
	"fmt"
	"io"

	"github.com/tftrace/tftrace/report/internal/markdown"
)

// Reproduction is a configuration and a state that show one change with no account.
type Reproduction struct {
	// Configuration is the text of main.tf, and State that of terraform.tfstate. They are written as they are.
	Configuration, State string
	// Plan is the report of their own plan. Nil means that they are not verified, and the issue says so.
	Plan *Report
	// Notes are sentences to add to the steps. Backticks mark inline code.
	Notes []string
	// Calls are JSON texts, each with the states of a provider call that the steps cannot make again.
	Calls []string
}

// WriteIssue writes the bug report of the change at an address as Markdown, with a reproduction inline.
// From this report it takes the diagnosis alone: every address, map key and value is the reproduction's.
func (r *Report) WriteIssue(w io.Writer, address string, reproduction Reproduction) error {
	files := markdown.Reproduction{
		Configuration: reproduction.Configuration, State: reproduction.State, Notes: reproduction.Notes,
		Calls: reproduction.Calls,
	}
	if reproduction.Plan != nil {
		files.Plan = reproduction.Plan.document
	}
	for i := range r.document.Changes {
		if c := &r.document.Changes[i]; string(c.Address) == address && c.Deposed == "" {
			return markdown.Issue(w, r.document, c, files)
		}
	}
	return fmt.Errorf("the report has no change of %s", address)
}
