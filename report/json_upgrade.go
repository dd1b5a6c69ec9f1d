package report

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/report/internal/document"
)

type jsonSchemaChange struct {
	Kind        diagnose.SchemaChangeKind `json:"kind"`
	Description string                    `json:"description"`
}

type jsonEnding struct {
	Address address.Instance `json:"address"`
	Deposed *string          `json:"deposed"`
	Paths   []string         `json:"paths"`
}

type jsonDeprecation struct {
	Summary string   `json:"summary"`
	Detail  string   `json:"detail"`
	Places  []string `json:"places"`
}

func jsonSchemaChangeOf(change diagnose.SchemaChange) *jsonSchemaChange {
	if change.Kind == "" {
		return nil
	}
	return (*jsonSchemaChange)(&change)
}

func jsonEndingOf(e document.Ending) jsonEnding {
	return jsonEnding{e.Address, orNull(e.Deposed), orEmpty(e.Paths)}
}

func jsonDeprecationOf(d document.Deprecation) jsonDeprecation {
	return jsonDeprecation{d.Summary, d.Detail, orEmpty(d.Places)}
}
