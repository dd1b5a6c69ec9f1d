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

// addEarlierSchemas lets the first read of a new attribute be told from drift. The drift of a refresh-only plan, which
// a gate reads, gets none: the value may have been set by hand all the same.
func (p plan) addEarlierSchemas() {
	for i, change := range p.Drift {
		key := tracelog.SchemaKey{Provider: change.Provider, Type: change.Address.Config().Type()}
		for _, earlier := range p.history {
			recorded := earlier.log.Recording
			isOtherVersion := earlier.VersionOf(&change.Resource) != p.VersionOf(&change.Resource)
			if recorded != nil && recorded.Schemas[key] != nil && isOtherVersion {
				p.Drift[i].EarlierSchema = recorded.Schemas[key]
			}
		}
	}
}
