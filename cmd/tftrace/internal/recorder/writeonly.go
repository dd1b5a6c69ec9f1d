package recorder

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/value"
)

// withoutWriteOnly sets each write-only attribute to null, as it is in a state. These are also the only
// attributes that an ephemeral value can reach. A state that cannot be checked is left out.
func withoutWriteOnly(block *value.Schema, states []provider.Value) []provider.Value {
	if !hasWriteOnly(block) {
		return states
	}
	var safe []provider.Value
	for _, state := range states {
		if data, err := nullWriteOnly(block, state.Data); err == nil {
			safe = append(safe, provider.Value{Part: state.Part, Data: data})
		}
	}
	return safe
}

func nullWriteOnly(block *value.Schema, data []byte) ([]byte, error) {
	state, _, err := value.FromMsgpack(data)
	if err != nil {
		return nil, err
	}
	found := false
	redact := func(_ value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		if attribute.WriteOnly && v.Kind != value.Null {
			found = true
			return value.Of(value.Null)
		}
		return v
	}
	state = value.VisitAttributes(block, state, redact)
	if !found {
		return data, nil
	}
	return value.ToMsgpack(state)
}

func hasWriteOnly(block *value.Schema) bool {
	for _, attribute := range block.Attributes {
		nested := attribute.AttributeNestedType
		holdsOne := nested != nil && hasWriteOnly(&value.Schema{Attributes: nested.Attributes})
		if attribute.WriteOnly || holdsOne {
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
