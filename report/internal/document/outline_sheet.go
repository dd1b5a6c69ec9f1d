package document

import (
	"slices"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

// The signs of a Sheet.
const (
	ChangedSign = "~"
	SameSign    = "="
)

// Sheet is an object's states side by side: a column for each state that the evidence holds.
type Sheet struct {
	States []string
	// Rows holds the paths that the plan changes first.
	Rows []SheetRow
	// Base is the column that SameSign refers to.
	Base   int
	Legend string
}

// SheetRow is one path, with a literal or the SameSign for each state, and nothing where the API has no value.
type SheetRow struct {
	Path     string
	Changed  bool
	Literals []string
	// Values holds the value behind each literal.
	Values []value.Value
}

// SheetOf writes a value out only where it is not the prior's, so that five states fit a screen and differences stand
// out.
func SheetOf(object States) Sheet {
	var sheet Sheet
	var held []int
	base := -1
	for i, state := range stagesOf(object) {
		if !state.Present() {
			continue
		}
		held = append(held, i)
		sheet.States = append(sheet.States, stateNames[i])
		// The others are compared with the prior, or with the first state where there is none.
		preferred := base < 0 || stateNames[i] == "prior"
		if state.Kind == value.Map && preferred {
			base = i
			sheet.Base = len(held) - 1
		}
	}
	if base < 0 {
		return sheet
	}
	for _, row := range StateRows(object) {
		line := SheetRow{Path: row.Path.String(), Changed: row.Changed}
		for _, i := range held {
			var cell string
			if i < firstOfAPI || row.Values[i].Present() {
				cell = sheetCell(row.Values[i], row.Values[base], i == base)
			}
			line.Literals = append(line.Literals, cell)
			line.Values = append(line.Values, row.Values[i])
		}
		sheet.Rows = append(sheet.Rows, line)
	}
	slices.SortStableFunc(sheet.Rows, func(a, b SheetRow) int { return trueFirst(a.Changed, b.Changed) })
	sheet.Legend = "Legend: " + SameSign + " the same as " + stateNames[base]
	if slices.ContainsFunc(sheet.Rows, func(row SheetRow) bool { return row.Changed }) {
		sheet.Legend += "; " + ChangedSign + " changed by the plan"
	}
	return sheet
}

func sheetCell(v, base value.Value, isBase bool) string {
	if !isBase && surelyEqual(v, base) {
		return SameSign
	}
	return Literal(redact.Value{Value: v})
}
