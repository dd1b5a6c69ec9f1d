package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/internal/text"
)

// This file plans the attempts: all in one plan, and in smaller groups only where that fails.

// unit holds changes that stand or fall together, because their attempts edit the same place.
type unit []*change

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
		if err := s.try(ctx, unitsOf(open)); err != nil {
			return err
		}
	}
}

func unitsOf(changes []*change) []unit {
	var units []unit
	for _, c := range changes {
		var joined unit
		units = slices.DeleteFunc(units, func(u unit) bool {
			isJoined := slices.ContainsFunc(u, c.sharesPlaceWith)
			if isJoined {
				joined = append(joined, u...)
			}
			return isJoined
		})
		units = append(units, append(joined, c))
	}
	return units
}

func (c *change) sharesPlaceWith(other *change) bool {
	ours, theirs := c.attempts[0], other.attempts[0]
	if len(ours.ignores) > 0 && len(theirs.ignores) > 0 && edit.Declaration(c.block) == edit.Declaration(other.block) {
		return true
	}
	return slices.ContainsFunc(ours.edits, func(e edit.Edit) bool { return slices.ContainsFunc(theirs.edits, e.Touches) })
}

// try accepts or rejects each of the units. What has been accepted is part of every later plan, so the last one verifies the whole patch.
func (s *session) try(ctx context.Context, units []unit) error {
	units = slices.DeleteFunc(units, s.rejectIfInConflict)
	if len(units) == 0 {
		return nil
	}
	tried := slices.Concat(units...)
	found, err := s.trial(ctx, tried)
	if err != nil {
		return err
	}
	if found.isClean() {
		s.accepted = append(s.accepted, tried...)
		s.remaining = s.changesAfter(found.run)
		return nil
	}
	var failed, others []unit
	for _, u := range units {
		if slices.ContainsFunc(u, found.keeps) {
			failed = append(failed, u)
		} else {
			others = append(others, u)
		}
	}
	switch {
	case len(units) == 1:
		s.reject(units[0], found.complaint(s))
		for _, c := range units[0] {
			c.hint = found.hint(s)
		}
		return nil
	case len(failed) == 0:
		// Nothing tells which of them is to blame.
		failed, others = units[len(units)/2:], units[:len(units)/2]
	case found.disturbed == nil || len(others) == 0:
		for _, u := range failed {
			s.reject(u, found.whyKept(u))
		}
		return s.try(ctx, others)
	}
	if err := s.try(ctx, others); err != nil {
		return err
	}
	return s.try(ctx, failed)
}

func (s *session) rejectIfInConflict(u unit) bool {
	_, err := assemble(slices.Concat(s.accepted, u))
	if err != nil {
		s.reject(u, "cannot suit every resource that the value feeds")
	}
	return err != nil
}

func (s *session) reject(u unit, complaint string) {
	for _, c := range u {
		if tried := c.attempts[0]; len(tried.edits) > 0 {
			c.setBack("an edit at %s %s", places(tried.edits), complaint)
		} else {
			c.setBack("`ignore_changes` %s", complaint)
		}
		c.attempts = c.attempts[1:]
	}
}

// trial plans the accepted changes' fixes together with the attempts of these.
func (s *session) trial(ctx context.Context, tried []*change) (outcome, error) {
	fixed := slices.Concat(s.accepted, tried)
	edits, err := assemble(fixed)
	if err != nil {
		return outcome{failure: err.Error()}, nil
	}
	s.Progress("Verifying the patch for " + text.Count(len(tried), "change"))
	run, err := s.planner.planWith(ctx, s.tree, edits)
	if err != nil {
		return outcome{}, err
	}
	if failure := failureOf(run, s.policy); failure != "" {
		summary, _, _ := strings.Cut(failure, "\n")
		return outcome{failure: summary}, nil
	}
	found := s.compare(run, fixed)
	if found.mayBeUnsteady && s.unsteady == nil {
		s.Progress("Planning again without the patch, to see what differs by itself")
		control, err := s.planner.planWith(ctx, s.tree, nil)
		if err != nil {
			return outcome{}, err
		}
		if failure := failureOf(control, s.policy); failure != "" {
			return outcome{}, fmt.Errorf("a second plan of the same files failed, so nothing can be verified: %s", failure)
		}
		s.unsteady = unsteadyBetween(s.run, control)
		found = s.compare(run, fixed)
	}
	return found, nil
}
