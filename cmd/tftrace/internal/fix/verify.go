package fix

import (
	"context"
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/uses"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// This file plans the attempts: all in one plan, and in halves only where a plan does not show which is to blame.

// maxPlans is the number of plans after which no more halves are tried.
const maxPlans = 10

const conflicts = "cannot suit every resource that the value feeds"

// group holds changes that stand or fall together, because their attempts edit the same place.
type group struct {
	changes    []*change
	reach      uses.Found
	dependents []dependent
}

func changesIn(groups []*group) []*change {
	var changes []*change
	for _, g := range groups {
		changes = append(changes, g.changes...)
	}
	return changes
}

// verify tries each change's attempts in turn, until one is accepted or none is left.
func (s *session) verify(ctx context.Context) error {
	for {
		var open []*change
		for _, c := range s.changes {
			if len(c.attempts) > 0 && !slices.Contains(s.accepted, c) && !s.isGone(c) {
				open = append(open, c)
			}
		}
		if len(open) == 0 {
			return nil
		}
		// After a rejection the next attempts join the others, so that they cost no plan of their own.
		groups := groupsOf(open)
		if s.rejectFarReaching(groups) || s.rejectConflicting(groups) {
			continue
		}
		if err := s.try(ctx, groups); err != nil {
			return err
		}
	}
}

func groupsOf(changes []*change) []*group {
	var groups []*group
	for _, c := range changes {
		var joined []*change
		groups = slices.DeleteFunc(groups, func(g *group) bool {
			isJoined := slices.ContainsFunc(g.changes, c.sharesPlaceWith)
			if isJoined {
				joined = append(joined, g.changes...)
			}
			return isJoined
		})
		groups = append(groups, &group{changes: append(joined, c)})
	}
	return groups
}

func (c *change) sharesPlaceWith(other *change) bool {
	ours, theirs := c.attempts[0], other.attempts[0]
	if len(ours.ignores) > 0 && len(theirs.ignores) > 0 && edit.Declaration(c.block) == edit.Declaration(other.block) {
		return true
	}
	return slices.ContainsFunc(ours.edits, func(e edit.Edit) bool {
		return slices.ContainsFunc(theirs.edits, e.Touches)
	})
}

// rejectConflicting reports whether any group wanted another thing of a place than an accepted fix does.
func (s *session) rejectConflicting(groups []*group) bool {
	rejected := false
	for _, g := range groups {
		if _, err := assemble(slices.Concat(s.accepted, g.changes)); err != nil {
			s.reject(g, conflicts, "")
			rejected = true
		}
	}
	return rejected
}

// try accepts all the groups, or rejects at least one.
// What has been accepted is part of every later plan, so the last clean one verifies the whole patch.
func (s *session) try(ctx context.Context, groups []*group) error {
	found, err := s.trial(ctx, groups)
	if err != nil {
		return err
	}
	if len(found.faults) == 0 {
		s.verified = append(s.verified, groups...)
		s.accepted, s.remaining = changesIn(s.verified), found.changes
		return nil
	}
	if s.rejectBlamed(groups, found.faults) {
		return nil
	}
	if s.plans >= maxPlans {
		for _, c := range changesIn(groups) {
			c.attempts = nil
			c.addReason("%d plans did not show whether its edit or another %s", s.plans, found.faults[0].complaint)
			c.hint = "Run `tftrace fix` again on fewer resources, with `-- -target=ADDRESS`."
		}
		return nil
	}
	// Those under no suspicion come first, as they are likely to pass.
	suspected := func(g *group) bool {
		return slices.ContainsFunc(found.faults, func(f fault) bool { return s.mayCause(g, f) })
	}
	part := slices.DeleteFunc(slices.Clone(groups), suspected)
	if len(part) == 0 || len(part) == len(groups) {
		part = groups[:len(groups)/2]
	}
	return s.try(ctx, part)
}

// reject takes the first attempt from each change of a group. The complaint ends a sentence about it.
func (s *session) reject(g *group, complaint, hint string) {
	for _, c := range g.changes {
		if tried := c.attempts[0]; len(tried.edits) > 0 {
			c.addReason("an edit at %s %s", places(tried.edits), complaint)
		} else {
			c.addReason("`ignore_changes` %s", complaint)
		}
		c.attempts, c.hint = c.attempts[1:], hint
	}
}

// trial plans the accepted fixes together with the attempts of the groups.
func (s *session) trial(ctx context.Context, groups []*group) (outcome, error) {
	tried := changesIn(groups)
	edits, err := assemble(slices.Concat(s.accepted, tried))
	if err != nil {
		return outcome{faults: []fault{{complaint: conflicts}}}, nil
	}
	s.plans++
	s.Progress("Verifying the patch for " + text.Count(len(tried), "change"))
	run, err := s.plan(ctx, edits)
	if err != nil {
		return outcome{}, err
	}
	found := s.compare(run, groups)
	if !found.mayBeNondeterministic || s.nondeterministic != nil {
		return found, nil
	}
	s.Progress("Planning again without the patch, to see what differs by itself")
	control, err := s.plan(ctx, nil)
	if err != nil {
		return outcome{}, err
	}
	if failure := planner.Failure(control); failure != nil {
		return outcome{}, fmt.Errorf("a second plan of the same files failed, so nothing can be verified: %s",
			s.policy.Error(failure.Error()))
	}
	s.nondeterministic = plannedOtherwise(s.run, control)
	return s.compare(run, groups), nil
}

// plan plans the configuration with these merged edits, and no others.
func (s *session) plan(ctx context.Context, edits []edit.Edit) (*evidence.Run, error) {
	files := map[string][]byte{}
	for file, own := range editsByFile(edits) {
		files[file] = edit.Apply(s.tree.Content(file), own)
	}
	plan, err := s.planner.Plan(ctx, planner.Variant{Files: files})
	if err != nil {
		return nil, err
	}
	return plan.Run, nil
}
