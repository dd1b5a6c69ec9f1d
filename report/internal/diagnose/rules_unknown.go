package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/document"
)

// The causes of a change that the evidence cannot judge.
const (
	NoValues    document.Cause = "no-values"
	EditOrDrift document.Cause = "edit-or-drift"
	NotCompared document.Cause = "not-compared"
	Ambiguous   document.Cause = "ambiguous-call"
	Unexplained document.Cause = "unexplained"
)

var noValues = Rule{
	Cause: NoValues, Title: "no values in the evidence",
	whole: func(c change) Judgement {
		switch {
		case c.resource.Action == evidence.Read:
			return unknown("The evidence does not say why the read is deferred.")
		case c.resource.Action.Compares():
			return unknown("The evidence has the action, but not the values behind it.")
		default:
			return silent
		}
	},
}

var editOrDrift = Rule{
	Cause: EditOrDrift, Title: "an edit or an outside change",
	root: func(_ change, d *Difference) Judgement {
		if d.refreshed != evidence.Unsure {
			return silent
		}
		return unknown("The values really differ. Without the stored state, an edit cannot be told from a change outside Terraform.")
	},
	whole: func(c change) Judgement {
		if c.resource.Action != evidence.Create || c.resource.InState != evidence.Unsure {
			return silent
		}
		return unknown("The evidence does not say whether the object is new or was deleted outside Terraform.")
	},
}

var notCompared = Rule{
	Cause: NotCompared, Title: "too large to compare",
	Advice: Advice{Text: "Compare the two values of `{path}` with a tool that knows their format."},
	root: func(_ change, d *Difference) Judgement {
		if !d.Likeness.GaveUp {
			return silent
		}
		return unknown("The values differ as text, and are too large to tell whether they mean the same.")
	},
}

// ambiguousCall is the outcome of sharedJudgement.
var ambiguousCall = Rule{Cause: Ambiguous, Title: "its call cannot be told from its siblings'"}

var unexplained = Rule{
	Cause: Unexplained, Title: "the values do not explain it",
	whole: func(c change) Judgement {
		if c.resource.Action == evidence.Replace {
			return unknown("No attribute that differs accounts for the replacement. A taint or a write-only attribute would.")
		}
		return unknown("The values and marks in the evidence are equal, so the difference is one that it does not hold, " +
			"such as a dynamic value's type.")
	},
}
