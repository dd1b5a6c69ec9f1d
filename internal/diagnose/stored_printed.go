package diagnose

import (
	"slices"
	"strconv"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file compares a printed plan with the state beside its log. A printed prior that the state holds is an edit's,
// and another was brought by the refresh.

// compareWithState sets a difference's stored value, where the printed plan shows enough to tell.
func (c change) compareWithState(d *Difference) {
	state := c.detail.StoredBeside()
	if !c.FromPlanText() || !state.Present() || d.refreshed != evidence.Unknown {
		return
	}
	path, stored := c.pathInState(state, d.Path)
	prior, planned := c.paired.At(path), c.Planned.At(path)
	holdsPrior, holdsPlanned := mayShow(stored, prior, planned), mayShow(stored, planned, prior)
	switch {
	case d.Prior.Kind == value.Masked && d.Planned.Kind == value.Masked:
		c.compareSecrets(d, state)
	case holdsPrior && (!holdsPlanned || d.Planned.Kind == value.Unknown):
		d.Stored, d.refreshed = d.Prior, evidence.No
	case holdsPlanned && !holdsPrior && !d.Planned.Contains(value.Unknown):
		d.Stored, d.refreshed = d.Planned, evidence.Yes
	case !holdsPrior && len(path) == len(d.Path) && stored.Scalar() && d.Prior.Scalar() && d.Planned.Scalar():
		d.Stored, d.refreshed = stored, evidence.Yes
	}
}

// compareSecrets goes by the state and the configuration where the printed plan hides both values.
func (c change) compareSecrets(d *Difference, state value.Value) {
	stored := state.At(d.Path)
	written := expectedPlan(stored, c.detail.Directory.Written.At(d.Path))
	if !byNameOnly(d.Path) || stored.Zero() || written.Contains(value.Unknown) || value.Equal(stored, written) {
		return
	}
	d.Equivalence, _ = alike.CompareAt(d.Path, stored, written)
	if !drops(stored, written) && !drops(written, stored) {
		d.Stored, d.refreshed = d.Prior, evidence.No
	}
}

// pathInState follows a printed path through the state, as far as the first list that has several elements.
func (c change) pathInState(state value.Value, path value.Path) (value.Path, value.Value) {
	for i, step := range path {
		switch {
		case step.Named():
			state = state.Field(step.Name)
		case state.Kind == value.Map:
			// A single block is printed as any other, but stands in no list.
		case len(state.Items()) == 1 && len(c.paired.At(path[:i]).Items()) == 1:
			state = state.Items()[0]
		default:
			return path[:i], state
		}
	}
	return path, state
}

// mayShow reports whether a stored value may be the one that a printed side shows. The other side names the keys and
// elements that this one lacks.
func mayShow(stored, side, other value.Value) bool {
	switch side.Kind {
	case value.Absent, value.Unknown, value.Masked:
		return true
	case value.Document:
		content, isJSON := stored.Content()
		otherContent, _ := other.Content()
		return isJSON && mayShow(content, side.Items()[0], otherContent)
	case value.Map:
		return !slices.ContainsFunc(value.UnionKeys(side, other), func(key string) bool {
			return !mayShow(stored.Field(key), side.Field(key), other.Field(key))
		})
	case value.List:
		return mayShowElements(stored, side, other)
	}
	if side.Zero() && setsNothing(stored) {
		// The printed plan shows "" and null alike. But false is not what a missing value was changed to.
		return side.Unset() || side.Empty() || stored.Scalar()
	}
	return side.Scalar() && stored.Scalar() && (value.Fits(side, stored) || isRounded(side, stored))
}

func mayShowElements(stored, side, other value.Value) bool {
	items := stored.Items()
	if stored.Kind == value.Map {
		items = []value.Value{stored}
	}
	if len(items)*(len(side.Items())+len(other.Items())) > maxPairing {
		return true
	}
	isStored := func(element value.Value) bool {
		return slices.ContainsFunc(items, func(item value.Value) bool { return mayShow(item, element, value.Value{}) })
	}
	_, onlyOther := value.Unmatched(side.Items(), other.Items(), value.Equal)
	onlyOther = slices.DeleteFunc(onlyOther, func(element value.Value) bool {
		// An element whose printed values are all hidden or unknown may be any.
		return len(element.Scalars()) == 0
	})
	isMissing := func(element value.Value) bool { return !isStored(element) }
	return !slices.ContainsFunc(side.Items(), isMissing) && !slices.ContainsFunc(onlyOther, isStored)
}

// isRounded allows for the ten digits to which older versions print a number.
func isRounded(printed, stored value.Value) bool {
	const printedDigits = 10
	exact, err := strconv.ParseFloat(stored.Text, 64)
	rounded, _ := value.Num(strconv.FormatFloat(exact, 'g', printedDigits, 64))
	return err == nil && printed.Kind == value.Number && rounded.Text == printed.Text
}
