package diagnose

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

func (s testPlan) afterDestroying(other *evidence.Resource) testPlan {
	applied := runOf("2.0.0", other)
	applied.BeganApply, applied.CleanApply, other.WasApplied = true, true, true
	s.Earlier = append(s.Earlier, applied)
	return s
}

var _ = func() bool {
	const removed, outside = "drift removed-by-apply config:", "drift deleted-outside remote:"
	const object, both, left = `"id":"1","parent":"p"`, `"a":["x","y"]`, `"a":["x"]`
	gone := func() testPlan { return update(object, "", "", "").as(evidence.Create) }
	deleted := func(addr address.Instance, members string) *evidence.Resource {
		return resource(addr, evidence.Delete, members, members, "", "")
	}
	replacedFirst := resource("lab_thing.a", evidence.Replace, object, object, "", "")
	replacedFirst.CreateFirst = true
	parent := func(id string) *evidence.Resource { return resource("lab_parent.p", evidence.Replace, id, id, "", "") }
	child := func() testPlan { return gone().beside(steady("lab_parent.p", `"id":"p"`), "lab_thing.a lab_parent.p") }
	return given(removedByApply, cases{
		"the same id":      {gone().afterDestroying(deleted("lab_thing.b", `"id":"1"`)), removed},
		"the same values":  {gone().afterDestroying(deleted("lab_thing.b", `"id":"2","parent":"p"`)), removed},
		"its own old self": {gone().afterDestroying(replacedFirst), "drift removed-by-apply config recurring:"},
		"its parent":       {child().afterDestroying(parent(`"id":"p"`)), removed},
		"a rule": {
			update(both, left, both, both).afterDestroying(deleted("lab_rule.b", `"id":"2","of":"object-1","rule":"y"`)), removed + " a",
		},
	}, cases{
		"another object":   {gone().afterDestroying(deleted("lab_thing.b", `"id":"2","parent":"q"`)), outside},
		"another type":     {gone().afterDestroying(deleted("lab_other.b", object)), outside},
		"no parent of its": {child().afterDestroying(parent(`"id":"q"`)), outside},
		"an apply that failed": {
			gone().afterDestroying(deleted("lab_thing.b", object)).earlier(func(then *evidence.Run) { then.CleanApply = false }), outside,
		},
		"another object's rule": {
			update(both, left, both, both).afterDestroying(deleted("lab_rule.b", `"id":"2","of":"other","rule":"y"`)),
			"drift changed-outside remote: a",
		},
	})
}()
