package document

import (
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
)

// Difference is one place worth showing: an attribute, or a path inside its JSON.
type Difference struct {
	Attribute
	Name string
}

// Side is a value with the name of its state.
type Side struct {
	State string
	redact.Value
}

// roots returns the attributes that cause a change, or all when the evidence singles none out.
func roots(attributes []Attribute) []Attribute {
	end := slices.IndexFunc(attributes, func(a Attribute) bool { return !a.Causing })
	if end <= 0 {
		return attributes
	}
	return attributes[:end]
}

// RootPaths names the attributes that cause a change.
func RootPaths(c *Change) []string {
	var paths []string
	for _, root := range roots(c.Attributes) {
		paths = append(paths, root.Path.String())
	}
	return paths
}

// Differences returns the roots. A JSON string gives way to the differences inside it.
func Differences(attributes []Attribute) []Difference {
	differences := make([]Difference, 0, len(attributes))
	for _, root := range roots(attributes) {
		if len(root.Within) == 0 {
			differences = append(differences, Difference{root, root.Path.String()})
		}
		for _, inner := range root.Within {
			inner.Forces = root.Forces
			inner.Source = root.Source
			inner.Description = text.Join("; ", inner.Description, root.Description)
			differences = append(differences, Difference{inner, text.Join(" › ", root.Path.String(), inner.Path.String())})
		}
	}
	return differences
}

// String returns the file and line as editors take them, or nothing for a source that is not known.
func (s *Source) String() string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", s.File, s.Line)
}

// Note says what the values alone do not.
func (d Difference) Note() string {
	if d.Forces {
		return text.Join("; ", d.Description, "forces replacement")
	}
	return d.Description
}

// Sides returns the four states in the order that a plan makes them, absent ones included.
func (d Difference) Sides() []Side {
	return []Side{{"stored", d.Stored}, {"prior", d.Prior}, {"config", d.Config}, {"planned", d.Planned}}
}

// HasValues reports whether the evidence holds any of the states.
func (d Difference) HasValues() bool { return slices.ContainsFunc(d.Sides(), Side.Present) }

// Marks writes each of the Sides within a width, marked where it differs from the prior.
// The prior itself is marked against the first state that differs from it.
func (d Difference) Marks(width int) []Marked {
	sides := d.Sides()
	spellings := make([]spelling, len(sides))
	for i, side := range sides {
		spellings[i] = spellingOf(side.Value)
	}
	const stored, prior, config, planned = 0, 1, 2, 3
	marks := make([]Marked, len(sides))
	for i, own := range spellings {
		against := own
		for _, other := range []int{prior, planned, config, stored} {
			if sides[other].Present() && spellings[other].line != own.line {
				against = spellings[other]
				break
			}
		}
		marks[i] = contrast(own, against, width)
	}
	return marks
}

// Alike reports whether prior and planned read the same: both are withheld, or only their marks differ.
func (d Difference) Alike() bool {
	return d.Prior.Present() && Literal(d.Prior) == Literal(d.Planned)
}
