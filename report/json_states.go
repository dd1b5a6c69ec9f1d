package report

import (
	"io"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/report/internal/document"
)

type jsonStatesReport struct {
	FormatVersion string       `json:"format_version"`
	Objects       []jsonStates `json:"objects"`
}

type jsonStates struct {
	jsonObject
	Attributes []jsonStateRow `json:"attributes"`
	Notes      []string       `json:"notes"`
	Recipes    []string       `json:"recipes"`
}

type jsonStateRow struct {
	Path     string   `json:"path"`
	Changed  bool     `json:"changed"`
	Stored   jsonSide `json:"stored"`
	Prior    jsonSide `json:"prior"`
	Config   jsonSide `json:"config"`
	Proposed jsonSide `json:"proposed"`
	Planned  jsonSide `json:"planned"`
	Sent     jsonSide `json:"sent"`
	Answered jsonSide `json:"answered"`
}

// writeJSONStates writes each object path by path, so that one redacted attribute does not hide a whole state.
func writeJSONStates(w io.Writer, objects []document.States) error {
	return encodeJSON(w, jsonStatesReport{FormatVersion: jsonFormatVersion, Objects: each(objects, jsonStatesOf)})
}

func jsonStatesOf(s document.States) jsonStates {
	return jsonStates{
		jsonObject: jsonObject{
			s.Address, orNull(s.Unit), orNull(s.Deposed), orNull(s.Action), orNull(s.Provider),
			orNull(s.ProviderVersion),
		},
		Attributes: each(document.StateRows(s), jsonStateRowOf),
		Notes:      orEmpty(s.Notes),
		Recipes:    each(s.Recipes, adviceText),
	}
}

func jsonStateRowOf(row document.StateRow) jsonStateRow {
	at := func(stage int) jsonSide { return jsonSideOf(redact.Value{Value: row.Values[stage]}) }
	return jsonStateRow{row.Path.String(), row.Changed, at(0), at(1), at(2), at(3), at(4), at(5), at(6)}
}
