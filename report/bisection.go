package report

import (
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
		bisection.Trials = append(bisection.Trials, listed)
	}
	reported := outcome.Reported()
	if reported == nil {
		return &document.Report{Plans: []document.Plan{{}}, Incomplete: true, Bisection: bisection}, nil
	}
	report := reportOf([]*evidence.Run{reported}, options, policy)
	report.Bisection = bisection
	markBrought(report)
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
