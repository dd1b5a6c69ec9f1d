package tracelog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

func parsed(text string) value.Value {
	v, _ := value.FromJSON([]byte(text))
	return v
}

func TestValuesAsCtyPrintsThem(t *testing.T) {
	a, unknown := cty.StringVal("a"), value.Of(value.Unknown)
	for _, c := range []struct {
		printed cty.Value
		want    value.Value
	}{
		{cty.StringVal("x\"), but now cty.True\n"), value.Str("x\"), but now cty.True\n")},
		{cty.True, parsed(`true`)}, {cty.False, parsed(`false`)}, {cty.NumberIntVal(-3), parsed(`-3`)}, {cty.NumberFloatVal(1.5), parsed(`1.5`)},
		{cty.MustParseNumberVal("0.1"), parsed(`0.1`)}, {cty.MustParseNumberVal("18446744073709551617"), parsed(`18446744073709551617`)},
		{cty.NullVal(cty.Object(map[string]cty.Type{"a)": cty.List(cty.String)})), parsed(`null`)},
		{cty.ListValEmpty(cty.String), parsed(`[]`)}, {cty.SetValEmpty(cty.String), parsed(`[]`)}, {cty.MapValEmpty(cty.String), parsed(`{}`)},
		{cty.EmptyObjectVal, parsed(`{}`)}, {cty.EmptyTupleVal, parsed(`[]`)},
		{cty.TupleVal([]cty.Value{cty.True, cty.SetVal([]cty.Value{a}), cty.EmptyObjectVal}), parsed(`[true,["a"],{}]`)},
		{cty.ObjectVal(map[string]cty.Value{"b": cty.False, "k\"": cty.MapVal(map[string]cty.Value{"": a})}), parsed(`{"b":false,"k\"":{"":"a"}}`)},
		{cty.UnknownVal(cty.String), unknown}, {cty.DynamicVal, unknown}, {cty.UnknownVal(cty.String).RefineNotNull(), unknown},
		{cty.UnknownVal(cty.String).Refine().NotNull().StringPrefixFull("a)").NewValue(), unknown},
		{a.Mark("sensitive"), value.Of(value.Masked)}, {cty.True.Mark("sensitive"), value.Of(value.Masked)},
	} {
		note := parseProblem(fmt.Sprintf(".a: was %#v, but now %#[1]v", c.printed))
		if !value.Equal(note.Was, c.want) || !value.Equal(note.Now, c.want) {
			t.Errorf("%#v: got %+v", c.printed, note)
		}
	}
}

var problems = map[string]struct {
	path     string
	was, now value.Kind
}{
	`.tags["a.b: ]"]: was cty.StringVal("v"), but now null`:    {`tags["a.b: ]"]`, value.String, value.Null},
	`.rule[1].num: was null, but now cty.NumberFloatVal(1.5)`:  {"rule[1].num", value.Null, value.Number},
	`.mount[...].path: was cty.True, but now cty.False`:        {"mount[*].path", value.Bool, value.Bool},
	`.tags: new element "extra" has appeared`:                  {`tags["extra"]`, value.Missing, value.Absent},
	`.tags: element "old" has vanished`:                        {`tags["old"]`, value.Absent, value.Missing},
	`.list: new element 2 has appeared`:                        {"list", value.Absent, value.Absent},
	`.rule: block count changed from 0 to 1`:                   {"rule", value.List, value.Absent},
	`.rule: block count changed from 2 to 1`:                   {"rule", value.Absent, value.Absent},
	`Root resource was present, but now absent`:                {"", value.Absent, value.Null},
	`.login: was present, but now absent`:                      {"login", value.Absent, value.Null},
	`.a: was known, but now unknown`:                           {"a", value.Absent, value.Absent},
	`.a: was cty.True, but now cty.ListVal([]cty.Value{cty.Tr`: {"a", value.Bool, value.Absent},
	`.a: was cty.True, but now cty.NumberIntVal(12`:            {"a", value.Bool, value.Absent},
	`.secret: inconsistent values for sensitive attribute`:     {"secret", value.Absent, value.Absent},
}

func TestProblems(t *testing.T) {
	for problem, want := range problems {
		note := parseProblem(problem)
		if note.Path.String() != want.path || note.Was.Kind != want.was || note.Now.Kind != want.now || note.Sensitive != (want.path == "secret") {
			t.Errorf("%s: got %+v", problem, note)
		}
	}
}

func TestADeepValueIsAbsent(t *testing.T) {
	const depth = 100_000
	deep := strings.Repeat("cty.ListVal([]cty.Value{", depth) + "cty.True" + strings.Repeat("})", depth)
	if note := parseProblem(".a: was null, but now " + deep); note.Now.Present() {
		t.Error("it was read")
	}
}

func FuzzParse(f *testing.F) {
	for problem := range problems {
		f.Add(problem)
	}
	f.Add(`.a: was cty.MapVal(map[string]cty.Value{"k":cty.UnknownVal(cty.String).RefineNotNull()}), but now null`)
	f.Fuzz(func(t *testing.T, text string) {
		if note := parseProblem(text); note.Now.Present() && note.Now.Contains(value.Absent) {
			t.Errorf("got %+v", note)
		}
		quoted := cty.StringVal(text)
		if note := parseProblem(fmt.Sprintf(".a: was %#v, but now null", quoted)); note.Was.Text != quoted.AsString() || note.Now.Kind != value.Null {
			t.Errorf("got %+v", note)
		}
	})
}
