package table

import (
	"io"

	"github.com/tftrace/tftrace/report/internal/document"
)

// States writes each object's states side by side.
func States(w io.Writer, objects []document.States, screen Screen) error {
	p := newPage(screen)
	for _, object := range objects {
		name, plan := document.StatesHeading(object)
		p.gap()
		p.wrap(margin{}, p.Width, span{bold, name}, span{text: ": " + plan})
		if sheet := document.SheetOf(object); len(sheet.Rows) > 0 {
			p.gap()
			if err := p.grid(stateCells(sheet)); err != nil {
				return err
			}
			p.gap()
			p.say(margin{}, faint, sheet.Legend)
		}
		for _, note := range object.Notes {
			p.say(margin{}, plain, note)
		}
		p.recipes(object.Recipes)
	}
	return p.writeTo(w)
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
