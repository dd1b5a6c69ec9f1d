// Package value holds Terraform values as evidence gives them: without a schema, and often only in part.
//
// cty cannot say "not in the evidence" or "masked by the plan text", so this is a tree of its own.
package value

import (
	"maps"
	"slices"
	"sort"
)

// Kind says what a Value is. Absent, Missing, Null and Unknown are four different things.
type Kind uint8

// The kinds of value.
const (
	Absent  Kind = iota // the evidence does not hold it
	Missing             // the evidence shows that there is no such key or element
	Null
	Unknown // known after apply
	Masked  // redacted; two masked values are equal when their Text is
	Bool
	Number
	String
	List
	Map
	Document // a string seen only as the plan text renders it; its one item is its content
)

// Form refines a Kind where a schema or the encoding tells more.
type Form uint8

// The forms of value.
const (
	Unstated    Form = iota
	Object           // a Map with fixed attributes
	Dictionary       // a Map with free keys
	Set              // a List without order
	MaybeNumber      // a String that may be a number: msgpack writes 0.1 as "0.1"
)

// Limits on one decoded value.
const (
	MaxDepth = 200
	MaxNodes = 1_000_000
)

// Value is one node of a state. The zero Value is Absent.
type Value struct {
	_    [0]func() // == would compare addresses: use Equal
	Kind Kind
	Form Form
	// Partial marks a Map with unlisted keys, or a List whose indexes are not the true ones.
	Partial bool
	Text    string // a scalar's text; numbers are in plain decimal
	// parts is nil for most values, which keeps a Value small: a large plan has millions. Copies share it, so it is
	// never written to.
	parts *parts
}

// parts is what only a container or a dynamically typed value has.
type parts struct {
	Keys  []string
	Items []Value
	Type  string
}

// Items returns a List's elements, the values of a Map's keys, or a Document's content.
func (v Value) Items() []Value {
	if v.parts == nil {
		return nil
	}
	return v.parts.Items
}

// Keys returns a Map's keys, sorted.
func (v Value) Keys() []string {
	if v.parts == nil {
		return nil
	}
	return v.parts.Keys
}

// Type returns the JSON type of a dynamically typed value, or "".
func (v Value) Type() string {
	if v.parts == nil {
		return ""
	}
	return v.parts.Type
}

func (v Value) withParts(keys []string, items []Value, jsonType string) Value {
	v.parts = nil
	if len(keys) > 0 || len(items) > 0 || jsonType != "" {
		v.parts = &parts{keys, items, jsonType}
	}
	return v
}

// WithItems returns the value with other items, and takes over the slice.
func (v Value) WithItems(items []Value) Value { return v.withParts(v.Keys(), items, v.Type()) }

// WithEntries returns the value with other keys, which are sorted, and their items. It takes over both slices.
func (v Value) WithEntries(keys []string, items []Value) Value {
	return v.withParts(keys, items, v.Type())
}

// WithType returns the value as a dynamically typed one.
func (v Value) WithType(jsonType string) Value { return v.withParts(v.Keys(), v.Items(), jsonType) }

// Append returns a list with one more element. Like the built-in append, it may reuse the list's memory.
func (v Value) Append(item Value) Value { return v.WithItems(append(v.Items(), item)) }

// Of returns the value of a kind that has no content.
func Of(kind Kind) Value { return Value{Kind: kind} }

// Str returns a string value.
func Str(text string) Value { return Value{Kind: String, Text: text} }

// Boolean returns a bool value.
func Boolean(truth bool) Value {
	if truth {
		return Value{Kind: Bool, Text: "true"}
	}
	return Value{Kind: Bool, Text: "false"}
}

// ListOf returns a list of the items.
func ListOf(items ...Value) Value { return Of(List).WithItems(items) }

// DocumentOf returns a string of which only the content is known.
func DocumentOf(content Value) Value { return Of(Document).Append(content) }

// MapOf returns a map of the entries.
func MapOf(entries map[string]Value) Value {
	keys, items := slices.Sorted(maps.Keys(entries)), make([]Value, len(entries))
	for i, key := range keys {
		items[i] = entries[key]
	}
	return Of(Map).WithEntries(keys, items)
}

