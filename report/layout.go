package report

import "github.com/tftrace/tftrace/internal/render"

// Format is a way to write a report, as --format names it.
type Format = render.Format

// Layout is a format, with the screen that a table must fit.
type Layout = render.Layout

// The formats.
const (
	Table    = render.Table
	Markdown = render.Markdown
	JSON     = render.JSON
)
