package jsonreport

import (
	"io"

	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/redact"
)

type statesReport struct {
	FormatVersion string         `json:"format_version"`
	Objects       []objectStates `json:"objects"`
}

type objectStates struct {
	object
	Attributes []stateRow `json:"attributes"`
	Notes      []string   `json:"notes"`
	Recipes    []string   `json:"recipes"`
}

type stateRow struct {
	Path     string `json:"path"`
	Changed  bool   `json:"changed"`
	Stored   side   `json:"stored"`
	Prior    side   `json:"prior"`
	Config   side   `json:"config"`
	Proposed side   `json:"proposed"`
	Planned  side   `json:"planned"`
}

// States writes each object path by path, so that one withheld attribute does not hide a whole state.
func States(w io.Writer, objects []document.States) error {
	return encode(w, statesReport{formatVersion, each(objects, func(s document.States) objectStates {
		return objectStates{
			object{s.Address, orNull(s.Unit), orNull(s.Deposed), orNull(s.Action), orNull(s.Provider), orNull(s.ProviderVersion)},
			each(document.StateRows(s), stateRowOf), list(s.Notes), each(s.Recipes, Advice),
		}
	})})
}

func stateRowOf(row document.StateRow) stateRow {
	at := func(stage int) side { return sideOf(redact.Value{Value: row.Values[stage]}) }
	return stateRow{row.Path.String(), row.Changed, at(0), at(1), at(2), at(3), at(4)}
}
