package table

import (
	"io"
	"slices"

	"github.com/tftrace/tftrace/report/internal/document"
)

// States writes each object's states, the paths that differ first: side by side where they fit, else one under another.
func States(w io.Writer, objects []document.States, screen Screen) error {
	p := newPage(screen)
	for _, object := range objects {
		name, plan := document.StatesHeading(object)
		p.gap()
		p.wrap(margin{}, p.Width, span{bold, name}, span{text: ": " + plan})
		if sheet := document.SheetOf(object); len(sheet.Rows) > 0 {
			if err := p.sheet(sheet); err != nil {
				return err
			}
		}
		for _, note := range object.Notes {
			p.say(margin{}, plain, note)
		}
		p.recipes(object.Recipes)
	}
	return p.writeTo(w)
}

// mostGridRows bounds the rows that are laid out in columns, whose heads would long have scrolled away.
const mostGridRows = 500

func (p *page) sheet(sheet document.Sheet) error {
	if !p.fitsColumns(sheet) || slices.ContainsFunc(sheet.Rows, wantsLineDiff) {
		for len(sheet.Rows) > 0 && sheet.Rows[0].Changed {
			p.gap()
			p.stacked(sheet.States, sheet.Rows[0], sheet.Base)
			sheet.Rows = sheet.Rows[1:]
		}
	}
	p.gap()
	switch {
	case len(sheet.Rows) == 0:
	case p.fitsColumns(sheet):
		if err := p.grid(stateCells(sheet)); err != nil {
			return err
		}
		p.gap()
		p.say(margin{}, faint, sheet.Legend)
	default:
		p.unchanged(sheet)
		p.gap()
	}
	return nil
}

func (p *page) fitsColumns(sheet document.Sheet) bool {
	return len(sheet.Rows) <= mostGridRows && totalWidth(p.naturalWidths(stateCells(sheet))) <= p.Width
}

func stateCells(sheet document.Sheet) [][]span {
	header := []span{{}, {bold, "attribute"}}
	for _, state := range sheet.States {
		header = append(header, span{bold, state})
	}
	cells := [][]span{header}
	for _, row := range sheet.Rows {
		line := []span{{}, {text: row.Path}}
		if row.Changed {
			line = []span{{yellow, document.ChangedSign}, {yellow, row.Path}}
		}
		for _, literal := range row.Literals {
			if literal == document.SameSign {
				line = append(line, span{faint, literal})
			} else {
				line = append(line, span{text: literal})
			}
		}
		cells = append(cells, line)
	}
	return cells
}
