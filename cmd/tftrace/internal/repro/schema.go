package repro

import (
	"maps"
	"regexp"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

// This file makes values conform to a schema, as core does before it sends them to a provider.

var null = value.Of(value.Null)

// unsetValue is a member's value where nobody wrote it: null, or no blocks.
func unsetValue(m value.Member) value.Value {
	switch {
	case m.Block == nil || m.Nesting == tfjson.SchemaNestingModeSingle:
		return null
	case m.Nesting == tfjson.SchemaNestingModeGroup:
		return complete(m.Nested, value.MapOf(nil))
	case m.Nesting == tfjson.SchemaNestingModeMap:
		return value.MapOf(nil)
	default:
		return value.ListOf()
	}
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
	for name, m := range value.Members(schema) {
		switch v := object.Field(name); {
		case v.Unset() || !v.Present():
			entries[name] = unsetValue(m)
		case m.Nested != nil:
			entries[name] = m.MapObjects(v, func(inner value.Value) value.Value { return complete(m.Nested, inner) })
		default:
			entries[name] = withDynamicTypes(m.Attribute.AttributeType, v)
		}
	}
	return value.MapOf(entries)
}

// withDynamicTypes gives each dynamically typed value the type that its literal has, since the directory holds only
// literals.
func withDynamicTypes(t cty.Type, v value.Value) value.Value {
	switch {
	case t == cty.NilType || !t.HasDynamicTypes() || v.Kind < value.Bool:
		return v
	case t == cty.DynamicPseudoType:
		encoded, _ := literalType(v).MarshalJSON() // only capsule types cannot be written
		return v.WithType(string(encoded))
	}
	return v.MapItems(func(i int, item value.Value) value.Value {
		switch {
		case t.IsCollectionType():
			return withDynamicTypes(t.ElementType(), item)
		case t.IsObjectType() && v.Kind == value.Map:
			return withDynamicTypes(t.AttributeTypes()[v.Keys()[i]], item)
		case t.IsTupleType() && i < t.Length():
			return withDynamicTypes(t.TupleElementType(i), item)
		default:
			return item
		}
	})
}

// literalType is the type that Terraform gives the value when it reads it from a file: ["a"] is a tuple.
func literalType(v value.Value) cty.Type {
	switch v.Kind {
	case value.Bool:
		return cty.Bool
	case value.Number:
		return cty.Number
	case value.String:
		return cty.String
	case value.List:
		items := make([]cty.Type, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = literalType(item)
		}
		return cty.Tuple(items)
	case value.Map:
		entries := map[string]cty.Type{}
		for i, key := range v.Keys() {
			entries[key] = literalType(v.Items()[i])
		}
		return cty.Object(entries)
	default:
		return cty.DynamicPseudoType
	}
}

// namesIn lists every name in a schema, at any depth.
func namesIn(schema *value.Schema) []string {
	members := value.Members(schema)
	names := slices.Collect(maps.Keys(members))
	for _, m := range members {
		if m.Nested != nil {
			names = append(names, namesIn(m.Nested)...)
		}
	}
	return names
}

var attributeName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// guessSchema is for when neither the evidence nor a provider has the schema. It takes a list for blocks if that is
// empty, or holds objects with one set of lower-case names. The keys of any other map count as the user's.
func guessSchema(objects ...value.Value) *value.Schema {
	schema := &value.Schema{
		Attributes: map[string]*tfjson.SchemaAttribute{}, NestedBlocks: map[string]*tfjson.SchemaBlockType{},
	}
	for _, name := range value.UnionKeys(objects...) {
		var elements []value.Value
		isList := true
		for _, object := range objects {
			isList = isList && object.Field(name).Kind == value.List
			elements = append(elements, object.Field(name).Items()...)
		}
		isNoBlock := func(element value.Value) bool {
			isOdd := func(key string) bool { return !attributeName.MatchString(key) }
			hasOddKey := slices.ContainsFunc(element.Keys(), isOdd)
			return element.Kind != value.Map || hasOddKey || !slices.Equal(element.Keys(), elements[0].Keys())
		}
		if isList && !slices.ContainsFunc(elements, isNoBlock) {
			schema.NestedBlocks[name] = &tfjson.SchemaBlockType{
				NestingMode: tfjson.SchemaNestingModeList, Block: guessSchema(elements...),
			}
		} else {
			schema.Attributes[name] = &tfjson.SchemaAttribute{Optional: true}
		}
	}
	return schema
}
