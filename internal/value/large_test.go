package value

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// blocksOfOneFingerprint differ only in which of their fields are null and which are empty.
func blocksOfOneFingerprint(count int) []Value {
	blocks := make([]Value, count)
	for i := range blocks {
		fields := map[string]Value{}
		for bit := range 14 {
			fields[fmt.Sprint(bit)] = []Value{Of(Null), Str("")}[i>>bit&1]
		}
		blocks[i] = MapOf(fields)
	}
	return blocks
}

func TestLargeSetsAreEqualInAnyOrder(t *testing.T) {
	a := Value{Kind: List, Form: Set}.WithItems(blocksOfOneFingerprint(2000))
	b := ListOf(slices.Clone(a.Items())...)
	slices.Reverse(b.Items())
	if !Equal(a, b) || !Equal(b, a) || !Pairs(a.Items()[:600], b.Items()[1400:], Equal) || len(Diff(a, b)) > 0 {
		t.Error("a set in another order is unequal")
	}
	if b.Items()[0] = b.Items()[1]; Equal(a, b) {
		t.Error("a repeated element stands in for a lost one")
	}
}

func TestSetsWithinSets(t *testing.T) {
	nested := func(innermost Value, reversed bool) Value {
		for range 100 {
			items := []Value{innermost, Str("x")}
			if reversed {
				slices.Reverse(items)
			}
			innermost = Value{Kind: List, Form: Set}.WithItems(items)
		}
		return innermost
	}
	if !Equal(nested(Str(""), false), nested(Str(""), true)) || Equal(nested(Str(""), false), nested(Of(Null), true)) {
		t.Error("the innermost value does not decide")
	}
	withSet := Value{Kind: List, Form: Set}.WithItems([]Value{set(`[1,2]`), Str("x")})
	if !Equal(withSet, parsed(`["x",[2,1]]`)) || Equal(set(`[[1,2],"x"]`), parsed(`["x",[2,1]]`)) {
		t.Error("order counts in an inner set, or does not in an inner list")
	}
}

func TestDiffOfDeepLists(t *testing.T) {
	const depth = 150
	nested := func(innermost string) Value {
		return parsed(strings.Repeat("[0,", depth) + innermost + strings.Repeat("]", depth))
	}
	got := Diff(nested("[1,2,3]"), nested("[4,2,5]"))
	outer := strings.Repeat("[1]", depth)
	if len(got) != 2 || got[0].Path.String() != outer+"[0]" || got[1].Path.String() != outer+"[2]" {
		t.Errorf("got %d differences: %v", len(got), got)
	}
}

func TestWithAllLeavesWhatItWasGivenAlone(t *testing.T) {
	state, inner := parsed(`{"a":[1,2],"b":3}`), parsed(`{"c":4}`)
	element := func(i int) Path { return Attr("a").Child(Step{Kind: Index, Index: i}) }
	got := state.WithAll([]Replacement{
		{element(0), Str("x")}, {element(1), Str("y")}, {element(2), Str("nowhere")},
		{Attr("b"), inner}, {Attr("b").Child(Step{Name: "c"}), Str("z")},
	})
	if !Equal(got, parsed(`{"a":["x","y"],"b":{"c":"z"}}`)) {
		t.Errorf("got %+v", got)
	}
	if !Equal(state, parsed(`{"a":[1,2],"b":3}`)) || !Equal(inner, parsed(`{"c":4}`)) {
		t.Errorf("the originals became %+v and %+v", state, inner)
	}
}

func TestPathSetAgreesWithItsPaths(t *testing.T) {
	steps := []Step{{Name: "a"}, {Kind: Key, Name: "a"}, {Name: "b"}, {Kind: Index}, {Kind: Index, Index: 1}, {Kind: SomeIndex, Index: 2}}
	paths := []Path{nil}
	for _, first := range steps {
		paths = append(paths, Path{first})
		for _, second := range steps {
			paths = append(paths, Path{first, second})
		}
	}
	for _, asked := range paths {
		if NewPathSet(nil).Overlaps(asked) {
			t.Errorf("%s overlaps the empty set", asked)
		}
		for _, a := range paths {
			for _, b := range paths {
				if got := NewPathSet([]Path{a, b}).Overlaps(asked); got != (asked.Overlaps(a) || asked.Overlaps(b)) {
					t.Fatalf("%s against %s and %s: got %t", asked, a, b, got)
				}
			}
		}
	}
}

func TestContentOutlastsWhatIsRemembered(t *testing.T) {
	filler := strings.Repeat("x", maxRemembered/2)
	for _, name := range []string{"a", "b", "c", "a"} {
		content, ok := Str(`{"name":"` + name + `","filler":"` + filler + `"}`).Content()
		if !ok || content.Field("name").Text != name || recentContents.size > maxRemembered {
			t.Errorf("%s: got %q, with %d bytes remembered", name, content.Field("name").Text, recentContents.size)
		}
	}
}
