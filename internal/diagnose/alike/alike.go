// Package alike tells whether two different values may be one value in two formats, as "86400" and "24h" are. It goes
// by the values alone, so it proves nothing: "1.1" and "1.10" are one number, but two releases.
package alike

import "github.com/tftrace/tftrace/internal/value"

// Equivalence says in which ways two different values may mean the same.
type Equivalence struct {
	// Kind is the first of Kinds. It is Emptiness only when nothing else differs,
	// and never a Quantity for a JSON or YAML text.
	Kind Kind
	// Kinds are all the normalisations that it took, in the order of Normalisations.
	Kinds []Kind
	// Description never quotes a value, a key or a length.
	Description string
	// Advice replaces the Normalisation's, where the two values allow a better one.
	Advice string
	// GaveUp says that a comparer reached a limit before it knew the answer: the values may be alike or not.
	GaveUp bool
}

// Compare reports whether two values differ only in ways that have a Kind. It is false for equal
// values, and when either is masked or has an absent or unknown part.
func Compare(prior, planned value.Value) (Equivalence, bool) { return CompareAt(nil, prior, planned) }

// CompareAt is Compare for the values at a path, whose last name tells a version from a decimal and a path from a
// prefix.
func CompareAt(path value.Path, prior, planned value.Value) (Equivalence, bool) {
	if !fullyKnown(prior) || !fullyKnown(planned) || value.Equal(prior, planned) {
		return Equivalence{}, false
	}
	m := matcher{budget: baseBudget + budgetPerUnit*(weight(prior)+weight(planned))}
	for _, step := range path {
		if step.Named() {
			m.name = step.Name
		}
	}
	kinds, ok := m.match(prior, planned, "")
	if !ok && m.gaveUp {
		return Equivalence{GaveUp: true, Description: "too large to compare"}, false
	}
	if !ok || len(kinds) == 0 {
		return Equivalence{}, false
	}
	kinds = ranked(kinds)
	equivalence := Equivalence{Kind: kinds[0], Kinds: kinds, Description: describe(kinds, prior, planned)}
	if equivalence.Kind == JSONFormat && jsonencodeGives(prior, planned) {
		equivalence.Advice = useJSONEncode
	}
	return equivalence, true
}

func fullyKnown(v value.Value) bool { return !v.Contains(value.Absent) && !v.Contains(value.Unknown) }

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
	for _, item := range v.Items() {
		total += weight(item)
	}
	return total
}

type matcher struct {
	budget int
	gaveUp bool
	// name is that of the attribute or key which is being compared.
	name string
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
	case single(prior):
		return m.unwrapped(prior.Items()[0], planned, format)
	case single(planned):
		return m.unwrapped(prior, planned.Items()[0], format)
	case namesEveryone(prior, planned) || namesEveryone(planned, prior):
		return []Kind{Everyone}, true
	}
	if kinds, ok := m.scalars(prior, planned); ok {
		return kinds, true
	}
	if !textual(prior) || !textual(planned) {
		return nil, false
	}
	if kinds, ok := m.decoded(prior, planned); ok {
		return kinds, true
	}
	return m.documents(prior, planned)
}

func textual(v value.Value) bool { return v.Kind == value.String || v.Kind == value.Document }

// documents compares what two texts hold.
func (m *matcher) documents(prior, planned value.Value) ([]Kind, bool) {
	if before, after, areJSON := jsonContents(prior, planned); areJSON {
		kinds, ok := m.match(before, after, JSONFormat)
		return union(kinds, JSONFormat), ok
	}
	if sameXML(prior.Text, planned.Text) {
		return []Kind{XMLFormat}, true
	}
	return m.yamlTexts(prior.Text, planned.Text)
}

// SameMeaning reports whether two values are equal but for order, or may be one value in two formats.
func SameMeaning(a, b value.Value) bool {
	if value.Roughly(a, b) {
		return true
	}
	_, equivalent := Compare(a, b)
	return equivalent
}
