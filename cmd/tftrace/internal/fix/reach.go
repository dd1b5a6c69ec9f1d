package fix

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/uses"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file rejects, before any plan, an attempt whose value is used by anything that is not being fixed.

// dependent is a change that takes its value from a fixed attribute. A verifying plan must have lost it.
type dependent struct {
	key evidence.Key
	// attribute is "" where the whole change must be gone, as for an output or a data source.
	attribute string
}

func (d dependent) remainsIn(changes map[evidence.Key]*evidence.Resource) bool {
	isAttribute := func(found value.Difference) bool { return found.Path.Top() == d.attribute }
	now := changes[d.key]
	return now != nil && (d.attribute == "" || !now.Action.Compares() ||
		slices.ContainsFunc(differencesOf(now), isAttribute))
}

func (s *session) attributeOf(c *change, path value.Path) uses.Attribute {
	attribute := uses.Attribute{Block: s.project.BlockID(c.block.Block)}
	for _, step := range path {
		if step.Named() {
			attribute.Path = append(attribute.Path, step.Name)
		}
	}
	return attribute
}

// isFor reports whether a use may be in one instance of its block.
func isFor(use uses.Use, instance address.Instance) bool {
	// An address escapes other keys in its own way.
	isPlain := strconv.QuoteToASCII(use.Key) == `"`+use.Key+`"` && !strings.ContainsAny(use.Key, "$%")
	return use.Key == "" || !isPlain || strings.Contains(string(instance), `["`+use.Key+`"]`)
}

// patchOf fails with an error that ends a sentence about an edit.
func (s *session) patchOf(g *group) (uses.Patch, error) {
	var patch uses.Patch
	edits, err := assemble(g.changes)
	if err != nil {
		return patch, errors.New(conflicts)
	}
	for _, e := range edits {
		if e.ReplacesFile {
			readers, err := s.project.Readers(e.File)
			if err != nil {
				return patch, fmt.Errorf("cannot be made: %w", err)
			}
			patch.Spans = append(patch.Spans, readers...)
			continue
		}
		patch.Spans = append(patch.Spans, uses.Span{File: e.File, Start: e.Start, End: e.End, Names: e.Names()})
	}
	for _, c := range g.changes {
		for _, d := range c.noise {
			patch.Fixes = append(patch.Fixes, s.attributeOf(c, d.Path))
		}
		for _, path := range c.attempts[0].ignores {
			patch.Fixes = append(patch.Fixes, s.attributeOf(c, path))
		}
	}
	return patch, nil
}

// rejectFarReaching notes what each group reaches, and reports whether it rejected any.
func (s *session) rejectFarReaching(groups []*group) bool {
	patches := make([]uses.Patch, len(groups))
	for i, g := range groups {
		var err error
		if patches[i], err = s.patchOf(g); err != nil {
			s.reject(g, err.Error(), "")
			return true
		}
	}
	found, err := s.project.Find(patches)
	changing, rejected := s.changesByBlock(), false
	for i, g := range groups {
		complaint, hint := "", ""
		if err != nil {
			complaint = fmt.Sprintf("cannot be checked: %s", err)
		} else {
			g.reach = found[i]
			complaint, hint = s.checkReach(g, patches[i], changing)
		}
		if complaint != "" {
			s.reject(g, complaint, hint)
			rejected = true
		}
	}
	return rejected
}

// changesByBlock returns the first plan's changes, those of outputs too.
func (s *session) changesByBlock() map[uses.BlockID][]*evidence.Resource {
	byBlock := map[uses.BlockID][]*evidence.Resource{}
	for _, resource := range planner.Changes(s.run) {
		block := s.tree.Root.Block(string(resource.Address))
		if !block.Exists() {
			block = s.tree.Resource(resource.Address).Block
		}
		if block.Exists() {
			id := s.project.BlockID(block)
			byBlock[id] = append(byBlock[id], resource)
		}
	}
	return byBlock
}

// checkReach sets a group's dependents. Its complaint ends a sentence about an edit that may not be made.
func (s *session) checkReach(g *group, patch uses.Patch,
	changing map[uses.BlockID][]*evidence.Resource) (complaint, hint string) {
	if slices.ContainsFunc(patch.Spans, func(span uses.Span) bool { return s.tree.IsGenerated(span.File) }) {
		return "would be lost, since Terragrunt generates that file", "Make the edit where the file is generated."
	}
	if other := s.project.OtherUnit(patch.Spans); other != "" {
		return "would apply to the unit " + other + " too, which was not planned",
			"Set the value in this unit's `inputs`, or make the edit by hand if it suits every unit."
	}
	for _, use := range g.reach.Uses {
		if isBeingFixed(use, patch.Fixes) {
			continue
		}
		dependents := dependentsAt(use, changing[use.Block])
		if len(dependents) == 0 {
			return "would also change " + describeUse(use),
				"Give this resource a value of its own, or make the edit by hand if the other change does no harm."
		}
		g.dependents = append(g.dependents, dependents...)
	}
	if slices.ContainsFunc(g.changes, func(c *change) bool { return c.attempts[0].maySuitNoOther() }) {
		if other := s.project.OtherEnvironment(patch.Spans); other != "" {
			return "may suit this object alone, and would apply to " + other + " too",
				"Set the value in a var file of this environment, or make the edit by hand if it suits them all."
		}
	}
	return "", ""
}

func isBeingFixed(use uses.Use, fixes []uses.Attribute) bool {
	return !use.Meta && slices.ContainsFunc(fixes, func(fixed uses.Attribute) bool {
		// Blocks that move take all their arguments along.
		return (use.Direct && fixed.Block == use.Block) || (!use.Computed && !use.ViaResource && use.Overlaps(fixed))
	})
}

// dependentsAt returns the changes that a use of a fixed resource's attribute brings about, given those of its block.
// Where there are none, the patch would be the first to change the use.
func dependentsAt(use uses.Use, changes []*evidence.Resource) []dependent {
	if use.Meta || !use.ViaResource {
		return nil
	}
	var found []dependent
	for _, resource := range changes {
		isAttribute := func(d value.Difference) bool { return d.Path.Top() == use.Path[0] }
		switch {
		case resource.Action == evidence.Read || resource.Action == evidence.Undecided:
			// An output's change has no action.
			found = append(found, dependent{key: resource.Key()})
		case !resource.Action.Compares():
			return nil
		case slices.ContainsFunc(differencesOf(resource), isAttribute):
			found = append(found, dependent{resource.Key(), use.Path[0]})
		}
	}
	return found
}

func describeUse(use uses.Use) string {
	where := fmt.Sprintf("%s at %s", use.Name, use.Source)
	switch {
	case len(use.Path) == 0:
		return fmt.Sprintf("what %s uses, in %s", use.Name, use.Source.File)
	case use.Path[0] == "value" && strings.HasPrefix(use.Name, "output."):
		return where
	default:
		return fmt.Sprintf("`%s` of %s", use.Path[0], where)
	}
}
