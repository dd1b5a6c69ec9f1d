package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

var _ = given(plansUnknown, cases{
	"the provider plans it":        {update(one, one, null, `"a":"?"`), "suspect provider-plans-unknown provider plan: a"},
	"the printed plan blames none": {edit(one, `"a":"?"`).printed(), "suspect provider-plans-unknown: a"},
}, cases{
	"it follows an edit": {update(`"a":1,"b":1`, `"a":1,"b":1`, `"a":null,"b":2`, `"a":"?","b":2`), "real config-edit config: b"},
})

var _ = given(notHonoured, cases{
	"answered with another value": {
		edit(`"a":"12h"`, hours).afterApply(hours, `"a":"12h"`, true), "suspect write-not-honoured provider apply recurring: a",
	},
}, cases{
	"edited since": {edit(seconds, `"a":"48h"`).afterApply(hours, seconds, true), "real config-edit config: a"},
	"answered with it filled in": {
		edit(`"a":"x"`, null).afterApply(null, `"a":"x"`, true), "suspect server-added-fields provider apply recurring: a",
	},
})

func afterEditingTheProvider(s scene) scene {
	s.Earlier[0].Settings, s.Settings = map[string][]value.Value{"lab": {state(null)}}, map[string][]value.Value{"lab": {state(one)}}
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
