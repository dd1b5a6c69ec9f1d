package diagnose

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestWhatTheRefreshBrought(t *testing.T) {
	const ours, theirs = `"a":"ours"`, `"a":"theirs"`
	addedRule := func() scene { return update(`"a":[22]`, `"a":[22,443]`, `"a":[22]`, `"a":[22]`) }
	rule := func(port string) *evidence.Resource {
		return resource("lab_rule.b", evidence.NoOp, "", `"id":"rule-1","group":"object-1","port":`+port, "", "")
	}
	cases{
		"another value":         {update(ours, theirs, ours, ours), "drift changed-outside remote: a"},
		"drift and an edit":     {update(ours, theirs, `"a":"new"`, `"a":"new"`), "real config-edit config: a"},
		"drift off the root":    {update(`"a":1,"b":1`, `"a":1,"b":2`, `"a":3,"b":null`, `"a":3,"b":2`), "real config-edit config: a"},
		"no stored state":       {update("", theirs, ours, ours), "unknown edit-or-drift: a"},
		"nothing":               {update(ours, `"a":null`, ours, ours), "suspect not-read-back provider read: a"},
		"stars":                 {update(ours, `"a":"*****"`, ours, ours), "suspect not-read-back provider read: a"},
		"never set before":      {edit(`"a":null`, ours), "real config-edit config: a"},
		"a number for a string": {update(`"a":"600"`, `"a":"null"`, `"a":"600"`, `"a":"600"`), "drift changed-outside remote: a"},
		"another's element":     {addedRule().beside(rule("443"), "lab_rule.b lab_thing.a"), "drift two-owners remote: a"},
		"nobody's element":      {addedRule().beside(rule("80"), "lab_rule.b lab_thing.a"), "drift changed-outside remote: a"},
	}.check(t)
}

func TestLikenessIsOnlySuspect(t *testing.T) {
	cases{
		"letter case":       {edit(`"a":"tcp"`, `"a":"TCP"`), "suspect letter-case provider: a"},
		"a secret's case":   {edit(`"a":"tcp"`, `"a":"TCP"`).marked(), "real config-edit config: a"},
		"a release":         {edit(`"a":"1.1"`, `"a":"1.10"`), "suspect number-spelling provider: a"},
		"beside a real one": {edit(`"a":"tcp","b":1`, `"a":"TCP","b":2`), "real config-edit config: b a"},
	}.check(t)
}

func TestGapsOfUpgradeAndImport(t *testing.T) {
	gap := func() scene { return edit(`"a":null`, `"a":"x"`) }
	upgraded := func(r *evidence.Resource) { r.SchemaUpgraded = true }
	stateFile := func(members string) func(*evidence.Resource) {
		return func(r *evidence.Resource) { r.SchemaUpgraded, r.Detail.Stored = true, state(members) }
	}
	cases{
		"a schema upgrade":            {gap().with(upgraded), "suspect upgrade-gap provider upgrade: a"},
		"the state file had it":       {gap().with(stateFile(`"a":"x"`)), "suspect upgrade-gap provider upgrade: a"},
		"the state file lacked it":    {gap().with(stateFile(`"a":null`)), "real config-edit config: a"},
		"an earlier plan had another": {gap().with(upgraded).afterCleanPlan("1.0.0", `"a":"y"`, ""), "real config-edit config: a"},
		"an import":                   {gap().with(func(r *evidence.Resource) { r.Imported = true }), "suspect import-gap provider read: a"},
		"a new attribute":             {update(`"a":null`, `"a":null`, `"a":null`, `"a":1`), "suspect new-default provider plan: a"},
		"a default that returns":      {update(`"a":5`, `"a":5`, `"a":null`, `"a":1`), "real default-or-inherited config: a"},
	}.check(t)
}

func TestUnknownsAndWhatLiesUpstream(t *testing.T) {
	unknownInput := func() scene { return edit(`"a":"old-name"`, `"a":"?"`) }
	replaced := resource("lab_other.b", evidence.Replace, "", `"id":"old-name"`, "", `"id":"?"`)
	renamed := resource("lab_other.b", evidence.Update, "", `"name":"old-name"`, "", `"name":"new-name"`)
	const chain = "lab_thing.a local.x module.m.output.y lab_other.b"
	deferred := func(reason evidence.Reason) scene {
		return scene{runOf("2.0.0", &evidence.Resource{Address: "data.lab_info.d", Action: evidence.Read, Reason: reason})}
	}
	cases{
		"the provider plans it":     {update(`"a":1`, `"a":1`, `"a":null`, `"a":"?"`), "suspect provider-plans-unknown provider plan: a"},
		"it follows an edit":        {update(`"a":1,"b":1`, `"a":1,"b":1`, `"a":null,"b":2`, `"a":"?","b":2`), "real config-edit config: b"},
		"nothing upstream":          {unknownInput(), "real unstable-input config: a"},
		"through locals, a module":  {unknownInput().beside(replaced, chain), "knock-on upstream-unknown upstream lab_other.b: a"},
		"no reference to it":        {unknownInput().beside(replaced, ""), "real unstable-input config: a"},
		"the same new value":        {edit(`"a":"/old-name"`, `"a":"/new-name"`).beside(renamed, chain), "knock-on upstream-change upstream lab_other.b: a"},
		"an edit below a change":    {edit(`"a":"/old-name"`, `"a":"/other"`).beside(renamed, chain), "real config-edit config: a"},
		"a deferred read":           {deferred(evidence.Pending).beside(renamed, "data.lab_info.d lab_other.b"), "knock-on deferred-read upstream lab_other.b:"},
		"a read of unstable inputs": {deferred(evidence.ConfigUnknown), "real unstable-input config:"},
	}.check(t)
}

