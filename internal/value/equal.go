package value

import "slices"

// Equal reports whether two values are exactly the same. Unknown equals unknown, so callers that
// need certainty also ask Contains(Unknown).
func Equal(a, b Value) bool {
	if typesConflict(a, b) {
		return false
	}
	if a.Kind != b.Kind {
		return mayBeSameNumber(a, b) || mayBeSameNumber(b, a)
	}
	if a.Text != b.Text || !slices.Equal(a.Keys(), b.Keys()) {
		return false
	}
	// The stages of an object that nothing changed share their items.
	if len(a.Items()) > 0 && len(a.Items()) == len(b.Items()) && &a.Items()[0] == &b.Items()[0] {
		return true
	}
	if a.Form == Set || b.Form == Set {
		return equalInAnyOrder(a.Items(), b.Items())
	}
	return slices.EqualFunc(a.Items(), b.Items(), Equal)
}

func mayBeSameNumber(number, text Value) bool {
	return number.Kind == Number && text.Form == MaybeNumber && number.Text == text.Text
}

func typesConflict(a, b Value) bool { return a.Type() != "" && b.Type() != "" && a.Type() != b.Type() }

func equalInAnyOrder(a, b []Value) bool {
	if len(a) != len(b) || len(a) < 2 {
		return slices.EqualFunc(a, b, Equal)
	}
	// A set on one side equals a list in any order on the other.
	ordered := !slices.ContainsFunc(a, holdsSet) && !slices.ContainsFunc(b, holdsSet)
	return pairsBy(a, b, func(v Value) uint64 { return strictHash(v, ordered) }, Equal)
}

func holdsSet(v Value) bool { return v.Form == Set || slices.ContainsFunc(v.Items(), holdsSet) }

// Roughly reports whether two values are the same but for order, and for null against empty.
// It tells which object a state belongs to; it proves nothing.
func Roughly(a, b Value) bool { return a.Fingerprint() == b.Fingerprint() }

// Pairs reports whether each element of a has its own partner in b, in any order.
// Only elements that are Roughly the same are offered to same.
func Pairs(a, b []Value, same func(a, b Value) bool) bool {
	return len(a) == len(b) && pairsBy(a, b, Value.Fingerprint, same)
}

// pairsBy looks for each element's partner among those with its hash.
func pairsBy(a, b []Value, hash func(Value) uint64, same func(a, b Value) bool) bool {
	waiting := positionsBy(b, hash)
	for _, item := range a {
		key := hash(item)
		queue := waiting[key]
		at := slices.IndexFunc(queue, func(i int) bool { return same(item, b[i]) })
		if at < 0 {
			return false
		}
		queue[at] = queue[0]
		waiting[key] = queue[1:]
	}
	return true
}

func positionsBy(items []Value, hash func(Value) uint64) map[uint64][]int {
	positions := make(map[uint64][]int, len(items))
	for i, item := range items {
		key := hash(item)
		positions[key] = append(positions[key], i)
	}
	return positions
}

// Unmatched cancels the elements that the lists share, and returns the rest of each.
// Only elements that are Roughly the same are offered to same.
func Unmatched(a, b []Value, same func(a, b Value) bool) (onlyA, onlyB []Value) {
	waiting := positionsBy(b, Value.Fingerprint)
	taken := make([]bool, len(b))
	for _, item := range a {
		key := item.Fingerprint()
		if queue := waiting[key]; len(queue) > 0 && same(item, b[queue[0]]) {
			taken[queue[0]] = true
			waiting[key] = queue[1:]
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
