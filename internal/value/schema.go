package value

import (
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// This file applies a resource type's schema, which only a recording holds, to its values.

// Schema is a schema in the form that `terraform providers schema -json` prints.
type Schema = tfjson.SchemaBlock

// VisitAttributes calls visit for each attribute of a state, at any depth, and returns the state with what visit
// returned. On the way it states each container's form.
func VisitAttributes(block *Schema, state Value, visit func(Path, *tfjson.SchemaAttribute, Value) Value) Value {
	var object func(*Schema, Path, Value) Value
	object = func(block *Schema, path Path, v Value) Value {
		if block == nil || v.Kind != Map {
			return v
		}
		v.Form = Object
		return v.MapItems(func(i int, item Value) Value {
			at := path.Child(Step{Name: v.Keys()[i]})
			field := MemberOf(block, v.Keys()[i])
			if field.Attribute != nil {
				item = visit(at, field.Attribute, item)
			}
			switch field.Nesting {
			case tfjson.SchemaNestingModeSingle, tfjson.SchemaNestingModeGroup, "":
				return object(field.Nested, at, item)
			case tfjson.SchemaNestingModeSet:
				item.Form = Set
			case tfjson.SchemaNestingModeMap:
				item.Form = Dictionary
			}
			stepTo := item.Steps(at)
			return item.MapItems(func(j int, element Value) Value {
				return object(field.Nested, at.Child(stepTo(j)), element)
			})
		})
	}
	return object(block, nil, state)
}

// Annotate tells sets from lists, maps from objects and numbers from strings throughout a state.
func Annotate(block *Schema, state Value) Value {
	return VisitAttributes(block, state, func(_ Path, attribute *tfjson.SchemaAttribute, v Value) Value {
		return typed(attribute.AttributeType, v)
	})
}

func typed(t cty.Type, v Value) Value {
	switch {
	case t == cty.NilType:
		return v
	case v.Form == MaybeNumber && t.IsPrimitiveType():
		v.Form = Unstated
		if t == cty.Number {
			v.Kind = Number
		}
	case t.IsObjectType() && v.Kind == Map:
		v.Form = Object
		return v.MapItems(func(i int, item Value) Value { return typed(t.AttributeTypes()[v.Keys()[i]], item) })
	case t.IsTupleType() && v.Kind == List && len(v.Items()) == t.Length():
		return v.MapItems(func(i int, item Value) Value { return typed(t.TupleElementType(i), item) })
	case t.IsCollectionType():
		if t.IsSetType() {
			v.Form = Set
		} else if t.IsMapType() {
			v.Form = Dictionary
		}
		return v.MapItems(func(_ int, item Value) Value { return typed(t.ElementType(), item) })
	}
	return v
}

// SensitivePaths lists where the schema marks a state sensitive.
func SensitivePaths(block *Schema, state Value) []Path {
	var paths []Path
	VisitAttributes(block, state, func(path Path, attribute *tfjson.SchemaAttribute, v Value) Value {
		if attribute.Sensitive {
			paths = append(paths, path)
		}
		return v
	})
	return paths
}
