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
		isElement := !step.Named() && state.Kind == value.List && step.Index < len(reference.Items)
		if isElement && max(len(state.Items), len(reference.Items)) > 1 {
			if own[i].Index = c.partners(state.Items, reference.Items)[step.Index]; own[i].Index == unpaired {
				return nil, false
			}
		}
		state, reference = state.At(own[i:i+1]), reference.At(path[i:i+1])
	}
	return own, true
}

// anchor cuts a path before its first step into a list of several elements. Up to there it means the same in every state.
func (c change) anchor(path value.Path) value.Path {
	for i, step := range path {
		if !step.Named() && max(len(c.Prior.At(path[:i]).Items), len(c.Planned.At(path[:i]).Items)) > 1 {
			return path[:i]
		}
	}
	return path
}

// pairOfLists tells two lists by their first elements.
type pairOfLists [2]*value.Value

const unpaired = -1

// partners returns, for each wanted element, the index of its own among the items. No item serves twice:
// in [a, a], only one can be the a of [a, b].
func (c change) partners(items, wanted []value.Value) []int {
	if len(items) == 0 {
		return slices.Repeat([]int{unpaired}, len(wanted))
	}
	lists := pairOfLists{&items[0], &wanted[0]}
	if c.pairings[lists] == nil {
		c.pairings[lists] = pair(items, wanted)
	}
	return c.pairings[lists]
}

// maxSearched bounds the elements among which one that is only partly alike is looked for.
const maxSearched = 200

// pair goes from the surest sign to the weakest: the same value in the same place, the same value,
// the same place with no other value in sight, no other value in sight, and at last the same place.
func pair(items, wanted []value.Value) []int {
	partner, taken := slices.Repeat([]int{unpaired}, len(wanted)), make([]bool, len(items))
	pass := func(find func(i int) int) {
		for i := range wanted {
			if partner[i] != unpaired {
				continue
			}
			if partner[i] = find(i); partner[i] != unpaired {
				taken[partner[i]] = true
			}
		}
	}
	inPlace := func(fits func(item, wanted value.Value) bool) func(int) int {
		return func(i int) int {
			if i < len(items) && !taken[i] && fits(items[i], wanted[i]) {
				return i
			}
			return unpaired
		}
	}
	pass(inPlace(value.Roughly))

	waiting := map[uint64][]int{}
	for j, item := range items {
		if !taken[j] {
			waiting[item.Fingerprint()] = append(waiting[item.Fingerprint()], j)
		}
	}
	pass(func(i int) int {
		fingerprint := wanted[i].Fingerprint()
		queue := waiting[fingerprint]
		if len(queue) == 0 {
			return unpaired
		}
		waiting[fingerprint] = queue[1:]
		return queue[0]
	})

	pass(inPlace(value.Fits))
	if len(items) <= maxSearched {
		pass(func(i int) int {
			for j, item := range items {
				if !taken[j] && value.Fits(item, wanted[i]) {
					return j
				}
			}
			return unpaired
		})
	}
	pass(inPlace(func(_, _ value.Value) bool { return true }))
	return partner
}
