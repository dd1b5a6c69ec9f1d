package calls

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// MatchRejected returns the ApplyResourceChange calls that may be each rejected object's: by its times, by the values
// that its errors quote, by what configOf knows of its configuration, and by elimination.
func MatchRejected(
	run *tracelog.Run, loader *Loader, configOf func(address.Instance) value.Value,
) map[address.Instance][]evidence.Applied {
	applies := appliesByType(run, loader)
	candidates := map[address.Instance][]*call{}
	for _, rejection := range run.Rejected {
		during := applies[rejection.Address.Config().Type()].during(window{rejection.Began, rejection.Ended})
		// An inconsistent final plan is never applied.
		if len(during) > maxCandidates || rejection.Kind == evidence.InconsistentFinalPlan {
			continue
		}
		candidates[rejection.Address] = slices.DeleteFunc(during, func(c *call) bool {
			applied := c.applied()
			fitsConfig := value.Fits(configOf(rejection.Address), applied.Config)
			return !mayBeRejected(applied) || !fitsConfig || !fitsProblems(applied, rejection.Problems)
		})
	}
	eliminate(candidates)
	matched := map[address.Instance][]evidence.Applied{}
	for addr, its := range candidates {
		for _, c := range its {
			matched[addr] = append(matched[addr], c.applied())
		}
	}
	return matched
}

func appliesByType(run *tracelog.Run, loader *Loader) map[string]timeline {
	byType := map[string][]*call{}
	for _, c := range run.Calls {
		if c.RPC == recording.ApplyChange && loader.Dumps != nil {
			byType[c.Type] = append(byType[c.Type], &call{Call: c, loader: loader})
		}
	}
	applies := map[string]timeline{}
	for name, its := range byType {
		applies[name] = newTimeline(its)
	}
	return applies
}

func (c *call) applied() evidence.Applied {
	return evidence.Applied{
		Type: c.Type, Config: c.value(recording.Config),
		Sent: c.value(recording.PlannedState), Answered: c.value(recording.NewState),
	}
}

// mayBeRejected is false for a delete, and for a call that only made the planned unknowns known.
func mayBeRejected(call evidence.Applied) bool {
	if call.Sent.Kind == value.Null || call.Config.Kind == value.Null {
		return false
	}
	wasKnown := func(d value.Difference) bool { return d.Before.Kind != value.Unknown }
	return !call.Sent.Present() || !call.Answered.Present() || call.Answered.Contains(value.Unknown) ||
		slices.ContainsFunc(value.Diff(call.Sent, call.Answered), wasKnown)
}

func fitsProblems(call evidence.Applied, problems []evidence.Problem) bool {
	for _, problem := range problems {
		sent, answered := call.Sent.At(problem.Path), call.Answered.At(problem.Path)
		if !value.Fits(problem.Was, sent) || !value.Fits(problem.Now, answered) {
			return false
		}
		if !call.Sent.Present() || !call.Answered.Present() || problem.Now.Kind == value.Unknown {
			continue
		}
		if (len(problem.Path) == 0) != (call.Answered.Kind == value.Null) {
			return false
		}
		if top := problem.Path.Top(); top != "" && value.Equal(call.Sent.Field(top), call.Answered.Field(top)) {
			return false
		}
	}
	return true
}

// eliminate takes a call that is one object's only candidate from those of all the others.
func eliminate(candidates map[address.Instance][]*call) {
	for narrowed := true; narrowed; {
		narrowed = false
		taken := map[*call]bool{}
		for _, its := range candidates {
			if len(its) == 1 {
				taken[its[0]] = true
			}
		}
		for addr, its := range candidates {
			if len(its) > 1 {
				candidates[addr] = slices.DeleteFunc(its, func(c *call) bool { return taken[c] })
				narrowed = narrowed || len(candidates[addr]) < len(its)
			}
		}
	}
}
