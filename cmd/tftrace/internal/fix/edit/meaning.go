package edit

import (
	"slices"
	"strconv"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/value"
)

// This file knows the edits that end a diff and yet lose what the user meant.

// blanks reports whether a value, or a part of it, would become false, 0 or "". That is what a read gives
// for a value which its token may not see.
func blanks(from, to value.Value) bool {
	if from.Scalar() && alike.SameMeaning(to, from) {
		return false
	}
	return CountSet(to) < CountSet(from)
}

// CountSet counts the scalars in a value, and in the JSON that it holds, that are not false, 0 or "".
// To an SDK those are the same as not set.
func CountSet(v value.Value) int {
	count := 0
	v.Walk(func(_ value.Path, part value.Value) bool {
		if content, isJSON := part.Content(); isJSON {
			count += CountSet(content)
			return false
		}
		number, err := strconv.ParseFloat(part.Text, 64)
		if isZero := part.Text == "" || part.Text == "false" || (err == nil && number == 0); part.Scalar() && !isZero {
			count++
		}
		return true
	})
	return count
}

// tradesValues reports whether an object in a list would get a field's value from another.
// A provider that sorts connections by name, but keeps each URL at its index, asks for just that.
func (a alignment) tradesValues(from, to value.Value) bool {
	for i, partner := range a.partners {
		if partner >= 0 && from.Items()[i].Kind == value.Map &&
			takesFrom(from.Items(), from.Items()[i], to.Items()[partner]) {
			return true
		}
	}
	return false
}

func takesFrom(siblings []value.Value, planned, prior value.Value) bool {
	return slices.ContainsFunc(value.Diff(planned, prior), func(d value.Difference) bool {
		holdsIt := func(sibling value.Value) bool { return alike.SameMeaning(d.After, sibling.At(d.Path)) }
		isReplaced := !d.Before.Zero() && d.Before.Kind != value.Unknown && !d.After.Zero()
		return isReplaced && !alike.SameMeaning(d.After, d.Before) && slices.ContainsFunc(siblings, holdsIt)
	})
}
