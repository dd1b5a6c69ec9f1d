package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
)

// The causes of a change that the evidence cannot classify.
const (
	NoValues       Cause = "no-values"
	EditOrDrift    Cause = "edit-or-drift"
	AddedOrDropped Cause = "added-or-dropped"
	CutShort       Cause = "cut-short"
	NotCompared    Cause = "not-compared"
	Ambiguous      Cause = "ambiguous-call"
	Unexplained    Cause = "unexplained"
)

var noValues = Rule{
	Cause: NoValues, Title: "no values in the evidence",
	matchChange: func(c change) Result {
		switch {
		case c.resource.Action == evidence.Read && c.resource.Reason == evidence.ConfigUnknown:
			return unknown("An argument of the data source is unknown, " +
				"and without the graph nothing says where it comes from.")
		case c.resource.Action == evidence.Read:
			return unknown("The evidence does not say why the read is deferred.")
		case c.resource.Action.Compares():
			return unknown(c.whyNoValues())
		default:
			return noMatch
		}
	},
}

// unknownOfOpenSource is for a value that is unknown until apply, where the evidence lacks the resource's references.
func unknownOfOpenSource(why string) Result {
	return unknown(why).because(NoValues).as(&variant{Title: "known after apply, and the evidence does not say why"})
}

var editOrDrift = Rule{
	Cause: EditOrDrift, Title: "an edit or an outside change",
	Remedy: Remedy{Confirm: ByRefreshing},
	matchAttribute: func(_ change, d *Difference) Result {
		if d.refreshed != evidence.Unknown {
			return noMatch
		}
		return unknown("The values really differ. Without the stored state, " +
			"an edit cannot be told from a change outside Terraform.")
	},
	matchChange: func(c change) Result {
		if c.resource.Action != evidence.Create || c.resource.InState != evidence.Unknown {
			return noMatch
		}
		return unknown("The evidence does not say whether the object is new or was deleted outside Terraform.")
	},
}

var addedOrDropped = Rule{
	Cause: AddedOrDropped, Title: "a value only comes or goes",
	Remedy: Remedy{Confirm: ByPlanningBase},
	matchAttribute: func(c change, d *Difference) Result {
		choosesAnotherBlock := !d.Prior.Scalar() && !d.Planned.Scalar() && d.Prior.Empty() != d.Planned.Empty() &&
			c.swapsBlocks(d)
		if choosesAnotherBlock || c.appliedAsSent(d) || c.wasCleanWithOtherValue(d) {
			return noMatch
		}
		outside := ""
		if d.refreshed != evidence.No {
			outside = " It may also have changed outside Terraform."
		}
		switch {
		case drops(d.Prior, d.Planned) || (d.configured == evidence.No && !drops(d.Planned, d.Prior)):
			return unknown("The state has something that the configuration does not set. " +
				"Either someone removed it from the configuration, or the API filled it in." + outside)
		case drops(d.Planned, d.Prior):
			return unknown("The plan adds something that the state lacks. " +
				"Either someone added it to the configuration, or the provider never reads it back." + outside)
		default:
			return noMatch
		}
	},
}

var notCompared = Rule{
	Cause: NotCompared, Title: "too large to compare",
	Advice: Advice{Text: "Compare the two values of `{path}` with a tool that knows their format."},
	Remedy: Remedy{Confirm: ByAdvice},
	matchAttribute: func(_ change, d *Difference) Result {
		if !d.Equivalence.GaveUp {
			return noMatch
		}
		return unknown("The values differ as text, and are too large to tell whether they mean the same.")
	},
}

// cutShort overrules whatever looks harmless in a block that was pasted only in part. Its test is classifyFragment.
var cutShort = Rule{Cause: CutShort, Title: "only a part of the block is there"}

func (c change) classifyFragment(visible Result) Result {
	looksHarmless := visible.Verdict.Noise() || visible.Verdict == KnockOn
	if !c.detail.Fragment || !c.FromPlanText() || !looksHarmless {
		return noMatch
	}
	return unknown("The printed block is cut short or garbled, " +
		"and the missing lines may hold a real change.").because(CutShort)
}

// ambiguousCall is the outcome of sharedResult.
var ambiguousCall = Rule{Cause: Ambiguous, Title: "its call cannot be told from its siblings'"}

var unexplained = Rule{
	Cause: Unexplained, Title: "the values do not explain it",
	matchChange: func(c change) Result {
		if c.resource.Action == evidence.Replace {
			return unknown("No attribute that differs accounts for the replacement. " +
				"A taint or a write-only attribute would.")
		}
		return unknown("The values and marks in the evidence are equal, " +
			"so the difference is one that it does not hold, " +
			"such as a dynamic value's type.")
	},
}
