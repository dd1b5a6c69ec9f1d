package calls

import "slices"

// matching pairs slots, which are what core asked, with the calls that providers logged.
// Every call belongs to one slot; a slot has at most one call, and a required slot has exactly one.
type matching struct {
	// edges lists, for each slot, the calls that nothing rules out.
	edges    [][]int
	required []bool
	callOf   []int
	slotOf   []int
	visited  []int
}

const free = -1

// solution says what all the possible pairings leave open.
type solution struct {
	// calls lists, for each slot, the calls that it has in some pairing.
	calls [][]int
	// mayHaveNoCall is set for a slot that has no call in some pairing.
	mayHaveNoCall []bool
	// complete is set when every required slot has a call.
	complete bool
}

// solve fails when some call is left without a slot: an assumption behind the edges was then false.
func solve(edges [][]int, required []bool, calls int) (solution, bool) {
	m := matching{edges: edges, required: required, callOf: allFree(len(edges)), slotOf: allFree(calls),
		visited: allFree(calls)}
	complete, paired := true, 0
	for _, wanted := range []bool{true, false} {
		for slot := range edges {
			if required[slot] != wanted || (paired == calls && !wanted) {
				continue
			}
			if m.augment(slot, slot) {
				paired++
			} else if wanted {
				complete = false
			}
		}
	}
	if paired < calls {
		return solution{}, false
	}
	if !complete {
		// Some call was not logged, and nothing says whose.
		m.required = make([]bool, len(edges))
	}
	found := m.possibilities()
	found.complete = complete
	return found, true
}

func allFree(length int) []int { return slices.Repeat([]int{free}, length) }

// augment finds a call for the slot, moving others along. Free calls go first, which keeps the paths short.
func (m *matching) augment(slot, search int) bool {
	for _, displace := range []bool{false, true} {
		for _, call := range m.edges[slot] {
			holder := m.slotOf[call]
			if holder != free {
				if !displace || m.visited[call] == search {
					continue
				}
				m.visited[call] = search
				if !m.augment(holder, search) {
					continue
				}
			}
			m.callOf[slot], m.slotOf[call] = call, slot
			return true
		}
	}
	return false
}

// possibilities rests on this: an edge is in another pairing exactly when it lies on a cycle of slots
// that each take the next one's call. One spare node stands for having no call.
func (m *matching) possibilities() solution {
	spare := len(m.edges)
	takes := make([][]int, spare+1)
	for slot, calls := range m.edges {
		for _, call := range calls {
			takes[slot] = append(takes[slot], m.slotOf[call])
		}
		if m.callOf[slot] == free {
			takes[spare] = append(takes[spare], slot)
		} else if !m.required[slot] {
			takes[slot] = append(takes[slot], spare)
		}
	}
	component := components(takes)
	found := solution{calls: make([][]int, spare), mayHaveNoCall: make([]bool, spare)}
	for slot, calls := range m.edges {
		for _, call := range calls {
			if component[m.slotOf[call]] == component[slot] {
				found.calls[slot] = append(found.calls[slot], call)
			}
		}
		mayGiveUp := !m.required[slot] && component[slot] == component[spare]
		found.mayHaveNoCall[slot] = m.callOf[slot] == free || mayGiveUp
	}
	return found
}

// components numbers a graph's strongly connected components, by Tarjan's algorithm.
func components(next [][]int) []int {
	order, low, component := allFree(len(next)), make([]int, len(next)), allFree(len(next))
	var stack []int
	count := 0
	var visit func(int)
	visit = func(node int) {
		order[node], low[node] = count, count
		stack = append(stack, node)
		count++
		for _, other := range next[node] {
			if order[other] == free {
				visit(other)
			}
			if component[other] == free {
				low[node] = min(low[node], low[other])
			}
		}
		for low[node] == order[node] && component[node] == free {
			component[stack[len(stack)-1]] = node
			stack = stack[:len(stack)-1]
		}
	}
	for node := range next {
		if order[node] == free {
			visit(node)
		}
	}
	return component
}
