package recorder

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/recorder/protocol"
	"github.com/tftrace/tftrace/internal/schema"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/wire"
)

// withoutWriteOnly sets each write-only attribute to null, as it is in a state. These are also the only
// attributes that an ephemeral value can reach. A state that cannot be checked is left out.
func withoutWriteOnly(block *schema.Block, states []protocol.Value) []protocol.Value {
	if !hasWriteOnly(block) {
		return states
	}
	var safe []protocol.Value
	for _, state := range states {
		if data, err := nullWriteOnly(block, state.Data); err == nil {
			safe = append(safe, protocol.Value{Part: state.Part, Data: data})
		}
	}
	return safe
}

func nullWriteOnly(block *schema.Block, data []byte) ([]byte, error) {
	state, _, err := wire.Decode(data)
	if err != nil {
		return nil, err
	}
	found := false
	state = schema.Visit(block, state, func(_ value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		if attribute.WriteOnly && v.Kind != value.Null {
			found = true
			return value.Of(value.Null)
		}
		return v
	})
	if !found {
		return data, nil
	}
	return wire.Encode(state)
}

func hasWriteOnly(block *schema.Block) bool {
	for _, attribute := range block.Attributes {
		nested := attribute.AttributeNestedType
		if attribute.WriteOnly || nested != nil && hasWriteOnly(&schema.Block{Attributes: nested.Attributes}) {
			return true
		}
	}
	for _, nested := range block.NestedBlocks {
		if hasWriteOnly(nested.Block) {
			return true
		}
	}
	return false
}
