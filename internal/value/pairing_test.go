package value

import (
	"slices"
	"strings"
	"testing"
)

func TestPairingTakesEqualElementsFirstAndNoneTwice(t *testing.T) {
	list := func(texts string) (items []Value) {
		for text := range strings.FieldsSeq(texts) {
			items = append(items, Str(text))
		}
		return items
	}
	first, second := list("a a B c d"), list("b a x y d z")
	p := Pair(first, second)
	expect := func(step string, want ...int) {
		if !slices.Equal(p.Partners, want) {
			t.Errorf("%s: got %v, want %v", step, p.Partners, want)
		}
	}
	expect("equal", Unpaired, 1, Unpaired, Unpaired, 4)
	p.ByScore(func(i, j int) int {
		if strings.EqualFold(first[i].Text, second[j].Text) {
			return 1
		}
		return 0
	})
	expect("by score", Unpaired, 1, 0, Unpaired, 4)
	p.ByIndex(func(int) bool { return true })
	expect("by index", Unpaired, 1, 0, 3, 4)
	if p.Left() != 1 || !Equal(ListOf(p.Free()...), ListOf(list("x z")...)) {
		t.Errorf("%d left, and free are %v", p.Left(), p.Free())
	}
}
