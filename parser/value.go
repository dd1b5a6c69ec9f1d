package parser

import (
	"slices"

	"github.com/tftrace/tftrace/internal/value"
)

// Kind says what a Value is. Absent, missing, null and unknown are four different things.
type Kind string

// The kinds of value.
const (
	KindAbsent  Kind = "absent"  // the evidence does not hold the value
	KindMissing Kind = "missing" // the evidence shows that there is no such key or element
	KindNull    Kind = "null"    // Terraform's null
	KindUnknown Kind = "unknown" // known after apply
	KindMasked  Kind = "masked"  // Terraform redacted it, as in "(sensitive value)"
	KindBool    Kind = "bool"    // its Text is "true" or "false"
	KindNumber  Kind = "number"  // its Text is in plain decimal
	KindString  Kind = "string"  // in dump files also a fraction such as 0.1, which the protocol sends as text
	KindList    Kind = "list"    // a list, a set or a tuple
	KindMap     Kind = "map"     // a map, an object or a block
	// a JSON string that the printed plan shows decoded; Keys, Elements and At read its content
	KindDocument Kind = "document"
)

var kinds = map[value.Kind]Kind{
	value.Absent:   KindAbsent,
	value.Missing:  KindMissing,
	value.Null:     KindNull,
	value.Unknown:  KindUnknown,
	value.Masked:   KindMasked,
	value.Bool:     KindBool,
	value.Number:   KindNumber,
	value.String:   KindString,
	value.List:     KindList,
	value.Map:      KindMap,
	value.Document: KindDocument,
}

// Value is a state, or a part of one. It cannot be changed. The zero Value is of KindAbsent.
type Value struct{ tree value.Value }

// Kind says what the value is.
func (v Value) Kind() Kind { return kinds[v.tree.Kind] }

// Text returns the text of a bool, a number or a string, and "" for any other kind.
func (v Value) Text() string {
	if !v.tree.Scalar() {
		return ""
	}
	return v.tree.Text
}

// Partial reports whether a map or a list has more than the evidence shows, as in the printed plan.
// The positions in such a list are not the true ones.
func (v Value) Partial() bool { return v.content().Partial }

// Keys returns a map's keys, sorted, and nil for any other kind.
func (v Value) Keys() []string { return slices.Clone(v.content().Keys()) }

// Elements returns a list's elements, or a map's values in the order of its Keys, and nil for any other kind.
func (v Value) Elements() []Value {
	var elements []Value
	for _, item := range v.content().Items() {
		elements = append(elements, Value{item})
	}
	return elements
}

// At returns the value at a path. One that is not there is of KindMissing, or of KindAbsent if the evidence cannot
// tell. What lies within an unknown or a masked value is unknown or masked too.
func (v Value) At(path Path) Value {
	for _, step := range path {
		container, taken := v.content(), step.internal()
		byPosition := !taken.Named() && container.Kind == value.List
		switch {
		case byPosition && step.Index < 0:
			v = Value{value.Of(value.Missing)}
		case byPosition && container.Partial && step.Index >= len(container.Items()):
			v = Value{}
		default:
			v = Value{container.At(value.Path{taken})}
		}
	}
	return v
}

// content looks through a document.
func (v Value) content() value.Value {
	tree := v.tree
	for tree.Kind == value.Document {
		tree = tree.Items()[0]
	}
	return tree
}
