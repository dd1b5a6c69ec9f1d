package fix

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file compares the plan of a patched configuration with the first plan.

// outcome is what a patch did. It is verified if there are no faults.
type outcome struct {
	changes map[evidence.Key]*evidence.Resource
	faults  []fault
	// mayBeNondeterministic is set when a change that both plans have differs, as plantimestamp() would make it.
	mayBeNondeterministic bool
}

// fault is one thing that is wrong with a plan. It is about a group, an object or output, or an error.
type fault struct {
	group     *group
	address   address.Instance
	planError string
	// complaint ends a sentence about the patch. hint says what would let it pass, or is "".
	complaint, hint string
}

// compare checks that the fixed changes and their knock-ons are gone, and that no other change appears or differs.
func (s *session) compare(patched *evidence.Run, groups []*group) outcome {
	if failure := planner.Failure(patched); failure != nil {
		return outcome{faults: s.failures(patched.Errors, failure)}
	}
	before, after := planner.Changes(s.run), planner.Changes(patched)
	found := outcome{changes: after}
	groups = slices.Concat(s.verified, groups)
	for _, g := range groups {
		if complaint := s.whyNotEnded(g, after); complaint != "" {
			found.faults = append(found.faults, fault{group: g, complaint: complaint})
		}
	}
	effects := s.expectedEffects(changesIn(groups))
	others := maps.Clone(after)
	for _, c := range s.changes {
		now, expected := after[c.Key()], effects[c.Address]
		delete(others, c.Key())
		switch {
		case expected == ended && now != nil:
			found.faults = append(found.faults, fault{address: c.Address, complaint: fmt.Sprintf(
				"ended the change, but not that of %s, which seemed to follow from it", s.policy.Address(c.Address))})
		case expected == ended || s.isAsExpected(c, now, expected):
		default:
			found.faults = append(found.faults, s.sideEffect(c.Address, true))
			found.mayBeNondeterministic = found.mayBeNondeterministic || now != nil
		}
	}
	// What is left are the outputs, which follow the resources, and the changes that are new.
	byAddress := func(a, b evidence.Key) int { return address.Compare(a.Address, b.Address) }
	for _, key := range slices.SortedFunc(maps.Keys(others), byAddress) {
		if then := before[key]; then == nil || !s.addsNothing(then, others[key]) {
			found.faults = append(found.faults, s.sideEffect(key.Address, then != nil))
			found.mayBeNondeterministic = found.mayBeNondeterministic || then != nil
		}
	}
	return found
}

func (s *session) failures(planErrors []string, first error) []fault {
	if len(planErrors) == 0 {
		planErrors = []string{first.Error()}
	}
	faults := make([]fault, len(planErrors))
	for i, planError := range planErrors {
		summary, _, _ := strings.Cut(s.policy.Error(planError), "\n")
		faults[i] = fault{planError: planError, complaint: fmt.Sprintf("made the plan fail (%s)", summary)}
	}
	return faults
}

func (s *session) sideEffect(on address.Instance, wasChanging bool) fault {
	hint := "Give this resource a value of its own, or make the edit by hand if the other change does no harm."
	if wasChanging {
		hint = "Apply that change first, and run `tftrace fix` again."
	}
	complaint := fmt.Sprintf("would also change the plan for %s", s.policy.Address(on))
	return fault{address: on, complaint: complaint, hint: hint}
}

// whyNotEnded returns "" if a plan has lost the group's noise, and what took its value from it.
func (s *session) whyNotEnded(g *group, after map[evidence.Key]*evidence.Resource) string {
	for _, c := range g.changes {
		if now := after[c.Key()]; now != nil && (len(c.Dependencies()) == 0 || stillDiffers(now, c.noise)) {
			return "left the change as it was"
		}
	}
	for _, d := range g.dependents {
		if d.remainsIn(after) {
			return fmt.Sprintf("would also change what %s gets from the resource", s.policy.Address(d.key.Address))
		}
	}
	return ""
}

func stillDiffers(now *evidence.Resource, noise []diagnose.Difference) bool {
	return slices.ContainsFunc(differencesOf(now), func(found value.Difference) bool {
		return slices.ContainsFunc(noise, func(d diagnose.Difference) bool { return d.Path.Overlaps(found.Path) })
	})
}

