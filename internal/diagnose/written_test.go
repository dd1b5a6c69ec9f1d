package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// asBlocks gives the top and each element of a list the form of a block.
func asBlocks(written value.Value) value.Value {
	written.Form = value.Object
	return written.MapItems(func(_ int, member value.Value) value.Value {
		if member.Kind != value.List || !member.Contains(value.Map) {
			return member
		}
		return member.MapItems(func(_ int, block value.Value) value.Value { return asBlocks(block) })
	})
}

func directoryOf(stored, written string) *evidence.Directory {
	return &evidence.Directory{Stored: state(stored), Written: asBlocks(state(written))}
}

// inDirectory is an update of which a plain log's directory has the stored and the written value.
func inDirectory(stored, written string) testPlan {
	return bare("lab_thing.a", evidence.Update).with(func(r *evidence.Resource) {
		r.Details().Directory = directoryOf(stored, written)
	})
}

// printedBeside is an update as the printed plan shows it, beside its state.
func printedBeside(stored, prior, planned string) testPlan {
	return inDirectory(stored, `"name":"a"`).with(func(r *evidence.Resource) {
		r.Detail.States = evidence.States{Prior: state(prior), Planned: state(planned), Fidelity: evidence.Printed}
	})
}

func wantUnproved(t *testing.T, byVerdict map[Verdict]map[string]testPlan) {
	t.Helper()
	for verdict, plans := range byVerdict {
		for name, plan := range plans {
			if got := plan.finding(); got.Verdict != verdict || got.Proved {
				t.Errorf("%s: want an unproved %s, got %s (%s, proved: %t)", name, verdict, got.Verdict, got.Cause, got.Proved)
			}
		}
	}
}

func TestTheStateAndTheConfigurationShowACauseAndProveNothing(t *testing.T) {
	const spaced, compact = `"p":"{ \"a\": 1 }"`, `"p":"{\"a\":1}"`
	unchanged := &evidence.Resource{Address: "lab_thing.b", Provider: provider, Action: evidence.NoOp}
	unchanged.Details().Directory = directoryOf(compact, spaced)
	marked := func(set func(*evidence.Directory)) testPlan {
		return inDirectory(`"a":"x"`, `"a":"x"`).with(func(r *evidence.Resource) { set(r.Detail.Directory) })
	}
	wantUnproved(t, map[Verdict]map[string]testPlan{
		Real: {
			"an edit":                   inDirectory(`"a":1`, `"a":2`),
			"an edit beside noise":      inDirectory(`"a":1,`+compact, `"a":2,`+spaced),
			"an edit in a set's block":  inDirectory(`"r":[{"p":1,"q":0},{"p":2,"q":0}]`, `"r":[{"p":3},{"p":1}]`),
			"an edit of a single block": inDirectory(`"t":{"c":"1m","d":null}`, `"t":[{"c":"2m"}]`),
			"timestamp()":               inDirectory(`"a":"x"`, `"a":"?"`),
			"a taint":                   marked(func(d *evidence.Directory) { d.Tainted = true }).as(evidence.Replace),
		},
		Suspect: {
			"another format":          inDirectory(compact, spaced),
			"a list in another order": inDirectory(`"l":["b","a"]`, `"l":["a","b"]`),
			"a new mark":              marked(func(d *evidence.Directory) { d.NewMarks = []value.Path{value.Attr("a")} }),
		},
		Drift: {
			"core warns of the refresh": inDirectory(`"a":"x"`, `"a":"x"`).with(func(r *evidence.Resource) {
				r.RefreshNotes = []evidence.Note{{Path: value.Attr("a"), Was: value.Str("x"), Now: value.Str("y")}}
			}),
		},
		Unknown: {
			"nothing written differs":      inDirectory(`"a":1,"computed":"x"`, `"a":1`),
			"the schema converts":          inDirectory(`"n":5,"s":"5","b":true`, `"n":"5.0","s":5,"b":"true"`),
			"a set in another order":       inDirectory(`"l":["a","b"]`, `"l":["b","a"]`),
			"blocks in another order":      inDirectory(`"r":[{"p":1,"q":0},{"p":2,"q":0}]`, `"r":[{"p":2},{"p":1}]`),
			"null against empty":           inDirectory(`"a":null,"l":null`, `"a":"","l":[]`),
			"the state has a hash":         inDirectory(`"a":"da39a3ee5e6b4b0d3255bfef95601890afd80709"`, `"a":"echo"`),
			"an unchanged object has it":   inDirectory(compact, spaced).beside(unchanged, ""),
			"the stored value is upgraded": inDirectory("", `"a":2`),
		},
	})
}

func TestTheStateTellsAPrintedEditFromDrift(t *testing.T) {
	const one, two = `"r":[{"p":1},{"p":9}]`, `"r":[{"p":2},{"p":9}]`
	masked := func(stored, written string) testPlan {
		return printedBeside(stored, `"s":1`, `"s":1`).with(func(r *evidence.Resource) {
			r.Detail.Directory = directoryOf(stored, written)
			r.Detail.Prior = r.Detail.Prior.SetField("s", value.Value{Kind: value.Masked, Text: "before"})
			r.Detail.Planned = r.Detail.Planned.SetField("s", value.Value{Kind: value.Masked, Text: "after"})
		})
	}
	wantUnproved(t, map[Verdict]map[string]testPlan{
		Real: {
			"the state holds the prior":       printedBeside(`"a":1`, `"a":1`, `"a":2`),
			"the state holds the prior block": printedBeside(one, one, two),
			"an edit beside drift":            printedBeside(`"a":3`, `"a":1`, `"a":2`),
			"a secret is written otherwise":   masked(`"s":"old"`, `"s":"new"`),
		},
		Drift: {
			"the state holds the planned value": printedBeside(`"a":2`, `"a":1`, `"a":2`),
			"the state holds the planned block": printedBeside(two, one, two),
		},
		Unknown: {
			"the state holds neither block": printedBeside(`"r":[{"p":3},{"p":9}]`, one, two),
			"a secret is written as stored": masked(`"s":"old"`, `"s":"old"`),
		},
	})
}

func TestABlockThatTheProviderDoesNotPlanIsNoCause(t *testing.T) {
	leaving := func(name string) testPlan {
		return inDirectory(`"a":[]`, `"a":[{"on":false}]`).with(func(r *evidence.Resource) {
			r.BlocksLeftOut = []value.Path{value.Attr(name)}
		})
	}
	cases{
		"left out":            {leaving("a"), "unknown no-values:"},
		"another is left out": {leaving("b"), "suspect empty-block provider: a"},
	}.check(t)
}
