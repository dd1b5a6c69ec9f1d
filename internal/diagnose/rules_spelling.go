package diagnose

import (
	"cmp"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file turns each kind of likeness into a rule. Its test of the values, its advice and its look-alike stand in package alike.

func causeOf(kind alike.Kind) Cause { return Cause(kind) }

var respellings = func() []Rule {
	var rules []Rule
	for _, spelling := range alike.Spellings {
		// Emptiness has a rule of its own, nullOrEmpty.
		if spelling.Kind != alike.Emptiness {
			rules = append(rules, respelling(spelling))
		}
	}
	return rules
}()

func respelling(spelling alike.Spelling) Rule {
	return Rule{
		Cause: causeOf(spelling.Kind), Title: spelling.Title, LookAlike: spelling.LookAlike,
		Advice: Advice{Text: spelling.Advice, Report: true, Ignore: spelling.Ignorable},
		root: func(_ change, d *Difference) Judgement {
			switch {
			case d.Likeness.Kind != spelling.Kind:
				return silent
			case d.refreshed == evidence.Yes:
				return suspect(AtRead, "The refresh brought what looks like the same value in another spelling.")
			default:
				return suspect("", cmp.Or(spelling.Suspicion, "The prior and the planned value look like one value in two spellings."))
			}
		},
	}
}
