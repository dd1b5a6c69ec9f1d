package alike

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// Order is the same elements in another order.
const Order Kind = "list-order"

var order = Normalisation{
	Kind:          Order,
	Title:         "same elements in another order",
	FalsePositive: "a new order of rules, arguments or DNS servers",
	Advice:        "If order has no meaning in `{path}`, write it in the order that the state has.",
	SDKv2Fix: "make a list whose order means nothing a `TypeSet`, or keep the stored order in Read; " +
		"for a list inside a string, use a `DiffSuppressFunc`.",
	FrameworkFix: "make a list whose order means nothing a set, or give it a custom type with semantic equality.",
	wording:      "the order of elements",
}

func (m *matcher) lists(prior, planned value.Value, format Kind) ([]Kind, bool) {
	if len(prior.Items()) != len(planned.Items()) {
		return nil, false
	}
	inPlace := m.byPosition(prior.Items(), planned.Items(), format)
	switch {
	case inPlace.differing < 2:
		// It takes two to change places.
		return inPlace.kinds, inPlace.alike
	case !m.spend(weight(prior) + weight(planned)):
		return nil, false
	case value.Equal(prior, planned):
		return nil, true
	}
	onlyPrior, onlyPlanned := value.Unmatched(prior.Items(), planned.Items(), value.Equal)
	if len(onlyPrior) > 0 && inPlace.alike {
		return inPlace.kinds, true
	}
	kinds, ok := m.inAnyOrder(onlyPrior, onlyPlanned, format)
	if prior.Form != value.Set && planned.Form != value.Set {
		kinds = union(kinds, Order)
	}
	return kinds, ok
}

// positional is the outcome of comparing each element with the one at its position.
type positional struct {
	kinds []Kind
	alike bool
	// differing counts the positions that are not equal. It stops at two, unless all are alike.
	differing int
}

func (m *matcher) byPosition(prior, planned []value.Value, format Kind) positional {
	result := positional{alike: true}
	for i := 0; i < len(prior) && (result.alike || result.differing < 2); i++ {
		more, ok := m.match(prior[i], planned[i], format)
		if !ok || len(more) > 0 {
			result.differing++
		}
		result.kinds = union(result.kinds, more...)
		result.alike = result.alike && ok
	}
	return result
}

// inAnyOrder gives each element the first partner that is like it. Sorting both sides
// makes that nearly always the first one tried.
func (m *matcher) inAnyOrder(prior, planned []value.Value, format Kind) ([]Kind, bool) {
	var kinds []Kind
	waiting := sortedLoosely(planned)
	for _, item := range sortedLoosely(prior) {
		i := slices.IndexFunc(waiting, func(other looseItem) bool {
			more, ok := m.match(item.Value, other.Value, format)
			if ok {
				kinds = union(kinds, more...)
			}
			return ok
		})
		if i < 0 {
			return nil, false
		}
		copy(waiting[1:], waiting[:i])
		waiting = waiting[1:]
	}
	return kinds, true
}

type looseItem struct {
	value.Value
	key string
}

func sortedLoosely(items []value.Value) []looseItem {
	sorted := make([]looseItem, len(items))
	for i, item := range items {
		var key strings.Builder
		for _, text := range item.Scalars() {
			key.WriteString(strings.ToLower(strings.Trim(text, ". \t\r\n")))
		}
		sorted[i] = looseItem{item, key.String()}
	}
	slices.SortStableFunc(sorted, func(a, b looseItem) int { return cmp.Compare(a.key, b.key) })
	return sorted
}
