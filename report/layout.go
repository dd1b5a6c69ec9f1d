package report

import (
	"fmt"
	"io"

	"github.com/tftrace/tftrace/report/internal/document"
	"github.com/tftrace/tftrace/report/internal/markdown"
	"github.com/tftrace/tftrace/report/internal/table"
)

// Format is a way to write a report, as --format names it.
type Format string

// The formats.
const (
	Table    Format = "table"    // for a terminal
	Markdown Format = "markdown" // an issue for each bug of a provider's, in at most 65,536 characters
	Comment  Format = "comment"  // short Markdown for a pull request; States cannot be written in it
	JSON     Format = "json"     // as docs/report.schema.json describes
)

// Layout is a format, with the screen that a table must fit. The zero Layout is a plain table, 80 columns wide.
type Layout struct {
	// Format is Table when it is empty. One that is none of the formats is an error.
	Format Format
	// Width is a table's width in columns, or 0 for 80.
	Width int
	// Colour lets a table use ANSI colours.
	Colour bool
	// Verbose gives a table every address, all states of each causing attribute, and the reasoning.
	Verbose bool
}

// writeReport writes the report of a plan or of a search.
func (l Layout) writeReport(w io.Writer, report *document.Report) error {
	switch l.Format {
	case Table, "":
		return table.Report(w, report, l.screen())
	case Markdown:
		return markdown.Report(w, report)
	case Comment:
		return markdown.Comment(w, report)
	case JSON:
		return writeJSONReport(w, report)
	default:
		return l.unknownFormat()
	}
}

// writeStates writes the result of `tftrace show`.
func (l Layout) writeStates(w io.Writer, objects []document.States) error {
	switch l.Format {
	case Table, "":
		return table.States(w, objects, l.screen())
	case Markdown:
		return markdown.States(w, objects)
	case Comment:
		return fmt.Errorf("a %s sums up a whole plan: write one resource's states as %s", Comment, Markdown)
	case JSON:
		return writeJSONStates(w, objects)
	default:
		return l.unknownFormat()
	}
}

func (l Layout) screen() table.Screen {
	return table.Screen{Width: l.Width, Colour: l.Colour, Verbose: l.Verbose}
}

func (l Layout) unknownFormat() error {
	return fmt.Errorf("there is no format %q: choose from %s, %s, %s, %s", l.Format, Table, Markdown, Comment, JSON)
}
