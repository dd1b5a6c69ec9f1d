// Package schema applies a resource type's schema, which only a recording holds, to its values.
package schema

import (
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

// Block is a schema in the form that `terraform providers schema -json` prints.
type Block = tfjson.SchemaBlock

// member is an attribute or nested block of an object.
type member struct {
	attribute *tfjson.SchemaAttribute // nil for a block
	nested    *Block                  // nil for a plain attribute
	nesting   tfjson.SchemaNestingMode
}

func memberOf(block *Block, name string) member {
	if nested := block.NestedBlocks[name]; nested != nil {
		return member{nested: nested.Block, nesting: nested.NestingMode}
	}
	found := member{attribute: block.Attributes[name]}
	if found.attribute != nil && found.attribute.AttributeNestedType != nil {
		nested := found.attribute.AttributeNestedType
		found.nested, found.nesting = &Block{Attributes: nested.Attributes}, nested.NestingMode
	}
	return found
}

// Visit calls visit for each attribute of a state, at any depth, and returns the state with what visit returned.
// On the way it states each container's form.
func Visit(block *Block, state value.Value, visit func(value.Path, *tfjson.SchemaAttribute, value.Value) value.Value) value.Value {
	var object func(*Block, value.Path, value.Value) value.Value
	object = func(block *Block, path value.Path, v value.Value) value.Value {
		if block == nil || v.Kind != value.Map {
			return v
		}
		v.Form = value.Object
		return mapItems(v, func(i int, item value.Value) value.Value {
			at, m := path.Child(value.Step{Name: v.Keys[i]}), memberOf(block, v.Keys[i])
			if m.attribute != nil {
				item = visit(at, m.attribute, item)
			}
			switch m.nesting {
			case tfjson.SchemaNestingModeSingle, tfjson.SchemaNestingModeGroup, "":
				return object(m.nested, at, item)
			case tfjson.SchemaNestingModeSet:
				item.Form = value.Set
			case tfjson.SchemaNestingModeMap:
				item.Form = value.Dictionary
			}
			stepTo := item.Steps(at)
			return mapItems(item, func(j int, element value.Value) value.Value {
				return object(m.nested, at.Child(stepTo(j)), element)
			})
		})
	}
	return object(block, nil, state)
}

func mapItems(v value.Value, change func(int, value.Value) value.Value) value.Value {
	items := make([]value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = change(i, item)
	}
	v.Items = items
	return v
}

// Annotate tells sets from lists, maps from objects and numbers from strings throughout a state.
func Annotate(block *Block, state value.Value) value.Value {
	return Visit(block, state, func(_ value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		return typed(attribute.AttributeType, v)
	})
}

func typed(t cty.Type, v value.Value) value.Value {
	switch {
	case t == cty.NilType:
		return v
	case v.Form == value.MaybeNumber && t.IsPrimitiveType():
		if v.Form = value.Unstated; t == cty.Number {
			v.Kind = value.Number
		}
	case t.IsObjectType() && v.Kind == value.Map:
		v.Form = value.Object
		return mapItems(v, func(i int, item value.Value) value.Value { return typed(t.AttributeTypes()[v.Keys[i]], item) })
	case t.IsTupleType() && v.Kind == value.List && len(v.Items) == t.Length():
		return mapItems(v, func(i int, item value.Value) value.Value { return typed(t.TupleElementType(i), item) })
	case t.IsCollectionType():
		if t.IsSetType() {
			v.Form = value.Set
		} else if t.IsMapType() {
			v.Form = value.Dictionary
		}
		return mapItems(v, func(_ int, item value.Value) value.Value { return typed(t.ElementType(), item) })
	}
	return v
}

// SensitivePaths lists where the schema marks a state sensitive.
func SensitivePaths(block *Block, state value.Value) []value.Path {
	var paths []value.Path
	Visit(block, state, func(path value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		if attribute.Sensitive {
			paths = append(paths, path)
		}
		return v
	})
	return paths
}
