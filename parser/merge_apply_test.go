package parser

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

func TestAnApplyTakesValuesOnlyFromAPlanThatItMayHaveCarriedOut(t *testing.T) {
	sized := func(size string) value.Value { return value.MapOf(map[string]value.Value{"size": value.Str(size)}) }
	runWith := func(log *tracelog.Run, detail *evidence.Detail) *merged {
		resource := evidence.Resource{Address: "a.b", Action: evidence.Update, Detail: detail}
		return &merged{log: log, objects: []*object{{Resource: resource}}}
	}
	for name, test := range map[string]struct {
		change func(before, apply, today *merged)
		want   bool
	}{
		"the state holds what was planned": {func(_, _, _ *merged) {}, true},
		"it holds another value":           {func(_, _, today *merged) { today.objects[0].Detail.Upgraded = sized("3") }, false},
		"core warned of that": {func(_, apply, today *merged) {
			today.objects[0].Detail.Upgraded = sized("3")
			apply.objects[0].ApplyNotes = []evidence.Note{{Path: value.Attr("size")}}
		}, true},
		"the state is not known": {func(_, _, today *merged) { today.objects[0].Detail = nil }, false},
		"another action":         {func(_, apply, _ *merged) { apply.objects[0].Action = evidence.Replace }, false},
		"another serial":         {func(before, apply, _ *merged) { before.State.Serial, apply.State.Serial = "1", "2" }, false},
		"the plan was applied":   {func(before, _, _ *merged) { before.BeganApply = true }, false},
	} {
		before := runWith(&tracelog.Run{}, &evidence.Detail{States: evidence.States{
			Prior: sized("1"), Planned: sized("2"), Fidelity: evidence.Exact,
		}})
		apply := runWith(&tracelog.Run{Walked: true}, nil)
		apply.BeganApply = true
		today := runWith(&tracelog.Run{}, &evidence.Detail{States: evidence.States{Upgraded: sized("2")}})
		test.change(before, apply, today)
		plan{merged: today, history: []*merged{before, apply}}.addValuesToApplies()
		if applied := apply.objects[0]; applied.hasValues() != test.want || (test.want && applied.Detail.IsExact()) {
			t.Errorf("%s: the apply has %+v", name, applied.Detail)
		}
	}
}
