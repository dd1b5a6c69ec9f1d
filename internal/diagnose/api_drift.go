package diagnose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds drift in the API's responses, where the evidence does not have the refreshed state.

// withAPIDrift returns the stored object with each value that the configuration sets, and for which the API answered
// one that is unlike both. Any other difference may be the provider's own conversion.
func withAPIDrift(resource *evidence.Resource, stored value.Value) value.Value {
	read := resource.API().Read
	if !read.Present() {
		return stored
	}
	written := resource.Detail.Directory.Written
	var drifted []value.Replacement
	read.Walk(func(path value.Path, answered value.Value) bool {
		isScalarList := answered.Kind == value.List && len(answered.Items()) > 0 && answered.Items()[0].Scalar()
		if !answered.Scalar() && !isScalarList {
			return true
		}
		held := stored.At(path)
		if held.Kind == answered.Kind && isUnlike(path, answered, held) {
			configured := writtenFor(written, stored, path)
			if configured.Kind > value.Masked && isUnlike(path, answered, configured) {
				drifted = append(drifted, value.Replacement{Path: slices.Clone(path), Value: answered})
			}
		}
		return false
	})
	return stored.WithAll(drifted)
}

// writtenFor follows a path of the stored object through what is written, whose blocks may stand in another order.
func writtenFor(written, stored value.Value, path value.Path) value.Value {
	for i, step := range path {
		if !step.Named() && len(written.Items()) > 1 {
			block := stored.At(path[:i+1])
			step.Index = slices.IndexFunc(written.Items(), func(item value.Value) bool {
				return value.Fits(item, block)
			})
			if step.Index < 0 {
				return value.Value{}
			}
		}
		written = written.At(value.Path{step})
	}
	return written
}

// maxComparedElements bounds a list of the API's whose elements are each compared with each of the state's.
const maxComparedElements = 300

// isUnlike reports whether the API's value can hardly be the state's in the API's own terms.
func isUnlike(path value.Path, answered, held value.Value) bool {
	if answered.Empty() || isMaskedByAPI(answered) || held.Contains(value.Absent) || held.Contains(value.Unknown) {
		return false
	}
	if equivalence, equivalent := alike.CompareAt(path, answered, held); equivalent || equivalence.GaveUp {
		return false
	}
	if answered.Kind != value.List {
		return !mayBeConverted(answered.Text, held.Text)
	}
	lacks := func(list value.Value) func(value.Value) bool {
		return func(item value.Value) bool {
			return !slices.ContainsFunc(list.Items(), func(other value.Value) bool {
				return mayBeConverted(item.Text, other.Text)
			})
		}
	}
	if max(len(answered.Items()), len(held.Items())) > maxComparedElements {
		return false
	}
	return slices.ContainsFunc(answered.Items(), lacks(held)) || slices.ContainsFunc(held.Items(), lacks(answered))
}

// mayBeConverted allows for what providers commonly do between the API and the state: "West Europe" becomes
// "westeurope", a link becomes its last step, and "8.0.35" becomes "8.0".
func mayBeConverted(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if lettersAndDigits(a) == lettersAndDigits(b) {
		return true
	}
	before, isEnd := strings.CutSuffix(a, b)
	after, isStart := strings.CutPrefix(a, b)
	return (isEnd && strings.TrimRight(before, "/:_") != before) || (isStart && strings.TrimLeft(after, "/:.") != after)
}

func lettersAndDigits(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, text)
}