// differencesOf takes an object that is not in the plan, too.
func differencesOf(resource *evidence.Resource) []value.Difference {
	if resource == nil || resource.Detail == nil {
		return nil
	}
	return value.Diff(resource.Detail.Prior, resource.Detail.Planned)
}

type pathsByChange map[evidence.Key][]value.Path

// plannedOtherwise returns the paths at which two plans plan different values.
func plannedOtherwise(first, second *evidence.Run) pathsByChange {
	found := pathsByChange{}
	for _, delta := range planner.Compare(first, second) {
		for _, d := range delta.Values {
			found[delta.Key] = append(found[delta.Key], d.Path)
		}
	}
	return found
}

// effect is what a patch should do to a change.
type effect uint8

const (
	unchanged effect = iota
	reduced          // some of its causes end
	ended
)

// expectedEffects follows the fixed changes to their knock-ons.
func (s *session) expectedEffects(fixed []*change) map[address.Instance]effect {
	effects := map[address.Instance]effect{}
	isFixed := map[*change]bool{}
	for _, c := range fixed {
		isFixed[c] = true
	}
	for grown := true; grown; {
		grown = false
		for _, c := range s.changes {
			if expected := c.expectedEffect(isFixed[c], effects); expected > effects[c.Address] && c.Deposed == "" {
				effects[c.Address], grown = expected, true
			}
		}
	}
	return effects
}

func (c *change) expectedEffect(isFixed bool, others map[address.Instance]effect) effect {
	causes := c.Dependencies()
	anyReduced := slices.ContainsFunc(causes, func(cause address.Instance) bool { return others[cause] != unchanged })
	allEnded := !slices.ContainsFunc(causes, func(cause address.Instance) bool { return others[cause] != ended })
	switch {
	case allEnded && (isFixed || (c.onlyFollows() && anyReduced)):
		return ended
	case isFixed || anyReduced:
		return reduced
	default:
		return unchanged
	}
}

// isGone reports whether the patch so far ends a change.
func (s *session) isGone(c *change) bool { return s.remaining != nil && s.remaining[c.Key()] == nil }

// isAsExpected checks a change that the patch need not end. now is nil if it did.
func (s *session) isAsExpected(c *change, now *evidence.Resource, expected effect) bool {
	var altered []value.Difference
	if now != nil && now.Detail != nil && c.Detail != nil {
		altered = slices.DeleteFunc(value.Diff(c.Detail.Planned, now.Detail.Planned), func(d value.Difference) bool {
			return slices.ContainsFunc(s.nondeterministic[c.Key()], d.Path.Within)
		})
	}
	switch {
	case expected == unchanged:
		return now != nil && now.Action == c.Action && len(altered) == 0
	case c.losesOwnChange(now, altered):
		return false
	case now == nil:
		return c.Verdict.Noise() || c.Verdict == diagnose.KnockOn
	}
	isMilder := c.Action == evidence.Replace && now.Action == evidence.Update
	return (now.Action == c.Action || isMilder) && s.addsNothing(c.Resource, now)
}

// losesOwnChange reports whether an attribute that is neither noise nor a knock-on is no longer planned as it was.
func (c *change) losesOwnChange(now *evidence.Resource, altered []value.Difference) bool {
	return slices.ContainsFunc(c.Causing(), func(own diagnose.Difference) bool {
		isAltered := slices.ContainsFunc(altered, func(d value.Difference) bool {
			return d.Path.Overlaps(own.Path) && !d.Before.Contains(value.Unknown)
		})
		return !own.Verdict.Noise() && own.Verdict != diagnose.KnockOn && (now == nil || isAltered)
	})
}

// addsNothing reports whether a change asks for nothing that it did not before, but where its value was unknown.
func (s *session) addsNothing(then, now *evidence.Resource) bool {
	earlier := differencesOf(then)
	return !slices.ContainsFunc(differencesOf(now), func(d value.Difference) bool {
		wasAsked := slices.ContainsFunc(earlier, func(e value.Difference) bool {
			isSame := value.Equal(then.Detail.Planned.At(d.Path), d.After)
			return d.Path.Overlaps(e.Path) && (e.After.Contains(value.Unknown) || isSame)
		})
		return !wasAsked && !slices.ContainsFunc(s.nondeterministic[then.Key()], d.Path.Overlaps)
	})
}
