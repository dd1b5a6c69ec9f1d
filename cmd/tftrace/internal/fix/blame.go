package fix

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/uses"
	"github.com/tftrace/tftrace/internal/address"
)

// This file tells from one plan which attempts are to blame for its faults. That only saves plans:
// a wrong guess loses a fix, and verifies none.

// rejectBlamed rejects each group that alone can have caused a fault, and reports whether there was one.
func (s *session) rejectBlamed(groups []*group, faults []fault) bool {
	var rejected []*group
	for _, f := range faults {
		suspects := groups
		if len(groups) > 1 {
			suspects = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return !s.mayCause(g, f) })
		}
		if len(suspects) == 1 && !slices.Contains(rejected, suspects[0]) {
			rejected = append(rejected, suspects[0])
			// mayCause still needs its attempt for the other faults.
			defer s.reject(suspects[0], f.complaint, f.hint)
		}
	}
	return len(rejected) > 0
}

func (s *session) mayCause(g *group, f fault) bool {
	switch {
	case f.group != nil:
		return f.group == g
	case f.address != "":
		return g.reaches(f.address) || s.followsFrom(f.address, g)
	default:
		return g.isNamedIn(f.planError)
	}
}

func (g *group) reaches(instance address.Instance) bool {
	return slices.ContainsFunc(g.reach.Uses, func(use uses.Use) bool {
		return use.Name == string(instance.Config()) && isFor(use, instance)
	})
}

// followsFrom reports whether a change of the first plan is one of the group's, or a knock-on of one.
func (s *session) followsFrom(instance address.Instance, g *group) bool {
	for chain, i := []address.Instance{instance}, 0; i < len(chain); i++ {
		isIt := func(c *change) bool { return c.Address == chain[i] }
		if slices.ContainsFunc(g.changes, isIt) {
			return true
		}
		if at := slices.IndexFunc(s.changes, isIt); at >= 0 {
			for _, cause := range s.changes[at].Dependencies() {
				if !slices.Contains(chain, cause) {
					chain = append(chain, cause)
				}
			}
		}
	}
	return false
}

// placeInError matches "on main.tf line 3" and "the validation rule at main.tf:5,3-13".
var placeInError = regexp.MustCompile(`on (.+?) line (\d+)|at (\S+):(\d+),`)

// isNamedIn reports whether an error of Terraform's is about one of the group's resources, lines or variables.
func (g *group) isNamedIn(planError string) bool {
	for _, c := range g.changes {
		if strings.Contains(planError, ", with "+string(c.Address)+",") {
			return true
		}
	}
	for _, place := range placeInError.FindAllStringSubmatch(planError, -1) {
		file := place[1] + place[3]
		line, _ := strconv.Atoi(place[2] + place[4])
		isEdit := func(e edit.Edit) bool { return e.File == file && e.Line == line }
		isEdited := func(c *change) bool { return slices.ContainsFunc(c.attempts[0].edits, isEdit) }
		holdsIt := func(r hcl.Range) bool { return r.Filename == file && r.Start.Line <= line && line <= r.End.Line }
		if slices.ContainsFunc(g.changes, isEdited) || slices.ContainsFunc(g.reach.Variables, holdsIt) {
			return true
		}
	}
	return false
}
