package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
)

// This file explains a change that may be an edit or drift on the assumption that it is neither. The explanation stands
// beside the verdict, and never changes it.

// isOpen reports whether a result leaves room for another explanation.
func (j Result) isOpen() bool {
	return j.Verdict == Unknown || (!j.Proved && (j.Verdict == Real || j.Verdict == Drift))
}

// assumingUntouched returns the change as it is if nobody edited the configuration or touched the object.
func (c change) assumingUntouched() change {
	c.plan = c.untouchedPlan
	return c
}

// otherwiseByAttributes classifies the causing attributes again, in the same order. It compares no value anew.
func (c change) otherwiseByAttributes(finding Finding) *Finding {
	isProvedReal := func(d Difference) bool { return d.Proved && (d.Verdict == Real || d.Verdict == Drift) }
	if c.untouchedPlan == nil || !finding.isOpen() || slices.ContainsFunc(finding.Differences, isProvedReal) {
		return nil
	}
	causing := finding.Differences
	if end := slices.IndexFunc(causing, func(d Difference) bool { return !d.Causing }); end >= 0 {
		causing = causing[:end]
	}
	causing = slices.Clone(causing)
	for i := range causing {
		if d := &causing[i]; d.isOpen() && d.Cause != ForcedThoughEqual {
			d.Result, d.Drifted = c.assumingUntouched().classifyAttribute(d).assumed(), false
		}
	}
	return &Finding{Result: causing[0].Result, Differences: causing}
}

// assumed takes back a proof, since the result rests on an assumption.
func (j Result) assumed() Result {
	if j.Proved = false; j.Verdict.Noise() {
		j.Verdict = Suspect
	}
	return j
}

// otherwise completes the explanation of a finding whose verdict is final, or returns nil.
func (c change) otherwise(finding Finding) *Finding {
	other := finding.Otherwise
	if finding.Cause == DeletedOutside {
		other = &Finding{Result: suspect(AtRead, "The provider's read does not find the object.").because(ReadSaysGone)}
	}
	if other == nil || !finding.isOpen() || other.Verdict == Unknown || other.Cause == finding.Cause {
		return nil
	}
	other.Resource, other.Recurring, other.CameWith = finding.Resource, finding.Recurring, finding.CameWith
	return other
}

// sharedOtherwise keeps an explanation that holds for both of two candidate calls.
func sharedOtherwise(a, b *Finding) *Finding {
	if a == nil || b == nil || a.Cause != b.Cause {
		return nil
	}
	differences := sharedDifferences(a.Differences, b.Differences)
	return &Finding{Result: sharedResult(a.Result, b.Result), Differences: differences}
}

// ReadOtherwise is what drift is if nobody touched the object.
const ReadOtherwise Cause = "read-back-differently"

var readOtherwise = Rule{
	Cause: ReadOtherwise, Title: "the provider reads back another value than it stored",
	Advice: Advice{
		Text:   "If the refreshed value will do, write `{path}` as the API returns it{value}.",
		Report: true, Ignore: true,
	},
	Remedy: Remedy{Patch: WriteAPIValue},
	matchAttribute: func(c change, d *Difference) Result {
		if !c.untouched || d.refreshed != evidence.Yes {
			return noMatch
		}
		return suspect(AtRead, "The refresh returns another value than the apply stored.").unlessHash(d)
	},
}
