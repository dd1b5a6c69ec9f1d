package evidence

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// TrialResult is how a version's plan compares with the oldest version's.
type TrialResult string

// The results.
const (
	TrialClean   TrialResult = "clean"
	TrialChanges TrialResult = "changes"
	TrialFailed  TrialResult = "error"
)

// Trial is one plan with one version.
type Trial struct {
	Version string
	Result  TrialResult
	// Reason is Terraform's reason for TrialFailed.
	Reason string
	// Run may be nil for TrialFailed. For TrialChanges, its history is the last clean plan before it.
	Run *Run
	// New are the changes beyond the oldest version's.
	New []Key
	// Ended are the oldest version's changes that this one lacks. One that remains in part has the paths that went.
	Ended map[Key][]value.Path
}

// Tried is false for the zero Trial, which stands for a version that was left out.
func (t Trial) Tried() bool { return t.Version != "" }

// Planned reports whether the version was tried, and could plan.
func (t Trial) Planned() bool { return t.Tried() && t.Result != TrialFailed }

// Bisection is what `tftrace bisect` found. A version that it did not find is empty.
type Bisection struct {
	Provider address.Provider
	// Trials are in version order. The others are compared with the first that did not fail.
	Trials  []Trial
	Untried []string
	// FirstBad is the first version with new changes, and CleanAgain the first after it with none.
	FirstBad, CleanAgain string
	// Constraint is a version constraint that keeps out the bad versions, and those that lack the end of a change.
	Constraint string
	Notes      []string
	// Secrets are the values of the sensitive variables, which a report must redact.
	Secrets []string
}

// Reported returns the plan that stands for the search: the first bad version's, else the last clean one's.
// It is nil when no version could plan.
func (b *Bisection) Reported() *Run {
	var reported *Run
	for _, trial := range b.Trials {
		if trial.Version == b.FirstBad {
			return trial.Run
		}
		if trial.Result == TrialClean {
			reported = trial.Run
		}
	}
	return reported
}

// AsRun returns the reported plan with the search attached, which is how a search reaches a report.
func (b *Bisection) AsRun() *Run {
	run := Run{Incomplete: true}
	if reported := b.Reported(); reported != nil {
		run = *reported
	}
	run.Bisection = b
	return &run
}
