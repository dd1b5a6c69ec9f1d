package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func gainsADefault() testPlan {
	return update(null, null, null, one).afterCleanPlan("1.0.0", null, null)
}

var _ = given(providerUpgrade, cases{
	"the same configuration":       {edit(one, two).afterCleanPlan("1.0.0", one, two), "spurious provider-upgrade provider plan: a"},
	"a default, in one experiment": {gainsADefault().inOneEnvironment(), "spurious provider-upgrade provider plan: a"},
	"a default, in two logs":       {gainsADefault(), "suspect provider-upgrade provider plan: a"},
}, cases{
	"an edit with the upgrade": {edit(one, two).afterCleanPlan("1.0.0", one, one), "proved real config-edit config: a"},
	"drift with the upgrade":   {update(two, one, two, two).afterCleanPlan("1.0.0", two, two), "drift changed-outside remote: a"},
	"a change of version alone": {
		edit(one, two).run(func(r *evidence.Run) { r.Provider(provider).Previous = "1.0.0" }), "real config-edit config: a",
	},
})

func afterCleanPlanBy(tool evidence.Tool, config string) testPlan {
	return edit(one, two).afterCleanPlan("2.0.0", one, config).earlier(func(then *evidence.Run) { then.Tool = tool })
}

var (
	olderCore = evidence.Tool{Name: "terraform", Version: "1.9.8"}
	otherCore = evidence.Tool{Name: "opentofu", Version: "1.11.5"}
)

var _ = given(coreUpgrade, cases{
	"core's version":    {afterCleanPlanBy(olderCore, two), "spurious core-upgrade core: a"},
	"a switch of tools": {afterCleanPlanBy(otherCore, two), "spurious core-upgrade core: a"},
}, cases{
	"an edit with the switch": {afterCleanPlanBy(otherCore, one), "proved real config-edit config: a"},
})

func TestASwitchOfToolsNamesBoth(t *testing.T) {
	want := Upgrade{Of: ByCore, From: "OpenTofu 1.11.5", To: "Terraform 1.15.5"}
	if got := afterCleanPlanBy(otherCore, two).finding().CameWith; *got != want {
		t.Errorf("got %+v", got)
	}
}

func gap() testPlan { return edit(null, `"a":"x"`) }

func upgradedFrom(members string) func(*evidence.Resource) {
	return func(r *evidence.Resource) { r.SchemaUpgraded, r.Detail.Stored = true, state(members) }
}

var _ = given(upgradeGap, cases{
	"a schema upgrade":        {gap().with(upgradedFrom("")), "suspect upgrade-gap provider upgrade: a"},
	"the state file had it":   {gap().with(upgradedFrom(`"a":"x"`)), "suspect upgrade-gap provider upgrade: a"},
	"the upgrader made it up": {edit(one, null).with(upgradedFrom(`"b":1`)), "suspect upgrade-gap provider upgrade: a"},
}, cases{
	"the state file had what goes": {edit(one, null).with(upgradedFrom(one)), "unknown added-or-dropped: a"},
	"the state file lacked it":     {gap().with(upgradedFrom(null)), "unknown added-or-dropped: a"},
	"an earlier plan had another":  {gap().with(upgradedFrom("")).afterCleanPlan("1.0.0", `"a":"y"`, ""), "real config-edit config: a"},
})

func imported(r *evidence.Resource) { r.Imported = true }

var _ = given(importGap, cases{
	"left out": {gap().with(imported), "suspect import-gap provider read: a"},
}, cases{
	"imported with another value": {edit(one, two).with(imported), "real import-mismatch config: a"},
})

func TestStoredIsWhatTheStateFileHeld(t *testing.T) {
	for stateFile, want := range map[string]value.Value{`"a":"x"`: value.Str("x"), "": {}} {
		if got := gap().with(upgradedFrom(stateFile)).finding().Differences[0].InStateFile; !value.Equal(got, want) {
			t.Errorf("with the state file {%s}: got %+v", stateFile, got)
		}
	}
}
