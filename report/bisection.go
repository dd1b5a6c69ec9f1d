package report

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/report/internal/document"
)

// composeBisection reports a search. The plan in full is the first bad version's, else the last clean one's.
func composeBisection(outcome *evidence.Bisection, options Options) (*document.Report, error) {
	// A version that could not be installed has a reason and no run.
	searched := &evidence.Run{Secrets: outcome.Secrets}
	searched.Provider(outcome.Provider)
	runs := []*evidence.Run{searched}
	for _, trial := range outcome.Trials {
		if trial.Run != nil {
			runs = append(runs, trial.Run)
		}
	}
	policy := newPolicy(runs, options)
	bisection := &document.Bisection{
		Provider: outcome.Provider, Untried: outcome.Untried, Notes: outcome.Notes,
		FirstBad: outcome.FirstBad, CleanAgain: outcome.CleanAgain, Constraint: outcome.Constraint,
	}
	for _, trial := range outcome.Trials {
		listed := document.Trial{Version: trial.Version, Result: trial.Result, Reason: policy.Error(trial.Reason)}
		if trial.Result == evidence.TrialChanges {
			listed.Changes = newChanges(trial.Run, trial.New, options, policy)
		}
		listed.Ended = endings(outcome, trial, policy)
		bisection.Trials = append(bisection.Trials, listed)
	}
	reported := outcome.Reported()
	if reported == nil {
		return &document.Report{Plans: []document.Plan{{}}, Incomplete: true, Bisection: bisection}, nil
	}
	report := reportOf([]*evidence.Run{reported}, options, policy)
	bisection.Init = commandsOf(reported, policy).toolAlone("init -upgrade")
	report.Bisection = bisection
	markBrought(report)
	adviseCleanVersion(report)
	return report, nil
}

func newChanges(run *evidence.Run, keys []evidence.Key, options Options, policy *redact.Policy) []document.Change {
	isNew := map[evidence.Key]bool{}
	for _, key := range keys {
		isNew[key] = true
	}
	var changes []document.Change
	composer := newComposer(run, policy)
	for _, finding := range diagnose.Run(run, diagnose.Options{Unedited: options.Unedited}) {
		if isNew[finding.Key()] {
			changes = append(changes, composer.change(finding))
		}
	}
	return changes
}

func endings(outcome *evidence.Bisection, trial evidence.Trial, policy *redact.Policy) []document.Ending {
	if len(trial.Ended) == 0 {
		return nil
	}
	oldest := outcome.Trials[slices.IndexFunc(outcome.Trials, evidence.Trial.Planned)].Run
	var all []document.Ending
	for _, resource := range oldest.Resources {
		paths, isEnded := trial.Ended[resource.Key()]
		if !isEnded {
			continue
		}
		ending := document.Ending{Address: policy.Address(resource.Address), Deposed: resource.Deposed}
		scope := policy.Scope(resource)
		for _, path := range paths {
			ending.Paths = append(ending.Paths, scope.Path(path).String())
		}
		// The paths within one secret are one path.
		ending.Paths = slices.Compact(ending.Paths)
		all = append(all, ending)
	}
	slices.SortStableFunc(all, func(a, b document.Ending) int { return address.Compare(a.Address, b.Address) })
	return all
}

// adviseCleanVersion replaces the advice for what a later version has fixed. After an apply, that version might plan
// the reverse.
func adviseCleanVersion(report *document.Report) {
	search := report.Bisection
	if search.CleanAgain == "" {
		return
	}
	brought := map[address.Instance]bool{}
	for _, change := range search.Brought() {
		brought[change.Address] = true
	}
	for i := range report.Changes {
		if c := &report.Changes[i]; brought[c.Address] && c.Origin == diagnose.ByProvider {
			c.Next = document.Advice{
				Text: "Upgrade to " + search.CleanAgain + " before you apply: it does not plan this.",
			}
			c.LastResort, c.Steps = document.Advice{}, nil
		}
	}
}
