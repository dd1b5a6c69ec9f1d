package table

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// How much of a case's values is shown without --verbose. What decides is shown beyond fewDifferences.
const (
	fewDifferences  = 4
	mostDifferences = 20
	mostCalls       = 3
)

// caseWithValues adds a case's addresses, and what differs: beside them if that is one short line.
func (p *page) caseWithValues(c document.Case) {
	m, name := p.subject(c, "")
	differences := c.Differences()
	if len(differences) == 1 && !p.Verbose && !c.Mixed {
		if line := slices.Concat(name, []span{{text: "  "}}, p.summary(differences[0])); p.fits(m, line) {
			p.wrap(m, p.Width, line...)
			return
		}
	}
	p.wrap(m, p.Width, name...)
	if c.Mixed && len(differences) > 0 {
		p.say(indent(gutter), faint, "in the first:")
	}
	p.differences(indent(gutter), differences)
	if p.Verbose || !c.HasValues() {
		p.calls(c.Calls())
	}
}

func (p *page) calls(calls []document.Candidate) {
	if len(calls) > 0 {
		p.say(indent(gutter), faint, document.UnmatchedSentence(len(calls)))
	}
	for _, call := range calls[:min(len(calls), mostCalls)] {
		p.differences(hanging(span{faint, text.Pad("", gutter) + "-"}, gutter+2), document.Differences(call.Attributes))
	}
	p.more(len(calls)-mostCalls, "call")
}

func (p *page) differences(m margin, differences []document.Difference) {
	shown, lastLocation := 0, ""
	for i, d := range differences {
		location := d.Location()
		if location == lastLocation {
			d.Source = nil
		}
		switch {
		case p.Verbose:
			p.states(m, d)
		case shown >= mostDifferences || (i >= fewDifferences && !d.Decides() && len(differences) > fewDifferences+1):
			continue
		case p.needsMarks(d):
			d.Stored, d.API = redact.Value{}, nil
			if !d.Decides() {
				d.Config = redact.Value{}
			}
			p.states(m, d)
		default:
			p.parts(m, p.summary(d))
		}
		m.first, lastLocation = m.rest, location
		shown++
	}
	if rest := len(differences) - shown; rest > 0 {
		p.say(m, faint, "and "+text.Count(rest, "more path")+" (see --verbose)")
	}
}

// needsMarks reports whether two strings are too long to be compared side by side.
func (p *page) needsMarks(d document.Difference) bool {
	areStrings := d.Prior.Kind == value.String && d.Planned.Kind == value.String
	return areStrings && !d.Alike() &&
		text.Wider(document.Literal(d.Prior)+document.Literal(d.Planned), p.Width-2*gutter)
}

// summary has a path, the values that matter, and where they are written.
func (p *page) summary(d document.Difference) []span {
	return heading(d, d.Transition(p.Width-2*gutter))
}

func heading(d document.Difference, values string) []span {
	const atAGlance = 12
	isShort := func(v redact.Value) bool {
		return v.Present() && !v.Contains(value.Masked) && v.Excerpt == "" && !text.Wider(document.Literal(v), atAGlance)
	}
	if isShort(d.Prior) && isShort(d.Planned) && !d.Alike() {
		d.Description = ""
	}
	spans := []span{{bold, d.Name}}
	for _, s := range []span{{text: values}, {faint, d.Note()}, {text: d.Location()}} {
		if s.text != "" {
			spans = append(spans, span{s.style, "  " + s.text})
		}
	}
	return spans
}

// parts breaks lines between spans rather than within one. The blanks that start a span indent its line.
func (p *page) parts(m margin, spans []span) {
	for len(spans) > 0 {
		count := 1
		for count < len(spans) && p.fits(m, spans[:count+1]) {
			count++
		}
		p.wrap(margin{m.first, indent(m.width() + 2).rest}, p.Width, spans[:count]...)
		m.first, spans = m.rest, spans[count:]
	}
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

// states adds a path with each of its values on a line.
func (p *page) states(m margin, d document.Difference) {
	// Rows would say that redacted values are equal.
	if d.Alike() {
		p.parts(m, p.summary(d))
		return
	}
	p.parts(m, heading(d, ""))
	p.rows(m.width()+2, d.Narrowed())
}

func (p *page) rows(left int, d document.Difference) {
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
