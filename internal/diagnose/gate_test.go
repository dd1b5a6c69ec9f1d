package diagnose

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

const (
	null, empty, one, two = `"a":null`, `"a":""`, `"a":1`, `"a":2`
	seconds, hours        = `"a":"86400"`, `"a":"24h"`
)

func priorInferred(r *evidence.Resource)    { r.Detail.Fidelity = evidence.Inferred }
func planJSONMismatch(r *evidence.Resource) { r.Detail.Fidelity = evidence.Mismatched }
func unverified(r *evidence.Resource)       { r.Detail.Fidelity = evidence.Unverified }
func fromPlanText(r *evidence.Resource)     { r.Detail.Fidelity, r.WarnsOfRefresh = evidence.Printed, true }

// besideAGuess adds a value that goes unknown, of which nothing says whether the configuration sets it.
func besideAGuess(r *evidence.Resource) {
	add := func(state *value.Value, v value.Value) {
		*state = state.WithEntries(append(state.Keys(), "z"), append(state.Items(), v))
	}
	add(&r.Detail.Upgraded, value.Str("z"))
	add(&r.Detail.Prior, value.Str("z"))
	add(&r.Detail.Planned, value.Of(value.Unknown))
	add(&r.Detail.Config, value.Value{})
	r.Detail.Stored = state(`"as":"in the state file"`)
}

// forcedByWriteOnly makes the change a replacement that an argument forces which is null before and after.
func forcedByWriteOnly(r *evidence.Resource) {
	r.Action, r.Detail.ReplacePaths = evidence.Replace, []value.Path{value.Attr("a"), value.Attr("key_wo")}
	for _, state := range []*value.Value{&r.Detail.Prior, &r.Detail.Planned} {
		*state = state.WithEntries(append(state.Keys(), "key_wo"), append(state.Items(), value.Of(value.Null)))
	}
}

// guard says, for each condition of a proof, in which plan it alone keeps a change from being called spurious.
type guard map[string]testPlan

// sharedGuards breaks each of the conditions that the proofs about a causing attribute share.
func sharedGuards(proved func() testPlan) guard {
	return guard{
		"the states are not the printed plan's":                       proved().with(fromPlanText),
		"the other differences only follow":                           proved().with(besideAGuess),
		"no write-only argument forces the replacement":               proved().with(forcedByWriteOnly),
		"the call is undamaged":                                       proved().with(priorInferred),
		"nothing disputes the plan JSON":                              proved().with(planJSONMismatch),
		"the reader of the states says how exact they are":            proved().with(unverified),
		"with --base, the base revision's configuration plans it too": withCleanBase(proved()),
	}
}

// withCleanBase adds a base revision with the same Config, which plans nothing: the edit lies elsewhere.
func withCleanBase(s testPlan) testPlan {
	base := runOf("2.0.0", &evidence.Resource{Address: "lab_thing.a", Provider: provider, Action: evidence.NoOp})
	s.Base, s.Earlier = &evidence.Base{Plan: base}, append([]*evidence.Run{base}, s.Earlier...)
	return s
}

func (g guard) and(more guard) guard {
	maps.Copy(g, more)
	return g
}

// check switches each condition off in turn. Its plan must come out spurious then, and only then.
func (g guard) check(t *testing.T, p proof, proved testPlan) {
	t.Helper()
	if got := proved.finding().Verdict; got != Spurious {
		t.Errorf("with every condition met, the verdict is %s", got)
	}
	for i, needed := range p.conditions {
		s, guarded := g[needed.name]
		if !guarded {
			t.Errorf("no test guards the condition that %s", needed.name)
			continue
		}
		if s.finding().Verdict == Spurious {
			t.Errorf("spurious, although it is not so that %s", needed.name)
		}
		p.conditions[i].holds = func(change, *Difference) evidence.Tristate { return evidence.Yes }
		if s.finding().Verdict != Spurious {
			t.Errorf("the test passes without the condition that %s: %s", needed.name, s.finding().Why)
		}
		p.conditions[i] = needed
	}
}

func TestEachConditionOfTheMarksProofIsNeeded(t *testing.T) {
	proved := func() testPlan { return edit(one, one).marked() }
	guard{
		"prior and planned are exactly equal":              proved().printed(),
		"where the marks are in the evidence, they differ": edit(one, one).run(func(r *evidence.Run) { r.Add(evidence.PlanJSON) }),
		"the provider logs no change that the values lack": update(one, one, "", one).marked().with(hinted),
		"the call is undamaged":                            proved().with(priorInferred),
		"nothing disputes the plan JSON":                   proved().with(planJSONMismatch),
		"the reader of the states says how exact they are": proved().with(unverified),
	}.check(t, marksProof, proved())
}

