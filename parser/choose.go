package parser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// maxHistory bounds the earlier runs that a plan is compared with.
const maxHistory = 8

// maxChanges bounds a report, which is built in memory.
const maxChanges = 50_000

// plan is a run to report, with the runs on its state before it, oldest first.
type plan struct {
	*tracelog.Run
	history []*tracelog.Run
}

// choose picks the last plan of each unit.
func choose(scanner *tracelog.Scanner) ([]plan, error) {
	var plans []plan
	var refusal error
	var unread []string
	for _, unit := range slices.Sorted(maps.Keys(scanner.Units)) {
		for _, runs := range byState(settle(scanner.Units[unit]), scanner.Probed) {
			switch chosen, err := lastPlan(runs); {
			case err != nil:
				refusal, unread = err, append(unread, fmt.Sprintf("Unit %q is missing from this report: %v.", unit, err))
			case chosen.Run != nil:
				plans = append(plans, chosen)
			}
		}
	}
	if len(plans) == 0 {
		return nil, cmp.Or(refusal, noPlan(scanner))
	}
	if countChanges(plans) > maxChanges {
		return nil, fmt.Errorf("the plan has more than the limit of %d changes: plan a part with -target", maxChanges)
	}
	for _, text := range unread {
		plans[0].Incomplete = true
		plans[0].Warn("%s", text)
	}
	if scanner.CutOff {
		plans[0].Incomplete = true
		plans[0].Warn("The compressed log is cut off, so a later plan may be missing.")
	}
	return plans, nil
}

func countChanges(plans []plan) (count int) {
	for _, p := range plans {
		for _, object := range p.Objects {
			if object.Action.Changes() {
				count++
			}
		}
	}
	return count
}

// byState parts the units that Terragrunt ran one after another into one unlabelled log. Their states tell them apart.
func byState(runs []settled, probed bool) [][]settled {
	var groups [][]settled
	for _, run := range runs {
		at := slices.IndexFunc(groups, func(group []settled) bool { return group[0].State.Lineage == run.State.Lineage })
		if !probed || run.Unit != "" || run.State.Lineage == "" {
			return [][]settled{runs}
		} else if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], run)
	}
	var names []string
	for i, group := range groups {
		name := tracelog.UnitOf(group[0].StatePath)
		if name == "" || slices.Contains(names, name) {
			name = fmt.Sprintf("state %d", i+1)
		}
		for _, run := range group {
			if names = append(names, name); len(groups) > 1 {
				run.Unit = name
			}
		}
	}
	return groups
}

// lastPlan returns the last plan that can be read, or why there is none. Without any plan it returns neither.
func lastPlan(runs []settled) (plan, error) {
	var skipped *settled
	for i, run := range slices.Backward(runs) {
		if !run.Plans() {
			continue
		}
		// A plan that failed before it began has nothing to show but its error, so an earlier one says more.
		stillborn := !run.Walked && run.Text == nil && run.Recording == nil && slices.ContainsFunc(runs[:i], func(r settled) bool { return r.Walked && r.unreadable == nil })
		if run.unreadable != nil || stillborn {
			skipped = cmp.Or(skipped, &run)
			continue
		}
		chosen := plan{run.Run, historyOf(run.Run, runs[:i])}
		if skipped != nil {
			chosen.Incomplete, chosen.Errors = true, append(chosen.Errors, skipped.Errors...)
			chosen.Warn("This is not the last plan. That is run %d, but %v.", skipped.Position, cmp.Or(skipped.unreadable, errNeverWalked))
		}
		return chosen, nil
	}
	if skipped != nil {
		return plan{}, skipped.unreadable
	}
	return plan{}, nil
}

func historyOf(run *tracelog.Run, before []settled) []*tracelog.Run {
	var history []*tracelog.Run
	for _, earlier := range before {
		switch {
		case earlier.State.Lineage != run.State.Lineage && earlier.State.Lineage != "" && run.State.Lineage != "":
			run.Warn("An earlier run is of another state, so it is neither reported nor used as history.")
		case earlier.Interleaved || run.Interleaved:
		case earlier.Applies() || earlier.unreadable == nil && earlier.Planned:
			history = append(history, earlier.Run)
		}
	}
	return history[max(0, len(history)-maxHistory):]
}

// evidence drops what only the parser needs.
func (p plan) evidence() *evidence.Run {
	run := withResources(p.Run)
	for _, earlier := range p.history {
		run.Earlier = append(run.Earlier, withResources(earlier))
		run.Add(evidence.History)
	}
	return run
}

func withResources(scanned *tracelog.Run) *evidence.Run {
	run := scanned.Run
	for _, object := range scanned.Objects {
		object.WasApplied = run.CleanApply && (object.Action.Changes() || len(object.ApplyNotes) > 0)
		if object.InState == evidence.Unsure && scanned.Level == framing.Trace && !scanned.Headless && !scanned.Interleaved && !scanned.Recovered {
			// Core logs a line for every object that it finds in the state.
			object.InState = evidence.No
		}
		if object.Action != evidence.Undecided || len(object.ApplyNotes) > 0 {
			run.Resources = append(run.Resources, &object.Resource)
		}
	}
	return &run
}
