package markdown

import (
	"io"
	"slices"

	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// States writes each object's states side by side.
func States(w io.Writer, objects []document.States) error {
	var recipes []document.Advice
	for _, object := range objects {
		if len(object.Recipes) > 0 {
			recipes = object.Recipes
		}
	}
	// The sheets last from one attempt to the next.
	var sheets []document.Sheet
	return fit(w, func(p *page) {
		kept, sayRest := first(p, objects, "more object")
		for i, object := range kept {
			name, plan := document.StatesHeading(object)
			p.heading(2, p.name(name))
			p.say(plan)
			if i == len(sheets) {
				sheets = append(sheets, p.sheetOf(object))
			}
			p.sheet(sheets[i])
			p.sentences(object.Notes, "more note")
		}
		sayRest()
		p.end(recipes)
	})
}

func (p *page) sheetOf(object document.States) document.Sheet {
	for _, state := range []*value.Value{
		&object.Stored, &object.Prior, &object.Config, &object.Proposed, &object.Planned, &object.Sent,
		&object.Answered,
	} {
		*state = p.names.hideIn(*state)
	}
	// The keys have become placeholders, so the changed paths must too.
	object.Changed = slices.Clone(object.Changed)
	for i, path := range object.Changed {
		object.Changed[i] = p.names.hidePath(path)
	}
	return document.SheetOf(object)
}

func (p *page) sheet(sheet document.Sheet) {
	header := []inline{"", "attribute"}
	for _, state := range sheet.States {
		header = append(header, inline(state))
	}
	kept, sayRest := first(p, sheet.Rows, "more attribute")
	rows := make([][]inline, len(kept))
	for i, row := range kept {
		rows[i] = []inline{"", code(bounded(row.Path, mostCode))}
		if row.Changed {
			rows[i][0] = code(document.ChangedSign)
		}
		for _, literal := range row.Literals {
			var cell inline
			if literal != "" {
				cell = code(bounded(literal, mostCode))
			}
			rows[i] = append(rows[i], cell)
		}
	}
	p.table(header, rows)
	sayRest()
	p.say(sheet.Legend)
}
