package compose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/bisect"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
)

// Bisection reports a search. Each version is judged with the last clean one before it as its history.
func Bisection(outcome *bisect.Outcome, options Options) (*document.Report, error) {
	var runs []*evidence.Run
	for _, trial := range outcome.Trials {
		if trial.Run != nil {
			runs = append(runs, trial.Run)
		}
	}
	policy := redact.New(runs, options.ShowValues)
	bisection := &document.Bisection{
		Provider: outcome.Provider, Untried: outcome.Untried, Notes: outcome.Notes,
		FirstBad: outcome.FirstBad, CleanAgain: outcome.CleanAgain, Constraint: outcome.Constraint,
	}
	var clean, reported *evidence.Run
	for _, trial := range outcome.Trials {
		listed := document.Trial{Version: trial.Version, Result: document.Result(trial.Result), Reason: policy.Message(trial.Reason)}
		switch trial.Result {
		case bisect.Clean:
			if clean = trial.Run; outcome.FirstBad == "" {
				reported = clean
			}
		case bisect.Changes:
			run := withHistory(trial.Run, clean)
			if listed.Changes = newChanges(run, trial.New, policy); trial.Version == outcome.FirstBad {
				reported = run
			}
		}
		bisection.Trials = append(bisection.Trials, listed)
	}
	if reported == nil {
		return &document.Report{Plans: []document.Plan{{}}, Incomplete: true, Bisection: bisection}, nil
	}
	report, err := Report([]*evidence.Run{reported}, options)
	if err == nil {
		report.Bisection = bisection
	}
	return report, err
}

func withHistory(run, earlier *evidence.Run) *evidence.Run {
	joined := *run
	joined.Earlier, joined.Sources = []*evidence.Run{earlier}, append(slices.Clip(run.Sources), evidence.History)
	return &joined
}

func newChanges(run *evidence.Run, keys []evidence.Key, policy *redact.Policy) []document.Change {
	isNew := map[evidence.Key]bool{}
	for _, key := range keys {
		isNew[key] = true
	}
	var changes []document.Change
	composer := newComposer(run, policy)
	for _, finding := range diagnose.Run(run) {
		if isNew[finding.Key()] {
			changes = append(changes, composer.change(finding))
		}
	}
	return changes
}
