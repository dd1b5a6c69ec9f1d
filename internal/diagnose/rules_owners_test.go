package diagnose

import (
	"cmp"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

func besideARule(port string) testPlan {
	rule := resource("lab_rule.b", evidence.NoOp, "", `"id":"rule-1","group":"object-1","port":`+port, "", "")
	return update(`"a":[22]`, `"a":[22,443]`, `"a":[22]`, `"a":[22]`).beside(rule, "lab_rule.b lab_thing.a")
}

// goneAfterItsGroupLost is a rule for port 443 that vanished, after an apply took a port from the group that it refers
// to.
func goneAfterItsGroupLost(port string) testPlan {
	group := resource("lab_group.b", evidence.Update, "", `"ports":[22,`+port+`]`, "", `"ports":[22]`)
	applied := runOf("2.0.0", group)
	applied.CleanApply = true
	return update("", "", "", `"port":443`).as(evidence.Create).run(func(r *evidence.Run) {
		r.Earlier, r.References["lab_thing.a"] = []*evidence.Run{applied}, []address.Config{"lab_group.b"}
		r.Resources = append(r.Resources, &evidence.Resource{Address: "lab_group.b", Action: evidence.NoOp})
	})
}

var _ = given(twoOwners, cases{
	"another's element":          {besideARule("443"), "drift two-owners remote: a"},
	"a resource for one tag":     {taggedBeside(`"key":"team","value":"red"`), `drift two-owners remote: tags["team"]`},
	"removed by the other owner": {goneAfterItsGroupLost("443"), "drift two-owners remote recurring:"},
}, cases{
	"nobody's element":          {besideARule("80"), "drift changed-outside remote: a"},
	"the same tag on both":      {taggedBeside(`"tags":{"team":"red"}`), tagDrifted},
	"the tag's value by chance": {taggedBeside(`"colour":"red"`), tagDrifted},
	"the same word in both lists of tags": {
		besideADependant(update(`"tags":[]`, `"tags":["red"]`, `"tags":[]`, `"tags":[]`), "", `"tags":["red"]`),
		"drift changed-outside remote: tags",
	},
	"one outside change of both": {
		besideADependant(update(null, theirs, null, null), null, theirs), "drift changed-outside remote: a",
	},
	"another element was removed": {goneAfterItsGroupLost("80"), "drift deleted-outside remote:"},
})

const tagDrifted = `drift changed-outside remote: tags["team"]`

// besideADependant adds a resource that refers to the first, and holds its id.
func besideADependant(plan testPlan, stored, prior string) testPlan {
	const ids = `,"id":"other-1","parent":"object-1"`
	other := resource("lab_other.b", evidence.NoOp, cmp.Or(stored, prior)+ids, prior+ids, "", "")
	return plan.beside(other, "lab_other.b lab_thing.a")
}

// taggedBeside is an object in which the refresh found the tag team = "red".
func taggedBeside(other string) testPlan {
	const own, more = `"tags":{"name":"a"}`, `"tags":{"name":"a","team":"red"}`
	return besideADependant(update(own, more, own, own), "", other)
}

func TestARemovedBlockIsNotAdvisedForOneInstance(t *testing.T) {
	for owner, want := range map[address.Instance]string{"lab_rule.b": "`removed`", "lab_rule.b[0]": "state rm"} {
		plan := besideARule("443")
		plan.Resources[1].Address = owner
		if got := plan.finding().Advice().Text; !strings.Contains(got, want) {
			t.Errorf("%s: got %q", owner, got)
		}
	}
}