func TestEachConditionOfTheEmptinessProofIsNeeded(t *testing.T) {
	proved := func() testPlan { return update(null, null, null, empty) }
	const blocks = `"a":[{"k":1,"l":null,"u":1},{"k":2}]`
	guards := sharedGuards(proved).and(guard{
		"the values are null and empty":                               update(null, null, null, `"a":0`),
		"the configuration did not ask for the swap":                  edit(null, empty),
		"no earlier run has another Config":                           proved().afterCleanPlan("2.0.0", null, empty),
		"no element moved":                                            update(blocks, blocks, `"a":[{"k":2},{"k":1,"l":null,"u":null}]`, `"a":[{"k":2},{"k":1,"l":"","u":"?"}]`),
		"with --base, the base revision's configuration plans it too": withCleanBase(update(empty, null, empty, empty)),
	})
	// Beside null against empty alone, such a value is a causing attribute, so here it takes a reset to make the guess.
	guards["the other differences only follow"] = update(null+`,"b":0`, null+`,"b":0`, null+`,"b":false`, empty+`,"b":false`).forcedBy("a")
	guards.check(t, emptinessProof, proved())
}

func TestEachConditionOfTheApplyProofIsNeeded(t *testing.T) {
	proved := func() testPlan { return edit(seconds, hours).afterApply(hours, seconds, true) }
	guessing := proved().with(besideAGuess)
	guessing.Earlier[0].ApplyCalls[0].Answered = guessing.Resources[0].Detail.Prior
	recorded := func() testPlan { return edit(seconds, hours).afterApplyOf(edit(one, hours), seconds) }
	const mixed, sorted, drifted = `"a":["x","X","x"]`, `"a":["X","x","x"]`, `"a":["x","x","x"]`
	const padded, sent, swapped = `"a":["x","x"]`, `"a":["X","x "]`, `"a":["x ","X"]`
	sharedGuards(proved).and(guard{
		"a named comparer finds the values alike":  edit(`"a":"12h"`, hours).afterApply(hours, `"a":"12h"`, true),
		"no name has to be resolved":               edit(`"a":"INT(11)"`, `"a":"INT"`).afterApply(`"a":"INT"`, `"a":"INT(11)"`, true),
		"an earlier apply sent the planned value":  edit(seconds, hours).afterApply(seconds, seconds, true),
		"that apply answered with the prior value": update(hours, seconds, hours, hours).afterApply(hours, hours, true),
		"that apply ended without an error":        edit(seconds, hours).afterApply(hours, seconds, false),
		"the state holds what that apply left":     update(hours, seconds, hours, hours).afterApply(hours, seconds, true),
		"the other differences only follow":        guessing,
		"no earlier run has another Config": proved().earlier(func(then *evidence.Run) {
			then.ApplyCalls[0].Config = state(`"a":"1d"`)
		}),
		"that apply is known to have carried out the recorded plan": recorded().earlier(func(then *evidence.Run) {
			then.ApplyUnconfirmed = true
		}),
		"the applied plan's own states and Config are known": recorded().then(func(r *evidence.Resource) {
			r.Detail.Config = value.Value{}
		}),
		"the elements around the attribute stand in the order that was sent": update(padded, padded, "", swapped).afterApply(sent, padded, true),
		"the elements around the attribute are those that were answered":     update(sorted, drifted, mixed, mixed).afterApplying(mixed, sorted),
	}).check(t, applyProof, proved())
}

func TestEachConditionOfTheVersionProofIsNeeded(t *testing.T) {
	proved := func() testPlan { return edit(one, two).afterCleanPlan("1.0.0", one, two) }
	guessing := proved().with(besideAGuess)
	guessing.Earlier[0].Resources[0].Detail.Stored = guessing.Resources[0].Detail.Stored
	sharedGuards(proved).and(guard{
		"an earlier plan was clean for the object":       proved().earlier(func(then *evidence.Run) { then.RefreshOnly = true }),
		"a version differs":                              edit(one, two).afterCleanPlan("2.0.0", one, two),
		"it is the same object in the same state":        edit(one, two).afterCleanPlan("1.0.0", two, two),
		"the configuration of the attribute is the same": edit(one, two).afterCleanPlan("1.0.0", one, one),
		"this refresh left the attribute as it was":      update(two, one, two, two).afterCleanPlan("1.0.0", two, two),
		"the earlier refresh left the attribute as it was": proved().then(func(r *evidence.Resource) {
			r.Detail.Prior = state(two)
		}),
		"ignore_changes did not make the earlier plan clean":           proved().then(func(r *evidence.Resource) { r.Ignores = true }),
		"the provider's settings are the same":                         proved().with(func(r *evidence.Resource) { r.NoProviderBlock = false }),
		"a value of the provider's own came from the same environment": update(null, null, null, one).afterCleanPlan("1.0.0", null, null),
		"the other differences only follow":                            guessing,
	}).check(t, versionProof, proved())
}

func TestOnlyTheGateCallsAChangeSpurious(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	for _, name := range files {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if name != "gate.go" && !strings.HasSuffix(name, "_test.go") && bytes.Contains(source, []byte(".Spurious")) {
			t.Errorf("%s names the verdict spurious", name)
		}
	}
}

