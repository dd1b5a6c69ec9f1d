package document

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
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

// causingAttributes returns the attributes that cause a change, or all when the evidence singles none out.
func causingAttributes(attributes []Attribute) []Attribute {
	end := slices.IndexFunc(attributes, func(a Attribute) bool { return !a.Causing })
	if end <= 0 {
		return attributes
	}
	return attributes[:end]
}

// shownAttributes adds to the causing attributes any other that forces the replacement.
func shownAttributes(attributes []Attribute) []Attribute {
	shown := slices.Clip(causingAttributes(attributes))
	for _, attribute := range attributes[len(shown):] {
		if attribute.Forces {
			shown = append(shown, attribute)
		}
	}
	return shown
}

// relevantAttributes returns a change's attributes, unless they are only what a replacement resets that no value asks
// for, as after a taint.
func (c *Change) relevantAttributes() []Attribute {
	isReset := c.Action == evidence.Replace && c.Proved &&
		!slices.ContainsFunc(c.Attributes, func(a Attribute) bool { return a.Causing || a.Forces })
	if isReset {
		return nil
	}
	return c.Attributes
}

func causingPaths(c *Change) []string {
	var paths []string
	for _, attribute := range causingAttributes(c.relevantAttributes()) {
		paths = append(paths, attribute.Path.String())
	}
	return paths
}

// Differences returns the causing attributes. A JSON string gives way to the differences inside it.
func Differences(attributes []Attribute) []Difference {
	differences := make([]Difference, 0, len(attributes))
	for _, attribute := range shownAttributes(attributes) {
		if len(attribute.Within) == 0 {
			differences = append(differences, Difference{attribute, attribute.Path.String()})
		}
		for _, inner := range attribute.Within {
			inner.Forces = attribute.Forces
			inner.SchemaChange, inner.PlannedUnder = attribute.SchemaChange, attribute.PlannedUnder
			inner.Source, inner.History = attribute.Source, attribute.History
			if attribute.Equivalent {
				inner.Description = text.Join("; ", inner.Description, attribute.Description)
			}
			differences = append(differences, Difference{
				inner, text.Join(" › ", attribute.Path.String(), inner.Path.String()),
			})
		}
	}
	return differences
}

// Differences returns those of a change. Where its cause is written elsewhere, that place stands for their sources.
func (c *Change) Differences() []Difference {
	differences := Differences(c.relevantAttributes())
	if c.At != nil {
		for i := range differences {
			differences[i].Source = nil
		}
	}
	return differences
}

// Location returns the file and line as editors take them, or nothing where they are not known.
func (a Attribute) Location() string {
	if a.Source == nil {
		return ""
	}
	return Place{*a.Source, a.History}.String()
}

// String returns the file and line, and what git knows of them.
func (p Place) String() string { return text.Join(", ", p.Source.String(), p.History) }

// Decides reports whether even the shortest report must show the difference.
func (d Difference) Decides() bool {
	return d.Forces || d.overridden() || d.Prior.Kind == value.Number || d.Planned.Kind == value.Number
}

// overridden reports whether the provider plans another value than the configuration sets. A block differs from its
// configuration by every default, so it counts only where the plan keeps it as it was.
func (d Difference) overridden() bool {
	isSet := d.Config.Present() && !d.Config.Unset() && !d.Config.Contains(value.Unknown)
	comparable := d.Config.Scalar() || d.Alike()
	return isSet && comparable && d.Planned.Present() && Literal(d.Config) != Literal(d.Planned)
}

// widestWithNumbers bounds a value that holds a number, whatever the width of the screen.
const widestWithNumbers = 240

// Transition gives the values that matter, with each that holds no number cut to a width around what differs.
func (d Difference) Transition(width int) string {
	if !d.Planned.Present() && d.Prior.Present() {
		// Without the provider's answer, the configuration says what is asked for.
		d.Planned = d.Config
	}
	d = d.abridged(width)
	side := func(v, other redact.Value) string {
		if v.Contains(value.Number) {
			return text.Clip(Literal(v), widestWithNumbers)
		}
		return Contrast(v, other, width).String()
	}
	var transition string
	switch prior, planned := side(d.Prior, d.Planned), side(d.Planned, d.Prior); {
	case !d.Prior.Present() && !d.Planned.Present():
		return ""
	case !d.Prior.Present():
		transition = "becomes " + planned
	case !d.Planned.Present():
		transition = "was " + prior
	case !d.Alike():
		transition = prior + " → " + planned
	case d.Prior.Contains(value.Masked) || d.Prior.Partial || len(d.Prior.Items()) > 0:
		// Values that read alike may differ in what is redacted or left out.
		transition = prior
	default:
		transition = "stays " + prior
	}
	if d.overridden() {
		transition += ", configured as " + side(d.Config, d.Planned)
	}
	return transition
}

// Note says what the values alone do not.
func (d Difference) Note() string {
	note := text.Join("; ", d.Description, d.SchemaChange.Description)
	if d.PlannedUnder != "" {
		note = text.Join("; ", note, "planned under "+d.PlannedUnder+" too")
	}
	if d.Forces {
		return text.Join("; ", note, "forces replacement")
	}
	return note
}

// Sides returns the four states in the order that a plan makes them, and then the API's two values, absent ones
// included.
func (d Difference) Sides() []Side {
	api := d.APIValues()
	return []Side{
		{"stored", d.Stored}, {"prior", d.Prior}, {"config", d.Config}, {"planned", d.Planned},
		{"sent", api.Sent}, {"answered", api.Answered},
	}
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
