package recorder

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/text"
)

// This file decides which plans of a `tftrace run` are reported, and which are only the history of a later one.

// supersedes reports whether a plan leaves nothing to report of an earlier one of its directory and workspace.
// It does if it asks the same of the same state, as after an apply or an upgrade. With another -target, other
// variables or another plan file, the earlier plan's changes may yet be applied, unless they have been.
func (e Entry) supersedes(earlier Entry) bool {
	savedApart := e.Out != "" && earlier.Out != "" && e.Out != earlier.Out
	leftNoChanges := earlier.Clean || earlier.applied.succeeded()
	return e.State == earlier.State && (leftNoChanges || e.Inputs == earlier.Inputs && !savedApart)
}

// groupByUnit takes the plans in the order of their starts, and returns those of each unit, the reported one last.
// It names the units of one directory apart: stacks/web, stacks/web@prod, stacks/web#2.
func groupByUnit(entries []Entry) [][]Entry {
	var units [][]Entry
	counts := map[string]int{}
	for _, entry := range entries {
		continues := func(unit []Entry) bool {
			last := unit[len(unit)-1]
			return last.Location == entry.Location && entry.supersedes(last)
		}
		repeats := func(unit []Entry) bool { return continues(unit) && unit[len(unit)-1].Inputs == entry.Inputs }
		at := slices.IndexFunc(units, repeats)
		if at < 0 {
			at = slices.IndexFunc(units, continues)
		}
		if at >= 0 {
			entry.unit = units[at][0].unit
			units[at] = append(units[at], entry)
			continue
		}
		entry.unit = entry.Location
		if counts[entry.Location]++; counts[entry.Location] > 1 {
			entry.unit = fmt.Sprintf("%s#%d", cmp.Or(entry.Location, "."), counts[entry.Location])
		}
		units = append(units, []Entry{entry})
	}
	slices.SortStableFunc(units, func(a, b []Entry) int { return cmp.Compare(a[0].unit, b[0].unit) })
	return units
}

// recordedPlans returns the plans that were recorded, and an error that names each unit whose last plan was not.
// The earlier plans of such a unit are left out, or one of them would pass for the last.
func recordedPlans(entries []Entry) (recorded []Entry, missing error) {
	for _, unit := range groupByUnit(entries) {
		if last := unit[len(unit)-1]; last.Problem != "" {
			missing = errors.Join(missing,
				fmt.Errorf("the plan %s was not recorded: %s", placeOf(last.unit), last.Problem))
			continue
		}
		recorded = append(recorded, slices.DeleteFunc(unit, func(entry Entry) bool { return entry.Problem != "" })...)
	}
	return recorded, missing
}

func placeOf(unit string) string {
	if unit == "" {
		return "in this directory"
	}
	return "of " + unit
}

// commandFailure lets a command pass on the status by which -detailed-exitcode says that there are changes.
func commandFailure(status int, entries []Entry) error {
	cameFromAPlan := slices.ContainsFunc(entries, func(entry Entry) bool { return entry.Status == statusChanges })
	if status == 0 || (status == statusChanges && cameFromAPlan) {
		return nil
	}
	return fmt.Errorf("the command failed with status %d", status)
}

const howToBeSeen = "It must start `terraform plan` or `tofu plan` by that name, through PATH, on this machine; " +
	"for a Terragrunt that is given a path, name that program with --binary instead"

// unseenPlans returns an error if some plan went past the shims, or none came to them.
func unseenPlans(entries []Entry, unshimmed []string) error {
	switch {
	case len(unshimmed) > 0:
		programs := slices.Compact(slices.Sorted(slices.Values(unshimmed)))
		return fmt.Errorf("the command ran %s through %s, which tftrace could not record. %s",
			text.Count(len(unshimmed), "plan"), strings.Join(programs, " and "), howToBeSeen)
	case len(entries) == 0:
		return errors.New("the command ran no plan that tftrace could see. " + howToBeSeen)
	default:
		return nil
	}
}