func TestAWarningOfTheApplyProvesNothingOnceTheStateHasMoved(t *testing.T) {
	const short, long = `"a":[{"m":"1m"}]`, `"a":[{"m":"60"}]`
	path := value.Path{{Kind: value.Attribute, Name: "a"}, {Kind: value.Index}, {Kind: value.Attribute, Name: "m"}}
	note := evidence.Note{Path: path, Was: value.Str("1m"), Now: value.Str("60")}
	for stored, wantProof := range map[string]bool{
		long:                          true,
		short:                         false,
		`"a":[{"m":"1m"},{"m":"60"}]`: false,
		`"a":[{"m":"60"},{"m":"1m"}]`: false,
	} {
		found := update(stored, long, short, short).afterWarnedApply(note).finding()
		if proved := found.Verdict == Spurious; proved != wantProof {
			t.Errorf("with %s stored, the verdict is %s", stored, found.Verdict)
		}
	}
}

func TestWhatResemblesAProofIsNone(t *testing.T) {
	const distinct, doubled = `"a":["x","y"]`, `"a":["x","x"]`
	stateFile := func(members string) func(*evidence.Resource) {
		return func(r *evidence.Resource) { r.Detail.Stored = state(members) }
	}
	digest := func(settings string) func(*evidence.Resource) {
		return func(r *evidence.Resource) { r.NoProviderBlock, r.Detail.Settings = false, settings }
	}
	upgraded := func() testPlan { return edit(one, two).afterCleanPlan("1.0.0", one, two) }
	cases{
		"an element edited to its neighbour's value": {
			edit(distinct, doubled).afterCleanPlan("1.0.0", distinct, distinct), "proved real config-edit config: a[1]",
		},
		"an element drifted to its neighbour's value": {
			update(distinct, doubled, distinct, distinct).afterCleanPlan("1.0.0", distinct, distinct), "drift changed-outside remote: a[1]",
		},
		"another state file":          {upgraded().with(stateFile(one)).then(stateFile(one + `,"b":1`)), "suspect provider-upgrade provider: a"},
		"the same digest of settings": {upgraded().with(digest("x")).then(digest("x")), "spurious provider-upgrade provider plan: a"},
		"another digest of settings":  {upgraded().with(digest("x")).then(digest("y")), "suspect provider-upgrade provider: a"},
		"a fork of the provider": {
			upgraded().then(func(r *evidence.Resource) { r.Provider, r.ProviderVersion = "example.com/other/lab", "1.0.0" }),
			"suspect write-not-honoured provider apply: a",
		},
		"a Config that is alike": {
			edit(`"a":"1.1"`, `"a":"1.10"`).afterCleanPlan("1.0.0", `"a":"1.1"`, `"a":"1.1"`), "proved real config-edit config: a",
		},
		"a Config that is emptied": {edit(null, empty).afterCleanPlan("1.0.0", null, null), "proved real config-edit config: a"},
		"a Config that is reordered": {
			edit(distinct, `"a":["y","x"]`).afterCleanPlan("1.0.0", distinct, distinct), "proved real config-edit config: a",
		},
	}.check(t)
}

// A block without attributes has no items, like {}, but writing `allow {}` is an edit.
func TestAnEmptyBlockIsNotEmptiness(t *testing.T) {
	const emptyMap = `"a":{}`
	asBlocks := func(r *evidence.Resource) {
		for _, state := range []value.Value{r.Detail.Upgraded, r.Detail.Prior, r.Detail.Config, r.Detail.Planned} {
			if a := &state.Items()[0]; a.Kind == value.Map {
				a.Form = value.Object
			}
		}
	}
	for name, plan := range map[string]func() testPlan{
		"it comes": func() testPlan { return update(null, null, null, emptyMap) },
		"it goes":  func() testPlan { return update(null, emptyMap, null, null) },
	} {
		if got := plan().finding().Verdict; got != Spurious {
			t.Errorf("%s, as a map: the verdict is %s", name, got)
		}
		if plan().with(asBlocks).finding().Verdict == Spurious {
			t.Errorf("%s, as a block: the change is called spurious", name)
		}
	}
}

// Two copies of one state file have the same lineage and serial, and may still hold different objects.
func TestAnotherIDIsAnotherObject(t *testing.T) {
	afterCleanPlanOf := func(id string) Finding {
		plan := edit(one, two).afterCleanPlan("1.0.0", one+`,"id":"`+id+`"`, two)
		for _, run := range []*evidence.Run{plan.Run, plan.Earlier[0]} {
			run.State.Lineage, run.State.Serial = "lineage", "7"
		}
		return plan.finding()
	}
	if f := afterCleanPlanOf("object-1"); f.Verdict != Spurious || f.CameWith == nil {
		t.Errorf("the same object: got %s %s", f.Verdict, f.Cause)
	}
	if f := afterCleanPlanOf("object-2"); f.Verdict.Noise() || f.CameWith != nil {
		t.Errorf("another object: got %s %s, which came with %v", f.Verdict, f.Cause, f.CameWith)
	}
}
