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
	"a create":        {create(evidence.Unknown), "unknown edit-or-drift:"},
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

func oneOf(calls ...testPlan) testPlan {
	return update("", "", "", "").with(func(r *evidence.Resource) {
		for i, call := range calls {
			r.Detail.Candidates = append(r.Detail.Candidates, evidence.Candidate{Call: fmt.Sprint(i), States: call.Resources[0].Detail.States})
		}
	})
}

func agreeing() testPlan { return oneOf(edit(`"a":"0"`, `"a":"0.0"`), edit(`"a":"1"`, `"a":"1.0"`)) }

var _ = given(ambiguousCall, cases{
	"one is a real edit": {oneOf(edit(one, one), edit(one, two)), "unknown ambiguous-call:"},
}, cases{
	"the same verdict":    {agreeing(), "suspect number-spelling provider: a"},
	"one is only suspect": {oneOf(update(null, null, null, empty), edit(null, empty)), "suspect null-vs-empty provider: a"},
})

func TestNoAddressGetsAValueThatMayBeItsSiblings(t *testing.T) {
	if attribute := agreeing().finding().Differences[0]; attribute.Prior.Present() || attribute.Planned.Present() {
		t.Errorf("got %+v", attribute)
	}
}

var _ = given(addedOrDropped, cases{
	"a value comes":          {edit(null, ours), "unknown added-or-dropped: a"},
	"a value goes":           {edit(ours, null), "unknown added-or-dropped: a"},
	"an element comes":       {edit(`"a":["x"]`, `"a":["x","y"]`), "unknown added-or-dropped: a"},
	"a block goes":           {edit(`"a":[{"k":1,"n":0},{"k":2}]`, `"a":[{"k":1,"n":null}]`), "unknown added-or-dropped: a"},
	"a field comes, in JSON": {edit(`"a":"{\"k\":1}"`, `"a":"{\"k\":1,\"l\":2}"`), "unknown added-or-dropped: a"},
	"a default comes back":   {update(`"a":5`, `"a":5`, null, one), "unknown added-or-dropped: a"},
}, cases{
	"one element for another": {edit(`"a":["x"]`, `"a":["y","z"]`), "real config-edit config: a"},
	"false becomes true":      {edit(`"a":false`, `"a":true`), "real config-edit config: a"},
	"a second plan shows it":  {edit(null, ours).afterCleanPlan("2.0.0", null, null), "proved real config-edit config: a"},
})

func fragment(r *evidence.Resource) { r.Detail.Fragment = true }

var _ = given(cutShort, cases{
	"a normalisation is all that is left": {edit(seconds, hours).printed().with(fragment), "unknown cut-short: a"},
}, cases{
	"the block is whole": {edit(seconds, hours).printed(), "suspect duration-spelling provider: a"},
})
