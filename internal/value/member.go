package value

import tfjson "github.com/hashicorp/terraform-json"

// Member is an attribute or a nested block in a schema. The zero Member is a name that the schema lacks.
type Member struct {
	// Attribute is nil for a block, and Block for an attribute.
	Attribute *tfjson.SchemaAttribute
	Block     *tfjson.SchemaBlockType
	// Nested is the schema of a block or of a nested attribute's objects, else nil.
	Nested  *Schema
	Nesting tfjson.SchemaNestingMode
}

// MemberOf looks up one name.
func MemberOf(schema *Schema, name string) Member {
	if block := schema.NestedBlocks[name]; block != nil {
		return Member{Block: block, Nested: block.Block, Nesting: block.NestingMode}
	}
	found := Member{Attribute: schema.Attributes[name]}
	if found.Attribute != nil && found.Attribute.AttributeNestedType != nil {
		nested := found.Attribute.AttributeNestedType
		found.Nested, found.Nesting = &Schema{Attributes: nested.Attributes}, nested.NestingMode
	}
	return found
}

// Members returns all of a schema's, by name.
func Members(schema *Schema) map[string]Member {
	members := make(map[string]Member, len(schema.Attributes)+len(schema.NestedBlocks))
	for name := range schema.Attributes {
		members[name] = MemberOf(schema, name)
	}
	for name := range schema.NestedBlocks {
		members[name] = MemberOf(schema, name)
	}
	return members
}

// Single reports whether a nested member's value is one object, and not a collection of them.
func (m Member) Single() bool {
	return m.Nesting == tfjson.SchemaNestingModeSingle || m.Nesting == tfjson.SchemaNestingModeGroup
}

// Required reports whether a configuration must set the member.
func (m Member) Required() bool {
	return (m.Block != nil && m.Block.MinItems > 0) || (m.Attribute != nil && m.Attribute.Required)
}

// ReadOnly reports whether only the provider sets the member, as it does an id.
func (m Member) ReadOnly() bool {
	return m.Attribute != nil && !m.Attribute.Required && !m.Attribute.Optional
}

// MapObjects returns a nested member's value with what change returns for each object in it.
func (m Member) MapObjects(v Value, change func(object Value) Value) Value {
	switch {
	case m.Nested == nil || v.Unset():
		return v
	case m.Single():
		return change(v)
	default:
		return v.MapItems(func(_ int, object Value) Value { return change(object) })
	}
}
