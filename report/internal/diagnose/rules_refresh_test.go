package diagnose

import "github.com/tftrace/tftrace/internal/evidence"

const ours, theirs = `"a":"ours"`, `"a":"theirs"`

var _ = given(changedOutside, cases{
	"another value":         {update(ours, theirs, ours, ours), "drift changed-outside remote: a"},
	"a number for a string": {update(`"a":"600"`, `"a":"null"`, `"a":"600"`, `"a":"600"`), "drift changed-outside remote: a"},
}, cases{
	"drift and an edit":  {update(ours, theirs, `"a":"new"`, `"a":"new"`), "real config-edit config: a"},
	"drift off the root": {update(`"a":1,"b":1`, `"a":1,"b":2`, `"a":3,"b":null`, `"a":3,"b":2`), "real config-edit config: a"},
})

var _ = given(notReadBack, cases{
	"nothing": {update(ours, null, ours, ours), "suspect not-read-back provider read: a"},
	"stars":   {update(ours, `"a":"*****"`, ours, ours), "suspect not-read-back provider read: a"},
}, cases{
	"never set before": {edit(null, ours), "real config-edit config: a"},
})

func besideARule(port string) scene {
	rule := resource("lab_rule.b", evidence.NoOp, "", `"id":"rule-1","group":"object-1","port":`+port, "", "")
	return update(`"a":[22]`, `"a":[22,443]`, `"a":[22]`, `"a":[22]`).beside(rule, "lab_rule.b lab_thing.a")
}

var _ = given(twoOwners, cases{
	"another's element": {besideARule("443"), "drift two-owners remote: a"},
}, cases{
	"nobody's element": {besideARule("80"), "drift changed-outside remote: a"},
})

func goneAfterCreating(wasInState evidence.Fact) scene {
	return create(evidence.Yes).run(func(r *evidence.Run) {
		r.Earlier = []*evidence.Run{create(wasInState).with(func(r *evidence.Resource) { r.WasApplied = true }).Run}
	})
}

var _ = given(deletedOutside, cases{
	"gone": {create(evidence.Yes), "drift deleted-outside remote:"},
}, cases{
	"new": {create(evidence.No), "real added-to-config config:"},
})

var _ = given(readSaysGone, cases{
	"gone again": {goneAfterCreating(evidence.Yes), "suspect read-says-gone provider read recurring:"},
}, cases{
	"gone once": {goneAfterCreating(evidence.No), "drift deleted-outside remote:"},
})
