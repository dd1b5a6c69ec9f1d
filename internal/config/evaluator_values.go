package config

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

// This file converts between cty's values and ours.

// toCty converts a stored value that lies at a path. Without a schema, each list is a tuple and each map an object.
func toCty(v value.Value, path value.Path, marks []value.Path) cty.Value {
	converted := cty.DynamicVal
	stepTo := v.Steps(path)
	items := make([]cty.Value, len(v.Items()))
	for i, item := range v.Items() {
		items[i] = toCty(item, path.Child(stepTo(i)), marks)
	}
	switch v.Kind {
	case value.Null:
		converted = cty.NullVal(cty.DynamicPseudoType)
	case value.Bool:
		converted = cty.BoolVal(v.Text == "true")
	case value.String:
		converted = cty.StringVal(v.Text)
	case value.Number:
		if number, err := cty.ParseNumberVal(v.Text); err == nil {
			converted = number
		}
	case value.List:
		converted = cty.TupleVal(items)
	case value.Map:
		attributes := make(map[string]cty.Value, len(items))
		for i, key := range v.Keys() {
			attributes[key] = items[i]
		}
		converted = cty.ObjectVal(attributes)
	}
	if slices.ContainsFunc(marks, path.Same) {
		return converted.Mark(sensitive)
	}
	return converted
}

// fromCty converts an evaluated value that lies at a path, and adds its sensitive paths to marks. Functions move marks
// up to their result, so withinAfterApply says that a container of the value has the mark afterApply.
func fromCty(v cty.Value, path value.Path, withinAfterApply bool, marks *[]value.Path) value.Value {
	if v.HasMark(sensitive) {
		*marks = append(*marks, path)
	}
	withinAfterApply = withinAfterApply || v.HasMark(afterApply)
	v, _ = v.Unmark()
	switch {
	case !v.IsKnown() && withinAfterApply:
		return value.Of(value.Unknown)
	case !v.IsKnown():
		return value.Value{}
	case v.IsNull():
		return value.Of(value.Null)
	case v.Type() == cty.Bool:
		return value.Boolean(v.True())
	case v.Type() == cty.String:
		return value.Str(v.AsString())
	case v.Type() == cty.Number:
		text, _ := TextOf(v)
		number, _ := value.Num(text)
		return number
	case v.Type().IsObjectType() || v.Type().IsMapType():
		entries := map[string]value.Value{}
		for key, item := range v.Elements() {
			name := key.AsString()
			entries[name] = fromCty(item, path.Child(value.Step{Kind: value.Key, Name: name}), withinAfterApply, marks)
		}
		return value.MapOf(entries)
	case v.CanIterateElements():
		var items []value.Value
		for _, item := range v.Elements() {
			element := path.Child(value.Step{Kind: value.Index, Index: len(items)})
			items = append(items, fromCty(item, element, withinAfterApply, marks))
		}
		return value.ListOf(items...)
	default:
		return value.Value{}
	}
}
