package table

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// How much of a finding's values a terminal gets. `tftrace show` and the JSON have the rest.
const (
	mostDifferences = 8
	mostCalls       = 3
)

func (p *page) values(c document.Case) {
	m := label("differs")
	if !c.Uniform() {
		p.say(m, faint, "in "+document.ObjectName(c.Change)+" (the others have other values)")
		m = indent(gutter)
	}
	p.differences(m, c.Differences())
}

func (p *page) calls(calls []document.Candidate) {
	if len(calls) > 0 {
		p.say(label("calls"), faint, document.UnmatchedSentence(len(calls)))
	}
	for _, call := range calls[:min(len(calls), mostCalls)] {
		p.differences(hanging(span{faint, text.Pad("", gutter) + "-"}, gutter+2), document.Differences(call.Attributes))
	}
	p.more(len(calls)-mostCalls, "call")
}

func (p *page) differences(m margin, differences []document.Difference) {
	for _, d := range differences[:min(len(differences), mostDifferences)] {
		p.difference(m, d)
		m.first = m.rest
	}
	p.more(len(differences)-mostDifferences, "path")
}

// row is a value with the names of all the states that have it.
type row struct {
	states, literal string
	// side is the position of the first of them among the difference's Sides.
	side int
}

func rowsOf(d document.Difference) []row {
	var rows []row
	for position, side := range d.Sides() {
		if !side.Present() {
			continue
		}
		literal := document.Literal(side.Value)
		if i := slices.IndexFunc(rows, func(r row) bool { return r.literal == literal }); i >= 0 {
			rows[i].states += ", " + side.State
		} else {
			rows = append(rows, row{side.State, literal, position})
		}
	}
	return rows
}

func (p *page) difference(m margin, d document.Difference) {
	heading := []span{{bold, d.Name}}
	if d.Source != nil {
		heading = append(heading, span{text: " (" + d.Source.String() + ")"})
	}
	redacted := d.Prior.Contains(value.Masked) || d.Planned.Contains(value.Masked)
	short := d.Prior.Present() && d.Planned.Present() && !text.Wider(document.Literal(d.Prior), p.Width/2-1)
	switch {
	case d.Alike() && redacted:
		heading = append(heading, span{text: "  " + text.Clip(document.Literal(d.Prior), p.Width/2)})
	case d.Alike():
		heading = append(heading, span{text: "  stays " + text.Clip(document.Literal(d.Prior), p.Width/2)})
	case short && !redacted:
		// Short values need no marks.
		d.Description = ""
	}
	if note := d.Note(); note != "" {
		heading = append(heading, span{faint, "  " + note})
	}
	p.wrap(m, p.Width, heading...)
	// Rows would say that redacted values are equal.
	if !d.Alike() {
		p.rows(m.width()+2, d)
	}
}

func (p *page) rows(left int, d document.Difference) {
	if text.Wider(document.Literal(d.Prior), p.Width/2) || text.Wider(document.Literal(d.Planned), p.Width/2) {
		d = narrowed(d)
	}
	rows := rowsOf(d)
	column := 0
	for _, r := range rows {
		column = max(column, left+len(r.states)+2)
	}
	// Without colour, carets under the last marked row show the part that differs.
	var carets string
	var caretsAt int
	marks := d.Marks(p.Width - column)
	for _, r := range rows {
		mark := marks[r.side]
		p.line(span{faint, text.Pad(text.Pad("", left)+r.states, column)},
			span{text: mark.Before}, span{marked, mark.Differing}, span{text: mark.After})
		if mark.Differing != "" {
			carets = text.Pad("", column+text.Width(mark.Before)) + strings.Repeat("^", text.Width(mark.Differing))
			caretsAt = len(p.lines)
		}
	}
	if !p.Colour && carets != "" {
		p.lines = slices.Insert(p.lines, caretsAt, carets)
	}
}
