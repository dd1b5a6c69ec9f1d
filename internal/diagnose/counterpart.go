package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/value"
)

// This file follows a path of one state through another, in which a set's elements may stand in another order.

// counterpart returns what a state holds at a path of the reference. It is absent for an element without a partner.
func (c change) counterpart(state, reference value.Value, path value.Path) value.Value {
	if own, paired := c.partnerPath(state, reference, path); paired {
		return state.At(own)
	}
	return value.Value{}
}

func (c change) partnerPath(state, reference value.Value, path value.Path) (own value.Path, paired bool) {
	own = slices.Clone(path)
	for i, step := range path {
		isElement := !step.Named() && state.Kind == value.List && step.Index < len(reference.Items())
		if isElement && max(len(state.Items()), len(reference.Items())) > 1 {
			if own[i].Index = c.partners(state.Items(), reference.Items())[step.Index]; own[i].Index == value.Unpaired {
				return nil, false
			}
		}
		state, reference = state.At(own[i:i+1]), reference.At(path[i:i+1])
	}
	return own, true
}

// stablePrefix cuts a path before its first index into a list of several elements: rule[2].port gives rule. An index
// may name another element in each state, but the prefix names the same value in all.
func (c change) stablePrefix(path value.Path) value.Path {
	for i, step := range path {
		isSeveral := func(state value.Value) bool { return len(state.At(path[:i]).Items()) > 1 }
		if !step.Named() && (isSeveral(c.Upgraded) || isSeveral(c.paired) || isSeveral(c.Planned)) {
			return path[:i]
		}
	}
	return path
}

// pairOfLists identifies two lists by the addresses of their first elements.
type pairOfLists [2]*value.Value

// partners returns, for each wanted element, the index of its own among the items. No item serves twice:
// in [a, a], only one can be the a of [a, b].
func (c change) partners(items, wanted []value.Value) []int {
	if len(items) == 0 {
		return slices.Repeat([]int{value.Unpaired}, len(wanted))
	}
	lists := pairOfLists{&items[0], &wanted[0]}
	if c.pairings[lists] == nil {
		c.pairings[lists] = pair(items, wanted)
	}
	return c.pairings[lists]
}

// maxSearched bounds the elements that are searched for a partial match.
const maxSearched = 200

// pair returns the index of the item that matches each wanted element. It tries an equal item, then one that conflicts
// in no field (at the same index first), and at last whatever is at the same index.
func pair(items, wanted []value.Value) []int {
	pairs := value.Pair(wanted, items)
	pairs.ByIndex(func(i int) bool { return value.Fits(items[i], wanted[i]) })
	if len(items) <= maxSearched {
		pairs.ByScore(func(i, j int) int {
			if value.Fits(items[j], wanted[i]) {
				return 1
			}
			return 0
		})
	}
	pairs.ByIndex(func(int) bool { return true })
	return pairs.Partners
}
