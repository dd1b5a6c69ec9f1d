package diagnose

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

var _ = given(configEdit, cases{
	"another value":              {edit(one, two), "real config-edit config: a"},
	"an edit with an upgrade":    {edit(one, two).afterCleanPlan("1.0.0", one, one), "proved real config-edit config: a"},
	"the earlier Config is lost": {edit(one, two).afterCleanPlan("1.0.0", one, ""), "real config-edit config: a"},
}, cases{
	"the refresh brought it": {update(two, one, two, two), "drift changed-outside remote: a"},
})

func referringTo(reference address.Config) testPlan {
	return edit(one, two).run(func(r *evidence.Run) {
		r.References["lab_thing.a"] = []address.Config{reference}
		r.Resources[0].Detail.Arguments = map[string][]address.Config{"a": {reference}}
	})
}

var _ = given(dataValue, cases{
	"from a data source": {referringTo("data.lab_info.d"), "real data-source-value config: a"},
}, cases{
	"from a variable": {referringTo("var.size"), "real config-edit config: a"},
})

// withComputed adds an attribute b that the provider works out, as core's proposal shows.
func withComputed(prior, planned string) testPlan {
	return update(prior+`,"b":10`, prior+`,"b":10`, planned+`,"b":null`, planned+`,"b":20`).with(func(r *evidence.Resource) {
		r.Detail.Proposed = state(planned + `,"b":10`)
	})
}

func retagged(before, after string) testPlan {
	return update(`"all":`+before, `"all":`+before, `"all":null`, `"all":`+after).with(func(r *evidence.Resource) { r.NoProviderBlock = false })
}

var _ = given(inherited, cases{
	"a default tag changes":      {retagged(`{"k":"1"}`, `{"k":"2"}`), `real default-or-inherited config: all["k"]`},
	"the base revision lacks it": {update(one, one, null, two).withBase(clean(one, null)), "proved real default-or-inherited config: a"},
}, cases{
	"worked out from an edit":      {withComputed(one, two), "real config-edit config: a"},
	"beside what looks like noise": {withComputed(seconds, hours), "unknown added-or-dropped: b a"},
	"by the user's word":           {retagged(`{"k":"1"}`, `{"k":"2"}`).unedited(), `suspect new-default provider plan: all["k"]`},
})

func TestAnEditThatIsNotProvedOnlyLooksLikeOne(t *testing.T) {
	guessed, proved := edit(one, two).finding(), edit(one, two).afterApplying(one, one).finding()
	if guessed.Title() != "looks like an edit" || strings.Contains(proved.Title(), "looks") {
		t.Errorf("got %q and %q", guessed.Title(), proved.Title())
	}
}

func ofBuiltIn(r *evidence.Resource) { r.Provider = address.BuiltIn }

var _ = given(builtInInput, cases{
	"another format": {edit(seconds, hours).with(ofBuiltIn), "suspect built-in-input config: a"},
	"another type": {
		update(one+`,"output":1`, one+`,"output":1`, one+`,"output":null`, one+`,"output":"?"`).with(ofBuiltIn), "real built-in-input config: output",
	},
}, cases{
	"another provider":   {edit(seconds, hours), "suspect duration-spelling provider: a"},
	"nothing was edited": {edit(seconds, hours).with(ofBuiltIn).unedited(), "suspect duration-spelling provider: a"},
})
