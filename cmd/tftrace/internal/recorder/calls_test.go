package recorder

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
)

var thing = &value.Schema{
	Attributes: map[string]*tfjson.SchemaAttribute{
		"items":   {AttributeType: cty.List(cty.String)},
		"members": {AttributeType: cty.Set(cty.String)},
	},
	NestedBlocks: map[string]*tfjson.SchemaBlockType{"login": {
		NestingMode: tfjson.SchemaNestingModeList,
		Block: &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{
			"user":     {AttributeType: cty.String},
			"password": {AttributeType: cty.String, WriteOnly: true},
		}},
	}},
}

func packed[State any](t *testing.T, part recording.Part, state State) provider.Value {
	t.Helper()
	data, err := msgpack.Marshal(state)
	if err != nil {
		t.Fatal(err)
	}
	return provider.Value{Part: part, Data: data}
}

func TestOrderIsAChangeInAListButNotInASet(t *testing.T) {
	for attribute, want := range map[string]bool{"items": true, "members": false} {
		states := []provider.Value{
			packed(t, recording.PriorState, map[string][]string{attribute: {"a", "b"}}),
			packed(t, recording.PlannedState, map[string][]string{attribute: {"b", "a"}}),
		}
		if got := decodePlanCall(states).changes(thing); got != want {
			t.Errorf("reordering %s: changes = %v", attribute, got)
		}
	}
}

func TestWriteOnlyValuesAreNotStored(t *testing.T) {
	safe := withoutWriteOnly(thing, []provider.Value{
		packed(t, recording.Config, map[string][]map[string]string{"login": {{"user": "ann", "password": "hunter2"}}}),
		{Part: recording.ProposedState, Data: []byte("\x81 cut off: hunter2")},
	})
	if len(safe) != 1 {
		t.Fatalf("kept %d values, want only the one that could be checked", len(safe))
	}
	config, _, err := value.FromMsgpack(safe[0].Data)
	if err != nil {
		t.Fatal(err)
	}
	if login := config.Field("login").Items()[0]; login.Field("password").Kind != value.Null ||
		login.Field("user").Text != "ann" {
		t.Errorf("login = %+v", login)
	}
}

func TestTagsAreRecordedAndHiddenFromTheUser(t *testing.T) {
	var log strings.Builder
	var said diagnostics
	j := newJournal(&log)
	said.read(strings.NewReader(`not JSON, though it says "diagnostic"
{"diagnostic":{"severity":"warning","summary":"tftrace call 7","address":"a.b"}}
{"diagnostic":{"severity":"warning","summary":"tftrace call 8"}}
{"diagnostic":{"severity":"warning","summary":"Deprecated"}}
{"diagnostic":{"severity":"warning","summary":"Deprecated"}}
{"diagnostic":{"severity":"error","summary":"Bad","detail":"Why.","address":"a.c","range":{"filename":"main.tf","start":{"line":3}},"snippet":{"code":"secret"}}}`), j)
	if err := j.end(); err != nil {
		t.Fatal(err)
	}
	want := diagnostics{errors: []string{"Bad, with a.c, on main.tf line 3: Why."}, warnings: []string{"Deprecated"}}
	want.deprecations = slices.Repeat([]diagnostic{{Severity: "warning", Summary: "Deprecated"}}, 2)
	if diff := cmp.Diff(want, said, cmp.AllowUnexported(diagnostics{})); diff != "" {
		t.Error(diff)
	}
	if strings.Count(log.String(), recording.Tag) != 1 || !strings.Contains(log.String(), "call=7 data=YS5i\n") {
		t.Errorf("the log should tag call 7 alone:\n%s", &log)
	}
}
