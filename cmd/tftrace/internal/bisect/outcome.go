package bisect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

func (s *search) outcome(provider address.Provider) *evidence.Bisection {
	outcome := &evidence.Bisection{Provider: provider}
	for i, trial := range s.trials {
		if trial.Tried() {
			outcome.Trials = append(outcome.Trials, trial)
		} else {
			outcome.Untried = append(outcome.Untried, s.versions[i])
		}
	}
	firstBad := s.after(none, evidence.TrialChanges)
	if firstBad != none {
		outcome.FirstBad = s.versions[firstBad]
		// Only versions that were seen to be clean bound the constraint.
		outcome.Constraint = "<= " + s.versions[s.before(firstBad, evidence.TrialClean)]
		if fixed := s.after(firstBad, evidence.TrialClean); fixed != none {
			outcome.CleanAgain = s.versions[fixed]
			outcome.Constraint = s.constraintFrom(fixed)
		}
	}
	if best := s.bestEnding(); best != none {
		outcome.Constraint = s.constraintFrom(best)
	}
	outcome.Notes = s.notes(firstBad)
	return outcome
}

// constraintFrom allows a clean version and what follows it, up to the next that changes more or cannot plan.
func (s *search) constraintFrom(clean int) string {
	for i := clean + 1; i < len(s.trials); i++ {
		asGood := s.trials[i].Result == evidence.TrialClean && len(s.trials[i].Ended) >= len(s.trials[clean].Ended)
		if !s.trials[i].Tried() || asGood {
			continue
		}
		if last := s.before(i, evidence.TrialClean); last != clean {
			return fmt.Sprintf(">= %s, <= %s", s.versions[clean], s.versions[last])
		}
		return "= " + s.versions[clean]
	}
	return ">= " + s.versions[clean]
}

func (s *search) notes(firstBad int) []string {
	var notes []string
	if slices.ContainsFunc(s.trials, refusesNewerState) {
		notes = append(notes, "The state was written by a newer version of the provider, "+
			"and older versions cannot read it. To try them, "+
			"run bisect in a copy of the directory with the state from before the upgrade.")
	}
	oldest := s.oldest()
	if oldest == none {
		return append(notes, "No version could plan, so nothing was compared.")
	}
	if oldest > 0 {
		notes = append(notes, fmt.Sprintf("%s could not plan, so the others are compared with %s. "+
			"A change that came with it or before it cannot show.", s.versions[0], s.versions[oldest]))
	}
	if count := s.trials[oldest].Run.CountChanges(); count > 0 {
		notes = append(notes, fmt.Sprintf("The oldest version, %s, already changes %d of the resources. "+
			"Only changes beyond those count against a version.", s.versions[oldest], count))
	}
	followsFailure := firstBad != none &&
		s.before(firstBad, evidence.TrialFailed) > s.before(firstBad, evidence.TrialClean)
	if followsFailure {
		notes = append(notes, fmt.Sprintf("The change may have come with a version just before %s that could not plan.",
			s.versions[firstBad]))
	}
	if slices.ContainsFunc(s.trials, func(trial evidence.Trial) bool { return len(trial.Ended) > 0 }) {
		notes = append(notes, "A change that goes is not thereby noise. "+
			"If you asked for it, that version ignores your edit.")
	}
	if !s.byHalves && firstBad != none && !followsFailure &&
		!areConsecutive(s.versions[firstBad-1], s.versions[firstBad]) {
		notes = append(notes, fmt.Sprintf("The change came between %[1]s and %[2]s. "+
			"If the list left out a version there, `--versions %[1]s..%[2]s` tries it.",
			s.versions[firstBad-1], s.versions[firstBad]))
	}
	if slices.ContainsFunc(s.trials, untried) {
		notes = append(notes, "A range is searched by halves, so a fault that came and went "+
			"between two tried versions is missed. A list is scanned whole.")
	}
	return notes
}

func refusesNewerState(trial evidence.Trial) bool {
	return strings.Contains(trial.Reason, "managed by newer provider version")
}
