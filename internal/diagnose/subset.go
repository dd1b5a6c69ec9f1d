package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/value"
)

// This file tells a value that only gains or loses a part, as [a] to [a, b], from one that becomes another.

func onlyAddsOrDrops(d *Difference) bool {
	return drops(d.Prior, d.Planned) || drops(d.Planned, d.Prior)
}

// drops reports whether less is more with something left out: the whole value, elements, keys, or fields inside its
// JSON.
func drops(more, less value.Value) bool {
	if more.Kind == value.Unknown || less.Kind == value.Unknown || more.Unset() {
		return false
	}
	if less.Unset() || (less.Empty() && !more.Empty()) {
		return true
	}
	if content, isJSON := more.Content(); isJSON {
		lessContent, bothJSON := less.Content()
		return bothJSON && drops(content, lessContent)
	}
	return !more.Scalar() && more.Kind == less.Kind && holds(more, less) && !holds(less, more)
}

// holds reports whether each part of less that sets anything is in more, in the same format or a like one.
func holds(more, less value.Value) bool {
	switch {
	case less.Unset() || less.Empty() || less.Kind == value.Unknown || !less.Present() || value.Roughly(more, less):
		return true
	case more.Kind == value.Map && less.Kind == value.Map:
		for i, name := range less.Keys() {
			filler := less.Items()[i].Zero() && more.Field(name).Zero()
			if !filler && !holds(more.Field(name), less.Items()[i]) {
				return false
			}
		}
		return true
	case more.Kind == value.List && less.Kind == value.List:
		return holdsElements(more.Items(), less.Items())
	default:
		_, equivalent := alike.Compare(more, less)
		return equivalent
	}
}

func holdsElements(more, less []value.Value) bool {
	spare, wanted := value.Unmatched(more, less, value.Roughly)
	if len(wanted) > len(spare) || len(wanted)*len(spare) > maxPairedScalars*maxPairedScalars {
		return false
	}
	for _, element := range wanted {
		at := slices.IndexFunc(spare, func(other value.Value) bool { return holds(other, element) })
		if at < 0 {
			return false
		}
		spare = slices.Delete(spare, at, at+1)
	}
	return true
}
