package fix

import (
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report"
)

// This file compares the plan of a patched configuration with the first plan.

// outcome is what a patch did.
type outcome struct {
	run *evidence.Run
	// failure is why the plan did not finish.
	failure string
	// kept holds the changes that the patch was to end and did not.
	kept []*change
	// disturbed holds the other objects and outputs whose changes appeared, went or differ, and lingering the knock-ons that stayed.
	disturbed, lingering []address.Instance
	// mayBeUnsteady is set when a change that both plans have differs, which plantimestamp() and the like would explain.
	mayBeUnsteady bool
}

func (o outcome) isClean() bool {
	return o.failure == "" && len(o.kept)+len(o.disturbed)+len(o.lingering) == 0
}

func (o outcome) keeps(c *change) bool { return slices.Contains(o.kept, c) }

// complaint ends a sentence about the patch.
func (o outcome) complaint(s *session) string {
	switch {
	case o.failure != "":
		return fmt.Sprintf("made the plan fail (%s)", o.failure)
	case len(o.disturbed) > 0:
		return fmt.Sprintf("would also change the plan for %s", s.policy.Address(o.disturbed[0]))
	case len(o.kept) > 0:
		return o.whyKept(o.kept)
	default:
		return fmt.Sprintf("ended the change, but not that of %s, which seemed to follow from it", s.policy.Address(o.lingering[0]))
	}
}

// whyKept ends a sentence about the patch for changes that it did not end.
func (o outcome) whyKept(changes []*change) string {
	after := changesOf(o.run)
	isDestroyed := func(c *change) bool { return after[c.Key()] != nil && after[c.Key()].Action == evidence.Delete }
	if slices.ContainsFunc(changes, isDestroyed) {
		return "would destroy the object, since `count` or `for_each` draws on that value"
	}
	return "left the change as it was"
}

// hint says what would let a patch pass that disturbs another change, or is "".
func (o outcome) hint(s *session) string {
	if len(o.disturbed) == 0 {
		return ""
	}
	if changesOf(s.run)[evidence.Key{Address: o.disturbed[0]}] != nil {
		return "Apply that change first, and run `tftrace fix` again."
	}
	return "Give this resource a value of its own, or make the edit by hand if the other change does no harm."
}

// changesOf returns the objects and outputs that a run changes.
func changesOf(run *evidence.Run) map[evidence.Key]*evidence.Resource {
	changes := map[evidence.Key]*evidence.Resource{}
	for _, resource := range run.Resources {
		if resource.Action.Changes() {
			changes[resource.Key()] = resource
		}
	}
	for i, other := range run.StateChanges {
		if other.Kind == evidence.OutputChanged {
			changes[other.Key()] = &run.StateChanges[i].Resource
		}
	}
	return changes
}

// differencesOf takes an object that is not in the plan, too.
func differencesOf(resource *evidence.Resource) []value.Difference {
	if resource == nil || resource.Detail == nil {
		return nil
	}
	return value.Diff(resource.Detail.Prior, resource.Detail.Planned)
}

// unsteady holds, for each change, the paths at which two plans of the same files differ.
type unsteady map[evidence.Key][]value.Path

func unsteadyBetween(first, second *evidence.Run) unsteady {
	found, again := unsteady{}, changesOf(second)
	for key, resource := range changesOf(first) {
		for _, d := range plannedApart(resource, again[key]) {
			found[key] = append(found[key], d.Path)
		}
	}
	return found
}

func plannedApart(a, b *evidence.Resource) []value.Difference {
	if a == nil || b == nil || a.Detail == nil || b.Detail == nil {
		return nil
	}
	return value.Diff(a.Detail.Planned, b.Detail.Planned)
}

// relief says what a patch should do to a change.
type relief uint8

const (
	untouched relief = iota
	eased            // some of its causes end
	ended
)

// reliefOf follows the fixed changes downstream.
func (s *session) reliefOf(fixed []*change) map[address.Instance]relief {
	reliefs := map[address.Instance]relief{}
	isFixed := map[*change]bool{}
	for _, c := range fixed {
		isFixed[c] = true
	}
	for grown := true; grown; {
		grown = false
		for _, c := range s.changes {
			if due := c.relief(isFixed[c], reliefs); due > reliefs[c.Address] && c.Deposed == "" {
				reliefs[c.Address], grown = due, true
			}
		}
	}
	return reliefs
}

