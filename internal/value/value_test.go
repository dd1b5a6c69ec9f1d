package value

import (
	"fmt"
	"strings"
	"testing"
)

func parsed(text string) Value {
	v, ok := FromJSON([]byte(text))
	if !ok {
		panic("not JSON: " + text)
	}
	return v
}

func set(text string) Value {
	v := parsed(text)
	v.Form = Set
	return v
}

func partial(text string) Value {
	v := parsed(text)
	v.Partial = true
	return v
}

func TestNumbersAreExact(t *testing.T) {
	for literal, want := range map[string]string{
		"1.50": "1.5", "1e3": "1000", "-0": "0", "-0.0": "0", "010.5": "10.5", "25e-3": "0.025", "9007199254740993.0": "9007199254740993",
		"": "", "1e999999999": "", "0x10": "", "1/2": "", "1-2": "", "1.2.3": "", "e": "", "Inf": "",
	} {
		if got, ok := Num(literal); got.Text != want || ok != (want != "") {
			t.Errorf("%q: got %q, %t", literal, got.Text, ok)
		}
	}
}

func TestJSON(t *testing.T) {
	const text = `{"":[],"a":[1.5,true,null,"é\n"],"b":{"c":18446744073709551617}}`
	if got, err := parsed(" " + text).MarshalJSON(); err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
	deep := strings.Repeat("[", MaxDepth+1) + strings.Repeat("]", MaxDepth+1)
	for _, refused := range []string{"", "{", `{} {}`, `{"a":1,"a":2}`, `[{"a":1,"\u0061":1}]`, `[1e999]`, deep} {
		if got, ok := FromJSON([]byte(refused)); ok || got.Present() {
			t.Errorf("%.20s: got %+v", refused, got)
		}
	}
}

func TestEqualAndRoughly(t *testing.T) {
	maybe := Value{Kind: String, Form: MaybeNumber, Text: "0.1"}
	for _, c := range []struct {
		a, b           Value
		equal, roughly bool
	}{
		{parsed(`{"a":1.0}`), parsed(`{"a":1}`), true, true},
		{parsed(`[1,2]`), parsed(`[2,1]`), false, true},
		{set(`[1,2]`), parsed(`[2,1]`), true, true},
		{set(`[1,1,2]`), parsed(`[1,2,2]`), false, false},
		{set(`[null,"",[]]`), parsed(`[[],"",null]`), true, true},
		{parsed(`{"a":null,"b":1}`), parsed(`{"a":"","b":1}`), false, true},
		{parsed(`{"a":1,"b":2}`), parsed(`{"a":2,"b":1}`), false, false},
		{parsed(`null`), parsed(`0`), false, false},
		{parsed(`"1"`), parsed(`1`), false, true},
		{maybe, parsed(`0.1`), true, true},
		{Of(Unknown), Of(Null), false, false},
		{Value{Kind: Masked, Text: "a"}, Value{Kind: Masked, Text: "b"}, false, false},
		{DocumentOf(parsed(`[1]`)), DocumentOf(parsed(`[2]`)), false, false},
	} {
		if Equal(c.a, c.b) != c.equal || Equal(c.b, c.a) != c.equal || Roughly(c.a, c.b) != c.roughly {
			t.Errorf("%+v and %+v: want equal %t, roughly %t", c.a, c.b, c.equal, c.roughly)
		}
	}
}

func TestDiffGoesAsDeepAsElementsCanBeToldApart(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":1}`, `{"a":1}`, `[]`},
		{`{"tags":{"a.b":"1","c":"2"}}`, `{"tags":{"a.b":"2","d":"2"}}`, `[tags["a.b"] tags["c"] tags["d"]]`},
		{`{"rule":[{"ttl":1},{"ttl":5}]}`, `{"rule":[{"ttl":2},{"ttl":5}]}`, `[rule[0].ttl]`},
		{`{"login":{"port":1,"user":"a"}}`, `{"login":{"port":1,"user":"b"}}`, `[login.user]`},
		{`{"a":[1,2]}`, `{"a":[2,1]}`, `[a]`},
		{`{"a":[1,2]}`, `{"a":[1]}`, `[a]`},
		{`{"a":null}`, `{"a":[]}`, `[a]`},
	} {
		paths := []Path{}
		for _, d := range Diff(parsed(c[0]), parsed(c[1])) {
			paths = append(paths, d.Path)
		}
		if got := fmt.Sprint(paths); got != c[2] {
			t.Errorf("%s to %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
	if got := Diff(partial(`{"a":1}`), parsed(`{"a":1,"b":2}`)); len(got) != 0 {
		t.Errorf("what a view hides is a difference: %+v", got)
	}
	if got := Inside(Str(`{"a":{"b":1}}`), Str(` {"a":{"b":2}}`)); len(got) != 1 || got[0].Path.String() != "a.b" {
		t.Errorf("inside JSON: %+v", got)
	}
}

func TestFits(t *testing.T) {
	full := parsed(`{"id":"a","script":"x \r\ny\n","rule":[{"ttl":1}],"name":"n "}`)
	for view, want := range map[string]bool{
		`{"id":"a"}`: true, `{"script":"x\ny"}`: true, `{"rule":[{"ttl":1}]}`: true,
		`{"id":"b"}`: false, `{"script":"x\nz"}`: false, `{"rule":[{"ttl":2}]}`: false, `{"name":"n"}`: false,
	} {
		if got := Fits(partial(view), full); got != want {
			t.Errorf("%s: got %t", view, got)
		}
	}
}

func TestAtTellsTheFourWaysOfHavingNoValue(t *testing.T) {
	state := MapOf(map[string]Value{"null": Of(Null), "later": Of(Unknown), "view": partial(`{}`), "list": parsed(`[1]`)})
	below, second := Step{Name: "x"}, Step{Kind: Index, Index: 1}
	for _, c := range []struct {
		path Path
		want Kind
	}{
		{Attr("null"), Null}, {Attr("null").Child(below), Missing}, {Attr("other"), Missing}, {Attr("list").Child(second), Missing},
		{Attr("later").Child(below), Unknown}, {Attr("later").Child(second), Unknown}, {Attr("view").Child(below), Absent},
	} {
		if got := state.At(c.path).Kind; got != c.want {
			t.Errorf("%s: got kind %d, want %d", c.path, got, c.want)
		}
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	const text = `{"a":[{"b":1}]}`
	state, path := parsed(text), Path{{Name: "a"}, {Kind: Index}, {Name: "b"}}
	changed := state.With(path, Str("x"))
	if !Equal(changed, parsed(`{"a":[{"b":"x"}]}`)) || !Equal(state, parsed(text)) || !Equal(state.With(Attr("z"), Str("x")), state) {
		t.Errorf("got %+v from %+v", changed, state)
	}
}

func TestPaths(t *testing.T) {
	some := Path{{Name: "rule"}, {Kind: SomeIndex}}
	deep := Path{{Name: "rule"}, {Kind: Index, Index: 3}, {Name: "a b"}, {Kind: Key, Name: "k"}}
	if some.String() != "rule[*]" || deep.String() != `rule[3]["a b"]["k"]` {
		t.Errorf("got %s and %s", some, deep)
	}
	if !deep.Within(some) || some.Within(deep) || !some.Overlaps(deep) || !some.Same(deep[:2]) || deep.Overlaps(Attr("rule").Child(Step{Kind: Index})) {
		t.Error("the paths relate wrongly")
	}
}
