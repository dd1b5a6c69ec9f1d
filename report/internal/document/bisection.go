package document

import (
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// Ending is a change that the oldest version plans, and a later one does not.
type Ending struct {
	Address address.Instance
	Deposed string
	// Paths are set where only they went, and the rest of the change remains.
	Paths []string
}

// String names what ended.
func (e Ending) String() string {
	name := ObjectName(&Change{Address: e.Address, Deposed: e.Deposed})
	if len(e.Paths) == 0 {
		return name
	}
	return name + " in " + strings.Join(atMost(e.Paths, mostPaths), ", ")
}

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

// Brought returns the changes that came with the first bad version. What the oldest version already plans counts
// against no version.
func (b *Bisection) Brought() []Change {
	for _, trial := range b.Trials {
		if trial.Version == b.FirstBad {
			return trial.Changes
		}
	}
	return nil
}
