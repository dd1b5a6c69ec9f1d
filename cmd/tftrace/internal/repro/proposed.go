package repro

import (
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/value"
)

// This file works out the state that core proposes to a provider: the configuration, with the prior's computed values in its gaps.

func proposed(schema *value.Schema, prior, config value.Value) value.Value {
	if config.Kind != value.Map || prior.Kind != value.Map {
		return config
	}
	members := membersOf(schema)
	result := config
	result.Items = slices.Clone(config.Items)
	for i, name := range config.Keys {
		m, was, wanted := members[name], prior.Field(name), config.Items[i]
		switch {
		case m.attribute != nil && m.attribute.Computed && wanted.Kind == value.Null:
			if !wasConfigured(m, was) {
				result.Items[i] = was
			}
		case m.nested != nil:
			result.Items[i] = proposedNested(m, was, wanted)
		}
	}
	return result
}

// wasConfigured reports whether an optional nested attribute holds something that the provider cannot have computed.
func wasConfigured(m member, prior value.Value) bool {
	if m.nested == nil || !m.attribute.Optional {
		return false
	}
	found := false
	m.eachObject(prior, func(object value.Value) value.Value {
		return value.VisitAttributes(m.nested, object, func(_ value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
			found = found || (!attribute.Computed && v.Kind != value.Null)
			return v
		})
	})
	return found
}

func proposedNested(m member, prior, config value.Value) value.Value {
	if m.isSingle() {
		return proposed(m.nested, prior, config)
	}
	config.Items = slices.Clone(config.Items)
	unpaired := slices.Clone(prior.Items)
	stepTo := config.Steps(nil)
	for i, wanted := range config.Items {
		if m.nesting != tfjson.SchemaNestingModeSet {
			config.Items[i] = proposed(m.nested, prior.At(value.Path{stepTo(i)}), wanted)
			continue
		}
		// A set's element has no name, so its prior is the one that it would leave unchanged.
		at := slices.IndexFunc(unpaired, func(was value.Value) bool { return value.Equal(proposed(m.nested, was, wanted), was) })
		if at >= 0 {
			config.Items[i] = unpaired[at]
			unpaired = slices.Delete(unpaired, at, at+1)
		}
	}
	return config
}
