package repro

import (
	"maps"
	"regexp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

// This file fits values to a schema, as core does before it sends them to a provider.

var null = value.Of(value.Null)

// member is an attribute or a nested block of an object.
type member struct {
	// attribute is nil for a block, and block for an attribute.
	attribute *tfjson.SchemaAttribute
	block     *tfjson.SchemaBlockType
	// nested is the schema of a block or of a nested attribute's objects, else nil.
	nested  *value.Schema
	nesting tfjson.SchemaNestingMode
}

func membersOf(schema *value.Schema) map[string]member {
	members := map[string]member{}
	for name, attribute := range schema.Attributes {
		found := member{attribute: attribute}
		if nested := attribute.AttributeNestedType; nested != nil {
			found.nested = &value.Schema{Attributes: nested.Attributes}
			found.nesting = nested.NestingMode
		}
		members[name] = found
	}
	for name, block := range schema.NestedBlocks {
		members[name] = member{block: block, nested: block.Block, nesting: block.NestingMode}
	}
	return members
}

func (m member) isSingle() bool {
	return m.nesting == tfjson.SchemaNestingModeSingle || m.nesting == tfjson.SchemaNestingModeGroup
}

func (m member) isRequired() bool {
	if m.block != nil {
		return m.block.MinItems > 0
	}
	return m.attribute.Required
}

// isSettable is false for what only the provider sets.
func (m member) isSettable() bool {
	return m.block != nil || m.attribute.Required || m.attribute.Optional
}

// unset is the member's value where nobody wrote it.
func (m member) unset() value.Value {
	switch {
	case m.block == nil || m.nesting == tfjson.SchemaNestingModeSingle:
		return null
	case m.nesting == tfjson.SchemaNestingModeGroup:
		return complete(m.nested, value.MapOf(nil))
	case m.nesting == tfjson.SchemaNestingModeMap:
		return value.MapOf(nil)
	default:
		return value.ListOf()
	}
}

// eachObject changes every object that a nested member holds.
func (m member) eachObject(v value.Value, change func(value.Value) value.Value) value.Value {
	switch {
	case m.nested == nil || v.Unset():
		return v
	case m.isSingle():
		return change(v)
	default:
		return eachItem(v, change)
	}
}

func eachItem(v value.Value, change func(value.Value) value.Value) value.Value {
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = change(item)
	}
	return v
}

// conform returns an object with exactly the schema's members, and with the form of each container stated.
func conform(schema *value.Schema, object value.Value) value.Value {
	return value.Annotate(schema, complete(schema, object))
}

func complete(schema *value.Schema, object value.Value) value.Value {
	if object.Kind != value.Map {
		return object
	}
	entries := map[string]value.Value{}
	for name, m := range membersOf(schema) {
		switch v := object.Field(name); {
		case v.Unset() || !v.Present():
			entries[name] = m.unset()
		case m.nested != nil:
			entries[name] = m.eachObject(v, func(inner value.Value) value.Value { return complete(m.nested, inner) })
		default:
			entries[name] = withDynamicTypes(m.attribute.AttributeType, v)
		}
	}
	return value.MapOf(entries)
}

// withDynamicTypes gives each dynamically typed value the type that its literal has, since the folder holds only literals.
func withDynamicTypes(t cty.Type, v value.Value) value.Value {
	switch {
	case t == cty.NilType || !t.HasDynamicTypes() || v.Kind < value.Bool:
		return v
	case t == cty.DynamicPseudoType:
		encoded, _ := literal(v).Type().MarshalJSON() // only capsule types cannot be written
		v.Type = string(encoded)
		return v
	case t.IsCollectionType():
		return eachItem(v, func(item value.Value) value.Value { return withDynamicTypes(t.ElementType(), item) })
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		if t.IsObjectType() && v.Kind == value.Map {
			v.Items[i] = withDynamicTypes(t.AttributeTypes()[v.Keys[i]], item)
		} else if t.IsTupleType() && i < t.Length() {
			v.Items[i] = withDynamicTypes(t.TupleElementType(i), item)
		}
	}
	return v
}

// literal is the value as Terraform reads it from a file.
func literal(v value.Value) cty.Value {
	switch v.Kind {
	case value.Bool:
		return cty.BoolVal(v.Text == "true")
	case value.Number:
		return cty.MustParseNumberVal(v.Text)
	case value.String:
		return cty.StringVal(v.Text)
	case value.List:
		items := make([]cty.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = literal(item)
		}
		return cty.TupleVal(items)
	case value.Map:
		entries := map[string]cty.Value{}
		for i, key := range v.Keys {
			entries[key] = literal(v.Items[i])
		}
		return cty.ObjectVal(entries)
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

// withField sets a key of a map, which need not have it yet. A missing value takes the key out.
func withField(v value.Value, key string, item value.Value) value.Value {
	entries := map[string]value.Value{}
	for i, existing := range v.Keys {
		entries[existing] = v.Items[i]
	}
	entries[key] = item
	if item.Kind == value.Missing {
		delete(entries, key)
	}
	changed := value.MapOf(entries)
	changed.Form = v.Form
	return changed
}

// namesIn lists every name in a schema, at any depth.
func namesIn(schema *value.Schema) []string {
	members := membersOf(schema)
	names := slices.Collect(maps.Keys(members))
	for _, m := range members {
		if m.nested != nil {
			names = append(names, namesIn(m.nested)...)
		}
	}
	return names
}

var attributeName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// guessSchema stands in where neither the evidence nor a provider has the schema. It takes a list for blocks if that is empty,
// or holds objects with one set of lower-case names. The keys of any other map count as the user's.
func guessSchema(objects ...value.Value) *value.Schema {
	schema := &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{}, NestedBlocks: map[string]*tfjson.SchemaBlockType{}}
	for _, name := range value.UnionKeys(objects...) {
		var elements []value.Value
		isList := true
		for _, object := range objects {
			isList = isList && object.Field(name).Kind == value.List
			elements = append(elements, object.Field(name).Items...)
		}
		isUnlike := func(element value.Value) bool {
			hasOddKey := slices.ContainsFunc(element.Keys, func(key string) bool { return !attributeName.MatchString(key) })
			return element.Kind != value.Map || hasOddKey || !slices.Equal(element.Keys, elements[0].Keys)
		}
		if isList && !slices.ContainsFunc(elements, isUnlike) {
			schema.NestedBlocks[name] = &tfjson.SchemaBlockType{NestingMode: tfjson.SchemaNestingModeList, Block: guessSchema(elements...)}
		} else {
			schema.Attributes[name] = &tfjson.SchemaAttribute{Optional: true}
		}
	}
	return schema
}
