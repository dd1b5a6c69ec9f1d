package value

import "slices"

// Unpaired is the partner of an element that has none.
const Unpaired = -1

// Pairing matches the elements of one list with those of another, in which they may have moved or changed.
// No element serves twice: of [a, a], only one can be the a of [a, b].
type Pairing struct {
	// Partners holds, for each element of the first list, the index of its partner in the second, or Unpaired.
	Partners []int
	second   []Value
	taken    []bool
}

// Pair starts with the elements that are Roughly the same: each gets the one at its own index, or else the first.
func Pair(first, second []Value) *Pairing {
	p := &Pairing{
		Partners: slices.Repeat([]int{Unpaired}, len(first)), second: second, taken: make([]bool, len(second)),
	}
	wanted := make([]uint64, len(first))
	for i, element := range first {
		wanted[i] = element.Fingerprint()
	}
	waiting := map[uint64][]int{}
	for j, element := range second {
		if fingerprint := element.Fingerprint(); j < len(first) && wanted[j] == fingerprint {
			p.join(j, j)
		} else {
			waiting[fingerprint] = append(waiting[fingerprint], j)
		}
	}
	for i, fingerprint := range wanted {
		if queue := waiting[fingerprint]; p.Partners[i] == Unpaired && len(queue) > 0 {
			p.join(i, queue[0])
			waiting[fingerprint] = queue[1:]
		}
	}
	return p
}

func (p *Pairing) join(i, j int) { p.Partners[i], p.taken[j] = j, true }

// ByIndex pairs each element that is left with the one at the same index, if that is free and accepted.
func (p *Pairing) ByIndex(accept func(i int) bool) {
	for i := range min(len(p.Partners), len(p.second)) {
		if p.Partners[i] == Unpaired && !p.taken[i] && accept(i) {
			p.join(i, i)
		}
	}
}

// ByScore gives each element that is left, in order, the free one with the highest score above zero.
// A tie goes to the same index, else to the first. It scores each with each, so callers bound long lists.
func (p *Pairing) ByScore(score func(i, j int) int) {
	for i := range p.Partners {
		if p.Partners[i] != Unpaired {
			continue
		}
		best, bestScore := Unpaired, 0
		for j := range p.second {
			if p.taken[j] {
				continue
			}
			if s := score(i, j); s > bestScore || (s == bestScore && s > 0 && j == i) {
				best, bestScore = j, s
			}
		}
		if best != Unpaired {
			p.join(i, best)
		}
	}
}

// Left counts the elements of the first list that have no partner.
func (p *Pairing) Left() int {
	count := 0
	for _, partner := range p.Partners {
		if partner == Unpaired {
			count++
		}
	}
	return count
}

// Free returns the elements of the second list that are nobody's partner.
func (p *Pairing) Free() []Value {
	var free []Value
	for j, element := range p.second {
		if !p.taken[j] {
			free = append(free, element)
		}
	}
	return free
}
