package diagnose

import (
	"fmt"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// refreshed is a plan in which lab_thing.a drifted, with the resources that refer to it.
func refreshed(stored, now string, others ...*evidence.Resource) *evidence.Run {
	run := runOf("2.0.0", append(others, resource("lab_thing.a", evidence.NoOp, stored, now, "", now))...)
	schema := &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{
		"etag": {Computed: true}, "effective_labels": {Computed: true}, "policies": {Optional: true, Computed: true},
		"secret": {Optional: true, Sensitive: true},
	}}
	states := evidence.States{Prior: state(stored), Planned: state(now), Fidelity: evidence.Exact}
	run.Drift = []evidence.StateChange{{Kind: evidence.Drifted, Resource: evidence.Resource{
		Address: "lab_thing.a", Detail: &evidence.Detail{States: states, Schema: schema},
	}}}
	for _, other := range others {
		run.References[other.Address.Config()] = []address.Config{"lab_thing.a"}
	}
	return run
}

func steady(addr address.Instance, members string) *evidence.Resource {
	return resource(addr, evidence.NoOp, members, members, "", members)
}

func TestWhatOfARefreshIsAnOutsideChange(t *testing.T) {
	const of, none, read = `"id":"2","thing":"object-1",`, `"policies":[]`, `"policies":["read"]`
	const https, off, on = `{"port":443,"cidr":"any"}`, `"versioning":[{"on":false}]`, `"versioning":[{"on":true}]`
	attached := steady("lab_attachment.b", of+`"policy":"read"`)
	egress := steady("lab_rule.b", of+`"port":443,"cidr":"any"`)
	inline := func(text string) string { return `"inline":[{"name":"n","policy":"` + text + `"}]` }
	for name, test := range map[string]struct {
		run  *evidence.Run
		want string
	}{
		"another value":              {refreshed(one, two), "[a] []"},
		"another format":             {refreshed(hours, seconds), "[] [normalised]"},
		"a number in another format": {refreshed(`"a":"0"`, `"a":"0.0"`), "[] [normalised]"},
		"another release":            {refreshed(`"a":"1.1"`, `"a":"1.10"`), "[a] []"},
		"a secret in other case":     {refreshed(`"secret":"hunter"`, `"secret":"HUNTER"`), "[secret] []"},
		"another order":              {refreshed(`"a":[1,2]`, `"a":[2,1]`), "[a] []"},
		"a field more in JSON":       {refreshed(`"a":"{\"b\":1}"`, `"a":"{\"b\":1,\"c\":2}"`), "[a] []"},
		"a value that is gone":       {refreshed(read, none), "[policies] []"},
		"a masked secret":            {refreshed(`"secret":"hunter"`, `"secret":"***"`), "[] [masked]"},
		"a mask for no secret":       {refreshed(`"a":"b"`, `"a":"***"`), "[a] []"},
		"a computed value":           {refreshed(`"etag":"x"`, `"etag":"y"`), "[] [computed]"},
		"a computed label":           {refreshed(`"effective_labels":{"k":"x"}`, `"effective_labels":{"k":"y"}`), `[effective_labels["k"]] []`},
		"a tag, twice":               {refreshed(`"tags":null,"tags_all":{}`, `"tags":{"k":"v"},"tags_all":{"k":"v"}`), "[tags] []"},
		"an attachment":              {refreshed(none, read, attached), "[] [managed-elsewhere]"},
		"one more beside it":         {refreshed(none, `"policies":["read","admin"]`, attached), "[policies] []"},
		"one less beside it":         {refreshed(`"policies":["a","b"]`, read, attached), "[policies] []"},
		"another's attachment":       {refreshed(none, read, steady("lab_attachment.b", `"id":"2","policy":"read"`)), "[policies] []"},
		"a data source":              {refreshed(none, read, steady("data.lab_attachment.b", of+`"policy":"read"`)), "[policies] []"},
		"a rule":                     {refreshed(`"out":[]`, `"out":[`+https+`]`, egress), "[] [managed-elsewhere]"},
		"its values the other way":   {refreshed(`"in":[],"out":[`+https+`]`, `"in":[`+https+`],"out":[`+https+`]`, egress), "[in] []"},
		"a part of the object":       {refreshed(off, on, steady("lab_thing_versioning.b", `"status":"on"`)), "[] [managed-elsewhere]"},
		"another part":               {refreshed(off, on, steady("lab_thing_logging.b", `"status":"on"`)), "[versioning[0].on] []"},
		"a part that drifted too": {
			refreshed(off, on, resource("lab_thing_versioning.b", evidence.NoOp, `"status":"off"`, `"status":"on"`, "", "")),
			"[versioning[0].on] []",
		},
		"a named block":           {refreshed(inline("x"), inline("y"), steady("lab_policy.b", of+`"name":"n","policy":"y"`)), "[] [managed-elsewhere]"},
		"a block of another name": {refreshed(inline("x"), inline("y"), steady("lab_policy.b", of+`"name":"m","policy":"y"`)), "[inline[0].policy] []"},
	} {
		r := Refreshes(test.run)[0]
		paths := []string{}
		for _, d := range r.Outside {
			paths = append(paths, d.Path.String())
		}
		if got := fmt.Sprint(paths, r.Explanations); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestDriftComesBackOnlyWithASecondOwnerForAllOfIt(t *testing.T) {
	const own = `"rules":["own"]`
	for now, want := range map[string]bool{
		`"rules":["own","separate"]`: true, `"rules":["own","separate","by hand"]`: false, `"rules":["own","by hand"]`: false,
	} {
		run := refreshed(own, now, steady("lab_rule.b", `"id":"2","thing":"object-1","rule":"separate"`))
		run.Resources[1] = resource("lab_thing.a", evidence.Update, own, now, own, own)
		if got := Run(run, Options{})[0].ComesBack(Refreshes(run)[0]); got != want {
			t.Errorf("%s: got %v", now, got)
		}
	}
}
