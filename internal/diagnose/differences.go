package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// differences lists where prior and planned differ, each with its value at the other stages.
func (c change) differences() []Difference {
	var found []Difference
	for _, d := range value.Diff(c.Prior, c.Planned) {
		likeness, _ := compare.Alike(d.Before, d.After)
		found = append(found, c.difference(d.Path, d.Before, d.After, likeness))
	}
	for _, path := range c.detail.Respaced {
		if !c.Rendered || slices.ContainsFunc(found, func(d Difference) bool { return d.Path.Overlaps(path) }) {
			continue
		}
		// The plan text shows such a string once, and only says that it changes.
		likeness := compare.Likeness{Kind: compare.Whitespace, Description: "differs in surrounding whitespace"}
		if c.Prior.At(path).Kind == value.Document {
			likeness = compare.Likeness{Kind: compare.JSONFormat, Description: "same JSON, other formatting"}
		}
		found = append(found, c.difference(path, c.Prior.At(path), c.Planned.At(path), likeness))
	}
	return found
}

func (c change) difference(path value.Path, prior, planned value.Value, likeness compare.Likeness) Difference {
	d := Difference{Path: path, Prior: prior, Planned: planned, Likeness: likeness}
	d.Forces = c.resource.Action == evidence.Replace && slices.ContainsFunc(c.detail.ReplacePaths, path.Overlaps)
	d.Config = counterpart(c.Config, c.Planned, path, value.Fits)
	d.configured = c.configured(d)
	d.Stored, d.refreshed = c.stored(d)
	return d
}

// counterpart follows a path of one state through another. A set's elements may stand in another order
// there, so each is looked for by its content, and taken by position only where fits allows.
func counterpart(state, reference value.Value, path value.Path, fits func(element, wanted value.Value) bool) value.Value {
	for _, step := range path {
		wanted := reference.At(value.Path{step})
		if !step.Named() && state.Kind == value.List && (len(state.Items) > 1 || len(reference.Items) > 1) {
			step.Index = findElement(state.Items, wanted, step.Index, fits)
			if step.Index < 0 {
				return value.Value{}
			}
		}
		state, reference = state.At(value.Path{step}), wanted
	}
	return state
}

// maxSearched bounds the lists that are searched for each of their differing elements.
const maxSearched = 500

func findElement(items []value.Value, wanted value.Value, position int, fits func(element, wanted value.Value) bool) int {
	if position < len(items) && value.Roughly(items[position], wanted) {
		return position
	}
	searched := items[:min(len(items), maxSearched)]
	if at := slices.IndexFunc(searched, func(item value.Value) bool { return value.Roughly(item, wanted) }); at >= 0 {
		return at
	}
	if position < len(items) && fits(items[position], wanted) {
		return position
	}
	return slices.IndexFunc(searched, func(item value.Value) bool { return fits(item, wanted) })
}

func anyElement(_, _ value.Value) bool { return true }

func (c change) configured(d Difference) evidence.Fact {
	_, isArgument := c.detail.Arguments[d.Path.Top()]
	switch {
	case d.Config.Unset():
		return evidence.No
	case d.Config.Present():
		return evidence.Yes
	case slices.ContainsFunc(c.resource.Defaulted, d.Path.Same):
		return evidence.No
	case isArgument && (len(d.Path) == 1 || d.Planned.Contains(value.Unknown) && d.Path[1].Named()):
		return evidence.Yes
	// The plan JSON does not list dynamic blocks among the arguments.
	case c.detail.Arguments != nil && !isArgument && c.Prior.Field(d.Path.Top()).Kind != value.List && c.Planned.Field(d.Path.Top()).Kind != value.List &&
		(d.Path.Top() == "id" || len(d.Path) > 1 || d.Planned.Kind != value.Map):
		return evidence.No
	default:
		return evidence.Unsure
	}
}

// stored returns the value before the refresh, and whether the refresh changed what it means.
func (c change) stored(d Difference) (value.Value, evidence.Fact) {
	if stored := counterpart(c.Upgraded, c.Prior, d.Path, anyElement); stored.Present() && !c.Rendered {
		if sameButForEmptiness(stored, d.Prior) {
			return stored, evidence.No
		}
		return stored, evidence.Yes
	}
	overlapping := evidence.No
	for _, note := range c.resource.RefreshNotes {
		switch {
		case len(note.Path) == 0 || !note.Path.Overlaps(d.Path):
		case isEmptinessSwap(note.Was, note.Now):
			if note.Path.Same(d.Path) {
				return note.Was, evidence.No
			}
		case d.Path.Within(note.Path) && note.Was.Present() && !slices.ContainsFunc(d.Path[len(note.Path):], func(s value.Step) bool { return !s.Named() }):
			return note.Was.At(d.Path[len(note.Path):]), evidence.Yes
		case note.Was.Present() || note.Now.Present():
			return value.Value{}, evidence.Yes
		default:
			// Of a set or a sensitive value, core does not say whether more than null against empty changed.
			overlapping = evidence.Unsure
		}
	}
	if overlapping == evidence.No && (c.resource.RefreshNoted || c.resource.Refreshed == evidence.No || c.resource.Provider == address.BuiltIn) {
		return d.Prior, evidence.No
	}
	return value.Value{}, evidence.Unsure
}

func isEmptinessSwap(a, b value.Value) bool {
	return a.Empty() && b.Empty() && (a.Kind == value.Null) != (b.Kind == value.Null) && a.Form != value.Object && b.Form != value.Object
}

func sameButForEmptiness(a, b value.Value) bool {
	if value.Equal(a, b) || a.Unset() && b.Unset() {
		return true
	}
	likeness, alike := compare.Alike(a, b)
	return alike && likeness.Kind == compare.Emptiness
}
