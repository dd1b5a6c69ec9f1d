package parser

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// addSchemasToDrift gives each drifted object its recorded schema, which says what the provider only computes.
func (m *merged) addSchemasToDrift() {
	for _, changes := range [][]evidence.StateChange{m.StateChanges, m.Drift} {
		for i, change := range changes {
			key := tracelog.SchemaKey{Provider: change.Provider, Type: change.Address.Config().Type()}
			schema := m.log.Recording.Schemas[key]
			if change.Kind != evidence.Drifted || change.Detail == nil || schema == nil {
				continue
			}
			detail := *change.Detail
			detail.Schema = schema
			detail.Prior, detail.Planned = value.Annotate(schema, detail.Prior), value.Annotate(schema, detail.Planned)
			changes[i].Detail = &detail
		}
	}
}
