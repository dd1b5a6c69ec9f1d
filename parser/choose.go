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
	*merged
	history []*merged
}

// choose picks the last plan of each unit.
func choose(scanner *tracelog.Scanner) ([]plan, error) {
	var plans []plan
	var refusal error
	var unread []string
	for _, unit := range slices.Sorted(maps.Keys(scanner.Units)) {
		for _, runs := range byState(mergeLogs(scanner.Units[unit]), scanner.Probed) {
			chosen, err := lastPlan(runs)
			if err != nil {
				refusal = err
				unread = append(unread, fmt.Sprintf("Unit %q is missing from this report: %v.", unit, err))
			} else if chosen.merged != nil {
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
		for _, object := range p.objects {
			if object.Action.Changes() {
				count++
			}
		}
	}
	return count
}

// byState parts the units that Terragrunt ran one after another into one unlabelled log. Their states tell them apart.
func byState(runs []*merged, probed bool) [][]*merged {
	var groups [][]*merged
	for _, run := range runs {
		if !probed || run.Unit != "" || run.State.Lineage == "" {
			return [][]*merged{runs}
		}
		at := slices.IndexFunc(groups, func(group []*merged) bool { return group[0].State.Lineage == run.State.Lineage })
		if at < 0 {
			groups = append(groups, []*merged{run})
		} else {
			groups[at] = append(groups[at], run)
		}
	}
	if len(groups) > 1 {
		nameUnits(groups)
	}
	return groups
}

func nameUnits(groups [][]*merged) {
	var taken []string
	for i, group := range groups {
		name := tracelog.UnitOf(group[0].log.StatePath)
		if name == "" || slices.Contains(taken, name) {
			name = fmt.Sprintf("state %d", i+1)
		}
		taken = append(taken, name)
		for _, run := range group {
			run.Unit = name
		}
	}
}

// lastPlan returns the last plan that can be read, or why there is none. Without any plan it returns neither.
func lastPlan(runs []*merged) (plan, error) {
	readableWalk := func(run *merged) bool { return run.log.Walked && run.unreadable == nil }
	var skipped *merged
	for i, run := range slices.Backward(runs) {
		if !run.log.Plans() {
			continue
		}
		// A plan that failed before it began has nothing to show but its error, so an earlier one says more.
		neverBegan := !run.log.Walked && run.log.Level != framing.Console && run.text == nil && run.log.Recording == nil
		if run.unreadable != nil || (neverBegan && slices.ContainsFunc(runs[:i], readableWalk)) {
			skipped = cmp.Or(skipped, run)
			continue
		}
		chosen := plan{run, historyOf(run, runs[:i])}
		if skipped != nil {
			chosen.Incomplete = true
			chosen.Errors = append(chosen.Errors, skipped.Errors...)
			chosen.Warn("This is not the last plan. That is run %d, but %v.", skipped.Position, cmp.Or(skipped.unreadable, errNeverWalked))
		}
		return chosen, nil
	}
	if skipped != nil {
		return plan{}, skipped.unreadable
	}
	return plan{}, nil
}

func historyOf(run *merged, before []*merged) []*merged {
	var history []*merged
	for _, earlier := range before {
		bothNamed := earlier.State.Lineage != "" && run.State.Lineage != ""
		wholePlan := earlier.unreadable == nil && earlier.Planned
		switch {
		case bothNamed && earlier.State.Lineage != run.State.Lineage, shareNoObject(earlier, run):
			run.Warn("An earlier run is of another state, so it is neither reported nor used as history.")
		case earlier.log.Interleaved || run.log.Interleaved:
			// Their objects may be any unit's.
		case earlier.log.Applies() || wholePlan:
			history = append(history, earlier)
		}
	}
	return history[max(0, len(history)-maxHistory):]
}

// shareNoObject tells the plan JSONs of two configurations, as `terragrunt run --all show` prints them. Neither names its state.
func shareNoObject(earlier, run *merged) bool {
	if earlier.log.JSON == nil || run.log.JSON == nil || len(earlier.objects) == 0 || len(run.objects) == 0 {
		return false
	}
	known := map[evidence.Key]bool{}
	for _, object := range earlier.objects {
		known[object.Key()] = true
	}
	return !slices.ContainsFunc(run.objects, func(o *object) bool { return known[o.Key()] })
}

func (p plan) withHistory() *evidence.Run {
	run := p.evidence()
	for _, earlier := range p.history {
		run.Earlier = append(run.Earlier, earlier.evidence())
		run.Add(evidence.History)
	}
	return run
}
