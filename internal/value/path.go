package value

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// StepKind says how a Step is taken and written.
type StepKind uint8

// The kinds of step.
const (
	Attribute StepKind = iota // .name
	Key                       // ["name"]
	Index                     // [0]
	SomeIndex                 // [*]: an element whose true position the evidence hides
)

// Step is one level of a Path.
type Step struct {
	Kind  StepKind
	Name  string
	Index int
}

// Named reports whether the step goes by name rather than by position.
func (s Step) Named() bool { return s.Kind == Attribute || s.Kind == Key }

func (s Step) matches(other Step) bool {
	if s.Named() || other.Named() {
		return s.Named() == other.Named() && s.Name == other.Name
	}
	return s.Index == other.Index || s.Kind == SomeIndex || other.Kind == SomeIndex
}

// Path leads from a resource's state to a value within it.
type Path []Step

// Attr returns the path of a top-level attribute.
func Attr(name string) Path { return Path{{Name: name}} }

// Child returns a new path one step longer.
func (p Path) Child(step Step) Path { return append(slices.Clip(p), step) }

// Top returns the name of the top-level attribute.
func (p Path) Top() string {
	if len(p) == 0 {
		return ""
	}
	return p[0].Name
}

// Within reports whether p is outer or lies below it.
func (p Path) Within(outer Path) bool {
	return len(p) >= len(outer) && slices.EqualFunc(p[:len(outer)], outer, Step.matches)
}

// Same reports whether both paths lead to one value.
func (p Path) Same(other Path) bool { return len(p) == len(other) && p.Within(other) }

// Overlaps reports whether one of the paths lies within the other.
func (p Path) Overlaps(other Path) bool { return p.Within(other) || other.Within(p) }

// String writes the path in Terraform syntax.
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Kind == Index:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Kind == SomeIndex:
			text.WriteString("[*]")
		case step.Kind == Key || !IsIdentifier(step.Name):
			text.WriteString("[" + strconv.Quote(step.Name) + "]")
		case i > 0:
			text.WriteString("." + step.Name)
		default:
			text.WriteString(step.Name)
		}
	}
	return text.String()
}

// IsIdentifier reports whether a name can be written without quotes.
func IsIdentifier(name string) bool {
	for i, r := range name {
		mayOpen := r == '_' || unicode.IsLetter(r)
		mayFollow := mayOpen || r == '-' || unicode.IsDigit(r)
		if !mayFollow || (i == 0 && !mayOpen) {
			return false
		}
	}
	return name != ""
}

// Steps returns how to reach each item of the container that lies at path.
func (v Value) Steps(path Path) func(item int) Step {
	switch {
	case v.Kind == Map:
		kind := v.keyKind(path)
		return func(i int) Step { return Step{Kind: kind, Name: v.Keys()[i]} }
	case v.Partial:
		return func(i int) Step { return Step{Kind: SomeIndex, Index: i} }
	default:
		return func(i int) Step { return Step{Kind: Index, Index: i} }
	}
}

// keyKind tells a map from an object. Without a schema, a list's element is taken for a block,
// and anything else for a map unless its values differ in type.
func (v Value) keyKind(path Path) StepKind {
	switch {
	case v.Form == Dictionary:
		return Key
	case v.Form == Object, len(path) == 0, !path[len(path)-1].Named():
		return Attribute
	}
	seen := Absent
	for _, item := range v.Items() {
		if item.Kind < Bool {
			continue
		}
		if seen != Absent && item.Kind != seen {
			return Attribute
		}
		seen = item.Kind
	}
	return Key
}
