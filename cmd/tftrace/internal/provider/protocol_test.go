package provider

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/internal/recording"
)

// The numbers here are typed from the protocol's definition, so that they check the constants.

func text(content string) []byte { return []byte(content) }

func dynamic(content string) Message { return Message{}.withChild(1, text(content)) }

func TestPlanCall(t *testing.T) {
	path := Message{}.
		withChild(1, Message{}.withChild(1, text("rule"))).
		withChild(1, Message{}.withInteger(3, 0)).
		withChild(1, Message{}.withChild(2, text(`a"b`)))
	call := Call{
		RPC: recording.PlanChange,
		Request: Message{}.withChild(1, text("x_thing")).withChild(2, dynamic("prior")).withChild(3,
			dynamic("proposed")).
			withChild(4, dynamic("config")).withChild(5, text("private")),
		Response: Message{}.withChild(1, dynamic("planned")).withChild(2, path),
	}
	want := []Value{
		{recording.Config, text("config")}, {recording.PriorState, text("prior")},
		{recording.ProposedState, text("proposed")}, {recording.PlannedState, text("planned")},
		{recording.RequiresReplace, text(`[["rule",0,"a\"b"]]`)},
		{recording.PriorPrivate, []byte("private")},
	}
	if diff := cmp.Diff(want, append(call.States(), call.Documents()...)); diff != "" || call.TypeName() != "x_thing" {
		t.Errorf("type %q: %s", call.TypeName(), diff)
	}
}

func TestWarningLeavesTheRestOfAResponse(t *testing.T) {
	response := Message{}.withChild(4, text("the provider's own")).withInteger(99, 1)
	tagged := WithWarning(slices.Clone(response), "tag")
	diagnostics := slices.Collect(tagged.each(4))
	if !slices.Equal(tagged[:len(response)], response) || len(diagnostics) != 2 ||
		diagnostics[1].find(1).integer != 2 || diagnostics[1].text(2) != "tag" {
		t.Errorf("got %q", tagged)
	}
}

func TestCutMessageYieldsOnlyWholeFields(t *testing.T) {
	whole := Message{}.withChild(1, text("x_thing")).withChild(2, dynamic("state"))
	for length := range len(whole) {
		if states := (Call{RPC: recording.ReadResource, Request: whole[:length]}).States(); states != nil {
			t.Errorf("%d bytes gave %q", length, states)
		}
	}
}

func TestSchemaFieldTenDiffersByVersion(t *testing.T) {
	named := func(name string) Message { return Message{}.withChild(1, text(name)) }
	word := func(name string) Message { return named(name).withChild(2, text(`"string"`)) }
	for _, test := range []struct {
		version   Protocol
		attribute Message
		want      string
	}{
		{5, word("a").withInteger(10, 1), `{"type":"string","write_only":true}`},
		{6, word("a").withInteger(11, 1).withInteger(7, 1), `{"type":"string","sensitive":true,"write_only":true}`},
		{6, named("a").withChild(10, Message{}.withChild(1, word("b")).withInteger(3, 3)),
			`{"nested_type":{"attributes":{"b":{"type":"string"}},"nesting_mode":"set"}}`},
	} {
		inner := Message{}.withChild(2, test.attribute)
		block := Message{}.withChild(3, named("rule").withChild(2, inner).withInteger(3, 2).withInteger(5, 1))
		schemas := Schemas{
			test.version, Message{}.withChild(2, named("x_thing").withChild(2, Message{}.withChild(2, block))),
		}
		decoded, err := schemas.Resource("x_thing")
		if err != nil {
			t.Fatal(err)
		}
		got, err := json.Marshal(decoded)
		want := `{"block_types":{"rule":{"nesting_mode":"list","block":{"attributes":{"a":` + test.want + `}},"max_items":1}}}`
		if err != nil || string(got) != want {
			t.Errorf("protocol %d: %v\ngot  %s\nwant %s", test.version, err, got, want)
		}
		if _, err := schemas.Resource("x_other"); err == nil {
			t.Error("an unknown type has a schema")
		}
	}
}
