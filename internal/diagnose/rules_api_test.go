package diagnose

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// partial reads the members of a JSON object as the API's values: what they do not list is not in the evidence.
// "-" stands for a field that a response left out.
func partial(members string) value.Value {
	return state(members).Transform(func(v value.Value) value.Value {
		if v.Text == "-" {
			return value.Of(value.Missing)
		}
		v.Partial = v.Kind == value.Map
		return v
	})
}

func (s testPlan) withAPI(sent, answered, read string) testPlan {
	return s.with(func(r *evidence.Resource) {
		r.Details().API = &evidence.API{Sent: partial(sent), Answered: partial(answered), Read: partial(read)}
	})
}

func TestTheAPIsOwnAnswerShowsThatItRewroteAValue(t *testing.T) {
	const rewritten, edited = "suspect write-not-honoured provider apply recurring: a", "real config-edit config: a"
	ttl, flag := func() testPlan { return edit(`"a":60`, `"a":25`) }, func() testPlan { return edit(`"a":false`, `"a":true`) }
	cases{
		"another value":      {ttl().withAPI(`"a":25`, `"a":60`, `"a":60`), rewritten},
		"a field left out":   {flag().withAPI(`"a":true`, `"a":"-"`, ""), rewritten},
		"an edit since":      {ttl().withAPI(`"a":30`, `"a":60`, `"a":60`), edited},
		"it kept the value":  {ttl().withAPI(`"a":25`, `"a":25`, `"a":60`), edited},
		"no request held it": {flag().withAPI(`"b":1`, `"b":1`, ""), edited},
		"it has a third now": {ttl().withAPI(`"a":25`, `"a":60`, `"a":90`), edited},
	}.check(t)
	found := ttl().withAPI(`"a":25`, `"a":60`, "").finding()
	if words := found.Why + found.Advice().Text; strings.Contains(words, "or the provider") || found.Proved {
		t.Errorf("proved: %t, %s", found.Proved, words)
	}
}

func TestAValueThatTheAPIHoldsWasDroppedByTheProvider(t *testing.T) {
	const dropped, open = "suspect not-read-back provider read: a", "unknown added-or-dropped: a"
	block := func() testPlan { return edit(`"a":[]`, `"a":[{"key":"x","seconds":45,"off":false}]`) }
	tag := edit(`"a":{},"a_all":{"k":"v"}`, `"a":{"k":"v"},"a_all":{"k":"v"}`)
	cases{
		"a block":             {block().withAPI("", "", `"a":[{"key":"X","seconds":45}]`), dropped},
		"an element":          {edit(`"a":["x"]`, `"a":["x","y"]`).withAPI("", "", `"a":["y","x"]`), dropped},
		"a misread, unedited": {edit(`"a":1`, `"a":2`).unedited().withAPI("", "", `"a":2`), dropped},

		"a part of the block":      {block().withAPI("", "", `"a":[{"key":"x"}]`), open},
		"another block":            {block().withAPI("", "", `"a":[{"key":"y","seconds":45}]`), open},
		"a zero that is not one":   {block().withAPI("", "", `"a":[{"key":"x","seconds":45,"off":true}]`), open},
		"only the apply had it":    {block().withAPI("", `"a":[{"key":"x","seconds":45}]`, ""), open},
		"an element that goes":     {edit(`"a":["x","y"]`, `"a":["x"]`).withAPI("", "", `"a":["x","y"]`), open},
		"a tag that was a default": {tag.withAPI("", "", `"a":{"k":"v"}`), open + `["k"]`},
		"a tag in a printed plan":  {edit(`"a":{}`, `"a":{"k":"v"}`).printed().withAPI("", "", `"a":{"k":"v"}`), open + `["k"]`},
		"one value for another":    {edit(`"a":1`, `"a":2`).withAPI("", "", `"a":2`), "real config-edit config: a"},
	}.check(t)
}
