package diagnose

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

var plainEdit = cases{"all states are there": {edit(one, two), "real config-edit config: a"}}

var _ = given(noValues, cases{
	"an update": {bare("lab_thing.a", evidence.Update), "unknown no-values:"},
	"a read":    {read(evidence.NoReason), "unknown no-values:"},
}, plainEdit)

var _ = given(editOrDrift, cases{
	"no stored state": {update("", theirs, ours, ours), "unknown edit-or-drift: a"},
	"a create":        {create(evidence.Unsure), "unknown edit-or-drift:"},
}, plainEdit)

var _ = given(unexplained, cases{
	"a replacement of equal states": {edit(one, one).as(evidence.Replace), "unknown unexplained:"},
}, forcedByValue)

// deepYAML holds one number, nested more deeply than any value is read.
func deepYAML(space string) string {
	return `"a":"k:` + space + strings.Repeat("[", value.MaxDepth+1) + "1" + strings.Repeat("]", value.MaxDepth+1) + `\n"`
}

var _ = given(notCompared, cases{
	"past a limit": {edit(deepYAML(" "), deepYAML("  ")), "unknown not-compared: a"},
}, plainEdit)

func oneOf(calls ...scene) scene {
	return update("", "", "", "").with(func(r *evidence.Resource) {
		for i, call := range calls {
			r.Detail.Candidates = append(r.Detail.Candidates, evidence.Candidate{Call: fmt.Sprint(i), States: call.Resources[0].Detail.States})
		}
	})
}

func agreeing() scene { return oneOf(edit(`"a":"0"`, `"a":"0.0"`), edit(`"a":"1"`, `"a":"1.0"`)) }

var _ = given(ambiguousCall, cases{
	"one is a real edit": {oneOf(edit(one, one), edit(one, two)), "unknown ambiguous-call:"},
}, cases{
	"the same verdict":    {agreeing(), "suspect number-spelling provider: a"},
	"one is only suspect": {oneOf(update(null, null, null, empty), edit(null, empty)), "suspect null-vs-empty provider: a"},
})

func TestNoAddressGetsAValueThatMayBeItsSiblings(t *testing.T) {
	if root := agreeing().finding().Differences[0]; root.Prior.Present() || root.Planned.Present() {
		t.Errorf("got %+v", root)
	}
}