func TestRootsAndReasonsOfAReplacement(t *testing.T) {
	const prior = `"zone":"a","arn":"x","note":""`
	reset := func(zone string) scene {
		return update(prior, prior, `"id":null,"arn":null,"note":null,"zone":`+zone, `"id":"?","arn":"?","note":null,"zone":`+zone)
	}
	secret := func(r *evidence.Resource) {
		r.Detail.Prior = r.Detail.Prior.With(value.Attr("key"), value.Value{Kind: value.Masked, Text: "before"})
		r.Detail.Planned = r.Detail.Planned.With(value.Attr("key"), value.Value{Kind: value.Masked, Text: "after"})
	}
	const tags, retagged = `"tags":{"k":"1"},"tags_all":{"k":"1"}`, `"tags":{"k":"2"},"tags_all":{"k":"2"}`
	cases{
		"what is reset follows": {reset(`"b"`).forcedBy("zone"), "real config-edit config: zone"},
		"a taint":               {reset(`"a"`).because(evidence.Tainted), "real tainted config:"},
		"-replace":              {reset(`"a"`).because(evidence.Requested), "real replace-requested config:"},
		"a trigger":             {reset(`"a"`).because(evidence.Triggered), "knock-on replace-triggered-by upstream:"},
		"a copy of a map":       {update(tags, tags, `"tags":{"k":"2"},"tags_all":null`, retagged), `real config-edit config: tags["k"]`},
		"no copy of a secret":   {edit(`"keepers":{"k":"1"},"key":0`, `"keepers":{"k":"2"},"key":0`).printed().with(secret), `unknown edit-or-drift: keepers["k"] key`},
	}.check(t)
}

func TestCreates(t *testing.T) {
	create := func(inState evidence.Fact) scene {
		return update("", "", "", "").as(evidence.Create).with(func(r *evidence.Resource) { r.InState = inState })
	}
	afterCreating := func(inState evidence.Fact) scene {
		s := create(evidence.Yes)
		s.Earlier = []*evidence.Run{create(inState).with(func(r *evidence.Resource) { r.WasApplied = true }).Run}
		return s
	}
	cases{
		"new":        {create(evidence.No), "real added-to-config config:"},
		"gone":       {create(evidence.Yes), "drift deleted-outside remote:"},
		"gone once":  {afterCreating(evidence.No), "drift deleted-outside remote:"},
		"gone again": {afterCreating(evidence.Yes), "suspect read-says-gone provider read recurring:"},
	}.check(t)
}

func TestOnlyWhatEveryCandidateSharesHolds(t *testing.T) {
	oneOf := func(calls ...scene) scene {
		return update("", "", "", "").with(func(r *evidence.Resource) {
			for i, call := range calls {
				r.Detail.Candidates = append(r.Detail.Candidates, evidence.Candidate{Call: fmt.Sprint(i), States: call.Resources[0].Detail.States})
			}
		})
	}
	agreeing := oneOf(edit(`"a":"0"`, `"a":"0.0"`), edit(`"a":"1"`, `"a":"1.0"`))
	cases{
		"the same verdict":    {agreeing, "suspect number-spelling provider: a"},
		"one is a real edit":  {oneOf(edit(`"a":1`, `"a":1`), edit(`"a":1`, `"a":2`)), "unknown ambiguous-call:"},
		"one is only suspect": {oneOf(update(`"a":null`, `"a":null`, `"a":null`, `"a":""`), edit(`"a":null`, `"a":""`)), "suspect null-vs-empty provider: a"},
	}.check(t)
	if root := agreeing.finding().Differences[0]; root.Prior.Present() || root.Planned.Present() {
		t.Errorf("the address has a value that may be its sibling's: %+v", root)
	}
}

func TestIndexShifts(t *testing.T) {
	list := func(before, after string) scene {
		s := scene{runOf("2.0.0")}
		for i := range before {
			prior, planned, action := fmt.Sprintf(`"a":%q`, before[i:i+1]), "", evidence.Delete
			if i < len(after) {
				planned, action = fmt.Sprintf(`"a":%q`, after[i:i+1]), evidence.Replace
			}
			s.Resources = append(s.Resources, resource(address.Instance(fmt.Sprintf("lab_thing.a[%d]", i)), action, prior, prior, planned, planned))
		}
		return s
	}
	cases{
		"the first element goes": {list("abc", "bc"), "real count-index-shift config: a"},
		"other values":           {list("abc", "xy"), "real config-edit config: a"},
	}.check(t)
	if shift := list("abc", "bc").finding().Shift; fmt.Sprint(*shift) != "{lab_thing.a map[1:0 2:1] [1 2]}" {
		t.Errorf("got %+v", shift)
	}
}

func TestTheDocsListEveryCause(t *testing.T) {
	page, err := os.ReadFile("../../docs/causes.md")
	if err != nil {
		t.Fatal(err)
	}
	for cause := range Titles {
		if !strings.Contains(string(page), "| `"+string(cause)+"` |") {
			t.Errorf("docs/causes.md has no row for %s", cause)
		}
	}
}
