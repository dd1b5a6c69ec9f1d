package diagnose

import "github.com/tftrace/tftrace/internal/evidence"

func deletion() testPlan { return bare("lab_thing.a", evidence.Delete) }

var (
	plainDeletion = cases{"a deletion": {deletion(), "proved real removed-from-config config:"}}
	forcedByValue = cases{"a value forces it": {reset(`"b"`).forcedBy("zone"), "real config-edit config: zone"}}
	leftOver      = cases{"an old object": {deletion().with(func(r *evidence.Resource) { r.Deposed = "1a" }), "proved real deposed-object config:"}}
)

var _ = given(added, cases{
	"new": {create(evidence.No), "proved real added-to-config config:"},
}, cases{
	"gone": {create(evidence.Yes), "drift deleted-outside remote:"},
})

var (
	_ = given(removed, plainDeletion, leftOver)
	_ = given(deposed, leftOver, plainDeletion)
	_ = given(tainted, cases{"a taint": {reset(`"a"`).because(evidence.Tainted), "proved real tainted config:"}}, forcedByValue)
	_ = given(requested, cases{"-replace": {reset(`"a"`).because(evidence.Requested), "proved real replace-requested config:"}}, forcedByValue)
)

var _ = given(destroying, cases{
	"-destroy": {deletion().run(func(r *evidence.Run) { r.Destroy = true }), "proved real destroy-requested config:"},
}, plainDeletion)

var _ = given(checkBlock, cases{
	"in a check": {read(evidence.CheckBlock), "proved real check-block config:"},
}, cases{
	"deferred": {read(evidence.Pending), "proved knock-on deferred-read upstream:"},
})

func taintedAfter(change func(*evidence.Resource), clean bool) testPlan {
	earlier := bare("lab_thing.a", evidence.Create).with(change)
	earlier.BeganApply, earlier.CleanApply = true, clean
	return reset(`"a"`).because(evidence.Tainted).run(func(r *evidence.Run) { r.Earlier = []*evidence.Run{earlier.Run} })
}

func replacedForATaint(r *evidence.Resource) { r.Action, r.Reason = evidence.Replace, evidence.Tainted }

var _ = given(taintedAgain, cases{
	"a second time":            {taintedAfter(replacedForATaint, false), "suspect tainted-again provider apply recurring:"},
	"core rejected the answer": {taintedAfter(func(r *evidence.Resource) { r.ApplyRejected = true }, false), "suspect tainted-again provider apply recurring:"},
}, cases{
	"one create failed":  {taintedAfter(func(*evidence.Resource) {}, false), "proved real tainted config:"},
	"tainted by someone": {taintedAfter(replacedForATaint, true), "proved real tainted config:"},
})

var _ = given(notInState, cases{
	"an earlier plan had it": {create(evidence.No).afterCleanPlan("2.0.0", one, one), "proved real missing-from-state config:"},
	"an apply created it":    {create(evidence.No).afterWarnedApply(), "proved real missing-from-state config:"},
	"nothing was edited":     {create(evidence.No).unedited(), "proved real missing-from-state config:"},
}, cases{
	"it was only planned": {create(evidence.No).afterPlannedCreate(one), "proved real added-to-config config:"},
})
