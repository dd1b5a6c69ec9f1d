// Package report says which of a plan's changes are spurious, and which provider version made them.
package report

import (
	"errors"
	"io"

	"github.com/tftrace/tftrace/internal/compose"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/render"
	"github.com/tftrace/tftrace/parser"
)

// Options say what a report shows.
type Options struct {
	// Provider keeps only one provider's changes: aws, hashicorp/aws, or the whole address.
	Provider string
	// ShowValues prints the strings that are hidden by default. What is known to be secret stays hidden.
	ShowValues bool
}

// Report is a diagnosed plan, with its secrets removed. Only Build makes one.
type Report struct{ document *document.Report }

// Build judges each change of the runs that parser.Parse returned. It fails for a provider that is not in them.
func Build(runs []parser.Run, options Options) (*Report, error) {
	if len(runs) == 0 {
		return nil, errors.New("there is no run to report")
	}
	opened := make([]*evidence.Run, len(runs))
	for i, run := range runs {
		opened[i] = evidence.Open(evidence.Handle(run))
	}
	built, err := compose.Report(opened, compose.Options{Provider: options.Provider, ShowValues: options.ShowValues})
	if err != nil {
		return nil, err
	}
	return &Report{built}, nil
}

// WriteTable writes the report as plain text, 80 columns wide.
func (r *Report) WriteTable(w io.Writer) error { return r.write(w, render.Table) }

// WriteMarkdown writes a bug report for each provider at fault, in at most 65,536 characters.
func (r *Report) WriteMarkdown(w io.Writer) error { return r.write(w, render.Markdown) }

// WriteJSON writes the report in the form that docs/report.schema.json describes.
func (r *Report) WriteJSON(w io.Writer) error { return r.write(w, render.JSON) }

func (r *Report) write(w io.Writer, format render.Format) error {
	return render.Layout{Format: format}.Report(w, r.document)
}
