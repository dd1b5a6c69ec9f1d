package table

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file lays out the states of `tftrace show` where they do not fit side by side.

// stackIndent sets a path's values off from the path.
const stackIndent = 4

// shared is a value with the names of all the states that have it.
type shared struct {
	states string
	redact.Value
}

// distinct returns a row's values, that of the base column first. Redacted and unknown ones go together if they read
// alike.
func distinct(states []string, row document.SheetRow, base int) []shared {
	var values []shared
	var literals []string
	for column, literal := range row.Literals {
		if literal == "" {
			continue
		}
		if literal == document.SameSign {
			literal = row.Literals[base]
		}
		if i := slices.Index(literals, literal); i >= 0 {
			values[i].states += ", " + states[column]
			continue
		}
		literals = append(literals, literal)
		values = append(values, shared{states[column], redact.Value{Value: row.Values[column]}})
	}
	at := slices.Index(literals, row.Literals[base])
	return slices.Concat(values[at:at+1], values[:at], values[at+1:])
}

// stacked adds a path that the plan changes, with each of its values below it.
func (p *page) stacked(states []string, row document.SheetRow, base int) {
	p.wrap(hanging(span{yellow, document.ChangedSign}, 2), p.Width, span{yellow, row.Path})
	values := distinct(states, row, base)
	prior := values[0]
	if len(values) == 1 {
		// Naming the states would say that redacted values are equal.
		p.wrap(indent(stackIndent), p.Width, span{text: document.Literal(prior.Value)})
		return
	}
	var listed []shared
	for _, other := range values[1:] {
		if !p.lineDiff(prior, other) {
			listed = append(listed, other)
		}
	}
	priorIsShown := len(listed) < len(values)-1
	if !priorIsShown {
		listed = values
	}
	column := 0
	for _, v := range listed {
		column = max(column, stackIndent+len(v.states)+2)
	}
	for _, v := range listed {
		against := prior
		if v.states == prior.states {
			against = values[len(values)-1]
		}
		label := span{faint, text.Pad("", stackIndent) + v.states}
		mark := document.Contrast(v.Value, against.Value, (p.Width-column)*mostCellLines)
		if column > p.Width/3 && text.Wider(mark.String(), p.Width-column) {
			p.line(label)
			p.marked(indent(stackIndent+2), mark)
		} else {
			p.marked(hanging(label, column), mark)
		}
	}
}

// marked adds a value on as many lines as it takes. Without colour, carets show the part that differs.
func (p *page) marked(m margin, mark document.Marked) {
	start, end := len(mark.Before), len(mark.Before)+len(mark.Differing)
	for _, line := range text.Break(mark.String(), p.Width-m.width()) {
		from, to := min(max(start, 0), len(line)), min(max(end, 0), len(line))
		p.line(m.first, span{text: line[:from]}, span{marked, line[from:to]}, span{text: line[to:]})
		if !p.Colour && from < to {
			p.line(m.rest, span{
				text: text.Pad("", text.Width(line[:from])) + strings.Repeat("^", text.Width(line[from:to])),
			})
		}
		m.first = m.rest
		start, end = start-len(line), end-len(line)
	}
}

// unchanged lists the paths that the plan leaves alone, each with its value and the states that have another.
func (p *page) unchanged(sheet document.Sheet) {
	p.say(margin{}, faint,
		"Not changed by the plan. Each value is the "+sheet.States[sheet.Base]+" one, unless a state is named:")
	m := margin{span{text: "  "}, span{text: "      "}}
	literal := func(v shared) string { return text.Clip(document.Literal(v.Value), p.Width*mostCellLines) }
	for _, row := range sheet.Rows {
		values := distinct(sheet.States, row, sheet.Base)
		spans := []span{{bold, row.Path}, {text: " = " + literal(values[0])}}
		for _, other := range values[1:] {
			spans = append(spans, span{faint, "  (" + other.states + ": " + literal(other) + ")"})
		}
		p.wrap(m, p.Width, spans...)
	}
}
