package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file decides which changes may be patched, and lists what to try for each, the best first.

// change is one change of the first plan, and what has become of it.
type change struct {
	diagnose.Finding
	block config.Resource
	// noise holds the causing attributes that a patch must end.
	noise []diagnose.Difference
	// attempts holds what is left to try. Once the change is accepted, the first is its fix.
	attempts []attempt
	// reasons say why the change has no patch, or none better. hint says what would get it one.
	reasons []string
	hint    string
}

// attempt is one way to end a change.
type attempt struct {
	edits   []edit.Edit
	ignores []value.Path
	// inlines is set where a value is written in the resource's own argument, in place of a reference.
	inlines bool
	// addsValue is set where it writes a value that the API added or substituted, and not just another format.
	addsValue bool
}

// maySuitNoOther reports whether the attempt may be wrong for an object of the same block in another environment.
func (a attempt) maySuitNoOther() bool {
	return a.addsValue || slices.ContainsFunc(a.edits, func(e edit.Edit) bool { return e.MovesReferences })
}

func (c *change) addReason(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(c.reasons, reason) {
		c.reasons = append(c.reasons, reason)
	}
}

// onlyFollows reports whether the change has no cause but other changes.
func (c *change) onlyFollows() bool { return c.Verdict == diagnose.KnockOn && len(c.noise) == 0 }

func (s *session) newChange(finding diagnose.Finding) *change {
	c := &change{Finding: finding, block: s.tree.Resource(finding.Address)}
	for _, d := range finding.Causing() {
		if d.Verdict.Noise() {
			c.noise = append(c.noise, d)
		}
	}
	return c
}

func (s *session) isWanted(c *change) bool {
	return !s.known[c.Key()] && (s.Provider == "" || c.Provider.Named(s.Provider))
}

func isDrifted(d diagnose.Difference) bool { return d.Drifted }

// isCandidate reports whether a change is noise, or is noise besides following from another.
func (s *session) isCandidate(c *change) bool {
	isNoise := (c.Verdict.Noise() || c.Verdict == diagnose.KnockOn) && !slices.ContainsFunc(c.Differences, isDrifted)
	if !s.isWanted(c) || !isNoise || len(c.noise) == 0 || !c.Action.Compares() || c.MarksOnly() {
		return false
	}
	if c.Detail == nil || c.Detail.Schema == nil {
		c.addReason("the recorder saw none of its provider's calls")
		return false
	}
	return true
}

func (s *session) listAttempts(c *change) {
	s.offerMoves(c)
	var rewritable, stuck []value.Path
	addsValue := false
	for _, d := range c.noise {
		if reason := s.whyNotRewritten(c, d); reason != "" {
			c.addReason("%s", reason)
			stuck = append(stuck, d.Path)
			continue
		}
		rewritable = append(rewritable, d.Path)
		holdsMore := edit.CountSet(c.Detail.Prior.At(d.Path)) > edit.CountSet(c.Detail.Planned.At(d.Path))
		addsValue = addsValue || d.Patch() == diagnose.WriteAPIValue || (holdsMore && comesOrGoes(d.Prior, d.Planned))
	}
	mayIgnore := s.IgnoreChanges && s.canIgnore(c)
	if len(rewritable) > 0 && (len(stuck) == 0 || mayIgnore) {
		s.offerValues(c, rewritable, attempt{ignores: narrowest(c.Detail, stuck), addsValue: addsValue})
	}
	if !mayIgnore {
		return
	}
	all := slices.Concat(rewritable, stuck)
	s.offer(c, attempt{ignores: narrowest(c.Detail, all)})
	// Terraform cannot ignore every path within an argument.
	var whole []value.Path
	for _, path := range all {
		whole = append(whole, path[:1])
	}
	s.offer(c, attempt{ignores: whole})
}

// offerMoves lists the attempt that renames arguments and reorders blocks, if that is all that the change needs. Which
// name or order is right may depend on the values, and so on the environment.
func (s *session) offerMoves(c *change) {
	moves := attempt{addsValue: true}
	for _, d := range c.noise {
		var edits []edit.Edit
		var err error
		switch {
		case d.Patch() == diagnose.Rename && !slices.ContainsFunc(d.Path[1:], value.Step.Named):
			edits, err = edit.Rename(c.block, d.Path.Top(), d.Sibling)
		case d.Patch() == diagnose.Reorder:
			wanted := *c.Detail
			wanted.Prior = wanted.Planned.With(d.Reordered.Path, d.Reordered.Value)
			edits, err = edit.Rewrite(c.block, &wanted, []value.Path{d.Reordered.Path}, edit.Options{})
		default:
			return
		}
		if failure, isNotEditable := errors.AsType[*edit.NotEditableError](err); isNotEditable {
			c.addReason("%s %s", s.describeAt(c, d.Path, failure.Source), failure.Reason)
			return
		}
		moves.edits = append(moves.edits, edits...)
	}
	s.offer(c, moves)
}

// offerValues lists the ways to write the prior values: where they are written, and then in the resource's own block.
func (s *session) offerValues(c *change, paths []value.Path, a attempt) {
	isSameEverywhere := func(reference hcl.Expression, planned value.Value) bool {
		return s.project.SameEverywhere(c.block, reference, planned, s.patcher.mayShow)
	}
	for _, options := range []edit.Options{
		{Style: edit.ByField}, {Style: edit.Verbatim},
		{Style: edit.ByField, Inline: isSameEverywhere}, {Style: edit.Verbatim, Inline: isSameEverywhere},
	} {
		var err error
		if a.edits, err = edit.Rewrite(c.block, c.Detail, paths, options); err == nil {
			a.inlines = options.Inline != nil
			s.offer(c, a)
		}
	}
}

