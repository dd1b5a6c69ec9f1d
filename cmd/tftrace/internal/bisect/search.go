package bisect

import (
	"math/bits"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
)

// search chooses which version to try next. Positions are indexes into versions, and none is -1.
type search struct {
	versions []string
	// trials has a zero Trial for each version that was not tried.
	trials   []evidence.Trial
	byHalves bool
	locked   int
	// probes is how many more versions may be tried without a gap to narrow.
	probes int
}

const none = -1

func newSearch(versions []string, byHalves bool, locked string) *search {
	return &search{
		versions: versions, trials: make([]evidence.Trial, len(versions)), byHalves: byHalves,
		locked: slices.Index(versions, locked), probes: bits.Len(uint(len(versions))),
	}
}

func (s *search) run(
	progress func(version string, step, steps int), try func(version string) (evidence.Trial, error),
) error {
	steps := len(s.versions)
	if s.byHalves {
		steps = min(steps, 2+s.probes)
	}
	for step := 1; ; step++ {
		next := s.next()
		if next == none {
			return nil
		}
		if progress != nil {
			progress(s.versions[next], step, max(step, steps))
		}
		trial, err := try(s.versions[next])
		if err != nil {
			return err
		}
		s.trials[next] = trial
		s.classify()
	}
}

// classify compares every plan with the oldest version's, which moves when an older version turns out to plan.
func (s *search) classify() {
	oldest := s.oldest()
	for i := range s.trials {
		trial := &s.trials[i]
		if !trial.Planned() {
			continue
		}
		trial.New = newChanges(s.trials[oldest].Run, trial.Run)
		trial.Ended = endedChanges(s.trials[oldest].Run, trial.Run)
		trial.Result = evidence.TrialClean
		if len(trial.New) > 0 {
			trial.Result = evidence.TrialChanges
		}
	}
}

func untried(trial evidence.Trial) bool { return !trial.Tried() }

// oldest returns the oldest version that could plan.
func (s *search) oldest() int { return slices.IndexFunc(s.trials, evidence.Trial.Planned) }

// after returns the first position beyond from with the result.
func (s *search) after(from int, result evidence.TrialResult) int {
	for i := from + 1; i < len(s.trials); i++ {
		if s.trials[i].Result == result {
			return i
		}
	}
	return none
}

// before returns the last position short of from with the result.
func (s *search) before(from int, result evidence.TrialResult) int {
	for i := from - 1; i >= 0; i-- {
		if s.trials[i].Result == result {
			return i
		}
	}
	return none
}

// next takes a list in order. Of a range it takes both ends, and then looks for the oldest version that can plan,
// those that end a change, the first that brings one, and the first that is clean again.
func (s *search) next() int {
	last := len(s.trials) - 1
	switch {
	case !s.byHalves || !s.trials[0].Tried():
		return slices.IndexFunc(s.trials, untried)
	case !s.trials[last].Tried():
		return last
	}
	if middle := s.halve(evidence.TrialFailed, s.oldest()); middle != none {
		return middle
	}
	if middle := s.narrowEnding(); middle != none {
		return middle
	}
	firstBad := s.after(none, evidence.TrialChanges)
	if firstBad == none {
		return s.probe()
	}
	if middle := s.halve(evidence.TrialClean, firstBad); middle != none {
		return middle
	}
	return s.halve(evidence.TrialChanges, s.after(firstBad, evidence.TrialClean))
}

// halve returns the middle of the untried versions between high and the last one before it with the result.
// That steps around versions that cannot plan.
func (s *search) halve(low evidence.TrialResult, high int) int {
	return s.middle(s.before(high, low), high)
}

// middle returns the middle of the untried versions between two positions.
func (s *search) middle(low, high int) int {
	var open []int
	for i := low + 1; i < high; i++ {
		if !s.trials[i].Tried() {
			open = append(open, i)
		}
	}
	if len(open) == 0 {
		return none
	}
	return open[len(open)/2]
}

// probe looks between two good ends for a fault that came and went: first at the locked version,
// where the user will have met it, then in the middle of the widest gap.
func (s *search) probe() int {
	if s.probes == 0 {
		return none
	}
	s.probes--
	if s.locked != none && !s.trials[s.locked].Tried() {
		return s.locked
	}
	middle := none
	var width, widest int
	for i, trial := range s.trials {
		if trial.Tried() {
			width = 0
			continue
		}
		width++
		if width > widest {
			widest = width
			middle = i - width/2
		}
	}
	return middle
}
