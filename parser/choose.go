package parser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// maxPlans bounds the plans that are reported for one unit, each of which is compared with all runs before it.
const maxPlans = 1000

// maxChanges bounds a report, which is built in memory.
const maxChanges = 50_000

// plan is a run to report, with the runs on its state before it, oldest first.
type plan struct {
	*merged
	history []*merged
	// earlier is set for a plan that is reported beside a later one of its unit.
	earlier bool
	// apply is the run in which core rejected a provider's answer, if that bears on this plan.
	apply *merged
}

// choose picks the last plan of each unit and, after it, each earlier plan that no later one replaces.
func choose(scanner *tracelog.Scanner) ([]plan, error) {
	var plans []plan
	var refusal error
	var unread []string
	revisions := basePlans{}
	units := withHistoryUnit(scanner.Units)
	for _, unit := range slices.Sorted(maps.Keys(units)) {
		all, err := revisions.setAside(mergeLogs(units[unit]))
		if err != nil {
			return nil, err
		}
		for _, runs := range groupByState(all, scanner.VersionChecked) {
			chosen, err := plansToReport(runs)
			if len(chosen) > maxPlans {
				return nil, fmt.Errorf("the input has more than the limit of %d separate plans: give fewer at once",
					maxPlans)
			}
			plans = append(plans, withApplies(chosen, runs)...)
			if err != nil {
				refusal = err
				missing := fmt.Sprintf("Unit %q", unit)
				if len(chosen) > 0 {
					missing = "An earlier plan of another state"
				}
				unread = append(unread, fmt.Sprintf("%s is missing from this report: %v.", missing, err))
			}
		}
	}
	plans = withoutReplanned(plans)
	for i := range plans {
		revisions.addTo(&plans[i])
	}
	if len(plans) == 0 {
		return nil, cmp.Or(refusal, noPlan(scanner))
	}
	if countChanges(plans) > maxChanges {
		return nil, fmt.Errorf("the plan has more than the limit of %d changes: plan a part with -target", maxChanges)
	}
	for _, warning := range unread {
		plans[0].Incomplete = true
		plans[0].Warn("%s", warning)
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

// groupByState splits by state lineage the units that Terragrunt ran one after another into one unlabelled log.
func groupByState(runs []*merged, probed bool) [][]*merged {
	var groups [][]*merged
	for _, run := range runs {
		if !probed || run.Unit != "" || run.State.Lineage == "" {
			return [][]*merged{runs}
		}
		at := slices.IndexFunc(groups, func(group []*merged) bool {
			return group[0].State.Lineage == run.State.Lineage
		})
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

// plansToReport returns the last plan of each state and scope, latest first. Its error says why one cannot be read.
func plansToReport(runs []*merged) ([]plan, error) {
	var plans []plan
	for len(plans) <= maxPlans {
		last, before, err := lastPlan(runs)
		if last == nil {
			return plans, err
		}
		chosen := plan{merged: last, earlier: len(plans) > 0}
		chosen.history, runs = splitEarlier(last, before)
		plans = append(plans, chosen)
	}
	return plans, nil
}

// withoutReplanned drops each unlabelled plan whose unit Terragrunt planned again, as in two runs of `run --all plan`.
func withoutReplanned(plans []plan) []plan {
	return slices.DeleteFunc(slices.Clone(plans), func(p plan) bool {
		return p.log.BeforeStack && slices.ContainsFunc(plans, func(later plan) bool {
			return later.Unit != "" && later.Position > p.Position && !ofAnotherState(p.merged, later.merged, false)
		})
	})
}

// labelEarlierPlans names each earlier plan whose changes could be taken for a later one's: "run 1", or "db, run 1".
// The halves of a plan that -target split keep their unit, so that one baseline serves both.
func labelEarlierPlans(plans []plan) {
	if !slices.ContainsFunc(plans, func(p plan) bool { return p.earlier }) {
		return
	}
	type unitKey struct {
		unit string
		evidence.Key
	}
	reported := map[unitKey]bool{}
	for _, p := range plans {
		repeats := slices.ContainsFunc(p.objects, func(o *object) bool {
			return o.Action.Changes() && reported[unitKey{p.Unit, o.Key()}]
		})
		if p.earlier && (p.otherState || repeats) {
			p.Unit = text.Join(", ", p.Unit, fmt.Sprintf("run %d", p.Position))
		}
		for _, object := range p.objects {
			if object.Action.Changes() {
				reported[unitKey{p.Unit, object.Key()}] = true
			}
		}
	}
}

// lastPlan returns the last plan that can be read and the runs before it, or why there is none.
// Without any plan it returns neither.
func lastPlan(runs []*merged) (last *merged, before []*merged, err error) {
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
		if skipped != nil {
			run.Incomplete = true
			run.Errors = append(run.Errors, skipped.Errors...)
			reason := cmp.Or(skipped.unreadable, errNeverWalked)
			run.Warn("This is not the last plan. That is run %d, but %v.", skipped.Position, reason)
		}
		return run, runs[:i], nil
	}
	if skipped != nil {
		return nil, nil, skipped.unreadable
	}
	return nil, nil, nil
}

func (p plan) withHistory() *evidence.Run {
	p.addValuesToApplies()
	p.warnOfLostApplies()
	p.addEarlierSchemas()
	run := p.evidence()
	for _, earlier := range p.history {
		run.Earlier = append(run.Earlier, earlier.evidence())
		run.Add(evidence.History)
		// A pipe cannot be read again.
		if path := earlier.log.LogPath; path != "" && !strings.HasPrefix(path, "/dev/") {
			run.HistoryFiles = slices.Compact(append(run.HistoryFiles, path))
		}
	}
	p.addBase(run)
	return run
}
