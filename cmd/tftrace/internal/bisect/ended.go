package bisect

import (
	"maps"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the versions that end a change which the oldest version plans.

// endedChanges returns the oldest version's changes that a run lacks, in whole or in part.
func endedChanges(oldest, run *evidence.Run) map[evidence.Key][]value.Path {
	ended := map[evidence.Key][]value.Path{}
	later := planner.Changes(run)
	for _, then := range oldest.Resources {
		if !then.Action.Changes() {
			continue
		}
		if now := later[then.Key()]; now == nil {
			ended[then.Key()] = nil
		} else if paths := endedPaths(then, now); len(paths) > 0 {
			ended[then.Key()] = paths
		}
	}
	return ended
}

// endedPaths lists the known values that one update changes and the other keeps. An edit beside them may stay.
func endedPaths(then, now *evidence.Resource) []value.Path {
	hasStates := func(r *evidence.Resource) bool {
		return r.Action == evidence.Update && r.Detail != nil && r.Detail.Prior.Present() && r.Detail.Planned.Present()
	}
	if !hasStates(then) || !hasStates(now) {
		return nil
	}
	// An index may name another element in each plan, so only a whole attribute counts as kept.
	remaining := map[string]bool{}
	for _, d := range value.Diff(now.Detail.Prior, now.Detail.Planned) {
		remaining[d.Path.Top()] = true
	}
	var paths []value.Path
	for _, d := range value.Diff(then.Detail.Prior, then.Detail.Planned) {
		if d.After.Kind != value.Unknown && !remaining[d.Path.Top()] {
			paths = append(paths, d.Path)
		}
	}
	return paths
}

func endSame(a, b evidence.Trial) bool {
	return maps.EqualFunc(a.Ended, b.Ended, func(x, y []value.Path) bool {
		return slices.EqualFunc(x, y, value.Path.Same)
	})
}

// narrowEnding returns the middle of the first untried versions across which a change ends or returns.
func (s *search) narrowEnding() int {
	previous := none
	for i, trial := range s.trials {
		if !trial.Planned() {
			continue
		}
		if previous != none && !endSame(s.trials[previous], trial) {
			if middle := s.middle(previous, i); middle != none {
				return middle
			}
		}
		previous = i
	}
	return none
}

// bestEnding returns the first version that ends the most changes and brings none.
func (s *search) bestEnding() int {
	best, most := none, 0
	for i, trial := range s.trials {
		if trial.Result == evidence.TrialClean && len(trial.Ended) > most {
			best, most = i, len(trial.Ended)
		}
	}
	return best
}
