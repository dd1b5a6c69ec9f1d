// Package report says which of a plan's changes are spurious, and which provider version made them.
//
// Build classifies the runs that parser.Parse returned, and removes their secrets.
// The findings can then be read, or written as a table, Markdown or JSON.
package report

import (
	"errors"
	"io"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Options say what a report shows.
type Options struct {
	// Provider keeps only one provider's changes: aws, hashicorp/aws, or the whole address.
	Provider string
	// ShowValues prints the strings that are hidden by default. What is known to be secret stays hidden.
	ShowValues bool
	// ShowUnmarked prints them only for resources whose sensitivity marks are known, as Terraform's own plan does.
	// It suits a report that goes to a terminal and no further.
	ShowUnmarked bool
	// Unedited is the caller's statement that the configuration is as it was last applied. What would look like an edit
	// is then Suspect.
	Unedited bool
	// Baseline marks the changes that it holds, and those that only follow from them, as known.
	Baseline *Baseline
	// UpdateBaseline takes each spurious or suspect change that may enter a baseline for known, for
	// Report.WriteBaseline. Where the evidence has no sensitivity marks, a string enters only under ShowValues.
	UpdateBaseline bool
	// LineHistory, unless it is nil, gives a few words on a line of the configuration, such as "uncommitted", or "".
	// They stand beside the line's number, and change no verdict. The path is absolute.
	LineHistory func(path string, line int) string
}

// Report is a diagnosed plan, with its secrets removed. Only Build makes one.
type Report struct{ document *document.Report }

// Build classifies each change of the runs that parser.Parse returned. It fails for a provider that is not in them.
func Build(runs []parser.Run, options Options) (*Report, error) {
	if len(runs) == 0 {
		return nil, errors.New("there is no run to report")
	}
	built, err := buildDocument(openRuns(runs), options)
	if err != nil {
		return nil, err
	}
	return &Report{built}, nil
}

// buildDocument tells an experiment, whose outcome rides on its run, from a plain plan.
func buildDocument(runs []*evidence.Run, options Options) (*document.Report, error) {
	if search := runs[0].Bisection; search != nil {
		return composeBisection(search, options)
	}
	return composeReport(runs, options)
}

func openRuns(runs []parser.Run) []*evidence.Run {
	opened := make([]*evidence.Run, len(runs))
	for i, run := range runs {
		opened[i] = evidence.Open(evidence.Handle(run))
	}
	return opened
}

// Complete reports whether the report is the whole answer. It is not when a plan failed or is cut off,
// so that changes may be missing, or when a search over versions found fewer than two that could plan.
func (r *Report) Complete() bool {
	if search := r.document.Bisection; search != nil && !search.Compared() {
		return false
	}
	return !r.document.Incomplete
}

// Write writes the report in a layout.
func (r *Report) Write(w io.Writer, layout Layout) error { return layout.writeReport(w, r.document) }

// WriteTable writes the report as plain text, 80 columns wide.
func (r *Report) WriteTable(w io.Writer) error { return r.Write(w, Layout{Format: Table}) }

// WriteMarkdown writes an issue for each bug of a provider's, in at most 65,536 characters.
func (r *Report) WriteMarkdown(w io.Writer) error { return r.Write(w, Layout{Format: Markdown}) }

// WriteJSON writes the report in the form that docs/report.schema.json describes.
func (r *Report) WriteJSON(w io.Writer) error { return r.Write(w, Layout{Format: JSON}) }
