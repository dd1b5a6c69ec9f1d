package calls

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// everyPairing calls visit with each way of giving every call a slot, and every required slot a call.
func everyPairing(edges [][]int, required []bool, calls int, chosen []int, visit func([]int)) {
	slot := len(chosen)
	if slot == len(edges) {
		if len(slices.DeleteFunc(slices.Clone(chosen), func(call int) bool { return call == free })) == calls {
			visit(chosen)
		}
		return
	}
	if !required[slot] {
		everyPairing(edges, required, calls, append(chosen, free), visit)
	}
	for _, call := range edges[slot] {
		if !slices.Contains(chosen, call) {
			everyPairing(edges, required, calls, append(chosen, call), visit)
		}
	}
}

func TestSolveLeavesOpenExactlyWhatSomePairingAllows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	solved := 0
	for range 5000 {
		slots := 1 + random.IntN(5)
		calls := 1 + random.IntN(slots)
		edges, required := make([][]int, slots), make([]bool, slots)
		for slot := range edges {
			required[slot] = random.IntN(2) == 0
			for call := range calls {
				if random.IntN(2) == 0 {
					edges[slot] = append(edges[slot], call)
				}
			}
		}
		found, ok := solve(edges, required, calls)
		if !found.complete {
			required = make([]bool, slots)
		}
		possible := make([][]int, slots)
		everyPairing(edges, required, calls, nil, func(chosen []int) {
			for slot, call := range chosen {
				possible[slot] = append(possible[slot], call)
			}
		})
		if ok != (len(possible[0]) > 0) {
			t.Fatalf("edges %v, required %v: solved is %v", edges, required, ok)
		}
		for slot := 0; ok && slot < slots; slot++ {
			got := found.calls[slot]
			if found.mayHaveNoCall[slot] {
				got = append([]int{free}, got...)
			}
			if want := slices.Compact(slices.Sorted(slices.Values(possible[slot]))); !slices.Equal(got, want) {
				t.Fatalf("edges %v, required %v: slot %d may have %v, got %v", edges, required, slot, want, got)
			}
			solved++
		}
	}
	if solved < 5000 {
		t.Errorf("only %d slots were checked", solved)
	}
}
