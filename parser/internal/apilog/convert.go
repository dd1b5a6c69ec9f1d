package apilog

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// This file gives the API's values the paths and types of the attributes, so that their marks apply. It takes only what
// some state has a value for: of any other attribute, nothing may say that it is sensitive.

// Shape joins an object's states into one that has every attribute of any. The first gives each list its elements.
func Shape(states ...value.Value) value.Value {
	var shape value.Value
	for _, state := range states {
		shape = joinShapes(shape, state)
	}
	return shape
}

func joinShapes(a, b value.Value) value.Value {
	switch {
	case a.Kind == value.Masked || b.Kind < value.Masked:
		return a
	case b.Kind == value.Masked || a.Kind < value.Masked || a.Empty():
		return b
	case a.Kind == value.Map && b.Kind == value.Map:
		keys := value.UnionKeys(a, b)
		items := make([]value.Value, len(keys))
		for i, key := range keys {
			items[i] = joinShapes(a.Field(key), b.Field(key))
		}
		return a.WithEntries(keys, items)
	case a.Kind == value.List && b.Kind == value.List && len(a.Items()) == 1 && len(b.Items()) == 1:
		return a.MapItems(func(_ int, item value.Value) value.Value { return joinShapes(item, b.Items()[0]) })
	default:
		return a
	}
}

func partialMap(entries map[string]value.Value) value.Value {
	v := value.MapOf(entries)
	v.Partial = true
	return v
}

func convertState(shape value.Value, fields members) value.Value {
	// Terraform's id is the provider's own choice.
	delete(fields, "id")
	if state := convertObject(shape, fields); slices.ContainsFunc(state.Items(), value.Value.Present) {
		return state
	}
	return value.Value{}
}

// convertObject lists a field that it finds and cannot use as absent, so that it does not pass for one that the API
// dropped.
func convertObject(shape value.Value, fields members) value.Value {
	entries := map[string]value.Value{}
	for i, name := range shape.Keys() {
		if found, isFound := fields[plainName(name)]; isFound && isWanted(shape.Items()[i]) {
			entries[name] = convert(shape.Items()[i], found)
		}
	}
	object := partialMap(entries)
	object.Form = shape.Form
	return object
}

func isWanted(shape value.Value) bool { return shape.Kind > value.Masked && !shape.Empty() }

func convert(shape, found value.Value) value.Value {
	switch {
	case !isWanted(shape):
		return value.Value{}
	case shape.Kind == value.Map:
		return convertMap(shape, asMap(found))
	case shape.Kind == value.List && shape.Items()[0].Kind == value.Map:
		return convertBlocks(shape, found)
	case shape.Kind == value.List && found.Kind == value.List:
		list := found.MapItems(func(_ int, item value.Value) value.Value { return convert(shape.Items()[0], item) })
		if list.Form = shape.Form; !list.Contains(value.Absent) {
			return list
		}
	case shape.Kind != value.List && found.Scalar():
		return convertScalar(shape.Kind, found.Text)
	}
	return value.Value{}
}

// convertScalar changes the type, since XML has only strings, and an SDK may keep a number in one.
func convertScalar(kind value.Kind, text string) value.Value {
	switch {
	case kind == value.Number:
		number, _ := value.Num(text)
		return number
	case kind == value.Bool && (text == "true" || text == "false"):
		return value.Boolean(text == "true")
	case kind == value.Bool || strings.Contains(text, "****"):
		// aws stars out whatever looks like a key, a git commit included.
		return value.Value{}
	}
	// IAM returns a policy as it would stand in a URL.
	if strings.HasPrefix(text, "%7B") {
		if policy, err := url.PathUnescape(text); err == nil {
			text = policy
		}
	}
	return value.Str(text)
}

// convertMap takes a map's keys as they are written.
func convertMap(shape, found value.Value) value.Value {
	if found.Kind != value.Map {
		return value.Value{}
	}
	if shape.Form == value.Object {
		return convertObject(shape, blockMembers(found))
	}
	entries := map[string]value.Value{}
	for i, key := range shape.Keys() {
		if item := found.Field(key); item.Kind != value.Missing {
			entries[key] = convert(shape.Items()[i], item)
		}
	}
	converted := partialMap(entries)
	converted.Form = shape.Form
	return converted
}

// maxPairs bounds the work of pairing the blocks of one list with the API's elements.
const maxPairs = 10_000

// convertBlocks puts each of the API's elements where its block stands. A block without one is absent.
func convertBlocks(shape, found value.Value) value.Value {
	if found.Kind == value.Map {
		found = value.ListOf(found)
	}
	if found.Kind != value.List || len(shape.Items())*len(found.Items()) > maxPairs {
		return value.Value{}
	}
	var elements []members
	for _, item := range found.Items() {
		if item.Kind == value.Map {
			elements = append(elements, blockMembers(item))
		}
	}
	alone := len(shape.Items()) == 1 && len(elements) == 1
	blocks := shape.MapItems(func(_ int, block value.Value) value.Value {
		if alone {
			return convertObject(block, elements[0])
		}
		at, converted := partnerOf(block, elements)
		if at >= 0 {
			elements = slices.Delete(elements, at, at+1)
		}
		return converted
	})
	// The order is the blocks' own, whatever the API's is.
	blocks.Form = value.Unstated
	return blocks
}

// partnerOf finds the only element with a block's name or, for a block without one, with all of its values.
func partnerOf(block value.Value, elements []members) (int, value.Value) {
	at, partner := -1, value.Value{}
	name := block.Field("name")
	for i, element := range elements {
		if textOf(name) != "" && element["name"].Text != name.Text {
			continue
		}
		converted := convertObject(block, element)
		if textOf(name) == "" && !sameScalars(block, converted) {
			continue
		}
		if at >= 0 {
			return -1, value.Value{}
		}
		at, partner = i, converted
	}
	return at, partner
}

// sameScalars reports whether an element has some of a block's own values, and no other in the place of any.
func sameScalars(block, converted value.Value) bool {
	found := false
	for i, key := range converted.Keys() {
		if item := converted.Items()[i]; item.Scalar() {
			if found = true; !strings.EqualFold(item.Text, block.Field(key).Text) {
				return false
			}
		}
	}
	return found
}
