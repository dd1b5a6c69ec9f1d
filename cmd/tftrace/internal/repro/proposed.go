package repro

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/value"
)

// This file works out the state that core proposes to a provider: the configuration, with the prior's computed values
// where it sets none.

func proposed(schema *value.Schema, prior, config value.Value) value.Value {
	if config.Kind != value.Map || prior.Kind != value.Map {
		return config
	}
	return config.MapItems(func(i int, wanted value.Value) value.Value {
		m, was := value.MemberOf(schema, config.Keys()[i]), prior.Field(config.Keys()[i])
		isLeftToProvider := m.Attribute != nil && m.Attribute.Computed && wanted.Kind == value.Null
		switch {
		case isLeftToProvider && !wasConfigured(m, was):
			return was
		case !isLeftToProvider && m.Nested != nil:
			return proposedNested(m, was, wanted)
		default:
			return wanted
		}
	})
}

// wasConfigured reports whether an optional nested attribute holds something that the provider cannot have computed.
func wasConfigured(m value.Member, prior value.Value) bool {
	if m.Nested == nil || !m.Attribute.Optional {
		return false
	}
	found := false
	m.MapObjects(prior, func(object value.Value) value.Value {
		visit := func(_ value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
			found = found || (!attribute.Computed && v.Kind != value.Null)
			return v
		}
		return value.VisitAttributes(m.Nested, object, visit)
	})
	return found
}

func proposedNested(m value.Member, prior, config value.Value) value.Value {
	if m.Single() {
		return proposed(m.Nested, prior, config)
	}
	unpaired := slices.Clone(prior.Items())
	stepTo := config.Steps(nil)
	return config.MapItems(func(i int, wanted value.Value) value.Value {
		if m.Nesting != tfjson.SchemaNestingModeSet {
			return proposed(m.Nested, prior.At(value.Path{stepTo(i)}), wanted)
		}
		// A set's element has no name, so its prior is the one that it would leave unchanged.
		isUnchanged := func(was value.Value) bool { return value.Equal(proposed(m.Nested, was, wanted), was) }
		if at := slices.IndexFunc(unpaired, isUnchanged); at >= 0 {
			wanted = unpaired[at]
			unpaired = slices.Delete(unpaired, at, at+1)
		}
		return wanted
	})
}
