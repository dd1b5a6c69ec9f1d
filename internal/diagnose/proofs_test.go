package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestMarksOnly(t *testing.T) {
	const same = `"a":"x"`
	hinted := func(r *evidence.Resource) { r.Detail.Hinted = []string{"a"} }
	cases{
		"equal states":                     {edit(same, same).marked(), "spurious sensitivity-only core: a"},
		"a mark beside an edit":            {edit(`"a":"x","b":1`, `"a":"x","b":2`).marked(), "real config-edit config: b"},
		"numbers that float64 would merge": {edit(`"a":9007199254740992`, `"a":9007199254740993`), "real config-edit config: a"},
		"the printed plan is no proof":     {edit(same, same).marked().printed(), "suspect sensitivity-only core: a"},
		"nothing printed":                  {edit(same, same).printed(), "suspect invisible-update core:"},
		"the provider logs a change":       {edit(same, same).printed().with(hinted), "suspect null-vs-empty provider plan: a"},
	}.check(t)

	unmarked := edit(same, same).with(func(r *evidence.Resource) { r.Detail.PriorMarks = []value.Path{value.Attr("a")} })
	if !unmarked.finding().Unmarks || edit(same, same).marked().finding().Unmarks {
		t.Error("only a mark that is removed is warned of")
	}
}

func TestEmptinessThatNobodyAskedFor(t *testing.T) {
	const null, empty = `"a":null`, `"a":""`
	cases{
		"the refresh swapped it":   {update(null, empty, null, null), "spurious null-vs-empty provider read: a"},
		"the provider plans it":    {update(null, null, null, `"a":[]`), "spurious null-vs-empty provider plan: a"},
		"the configuration has it": {edit(null, empty), "suspect null-vs-empty provider: a"},
		"null against zero":        {edit(null, `"a":0`), "real config-edit config: a"},
		"null against false":       {edit(null, `"a":false`), "real config-edit config: a"},
		"a map key appears":        {edit(`"a":{"k":"v"}`, `"a":{"k":"v","l":""}`), `real config-edit config: a["l"]`},
		"an empty block appears":   {edit(`"a":[]`, `"a":[{}]`), "suspect empty-block provider: a"},
		"block becomes allow":      {edit(`"allow":[],"block":[{}]`, `"allow":[{}],"block":[]`), "real config-edit config: allow block"},
		"beside an edit":           {update(`"a":null,"b":1`, `"a":"","b":1`, `"a":null,"b":2`, `"a":null,"b":2`), "real config-edit config: b"},
	}.check(t)
}

func TestRespelledByApply(t *testing.T) {
	const seconds, hours = `"a":"86400"`, `"a":"24h"`
	warned := func(then *evidence.Run) {
		then.Applied, then.Resources = nil, []*evidence.Resource{{
			Address: "lab_thing.a", WasApplied: true, ApplyNotes: []evidence.Note{{Path: value.Attr("a"), Was: value.Str("24h"), Now: value.Str("86400")}},
		}}
	}
	const proved, suspected = "spurious duration-spelling provider apply recurring: a", "suspect duration-spelling provider: a"
	cases{
		"the apply answered so":       {edit(seconds, hours).afterApply(hours, seconds, true), proved},
		"a warning of the apply":      {edit(seconds, hours).afterApply("", "", true).earlier(warned), proved},
		"no history":                  {edit(seconds, hours), suspected},
		"the apply failed":            {edit(seconds, hours).afterApply(hours, seconds, false), suspected},
		"the apply sent another":      {edit(seconds, hours).afterApply(seconds, seconds, true), suspected},
		"the apply was a sibling's":   {edit(seconds, hours).afterApply(hours, seconds+`,"id":"object-2"`, true), suspected},
		"only the refresh brought it": {update(hours, seconds, hours, hours).afterApply(hours, hours, true), "suspect duration-spelling provider read: a"},
		"edited since":                {edit(seconds, `"a":"48h"`).afterApply(hours, seconds, true), "real config-edit config: a"},
		"answered with another value": {edit(`"a":"12h"`, hours).afterApply(hours, `"a":"12h"`, true), "suspect write-not-honoured provider apply recurring: a"},
		"answered with it filled in":  {edit(`"a":"x"`, `"a":null`).afterApply(`"a":null`, `"a":"x"`, true), "suspect server-added-fields provider apply recurring: a"},
	}.check(t)
}

func TestBroughtByVersion(t *testing.T) {
	const null, one, two = `"a":null`, `"a":1`, `"a":2`
	newDefault := func() scene { return update(null, null, null, one).afterCleanPlan("1.0.0", null, null) }
	oldCore := func(then *evidence.Run) { then.Tool.Version = "1.9.8" }

	appliedSince := newDefault().earlier(func(then *evidence.Run) { then.State.Serial = "1" })
	appliedSince.State.Serial = "2"
	settingsEdited := newDefault().earlier(func(then *evidence.Run) { then.Settings = map[string][]value.Value{"lab": {state(null)}} })
	settingsEdited.Settings = map[string][]value.Value{"lab": {state(one)}}
	lockOnly := edit(one, two)
	lockOnly.Provider(provider).Previous = "1.0.0"

	cases{
		"a new default":                   {newDefault(), "spurious provider-upgrade provider plan: a"},
		"the same configuration":          {edit(one, two).afterCleanPlan("1.0.0", one, two), "spurious provider-upgrade provider plan: a"},
		"core's version":                  {edit(one, two).afterCleanPlan("2.0.0", one, two).earlier(oldCore), "spurious core-upgrade core: a"},
		"an edit with the upgrade":        {edit(one, two).afterCleanPlan("1.0.0", one, one), "real config-edit config: a"},
		"a look-alike edit with it":       {edit(`"a":"1.1"`, `"a":"1.10"`).afterCleanPlan("1.0.0", `"a":"1.1"`, `"a":"1.1"`), "real config-edit config: a"},
		"the earlier Config is lost":      {edit(one, two).afterCleanPlan("1.0.0", one, ""), "real config-edit config: a"},
		"drift with the upgrade":          {update(two, one, two, two).afterCleanPlan("1.0.0", two, two), "drift changed-outside remote: a"},
		"the same version":                {update(null, null, null, one).afterCleanPlan("2.0.0", null, null), "suspect new-default provider plan: a"},
		"the state was written since":     {appliedSince, "suspect new-default provider plan: a"},
		"the provider's block was edited": {settingsEdited, "real default-or-inherited config: a"},
		"a change of version alone":       {lockOnly, "real config-edit config: a"},
	}.check(t)
}
