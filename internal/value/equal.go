package value

import (
	"hash/maphash"
	"slices"
)

// Equal reports whether two values are exactly the same. Unknown equals unknown, so callers that
// need certainty also ask Contains(Unknown).
func Equal(a, b Value) bool {
	if a.Type != "" && b.Type != "" && a.Type != b.Type {
		return false
	}
	if a.Kind != b.Kind {
		return a.Text == b.Text && (a.Kind == Number && b.Form == MaybeNumber || b.Kind == Number && a.Form == MaybeNumber)
	}
	if a.Text != b.Text || !slices.Equal(a.Keys, b.Keys) {
		return false
	}
	if a.Form == Set || b.Form == Set {
		return Pairs(a.Items, b.Items, Equal)
	}
	return slices.EqualFunc(a.Items, b.Items, Equal)
}

// Roughly reports whether two values are the same but for order, and for null against empty.
// It tells which object a state belongs to; it proves nothing.
func Roughly(a, b Value) bool { return a.Fingerprint() == b.Fingerprint() }

var fingerprintSeed = maphash.MakeSeed()

// Fingerprint is equal for values that are Roughly the same, within one process.
func (v Value) Fingerprint() uint64 {
	switch {
	case v.Empty() || v.Kind == Missing:
		return 0
	case v.Scalar():
		return maphash.String(fingerprintSeed, v.Text)
	case v.Kind == Document:
		return v.Items[0].Fingerprint() + uint64(Document)
	case v.Kind != List && v.Kind != Map:
		return maphash.String(fingerprintSeed, v.Text) + uint64(v.Kind)
	}
	sum := uint64(v.Kind)
	for i, item := range v.Items {
		inner := item.Fingerprint()
		if v.Kind == List {
			sum += maphash.Comparable(fingerprintSeed, inner)
		} else if inner != 0 {
			sum += maphash.Comparable(fingerprintSeed, [2]uint64{inner, maphash.String(fingerprintSeed, v.Keys[i])})
		}
	}
	return sum
}

// maxPairwise bounds the elements that Pairs compares each with each.
const maxPairwise = 500

// Pairs reports whether each element of a has its own partner in b, in any order.
func Pairs(a, b []Value, alike func(a, b Value) bool) bool {
	if len(a) != len(b) {
		return false
	}
	a, b = Unmatched(a, b, alike)
	if len(a) > maxPairwise {
		return false
	}
	for _, item := range a {
		i := slices.IndexFunc(b, func(other Value) bool { return alike(item, other) })
		if i < 0 {
			return false
		}
		b = slices.Delete(b, i, i+1)
	}
	return true
}

// Unmatched cancels the elements that the lists share, and returns the rest of each.
// Only elements that are Roughly the same are offered to same.
func Unmatched(a, b []Value, same func(a, b Value) bool) (onlyA, onlyB []Value) {
	waiting := make(map[uint64][]int, len(b))
	for i, item := range b {
		key := item.Fingerprint()
		waiting[key] = append(waiting[key], i)
	}
	taken := make([]bool, len(b))
	for _, item := range a {
		key := item.Fingerprint()
		if queue := waiting[key]; len(queue) > 0 && same(item, b[queue[0]]) {
			taken[queue[0]], waiting[key] = true, queue[1:]
		} else {
			onlyA = append(onlyA, item)
		}
	}
	for i, item := range b {
		if !taken[i] {
			onlyB = append(onlyB, item)
		}
	}
	return onlyA, onlyB
}

// Shared returns the value that all of them have, or Absent.
func Shared(values ...Value) Value {
	if len(values) == 0 || slices.ContainsFunc(values[1:], func(v Value) bool { return !Equal(v, values[0]) }) {
		return Value{}
	}
	return values[0]
}
