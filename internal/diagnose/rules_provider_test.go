package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

var _ = given(plansUnknown, cases{
	"the provider plans it":            {update(one, one, null, `"a":"?"`), "suspect provider-plans-unknown provider plan: a"},
	"null in the state, {} configured": {update(null, null, `"a":{}`, `"a":"?"`), "suspect provider-plans-unknown provider plan: a"},
	"a paste with one change": {
		edit(one, `"a":"?"`).printed().run(func(r *evidence.Run) { r.References = nil }), "suspect provider-plans-unknown: a",
	},
	"the printed plan blames none": {edit(one, `"a":"?"`).printed(), "suspect provider-plans-unknown: a"},
}, cases{
	"it follows an edit": {update(`"a":1,"b":1`, `"a":1,"b":1`, `"a":null,"b":2`, `"a":"?","b":2`), "real config-edit config: b"},
})

func blockCount(sent, answered int) evidence.Note {
	return evidence.Note{Path: value.Attr("a"), Resized: evidence.Lengths{Was: sent, Now: answered}}
}

const noBlock, oneBlock = `"a":[]`, `"a":[{"k":1}]`

var _ = given(notHonoured, cases{
	"answered with another value": {
		edit(`"a":"12h"`, hours).afterApply(hours, `"a":"12h"`, true), "suspect write-not-honoured provider apply recurring: a",
	},
	"answered without the block": {
		edit(noBlock, oneBlock).afterWarnedApply(blockCount(1, 0)), "suspect write-not-honoured provider apply recurring: a",
	},
	"created with the same Config": {
		edit(one, two).run(func(r *evidence.Run) { r.Earlier = []*evidence.Run{update("", "", two, two).as(evidence.Create).Run} }),
		"suspect write-not-honoured provider apply: a",
	},
	"by the user's word": {edit(one, two).unedited(), "suspect write-not-honoured provider apply: a"},
}, cases{
	"edited since": {edit(seconds, `"a":"48h"`).afterApply(hours, seconds, true), "real config-edit config: a"},
	"the same edit, planned twice": {
		edit(one, two).run(func(r *evidence.Run) { r.Earlier = []*evidence.Run{edit(one, two).Run} }), "real config-edit config: a",
	},
	"the apply stored what it was sent":   {edit(noBlock, oneBlock).afterWarnedApply(), "real config-edit config: a"},
	"the user's word against the history": {edit(one, two).afterApplying(one, one).unedited(), "proved real config-edit config: a"},
	"the user's word, and drift":          {update(two, one, two, two).unedited(), "drift changed-outside remote: a"},
})

var _ = given(apiDefault, cases{
	"answered with it filled in": {edit(ours, null).afterApply(null, ours, true), "suspect api-default provider apply recurring: a"},
	"by the user's word":         {edit(ours, null).unedited(), "suspect api-default provider apply: a"},
}, cases{
	"the apply was sent it": {edit(ours, null).afterApplying(ours, ours), "proved real config-edit config: a"},
	"one plan alone":        {edit(ours, null), "unknown added-or-dropped: a"},
})

func afterEditingTheProvider(s testPlan) testPlan {
	s.Earlier[0].ProviderSettings, s.ProviderSettings = map[string][]value.Value{"lab": {state(null)}}, map[string][]value.Value{"lab": {state(one)}}
	return s.with(func(r *evidence.Resource) { r.NoProviderBlock = false })
}

var _ = given(newDefault, cases{
	"a new attribute":  {update(null, null, null, one), "suspect new-default provider plan: a"},
	"the same version": {update(null, null, null, one).afterCleanPlan("2.0.0", null, null), "suspect new-default provider plan: a"},
}, cases{
	"the provider's block was edited": {
		afterEditingTheProvider(update(null, null, null, one).afterCleanPlan("1.0.0", null, null)), "real default-or-inherited config: a",
	},
})
