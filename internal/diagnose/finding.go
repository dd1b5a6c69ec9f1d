package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// Finding is one change with its result.
type Finding struct {
	*evidence.Resource
	Result
	Recurring bool
	// FailedApply is a sentence that says so, if the last apply that was to change the object failed.
	FailedApply string
	// Unmarks is set when applying removes a sensitivity mark.
	Unmarks bool
	// CameWith is the change of version since which the change is planned.
	CameWith *Upgrade
	// PlannedUnder is an earlier version of the provider that planned the change too, so that no upgrade brought it.
	PlannedUnder  string
	UpgradeEffect UpgradeEffect
	// TargetPath leads from a -target to a change outside the targets.
	TargetPath []address.Config
	// Differences holds the causing attributes first.
	Differences []Difference
	// Candidates are the calls of which one is this change's.
	Candidates  []Candidate
	Shift       *Shift
	SideEffects SideEffects
	// Since is set when a base revision was planned too.
	Since Since
	// Otherwise is what the change is if nobody edited the configuration or touched the object. It is set only for
	// unknown and for an unproved real or drift, is never proved, and has only the causing attributes.
	Otherwise *Finding
}

// Causing returns the differences that cause the change. The one that decides the verdict comes first.
func (f Finding) Causing() []Difference {
	var causing []Difference
	for _, d := range f.Differences {
		if d.Causing {
			causing = append(causing, d)
		}
	}
	return causing
}

// Dependencies returns the changing resources that the change, or any of its causing attributes, follows from.
func (f Finding) Dependencies() []address.Instance {
	all := slices.Clone(f.CausedBy)
	for _, d := range f.Differences {
		all = append(all, d.CausedBy...)
	}
	slices.SortFunc(all, address.Compare)
	return slices.Compact(all)
}

// EditRuledOut reports whether history, the base revision or --unedited says that no causing attribute was edited.
func (f Finding) EditRuledOut() bool {
	mayBeEdited := func(d Difference) bool { return d.Causing && d.edited != evidence.No && !d.recurring }
	return len(f.Differences) > 0 && !slices.ContainsFunc(f.Differences, mayBeEdited)
}
