package diagnose

import (
	"encoding/json"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func schemaOf(members string) *value.Schema {
	schema := &value.Schema{}
	if err := json.Unmarshal([]byte("{"+members+"}"), schema); err != nil {
		panic(err)
	}
	return schema
}

// attributeA is a schema whose attribute a has these fields, beside an optional b.
func attributeA(fields string) string {
	return `"attributes":{"a":{` + fields + `},"b":{"type":"number","optional":true},"id":{"type":"string","optional":true}}`
}

// blockA is a schema whose block a has these attributes.
func blockA(attributes string) string {
	return `"block_types":{"a":{"nesting_mode":"list","block":{"attributes":{` + attributes + `}}}}`
}

const (
	optionalNumber = `"type":"number","optional":true`
	requiredNumber = `"type":"number","required":true`
	readOnlyNumber = `"type":"number","computed":true`
	computedNumber = optionalNumber + `,"computed":true`
)

func (s testPlan) withSchemas(then, now string) testPlan {
	s.Earlier[0].Resources[0].Detail.Schema, s.Resources[0].Detail.Schema = schemaOf(then), schemaOf(now)
	return s
}

func (s testPlan) storedAs(members string) testPlan {
	return s.with(func(r *evidence.Resource) { r.Detail.Stored = state(members) })
}

func (s testPlan) withoutRefresh() testPlan {
	return s.with(func(r *evidence.Resource) { r.Refreshed = evidence.No })
}

func TestWhyAVersionChangesAnAttribute(t *testing.T) {
	const x, xAndY = `"x":{` + optionalNumber + `}`, `"x":{` + optionalNumber + `},"y":{` + optionalNumber + `}`
	const oneBlock, blockWithY = `"a":[{"x":1,"y":null}]`, `"a":[{"x":1,"y":2}]`
	gainsY := func() testPlan {
		return update(oneBlock, oneBlock, oneBlock, blockWithY).afterCleanPlan("1.0.0", `"a":[{"x":1}]`, `"a":[{"x":1}]`)
	}
	between := func(then, now string) testPlan { return gainsADefault().withSchemas(attributeA(then), attributeA(now)) }
	schemaVersion := func(n int64) func(*evidence.Resource) {
		return func(r *evidence.Resource) { r.Detail.SchemaVersion = &n }
	}
	alone := func() testPlan { return update(null, null, null, one) }
	for name, c := range map[string]struct {
		testPlan testPlan
		want     string
	}{
		"new":                {gainsADefault().withSchemas("", attributeA(optionalNumber)), "new attribute"},
		"new in a block":     {gainsY().withSchemas(blockA(x), blockA(xAndY)), "new attribute"},
		"computed":           {between(optionalNumber, computedNumber), "became computed"},
		"no longer computed": {between(computedNumber, optionalNumber), "no longer computed"},
		"read-only":          {between(optionalNumber, readOnlyNumber), "became read-only"},
		"another type":       {between(`"type":"string"`, optionalNumber), "type changed from string to number"},
		"a block before":     {gainsADefault().withSchemas(blockA(x), attributeA(optionalNumber)), "was a block, now an attribute"},
		"a block now":        {gainsY().withSchemas(attributeA(optionalNumber), blockA(xAndY)), "was an attribute, now a block"},
		"the upgrader, whatever the flags": {
			edit(one, null).afterCleanPlan("1.0.0", null, null).with(upgradedFrom(null)).then(schemaVersion(1)).
				with(schemaVersion(2)).withSchemas(attributeA(optionalNumber), attributeA(computedNumber)),
			"changed by the state upgrade from schema version 1 to 2",
		},
		"the stored keys alone":    {alone().storedAs(`"b":1`), "new since the object was last written"},
		"an earlier plan's states": {alone().afterCleanPlan("1.0.0", `"b":1`, ""), "new attribute"},

		"the same schema": {between(optionalNumber, optionalNumber), ""},
		"a stored null":   {alone().storedAs(null), ""},
		"a new key of a map": {
			edit(`"a":{"k":1}`, `"a":{"k":1,"l":2}`).storedAs(`"a":{"k":1}`), "",
		},
		"an object type that gains another attribute": {
			between(`"type":["object",{"x":"number"}]`, `"type":["object",{"x":"number","y":"number"}]`), "",
		},
		"a printed plan that leaves it out": {
			alone().afterCleanPlan("1.0.0", `"b":1`, "").then(func(r *evidence.Resource) { r.Detail.Fidelity = evidence.Printed }), "",
		},
	} {
		if got := c.testPlan.finding().Differences[0].SchemaChange.Description; got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func gainsAnAttribute() testPlan { return update(null, null, null, one).storedAs(`"b":1`) }

var _ = given(notRefreshed, cases{
	"a new default":       {gainsAnAttribute().withoutRefresh(), "suspect not-refreshed provider plan: a"},
	"a new unknown value": {update(null, null, null, `"a":"?"`).storedAs(`"b":1`).withoutRefresh(), "suspect not-refreshed provider plan: a"},
}, cases{
	"with a refresh":       {gainsAnAttribute(), "suspect new-default provider plan: a"},
	"an old attribute":     {update(null, null, null, one).storedAs(null).withoutRefresh(), "suspect new-default provider plan: a"},
	"set with the upgrade": {edit(null, one).afterCleanPlan("1.0.0", `"b":1`, `"b":1`).withoutRefresh(), "proved real config-edit config: a"},
})

func TestAnEditThatTheSchemaForcesIsTheUpgrades(t *testing.T) {
	const before, noB = `"a":1,"b":null`, `"a":null,"b":null`
	// The provider gives b a default that forces a replacement, and a was deleted from the configuration.
	replaced := func(now string) testPlan {
		return update(before, before, noB, `"a":"?","b":7`).forcedBy("b").
			with(func(r *evidence.Resource) { r.Detail.InPlace = state(`"a":1,"b":7`) }).
			withBase(clean(before, before)).earlier(func(then *evidence.Run) { then.Provider(provider).Ran = "1.0.0" }).
			withSchemas(attributeA(requiredNumber), attributeA(now))
	}
	if f := replaced(readOnlyNumber).finding(); !f.Verdict.Noise() || f.Since != SinceUpgrade || len(f.Causing()) != 1 {
		t.Errorf("a forced edit: got %s, since %s", replaced(readOnlyNumber).summary(), f.Since)
	}
	if f := replaced(computedNumber).finding(); f.Verdict != Real || f.Since != SinceEdit {
		t.Errorf("an edit that the schema leaves to the user: got %s, since %s", f.Verdict, f.Since)
	}

	// The value that the user had asked for is lost, which no proof may call harmless.
	overridden := update(one, one, null, two).afterCleanPlan("1.0.0", one, one).inOneEnvironment().
		withSchemas(attributeA(requiredNumber), attributeA(readOnlyNumber)).finding()
	if overridden.Verdict != Suspect {
		t.Errorf("another value for what became read-only: got %s", overridden.Verdict)
	}
}

func TestADiffThatTheEarlierVersionPlansWasThereAlready(t *testing.T) {
	const both, neither = `"a":1,"b":1`, `"a":null,"b":null`
	after := func(version string, now, then testPlan) Finding {
		then.Provider(provider).Ran = version
		now.Earlier = []*evidence.Run{then.Run}
		return now.finding()
	}
	defaults := func(planned string) testPlan { return update(neither, neither, neither, planned) }
	for name, c := range map[string]struct {
		finding Finding
		want    string
	}{
		"the same diff":      {after("1.0.0", defaults(both), defaults(both)), "1.0.0"},
		"the same version":   {after("2.0.0", defaults(both), defaults(both)), ""},
		"another value":      {after("1.0.0", defaults(both), defaults(`"a":2,"b":2`)), ""},
		"one more attribute": {after("1.0.0", defaults(both), defaults(`"a":1,"b":null`)), ""},
		"now a replacement":  {after("1.0.0", defaults(both).forcedBy("a"), defaults(both)), ""},
		"unknown, but then only behind an edit": {
			after("1.0.0", defaults(`"a":"?","b":null`), defaults(`"a":"?","b":1`)), "",
		},
	} {
		if c.finding.PlannedUnder != c.want {
			t.Errorf("%s: got %q", name, c.finding.PlannedUnder)
		}
	}
}

func TestTheFirstReadOfANewAttributeIsNoOutsideChange(t *testing.T) {
	for name, c := range map[string]struct {
		stored, earlierSchema string
		counts                bool
	}{
		"a new attribute":        {null, "", false},
		"an old one":             {null, attributeA(optionalNumber), true},
		"one that has been read": {two, "", true},
	} {
		run := refreshed(c.stored, one)
		run.Drift[0].EarlierSchema, run.Drift[0].Detail.Schema = schemaOf(c.earlierSchema), schemaOf(attributeA(optionalNumber))
		if got := Refreshes(run)[0].Counts(); got != c.counts {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
