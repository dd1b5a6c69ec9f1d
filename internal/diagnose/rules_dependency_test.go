package diagnose

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

const chain = "lab_thing.a local.x module.m.output.y lab_other.b"

func unknownInput() testPlan { return edit(`"a":"old-name"`, `"a":"?"`) }

func replacedDependency() *evidence.Resource {
	return resource("lab_other.b", evidence.Replace, "", `"id":"old-name"`, "", `"id":"?"`)
}

func renamedDependency() *evidence.Resource {
	return resource("lab_other.b", evidence.Update, "", `"name":"old-name"`, "", `"name":"new-name"`)
}

var _ = given(dependencyUnknown, cases{
	"through a local and a module": {unknownInput().beside(replacedDependency(), chain), "knock-on upstream-unknown upstream lab_other.b: a"},
}, cases{
	"no reference to it": {unknownInput().beside(replacedDependency(), ""), "proved real unstable-input config: a"},
})

var _ = given(unstableInput, cases{
	"no dependency changes": {unknownInput(), "proved real unstable-input config: a"},
	"a read":                {read(evidence.ConfigUnknown), "proved real unstable-input config:"},
	"the built-in provider's input": {
		edit(`"input":1`, `"input":"?"`).printed().with(func(r *evidence.Resource) { r.Provider = address.BuiltIn }),
		"real unstable-input config: input",
	},
}, cases{
	"no graph": {
		unknownInput().beside(replacedDependency(), "").run(func(r *evidence.Run) { r.References = nil }), "unknown no-values: a",
	},
})

var _ = given(dependencyChange, cases{
	"the same new value": {
		edit(`"a":"/old-name"`, `"a":"/new-name"`).beside(renamedDependency(), chain), "knock-on upstream-change upstream lab_other.b: a",
	},
}, cases{
	"an edit below a change": {edit(`"a":"/old-name"`, `"a":"/other"`).beside(renamedDependency(), chain), "real config-edit config: a"},
})

// refreshedDependency plans no change, and its refresh found another value.
func refreshedDependency(stored, read string) *evidence.Resource {
	return resource("lab_other.b", evidence.NoOp, stored, read, null, read)
}

var _ = given(dependencyDrift, cases{
	"another value": {
		edit(ours, theirs).afterCleanPlan("2.0.0", ours, ours).beside(refreshedDependency(ours, theirs), chain), "drift upstream-drift remote: a",
	},
	"another format": {edit(hours, seconds).beside(refreshedDependency(hours, seconds), chain), "suspect upstream-drift provider read: a"},
}, cases{
	"an edit below it": {edit(ours, `"a":"other"`).beside(refreshedDependency(ours, theirs), chain), "real config-edit config: a"},
	"no reference":     {edit(ours, theirs).beside(refreshedDependency(ours, theirs), ""), "real config-edit config: a"},
})

var _ = given(deferredRead, cases{
	"behind a change": {
		read(evidence.Pending).beside(renamedDependency(), "data.lab_info.d lab_other.b"), "proved knock-on deferred-read upstream lab_other.b:",
	},
}, cases{
	"nothing changes": {read(evidence.ConfigUnknown), "proved real unstable-input config:"},
})

var _ = given(triggered, cases{
	"a trigger": {reset(`"a"`).because(evidence.Triggered), "proved knock-on replace-triggered-by upstream:"},
}, cases{
	"an edit beside it": {reset(`"b"`).because(evidence.Triggered), "real config-edit config: zone"},
})