// offer lists an attempt, unless it is listed or its patch cannot be printed.
func (s *session) offer(c *change, a attempt) {
	isListed := slices.ContainsFunc(c.attempts, func(listed attempt) bool {
		return slices.Equal(listed.edits, a.edits) && slices.EqualFunc(listed.ignores, a.ignores, value.Path.Same)
	})
	if isListed {
		return
	}
	edits, err := assemble([]*change{{block: c.block, attempts: []attempt{a}}})
	if err == nil {
		_, err = s.patcher.diff(edits)
	}
	if err != nil {
		c.addReason("%s", err)
		return
	}
	c.attempts = append(c.attempts, a)
}

// whyNotRewritten returns "" for an attribute at which the configuration can be made to ask for the prior value.
func (s *session) whyNotRewritten(c *change, d diagnose.Difference) string {
	subject := s.describe(c, d.Path)
	prior, planned := c.Detail.Prior.At(d.Path), c.Detail.Planned.At(d.Path)
	switch {
	case s.wouldShowSecret(c, d.Path, prior, planned):
		return subject + " is secret, so no patch may show it"
	case d.Patch() == diagnose.IgnoreOnly:
		return subject + " stays as it is, since the state does not hold its true value"
	case d.Patch() == diagnose.Rename:
		return fmt.Sprintf("%s comes back under `%s`, so no value of it helps", subject, d.Sibling)
	case d.Patch() == diagnose.Reorder:
		return "its blocks trade their values, and blocks only move whole"
	case !d.Patch().WritesPrior():
		return fmt.Sprintf("no value of %s ends `%s`", subject, d.Cause)
	case value.Equal(c.Detail.Config.At(d.Path), prior):
		return subject + " is configured as the state has it, and the provider plans another value"
	}
	edits, err := edit.Rewrite(c.block, c.Detail, []value.Path{d.Path}, edit.Options{})
	if failure, isNotEditable := errors.AsType[*edit.NotEditableError](err); isNotEditable {
		return s.describeAt(c, d.Path, failure.Source) + " " + failure.Reason
	}
	if len(edits) == 0 {
		return subject + " differs in nothing that the configuration sets"
	}
	if edits, err = edit.Merge(edits); err != nil {
		return subject + " is written once for several values, which the provider stores differently"
	}
	if _, err := s.patcher.diff(edits); err != nil {
		return fmt.Sprintf("%s, so edit `%s` there by hand", err, s.policy.Scope(c.Resource).Path(d.Path))
	}
	return ""
}

// wouldShowSecret reports whether what a patch would write at a path is secret.
// The lines around it are the patcher's concern.
func (s *session) wouldShowSecret(c *change, path value.Path, prior, planned value.Value) bool {
	scope := s.policy.Scope(c.Resource)
	if !scope.Value(path, prior).Contains(value.Masked) {
		return false
	}
	// A document may hold its secret in a field that stays as it is.
	inside := value.Inside(planned, prior)
	isSecretAsAWhole := scope.IsSecret(path, value.Str("?"))
	return isSecretAsAWhole || len(inside) == 0 || slices.ContainsFunc(inside, func(d value.Difference) bool {
		return scope.Document().Value(d.Path, d.After).Contains(value.Masked)
	})
}

// canIgnore reports whether ignore_changes can be written for a change, and would have an effect.
// It has none on a read-only attribute.
func (s *session) canIgnore(c *change) bool {
	if c.Detail == nil || c.Detail.Schema == nil || len(c.noise) == 0 || !c.block.Editable() {
		return false
	}
	return !slices.ContainsFunc(c.noise, func(d diagnose.Difference) bool {
		isReadOnly := value.MemberOf(c.Detail.Schema, d.Path.Top()).ReadOnly()
		hasSecretKey := !s.policy.Scope(c.Resource).Path(d.Path).Same(d.Path)
		return d.Patch() == diagnose.NoPatch || isReadOnly || hasSecretKey
	})
}

// narrowest cuts each path where it leads into a set, whose elements have no address.
func narrowest(detail *evidence.Detail, paths []value.Path) []value.Path {
	var cut []value.Path
	for _, path := range paths {
		length := 1
		for length < len(path) && path[length].Kind != value.SomeIndex &&
			detail.Planned.At(path[:length]).Form != value.Set {
			length++
		}
		cut = append(cut, path[:length])
	}
	return cut
}

// describe names an attribute, and where it is written.
func (s *session) describe(c *change, path value.Path) string {
	return s.describeAt(c, path, c.block.Source(c.Resource, path))
}

func (s *session) describeAt(c *change, path value.Path, source config.Source) string {
	name := "`" + s.policy.Scope(c.Resource).Path(path).String() + "`"
	if source.File == "" {
		return name
	}
	return name + " at " + source.String()
}

// assemble returns the merged edits of each change's first attempt. The instances of one block share one
// ignore_changes.
func assemble(changes []*change) ([]edit.Edit, error) {
	var edits []edit.Edit
	ignored := map[*hcl.Block][]value.Path{}
	owners := map[*hcl.Block]config.Resource{}
	for _, c := range changes {
		edits = append(edits, c.attempts[0].edits...)
		if paths := c.attempts[0].ignores; len(paths) > 0 {
			block := edit.Declaration(c.block)
			ignored[block], owners[block] = append(ignored[block], paths...), c.block
		}
	}
	for block, paths := range ignored {
		more, err := edit.Ignore(owners[block], paths)
		if err != nil {
			return nil, err
		}
		edits = append(edits, more...)
	}
	return edit.Merge(edits)
}

// places lists where edits are, each line once.
func places(edits []edit.Edit) string {
	var lines []string
	for _, e := range edits {
		if line := e.String(); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, ", ")
}
