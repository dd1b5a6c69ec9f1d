package document

import "github.com/tftrace/tftrace/internal/evidence"

// Compared reports whether at least two versions could plan. A search with fewer has no answer.
func (b *Bisection) Compared() bool {
	planned := 0
	for _, trial := range b.Trials {
		if trial.Result != evidence.TrialFailed {
			planned++
		}
	}
	return planned > 1
}

// Brought returns the changes that came with the first bad version. What the oldest version already plans counts against no
// version.
func (b *Bisection) Brought() []Change {
	for _, trial := range b.Trials {
		if trial.Version == b.FirstBad {
			return trial.Changes
		}
	}
	return nil
}
