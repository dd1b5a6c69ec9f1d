package diagnose

import "github.com/tftrace/tftrace/internal/evidence"

func deletion() scene { return bare("lab_thing.a", evidence.Delete) }

var (
	plainDeletion = cases{"a deletion": {deletion(), "real removed-from-config config:"}}
	forcedByValue = cases{"a value forces it": {reset(`"b"`).forcedBy("zone"), "real config-edit config: zone"}}
	leftOver      = cases{"an old object": {deletion().with(func(r *evidence.Resource) { r.Deposed = "1a" }), "real deposed-object config:"}}
)

var _ = given(added, cases{
	"new": {create(evidence.No), "real added-to-config config:"},
}, cases{
	"gone": {create(evidence.Yes), "drift deleted-outside remote:"},
})

var (
	_ = given(removed, plainDeletion, leftOver)
	_ = given(deposed, leftOver, plainDeletion)
	_ = given(tainted, cases{"a taint": {reset(`"a"`).because(evidence.Tainted), "real tainted config:"}}, forcedByValue)
	_ = given(requested, cases{"-replace": {reset(`"a"`).because(evidence.Requested), "real replace-requested config:"}}, forcedByValue)
)

var _ = given(destroying, cases{
	"-destroy": {deletion().run(func(r *evidence.Run) { r.Destroy = true }), "real destroy-requested config:"},
}, plainDeletion)

var _ = given(checkBlock, cases{
	"in a check": {read(evidence.CheckBlock), "real check-block config:"},
}, cases{
	"deferred": {read(evidence.Pending), "knock-on deferred-read upstream:"},
})
