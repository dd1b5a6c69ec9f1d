package document

import (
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

// sources returns the attributes that cause a change, or all when the evidence singles none out.
func causingAttributes(attributes []Attribute) []Attribute {
	end := slices.IndexFunc(attributes, func(a Attribute) bool { return !a.Causing })
	if end <= 0 {
		return attributes
	}
	return attributes[:end]
}

// CausingPaths names the attributes that cause a change.
func CausingPaths(c *Change) []string {
	var paths []string
	for _, attribute := range causingAttributes(c.Attributes) {
		paths = append(paths, attribute.Path.String())
	}
	return paths
}

// Differences returns the causing attributes. A JSON string gives way to the differences inside it.
func Differences(attributes []Attribute) []Difference {
	differences := make([]Difference, 0, len(attributes))
	for _, attribute := range causingAttributes(attributes) {
		if len(attribute.Within) == 0 {
			differences = append(differences, Difference{attribute, attribute.Path.String()})
		}
		for _, inner := range attribute.Within {
			inner.Forces = attribute.Forces
			inner.Source = attribute.Source
			inner.Description = text.Join("; ", inner.Description, attribute.Description)
			differences = append(differences, Difference{inner, text.Join(" › ", attribute.Path.String(), inner.Path.String())})
		}
	}
	return differences
}

// Location returns the file and line as editors take them, or nothing where they are not known.
func (a Attribute) Location() string {
	if a.Source == nil {
		return ""
	}
	return a.Source.String()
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
	texts := make([]literalText, len(sides))
	for i, side := range sides {
		texts[i] = literalTextOf(side.Value)
	}
	const stored, prior, config, planned = 0, 1, 2, 3
	marks := make([]Marked, len(sides))
	for i, own := range texts {
		against := own
		for _, other := range []int{prior, planned, config, stored} {
			if sides[other].Present() && texts[other].line != own.line {
				against = texts[other]
				break
			}
		}
		marks[i] = contrast(own, against, width)
	}
	return marks
}

// Alike reports whether prior and planned read the same: both are redacted, or only their marks differ.
func (d Difference) Alike() bool {
	return d.Prior.Present() && Literal(d.Prior) == Literal(d.Planned)
}
