package fix

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report"
)

// This file decides which changes may be patched, and lists what to try for each, the best first.

// change is one change of the first plan, and what has become of it.
type change struct {
	evidence.Judged
	block config.Resource
	// noise holds the roots that a patch must end.
	noise []evidence.Root
	// attempts holds what is left to try. Once the change is accepted, the first is its fix.
	attempts []attempt
	// setbacks say why the change has no patch, or none better. hint says what would get it one.
	setbacks []string
	hint     string
	// followsLocation is set where the change may be the mirror's alone.
	followsLocation bool
}

// attempt is one way to end a change.
type attempt struct {
	edits   []edit.Edit
	ignores []value.Path
}

func (c *change) setBack(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(c.setbacks, reason) {
		c.setbacks = append(c.setbacks, reason)
	}
}

func isNoise(verdict string) bool {
	return verdict == string(report.Spurious) || verdict == string(report.Suspect)
}

func noiseRoots(judged evidence.Judged) []evidence.Root {
	return slices.DeleteFunc(slices.Clone(judged.Roots), func(root evidence.Root) bool { return !isNoise(root.Verdict) })
}

// consider lists the attempts for a change that is noise, or that is noise besides following from another.
func (s *session) consider(judged evidence.Judged) *change {
	c := &change{Judged: judged, block: s.tree.Resource(judged.Address)}
	// The mirror's path is taken out of a value that holds it, but cannot be out of its digest.
	usesLocation := func(root evidence.Root) bool { return c.block.UsesLocation(root.Path.Top()) }
	if !s.planner.rooted[judged.Key()] && slices.ContainsFunc(judged.Roots, usesLocation) {
		c.followsLocation = true
		return c
	}
	isWanted := s.Report.Provider == "" || judged.Provider.Named(s.Report.Provider)
	if !isWanted || (!isNoise(judged.Verdict) && judged.Verdict != string(report.KnockOn)) {
		return c
	}
	c.noise = noiseRoots(judged)
	switch {
	case len(c.noise) == 0 || !judged.Action.Compares() || judged.MarksOnly:
		return c
	case judged.Detail == nil || judged.Detail.Schema == nil:
		c.setBack("the recorder saw none of its provider's calls, as when the plan runs remotely")
		return c
	}
	for _, root := range c.noise {
		if comesOrGoes(c.Detail.Prior.At(root.Path), c.Detail.Planned.At(root.Path)) && !s.isUnedited(c, root) {
			c.setBack("%s differs by something that only appears or vanishes, as it would if you had added or removed it",
				s.describe(c, root.Path))
			c.hint = "If you did not, run `tftrace fix --unedited`, or name the log of the last apply."
			return c
		}
	}
	s.listAttempts(c)
	return c
}

func (s *session) listAttempts(c *change) {
	var rewritable, stuck []value.Path
	for _, root := range c.noise {
		if reason := s.whyNotRewritten(c, root); reason != "" {
			c.setBack("%s", reason)
			stuck = append(stuck, root.Path)
		} else {
			rewritable = append(rewritable, root.Path)
		}
	}
	mayIgnore := s.IgnoreChanges && s.canIgnore(c)
	if len(rewritable) > 0 && (len(stuck) == 0 || mayIgnore) {
		for _, style := range []edit.Style{edit.ByField, edit.Verbatim} {
			if edits, err := edit.Rewrite(c.block, c.Detail, rewritable, style); err == nil {
				s.offer(c, attempt{edits, narrowest(c.Detail, stuck)})
			}
		}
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
		c.setBack("%s", err)
		return
	}
	c.attempts = append(c.attempts, a)
}

// whyNotRewritten returns "" for a root at which the configuration can be made to ask for the prior value.
func (s *session) whyNotRewritten(c *change, root evidence.Root) string {
	subject := s.describe(c, root.Path)
	if root.Prior == evidence.LostValue {
		return subject + " stays as it is, since the state does not hold its true value"
	}
	prior, planned := c.Detail.Prior.At(root.Path), c.Detail.Planned.At(root.Path)
	if value.Equal(c.Detail.Config.At(root.Path), prior) {
		return subject + " is configured as the state has it, and the provider plans another value"
	}
	if s.wouldShowSecret(c, root.Path, prior, planned) {
		return subject + " is secret, so no patch may show it: write it there as the provider stores it"
	}
	edits, err := edit.Rewrite(c.block, c.Detail, []value.Path{root.Path}, edit.ByField)
	if obstacle, isObstacle := errors.AsType[*edit.Obstacle](err); isObstacle {
		return s.describeAt(c, root.Path, obstacle.Source) + " " + obstacle.Reason
	}
	if len(edits) == 0 {
		return subject + " differs in nothing that the configuration sets"
	}
	if edits, err = edit.Merge(edits); err != nil {
		return subject + " is written once for several values, which the provider stores differently"
	}
	if _, err := s.patcher.diff(edits); err != nil {
		return fmt.Sprintf("%s, so edit `%s` there by hand", err, s.policy.Scope(c.Resource).Path(root.Path))
	}
	return ""
}

// wouldShowSecret reports whether what a patch would write at a root is secret. The lines around it are the patcher's concern.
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

// canIgnore reports whether ignore_changes can be written for a change, and would have an effect. It has none on a read-only attribute.
func (s *session) canIgnore(c *change) bool {
	if c.Detail == nil || c.Detail.Schema == nil || len(c.noise) == 0 || !c.block.Editable() {
		return false
	}
	return !slices.ContainsFunc(c.noise, func(root evidence.Root) bool {
		attribute := c.Detail.Schema.Attributes[root.Path.Top()]
		isReadOnly := attribute != nil && !attribute.Optional && !attribute.Required
		hasSecretKey := !s.policy.Scope(c.Resource).Path(root.Path).Same(root.Path)
		return isReadOnly || hasSecretKey
	})
}

// narrowest cuts each path where it leads into a set, whose elements have no address.
func narrowest(detail *evidence.Detail, paths []value.Path) []value.Path {
	var cut []value.Path
	for _, path := range paths {
		length := 1
		for length < len(path) && path[length].Kind != value.SomeIndex && detail.Planned.At(path[:length]).Form != value.Set {
			length++
		}
		cut = append(cut, path[:length])
	}
	return cut
}

// describe names a root, and where it is written.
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

// assemble returns the merged edits of each change's first attempt. The instances of one block share one ignore_changes.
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
