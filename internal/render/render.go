// Package render lays a finished document out in one of the formats.
package render

import (
	"io"

	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/render/jsonreport"
	"github.com/tftrace/tftrace/internal/render/markdown"
	"github.com/tftrace/tftrace/internal/render/table"
)

// Format is a layout, as --format names it.
type Format string

// The formats.
const (
	Table    Format = "table"
	Markdown Format = "markdown"
	JSON     Format = "json"
)

// Formats lists every format.
var Formats = []Format{Table, Markdown, JSON}

// Layout is a format, with the screen that a table must fit.
type Layout struct {
	Format Format
	Screen table.Screen
}

// Report writes the report of a plan or of a search.
func (l Layout) Report(w io.Writer, report *document.Report) error {
	switch l.Format {
	case JSON:
		return jsonreport.Report(w, report)
	case Markdown:
		return markdown.Report(w, report)
	default:
		return table.Report(w, report, l.Screen)
	}
}

// States writes the result of `tftrace show`.
func (l Layout) States(w io.Writer, objects []document.States) error {
	switch l.Format {
	case JSON:
		return jsonreport.States(w, objects)
	case Markdown:
		return markdown.States(w, objects)
	default:
		return table.States(w, objects, l.Screen)
	}
}
