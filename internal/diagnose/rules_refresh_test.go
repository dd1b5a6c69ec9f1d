package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
)

const ours, theirs = `"a":"ours"`, `"a":"theirs"`

var _ = given(changedOutside, cases{
	"another value":      {update(ours, theirs, ours, ours), "drift changed-outside remote: a"},
	"since a clean plan": {update(ours, theirs, ours, ours).afterCleanPlan("2.0.0", ours, ours), "proved drift changed-outside remote: a"},
	"undone since a clean plan": {
		edit(theirs, ours).afterCleanPlan("2.0.0", theirs, ours).then(func(r *evidence.Resource) { r.Detail.Prior = state(ours) }),
		"proved drift changed-outside remote: a",
	},
}, cases{
	"drift and an edit":          {update(ours, theirs, `"a":"new"`, `"a":"new"`), "real config-edit config: a"},
	"drift of another attribute": {update(`"a":1,"b":1`, `"a":1,"b":2`, `"a":3,"b":null`, `"a":3,"b":2`), "real config-edit config: a"},
})

const login = `"a":"{\"user\":1,\"word\":2}"`

var _ = given(notReadBack, cases{
	"nothing":             {update(ours, null, ours, ours), "suspect not-read-back provider read: a"},
	"a word":              {update(ours, `"a":"<redacted>"`, ours, ours), "suspect not-read-back provider read: a"},
	"a field of its JSON": {update(login, `"a":"{\"user\":1}"`, login, login), "suspect not-read-back provider read: a"},
	"stars":               {update(ours, `"a":"*****"`, ours, ours), "suspect not-read-back provider read: a"},
}, cases{
	"another field too": {update(login, `"a":"{\"user\":2}"`, login, login), "drift changed-outside remote: a"},
	"never set before":  {edit(null, ours), "unknown added-or-dropped: a"},
})

func driftAfter(applied testPlan) testPlan {
	applied.Resources[0].WasApplied, applied.CleanApply = true, true
	return update(ours, theirs, ours, ours).run(func(r *evidence.Run) { r.Earlier = []*evidence.Run{applied.Run} })
}

var _ = given(recurringDrift, cases{
	"the same again":    {driftAfter(update(ours, theirs, ours, ours)), "suspect recurring-drift provider read recurring: a"},
	"another each time": {driftAfter(update(ours, `"a":"other"`, ours, ours)), "suspect recurring-drift provider read recurring: a"},
}, cases{
	"after an edit of the path": {driftAfter(edit(`"a":"old"`, ours)), "drift changed-outside remote: a"},
})

const all, several = `"a":["ALL"]`, `"a":["read","write"]`

var _ = given(expandedShorthand, cases{
	"read back in full": {update(all, several, all, all), "suspect expanded-shorthand provider read: a"},
}, cases{
	"an edit to the shorthand": {edit(several, all), "real config-edit config: a"},
	"drift from a plain list":  {update(`"a":["list"]`, several, `"a":["list"]`, `"a":["list"]`), "drift changed-outside remote: a"},
})

func goneAfterCreating(wasInState evidence.Tristate) testPlan {
	return create(evidence.Yes).run(func(r *evidence.Run) {
		r.Earlier = []*evidence.Run{create(wasInState).with(func(r *evidence.Resource) { r.WasApplied = true }).Run}
	})
}

var _ = given(deletedOutside, cases{
	"gone": {create(evidence.Yes), "drift deleted-outside remote:"},
}, cases{
	"new": {create(evidence.No), "proved real added-to-config config:"},
})

var _ = given(readSaysGone, cases{
	"gone again": {goneAfterCreating(evidence.Yes), "suspect read-says-gone provider read recurring:"},
}, cases{
	"gone once": {goneAfterCreating(evidence.No), "drift deleted-outside remote:"},
})
