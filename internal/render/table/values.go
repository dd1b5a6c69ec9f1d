package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/render/outline"
	"github.com/tftrace/tftrace/internal/render/text"
)

// How much of a finding's values a terminal gets. `tftrace show` and the JSON have the rest.
const (
	mostDifferences = 8
	mostCalls       = 3
)

func (p *page) values(f outline.Finding) {
	m, differences := label("differs"), outline.Differences(f.Attributes)
	if !slices.ContainsFunc(differences, outline.Difference.HasValues) {
		p.say(m, plain, strings.Join(outline.RootPaths(f.Change), ", "))
	} else {
		if !f.Uniform() {
			p.say(m, faint, "in "+outline.Name(f.Change)+" (the others have other values)")
			m = indent(gutter)
		}
		p.differences(m, differences)
	}
	calls := f.Calls()
	if len(calls) > 0 {
		p.say(label("calls"), faint, outline.Untied(len(calls)))
	}
	for _, call := range calls[:min(len(calls), mostCalls)] {
		p.differences(hanging(span{faint, text.Pad("", gutter) + "-"}, gutter+2), outline.Differences(call.Attributes))
	}
	if len(calls) > mostCalls {
		p.say(indent(gutter), faint, fmt.Sprintf("and %d more", len(calls)-mostCalls))
	}
}

func (p *page) differences(m margin, differences []outline.Difference) {
	for _, d := range differences[:min(len(differences), mostDifferences)] {
		p.difference(m, d)
		m.first = m.rest
	}
	if rest := len(differences) - mostDifferences; rest > 0 {
		p.say(m, faint, "and "+text.Count(rest, "more path"))
	}
}

// row is a value with the names of all the states that have it.
type row struct {
	states, literal string
	value           document.Value
}

func rowsOf(d outline.Difference) []row {
	var rows []row
	for _, side := range d.Sides() {
		if !side.Present() {
			continue
		}
		literal := text.Literal(side.Value)
		if i := slices.IndexFunc(rows, func(r row) bool { return r.literal == literal }); i >= 0 {
			rows[i].states += ", " + side.State
		} else {
			rows = append(rows, row{side.State, literal, side.Value})
		}
	}
	return rows
}

func (p *page) difference(m margin, d outline.Difference) {
	rows, heading := rowsOf(d), []span{{bold, d.Name}}
	if d.Alike() {
		// Rows would say that withheld values are equal.
		rows, heading = nil, append(heading, span{text: " " + text.Clip(text.Literal(d.Prior), p.Width/2)})
	}
	if note := d.Note(); note != "" {
		heading = append(heading, span{faint, "  " + note})
	}
	p.wrap(m, p.Width, heading...)

	left, carets := 0, ""
	for _, r := range rows {
		left = max(left, m.width()+len(r.states)+4)
	}
	for _, r := range rows {
		mark := d.Mark(r.value, p.Width-left)
		p.line(span{faint, text.Pad(m.rest.text+"  "+r.states, left)},
			span{text: mark.Before}, span{marked, mark.Differing}, span{text: mark.After})
		if under := text.Pad("", left+text.Width(mark.Before)) + strings.Repeat("^", text.Width(mark.Differing)); mark.Differing != "" && text.Width(under) > text.Width(carets) {
			carets = under
		}
	}
	if !p.Colour && carets != "" {
		p.line(span{text: carets})
	}
}