// MapFrom returns a map of each key and the item at its position, and takes over both slices.
// It fails on a repeated key.
func MapFrom(keys []string, items []Value) (Value, bool) {
	if !slices.IsSorted(keys) {
		sort.Sort(byKey{keys, items})
	}
	for i := 1; i < len(keys); i++ {
		if keys[i] == keys[i-1] {
			return Value{}, false
		}
	}
	return Of(Map).WithEntries(slices.Clip(keys), slices.Clip(items)), true
}

type byKey struct {
	keys  []string
	items []Value
}

func (m byKey) Len() int           { return len(m.keys) }
func (m byKey) Less(i, j int) bool { return m.keys[i] < m.keys[j] }
func (m byKey) Swap(i, j int) {
	m.keys[i], m.keys[j] = m.keys[j], m.keys[i]
	m.items[i], m.items[j] = m.items[j], m.items[i]
}

// Present reports whether the evidence holds the value.
func (v Value) Present() bool { return v.Kind != Absent }

// Unset reports whether the value is null or missing.
func (v Value) Unset() bool { return v.Kind == Null || v.Kind == Missing }

// Scalar reports whether the value is a known bool, number or string.
func (v Value) Scalar() bool { return v.Kind == Bool || v.Kind == Number || v.Kind == String }

// Empty reports whether the value is null, "", [] or {}. Zero, false and a missing key are not empty.
func (v Value) Empty() bool {
	switch v.Kind {
	case Null:
		return true
	case String:
		return v.Text == ""
	case List, Map:
		return len(v.Items()) == 0
	default:
		return false
	}
}

// Zero reports whether the value is what an SDK stores for "not set": empty, missing, 0 or false.
func (v Value) Zero() bool {
	switch v.Kind {
	case Number:
		return v.Text == "0"
	case Bool:
		return v.Text == "false"
	default:
		return v.Empty() || v.Kind == Missing
	}
}

// Field returns the value under a key.
func (v Value) Field(key string) Value {
	if v.Kind != Map {
		return v.inherited()
	}
	if i, found := slices.BinarySearch(v.Keys(), key); found {
		return v.Items()[i]
	}
	if v.Partial {
		return Value{}
	}
	return Of(Missing)
}

// At returns the value at a path.
func (v Value) At(path Path) Value {
	for _, step := range path {
		switch {
		case step.Named():
			v = v.Field(step.Name)
		case v.Kind != List:
			v = v.inherited()
		case step.Index < len(v.Items()):
			v = v.Items()[step.Index]
		default:
			v = Of(Missing)
		}
	}
	return v
}

// inherited is what lies below a value that has no children.
func (v Value) inherited() Value {
	if v.Kind == Absent || v.Kind == Unknown || v.Kind == Masked {
		return v
	}
	return Of(Missing)
}

// Or returns the value, or the fallback when it is absent.
func (v Value) Or(fallback Value) Value {
	if v.Present() {
		return v
	}
	return fallback
}

// ID returns a resource state's known id, or "".
func (v Value) ID() string {
	if id := v.Field("id"); id.Scalar() {
		return id.Text
	}
	return ""
}

// Contains reports whether the value, or one within it, is of the kind.
func (v Value) Contains(kind Kind) bool {
	return v.Kind == kind || slices.ContainsFunc(v.Items(), func(item Value) bool { return item.Contains(kind) })
}

// Walk visits the value and all within it, parents first. Returning false skips a value's children.
// The path is reused between calls.
func (v Value) Walk(visit func(Path, Value) bool) { v.walk(make(Path, 0, 8), visit) }

func (v Value) walk(path Path, visit func(Path, Value) bool) {
	if !visit(path, v) {
		return
	}
	if v.Kind == Document {
		v.Items()[0].walk(path, visit)
		return
	}
	stepTo := v.Steps(path)
	for i, item := range v.Items() {
		item.walk(append(path, stepTo(i)), visit)
	}
}

// Scalars returns the text of every scalar within the value.
func (v Value) Scalars() []string { return v.appendScalars(nil) }

func (v Value) appendScalars(texts []string) []string {
	if v.Scalar() {
		return append(texts, v.Text)
	}
	for _, item := range v.Items() {
		texts = item.appendScalars(texts)
	}
	return texts
}

// Nodes counts the value and all within it.
func (v Value) Nodes() int {
	count := 1
	for _, item := range v.Items() {
		count += item.Nodes()
	}
	return count
}
