package edit

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// This file pairs the elements of a list before and after, so that each keeps its own text.

// alignment says what becomes of the elements of a planned list.
type alignment struct {
	// partners holds, for each planned element, the index of the prior one that it is to be, or -1.
	partners []int
	// added are the prior elements that have no partner.
	added []value.Value
}

// align pairs equal elements first, and then each that is left with the one most like it.
func align(from, to value.Value) alignment {
	pairs := value.Pair(from.Items(), to.Items())
	pairs.ByScore(func(i, j int) int { return similarity(from.Items()[i], to.Items()[j], i == j) })
	return alignment{partners: pairs.Partners, added: pairs.Free()}
}

// similarity is positive. It grows with the scalars that two values share, but for letter case and what surrounds them.
func similarity(a, b value.Value, samePlace bool) int {
	score := 1
	if samePlace {
		score++
	}
	others := b.Scalars()
	for _, text := range a.Scalars() {
		isShared := func(other string) bool {
			return strings.EqualFold(strings.Trim(text, " \n."), strings.Trim(other, " \n."))
		}
		if slices.ContainsFunc(others, isShared) {
			score += 2
		}
	}
	return score
}

// order returns the planned elements in the order of their partners, or nil if they are in it already.
func (a alignment) order() []int {
	order := make([]int, len(a.partners))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return a.partners[i] - a.partners[j] })
	if slices.IsSorted(order) || slices.Contains(a.partners, -1) {
		return nil
	}
	return order
}
