package diagnose

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestAnApplysWarningNamesTheAttributeThatIsPlannedAgain(t *testing.T) {
	after := func(notes ...evidence.Note) testPlan {
		return bare("lab_thing.a", evidence.Update).afterWarnedApply(notes...)
	}
	a, null := value.Attr("a"), value.Of(value.Null)
	lost := evidence.Note{Path: a, Was: value.Boolean(true), Now: value.Boolean(false)}
	block := evidence.Note{Path: value.Attr("b"), Was: value.ListOf(), Resized: evidence.Lengths{Now: 1}}
	const notKept, filledIn = "suspect write-not-honoured provider apply recurring: ", "suspect api-default provider apply recurring: "
	const unexplained = "unknown no-values:"
	dependency := resource("lab_other.b", evidence.Create, "", "", "", "")
	cases{
		"an unlike value":    {after(lost), notKept + "a"},
		"a block that went":  {after(evidence.Note{Path: a, Resized: evidence.Lengths{Was: 2, Now: 1}}), notKept + "a"},
		"a secret":           {after(evidence.Note{Path: a, Sensitive: true}), notKept + "a"},
		"a list's element":   {after(evidence.Note{Path: a, OtherElements: true}), notKept + "a"},
		"a block that came":  {after(block), filledIn + "b"},
		"a value for a null": {after(evidence.Note{Path: a, Was: null, Now: value.Str("x")}), filledIn + "a"},
		"the surer of two":   {after(block, lost), notKept + "a"},

		"a zero for a null":          {after(evidence.Note{Path: a, Was: null, Now: value.Boolean(false)}), unexplained},
		"a set's element":            {after(evidence.Note{Path: a}), unexplained},
		"a dependency changes":       {after(block).beside(dependency, "lab_thing.a lab_other.b"), unexplained},
		"a clean plan came after it": {after(lost).afterCleanPlan("2.0.0", "", ""), unexplained},
		"the apply failed":           {after(lost).then(func(r *evidence.Resource) { r.WasApplied = false }), unexplained},
		"it is now written as stored": {after(lost).with(func(r *evidence.Resource) {
			r.Details().Directory = &evidence.Directory{Written: state(`"a":false`)}
		}), unexplained},
	}.check(t)
}
