package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// SearchAnswer says which version brings a change, and which ends one.
func SearchAnswer(b *Bisection) string {
	endings := endingSentences(b)
	switch {
	case len(endings) == 0:
		return firstBadSentence(b)
	case b.FirstBad == "":
		return b.Provider.Short() + " " + strings.Join(endings, " ")
	default:
		return firstBadSentence(b) + " " + strings.Join(endings, " ")
	}
}

// endingSentences has one for each version that lacks a change which the version before it plans.
func endingSentences(b *Bisection) []string {
	var sentences []string
	var endedBefore map[string]bool
	for _, trial := range b.Trials {
		if trial.Result == evidence.TrialFailed {
			continue
		}
		var names []string
		ended := map[string]bool{}
		for _, ending := range trial.Ended {
			name := ending.String()
			if ended[name] = true; !endedBefore[name] {
				names = append(names, "`"+strings.ReplaceAll(name, "`", "'")+"`")
			}
		}
		if endedBefore = ended; len(names) > 0 {
			sentences = append(sentences, trial.Version+" ends the change of "+text.Series(aFew(names))+".")
		}
	}
	return sentences
}

func firstBadSentence(b *Bisection) string {
	switch {
	case b.CleanAgain != "":
		return fmt.Sprintf("%s %s is the first bad version, and %s is clean again.",
			b.Provider.Short(), b.FirstBad, b.CleanAgain)
	case b.FirstBad != "":
		return fmt.Sprintf("%s %s is the first bad version, and none tried after it is clean.",
			b.Provider.Short(), b.FirstBad)
	case b.Compared():
		return fmt.Sprintf("Of the %s versions that could plan, none brings or ends a change.", b.Provider.Short())
	default:
		return fmt.Sprintf("Fewer than two versions of %s could plan, so the search has no answer.", b.Provider.Short())
	}
}

// SearchNotes are the search's own notes, after the versions that it did not try.
func SearchNotes(b *Bisection) []string {
	if len(b.Untried) == 0 {
		return b.Notes
	}
	return slices.Concat([]string{"Not tried: " + strings.Join(b.Untried, ", ") + "."}, b.Notes)
}

// PinAdvice is the advice that keeps the bad versions out. It is empty when none was found.
func PinAdvice(b *Bisection) Advice {
	if b.Constraint == "" {
		return Advice{}
	}
	return Advice{
		Text: "Pin the provider in `required_providers`, then run `" + cmp.Or(b.Init, "init -upgrade") + "`.",
		HCL:  value.RequiredProvider(b.Provider.Type(), b.Provider.Short(), b.Constraint),
	}
}

// TrialChanges describes what a version changes, with a line for each action and set of paths, and what it ends.
func TrialChanges(trial Trial) []string {
	var lines []string
	for _, changes := range groups(pointers(trial.Changes), caseKeyOf) {
		c := Case{Change: changes[0], Changes: changes}
		lines = append(lines, text.Join(": ", string(c.Action)+" "+c.Subject(false), c.Paths()))
	}
	for _, ending := range trial.Ended {
		lines = append(lines, "gone: "+ending.String())
	}
	return lines
}

// TrialReason is, on one line, why a version could not plan.
func TrialReason(trial Trial) string { return strings.Join(strings.Fields(trial.Reason), " ") }
