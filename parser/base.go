package parser

import (
	"errors"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
)

// This file restores the comparison that `tftrace plan --base --save` wrote. A gate skips what the base revision plans
// too, so a comparison that is not whole is dropped.

var errOnlyBasePlans = errors.New("the recording ends before the work tree's plan, and holds only the base revision's")

// basePlans holds the plans of a base revision by the run that follows them.
type basePlans map[*merged][]*merged

// setAside returns the runs that may be reported, which a base revision's never are.
func (b basePlans) setAside(runs []*merged) ([]*merged, error) {
	var others, pending []*merged
	for _, run := range runs {
		if run.isOfBase() {
			pending = append(pending, run)
			continue
		}
		others = append(others, run)
		if len(pending) > 0 {
			b[run], pending = pending, nil
		}
	}
	if len(pending) > 0 {
		return nil, errOnlyBasePlans
	}
	return others, nil
}

func (m *merged) isOfBase() bool { return m.log.Recording != nil && m.log.Recording.OfBase }

// addTo makes the revision's plans the latest history of the work tree's.
func (b basePlans) addTo(p *plan) {
	revision := b[p.merged]
	switch {
	case isWholeComparison(p.merged, revision):
		p.history = append(p.history, revision...)
	case len(revision) > 0 || (p.log.Recording != nil && p.log.Recording.Comparison != nil):
		p.Warn("The recording of the base revision is not whole, " +
			"so the report does not say what each change came with.")
	}
}

func isWholeComparison(head *merged, revision []*merged) bool {
	if !head.isWholeRecording() || head.log.Recording.Comparison == nil {
		return false
	}
	saved := head.log.Recording.Comparison
	isUnusable := func(run *merged) bool {
		return !run.isWholeRecording() || run.log.Recording.ComparisonID != saved.ID || ofAnotherState(run, head, false)
	}
	hasAllPlans := len(revision) == saved.Plans && (saved.Plans == 1 || saved.Plans == 2)
	return hasAllPlans && saved.Rewritten != nil && saved.Unverified != nil &&
		!slices.ContainsFunc(revision, isUnusable)
}

func (m *merged) isWholeRecording() bool {
	stored := m.log.Recording
	return stored != nil && stored.Ended && m.PlanFinished && len(m.Errors) == 0 &&
		!slices.Contains(m.Warnings, damagedRecording)
}

// addBase takes the plan's run with its Earlier runs.
func (p plan) addBase(run *evidence.Run) {
	first := slices.IndexFunc(p.history, (*merged).isOfBase)
	if first < 0 {
		return
	}
	saved, revision := p.log.Recording.Comparison, run.Earlier[first:]
	run.SetBase(saved.Ref, revision)
	run.Base.Rewritten, run.Base.Unverified = keysOf(saved.Rewritten), keysOf(saved.Unverified)
	// To the user, the plans of a comparison are one run.
	run.Position, run.Total = run.Position-len(revision), run.Total-len(revision)
}

func keysOf(objects []recording.ObjectKey) map[evidence.Key]bool {
	keys := map[evidence.Key]bool{}
	for _, object := range objects {
		keys[evidence.Key{Address: address.Instance(object.Address), Deposed: object.Deposed}] = true
	}
	return keys
}