func (c *change) relief(isFixed bool, upstream map[address.Instance]relief) relief {
	anyEased := slices.ContainsFunc(c.CausedBy, func(cause address.Instance) bool { return upstream[cause] != untouched })
	allEnded := !slices.ContainsFunc(c.CausedBy, func(cause address.Instance) bool { return upstream[cause] != ended })
	onlyFollows := c.Verdict == string(report.KnockOn) && len(noiseRoots(c.Judged)) == 0
	switch {
	case allEnded && (isFixed || (onlyFollows && anyEased)):
		return ended
	case isFixed || anyEased:
		return eased
	default:
		return untouched
	}
}

// compare checks that the fixed changes and their knock-ons are gone, and that no other change appears or differs.
func (s *session) compare(patched *evidence.Run, fixed []*change) outcome {
	found := outcome{run: patched}
	before, after, reliefs := changesOf(s.run), s.changesAfter(patched), s.reliefOf(fixed)
	for _, c := range s.changes {
		now, due := after[c.Key()], reliefs[c.Address]
		isFixed := slices.Contains(fixed, c)
		delete(after, c.Key())
		switch {
		case isFixed && now != nil && (len(c.CausedBy) == 0 || stillDiffers(now, c.noise)):
			found.kept = append(found.kept, c)
		case due == ended && now != nil:
			found.lingering = append(found.lingering, c.Address)
		case due == ended || s.isAsExpected(c, now, due):
		default:
			found.disturbed = append(found.disturbed, c.Address)
			found.mayBeUnsteady = found.mayBeUnsteady || now != nil
		}
	}
	// What is left are the outputs, which follow the resources, and the changes that are new.
	for key, now := range after {
		if then := before[key]; then == nil || !s.addsNothing(then, now) {
			found.disturbed = append(found.disturbed, key.Address)
			found.mayBeUnsteady = found.mayBeUnsteady || then != nil
		}
	}
	slices.Sort(found.disturbed)
	return found
}

// changesAfter leaves out what the mirror's path invents.
func (s *session) changesAfter(patched *evidence.Run) map[evidence.Key]*evidence.Resource {
	changes := changesOf(patched)
	for key, resource := range changes {
		onlyFollows := s.planner.invented[key.Address] && !s.planner.rooted[key]
		if onlyFollows || s.planner.isInvented(resource) {
			delete(changes, key)
		}
	}
	return changes
}

// isGone reports whether the patch so far ends a change.
func (s *session) isGone(c *change) bool { return s.remaining != nil && s.remaining[c.Key()] == nil }

func stillDiffers(now *evidence.Resource, roots []evidence.Root) bool {
	return slices.ContainsFunc(differencesOf(now), func(d value.Difference) bool {
		return slices.ContainsFunc(roots, func(root evidence.Root) bool { return root.Path.Overlaps(d.Path) })
	})
}

// isAsExpected checks a change that the patch need not end. Now is nil if it did.
func (s *session) isAsExpected(c *change, now *evidence.Resource, due relief) bool {
	isUnsteady := func(d value.Difference) bool { return slices.ContainsFunc(s.unsteady[c.Key()], d.Path.Within) }
	apart := slices.DeleteFunc(plannedApart(c.Resource, now), isUnsteady)
	if due == untouched {
		return now != nil && now.Action == c.Action && len(apart) == 0
	}
	// What is its own doing must stay.
	for _, root := range c.Roots {
		isOwn := !isNoise(root.Verdict) && root.Verdict != string(report.KnockOn)
		isAltered := slices.ContainsFunc(apart, func(d value.Difference) bool {
			return d.Path.Overlaps(root.Path) && !d.Before.Contains(value.Unknown)
		})
		if isOwn && (now == nil || isAltered) {
			return false
		}
	}
	if now == nil {
		return isNoise(c.Verdict) || c.Verdict == string(report.KnockOn)
	}
	isMilder := c.Action == evidence.Replace && now.Action == evidence.Update
	return (now.Action == c.Action || isMilder) && s.addsNothing(c.Resource, now)
}

// addsNothing reports whether a change asks for nothing that it did not before, but where its value was unknown.
func (s *session) addsNothing(then, now *evidence.Resource) bool {
	earlier := differencesOf(then)
	return !slices.ContainsFunc(differencesOf(now), func(d value.Difference) bool {
		wasAsked := slices.ContainsFunc(earlier, func(e value.Difference) bool {
			return d.Path.Overlaps(e.Path) && (e.After.Contains(value.Unknown) || value.Equal(then.Detail.Planned.At(d.Path), d.After))
		})
		return !wasAsked && !slices.ContainsFunc(s.unsteady[then.Key()], d.Path.Overlaps)
	})
}
