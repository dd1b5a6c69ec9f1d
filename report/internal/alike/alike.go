// Package alike tells whether two different values may be one value in two spellings.
//
// It goes by the shape of the values alone, so a likeness proves nothing: "1.1" is like "1.10".
package alike

import "github.com/tftrace/tftrace/internal/value"

// Likeness says how two different values are alike.
type Likeness struct {
	// Kind is the most telling of Kinds. It is Emptiness only when nothing else differs,
	// and never a Quantity for a JSON or YAML text.
	Kind Kind
	// Kinds are all that it took, the most telling first.
	Kinds []Kind
	// Description never quotes a value, a key or a length.
	Description string
	// GaveUp says that a comparer reached a limit before it knew the answer: the values may be alike or not.
	GaveUp bool
}

// Compare reports whether two values differ only in ways that have a Kind. It is false for equal
// values, and when either is masked or has an absent or unknown part.
func Compare(prior, planned value.Value) (Likeness, bool) {
	if !settled(prior) || !settled(planned) || value.Equal(prior, planned) {
		return Likeness{}, false
	}
	m := matcher{budget: baseBudget + budgetPerUnit*(weight(prior)+weight(planned))}
	kinds, ok := m.match(prior, planned, "")
	if !ok && m.gaveUp {
		return Likeness{GaveUp: true, Description: "too large to compare"}, false
	}
	if !ok || len(kinds) == 0 {
		return Likeness{}, false
	}
	kinds = ranked(kinds)
	return Likeness{Kind: kinds[0], Kinds: kinds, Description: describe(kinds, prior, planned)}, true
}

func settled(v value.Value) bool { return !v.Contains(value.Absent) && !v.Contains(value.Unknown) }

// The budget keeps the work linear in the size of the values. What exhausts it is given up.
const (
	baseBudget    = 200_000
	budgetPerUnit = 16
	bytesPerUnit  = 8
	// unitsPerQuantity is the price of reading two texts as durations, sizes and times.
	unitsPerQuantity = 16
)

func weight(v value.Value) int {
	total := 1 + len(v.Text)/bytesPerUnit
	for _, item := range v.Items {
		total += weight(item)
	}
	return total
}

type matcher struct {
	budget int
	gaveUp bool
}

func (m *matcher) spend(units int) bool {
	m.budget -= units
	return m.within(m.budget >= 0)
}

// within notes a limit that was passed.
func (m *matcher) within(limit bool) bool {
	m.gaveUp = m.gaveUp || !limit
	return limit
}

// match returns what it takes to make the values the same: nothing, if they are equal.
// format is that of the document that they lie in, or "" outside of one.
func (m *matcher) match(prior, planned value.Value, format Kind) ([]Kind, bool) {
	switch {
	case !m.spend(1 + (len(prior.Text)+len(planned.Text))/bytesPerUnit):
		return nil, false
	case prior.Kind == value.Map && planned.Kind == value.Map:
		return m.maps(prior, planned, format)
	case prior.Kind == value.List && planned.Kind == value.List:
		return m.lists(prior, planned, format)
	case value.Equal(prior, planned):
		return nil, true
	case nullAndEmpty(prior, planned, format) || nullAndEmpty(planned, prior, format):
		return []Kind{Emptiness}, true
	case format == JSONFormat && single(prior):
		return m.unwrapped(prior.Items[0], planned)
	case format == JSONFormat && single(planned):
		return m.unwrapped(prior, planned.Items[0])
	}
	if kinds, ok := m.scalars(prior, planned); ok {
		return kinds, true
	}
	return m.documents(prior, planned)
}

func textual(v value.Value) bool { return v.Kind == value.String || v.Kind == value.Document }

// documents compares what two texts hold.
func (m *matcher) documents(prior, planned value.Value) ([]Kind, bool) {
	if !textual(prior) || !textual(planned) {
		return nil, false
	}
	if before, after, areJSON := jsonContents(prior, planned); areJSON {
		kinds, ok := m.match(before, after, JSONFormat)
		return union(kinds, JSONFormat), ok
	}
	return m.yamlTexts(prior.Text, planned.Text)
}
