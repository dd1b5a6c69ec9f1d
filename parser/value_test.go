package parser

import (
	"slices"
	"testing"

	"github.com/tftrace/tftrace/internal/value"
)

func TestValueAt(t *testing.T) {
	type entries = map[string]value.Value
	state := Value{value.MapOf(entries{
		"ports":   value.ListOf(value.Value{Kind: value.Number, Text: "80"}),
		"printed": value.Value{Kind: value.List, Partial: true}.Append(value.Str("shown")),
		"later":   value.Of(value.Unknown),
		"secret":  {Kind: value.Masked, Text: "mark"},
		"policy":  value.DocumentOf(value.MapOf(entries{"Effect": value.Str("Allow")})),
	})}
	index := func(i int) Step { return Step{Kind: StepIndex, Index: i} }
	for _, test := range []struct {
		path    Path
		written string
		kind    Kind
		text    string
	}{
		{nil, "", KindMap, ""},
		{Path{{Name: "ports"}, index(0)}, "ports[0]", KindNumber, "80"},
		{Path{{Name: "ports"}, index(1)}, "ports[1]", KindMissing, ""},
		{Path{{Name: "ports"}, index(-1)}, "ports[-1]", KindMissing, ""},
		{Path{{Name: "printed"}, {Kind: StepSomeIndex}}, "printed[*]", KindString, "shown"},
		{Path{{Name: "printed"}, index(1)}, "printed[1]", KindAbsent, ""},
		{Path{{Name: "later"}, index(-1)}, "later[-1]", KindUnknown, ""},
		{Path{{Name: "secret"}, {Name: "part"}}, "secret.part", KindMasked, ""},
		{Path{{Name: "policy"}}, "policy", KindDocument, ""},
		{Path{{Name: "policy"}, {Kind: StepKey, Name: "Effect"}}, `policy["Effect"]`, KindString, "Allow"},
		{Path{{Name: "other"}}, "other", KindMissing, ""},
	} {
		got := state.At(test.path)
		if got.Kind() != test.kind || got.Text() != test.text || test.path.String() != test.written {
			t.Errorf("%s is %s %q; want %s to be %s %q", test.path, got.Kind(), got.Text(), test.written, test.kind, test.text)
		}
	}
	if kind := (Value{}).At(Path{{Name: "id"}}).Kind(); kind != KindAbsent {
		t.Errorf("a part of the zero Value is %s", kind)
	}
}

func TestValueGivesOutCopies(t *testing.T) {
	tags := Value{value.MapOf(map[string]value.Value{"env": value.Str("prod")})}
	tags.Keys()[0], tags.Elements()[0] = "changed", Value{}
	if !slices.Equal(tags.Keys(), []string{"env"}) || tags.Elements()[0].Text() != "prod" {
		t.Errorf("the caller changed the value: %v", tags)
	}
}
