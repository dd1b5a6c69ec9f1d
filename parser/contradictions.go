package parser

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/plantext"
)

// This file tests whether two sources are of one plan. What follows from an answer is decided in merge.go.

// actionMismatch names one change that the run and the list do not share, or returns "".
// A list that is not whole may lack some of the run's changes.
func actionMismatch(run *merged, list []*evidence.Resource, whole bool) string {
	logged := map[evidence.Key]evidence.Action{}
	for _, object := range run.objects {
		if object.Action.Changes() {
			logged[object.Key()] = object.Action
		}
	}
	logIsWhole := run.finished && !run.log.StartMissing
	for _, resource := range list {
		action, found := logged[resource.Key()]
		delete(logged, resource.Key())
		switch {
		case dropsDataSource(resource):
		case !found && resource.Action.Changes() && logIsWhole:
			return fmt.Sprintf("it would %s %s, which the log does not change", resource.Action, resource.Address)
		case found && action != resource.Action && !run.log.ActionsFromGraph:
			return fmt.Sprintf("its action for %s is %s, and the log's is %s", resource.Address, resource.Action,
				action)
		}
	}
	for _, object := range run.objects {
		if action, lacking := logged[object.Key()]; lacking && whole {
			return fmt.Sprintf("it lacks the log's %s of %s", action, object.Address)
		}
	}
	return ""
}

// countMismatch reports whether the run's actions are not those that a printed plan lists or counts.
func countMismatch(run *merged, text *plantext.Plan) bool {
	if text.Whole {
		return actionMismatch(run, text.Changes, true) != ""
	}
	var actions []evidence.Action
	for _, object := range run.objects {
		actions = append(actions, object.Action)
	}
	return text.Summarised && !text.Counted.Fits(actions)
}

// samePlan reports whether nothing sets a plan JSON apart from a run. The JSON of a plan that was then applied is left
// apart, since the next plan may look the very same.
func samePlan(run *merged, parsed *planjson.Plan) bool {
	showsPlan := run.log.Walked || run.text != nil || run.Has(evidence.PlanStream)
	otherVersion := run.Tool.Version != "" && run.Tool.Version != parsed.Tool.Version
	otherState := haveOtherLineages(run.State, parsed.State)
	awaitsJSON := run.finished && !run.BeganApply && !run.HasWholePlan()
	if !showsPlan || !awaitsJSON || otherVersion || otherState || madeOutsideRun(run, parsed.Began) {
		return false
	}
	return actionMismatch(run, parsed.Resources, true) == "" && firstPrintedMismatch(run, parsed.Resources) == ""
}

// dropsDataSource reports whether a change deletes a data source. Old versions list that, and it changes nothing.
func dropsDataSource(resource *evidence.Resource) bool {
	return resource.Action == evidence.Delete && resource.Address.Config().IsData()
}

// firstPrintedMismatch names an object whose printed values are not the plan JSON's, or returns "".
func firstPrintedMismatch(run *merged, fromJSON []*evidence.Resource) address.Instance {
	printed := map[evidence.Key]*evidence.Detail{}
	for _, object := range run.objects {
		if object.Action.Compares() && object.Detail != nil && object.Detail.FromPlanText() {
			printed[object.Key()] = object.Detail
		}
	}
	for _, resource := range fromJSON {
		if text := printed[resource.Key()]; text != nil && textContradicts(text, resource.Detail) {
			return resource.Address
		}
	}
	return ""
}

// textContradicts reports whether the text shows a change that the JSON lacks, or other scalars than it has.
func textContradicts(text, exact *evidence.Detail) bool {
	if !exact.Prior.Present() || !exact.Planned.Present() {
		return false
	}
	unchanged := func(path value.Path) bool {
		return value.Equal(exact.Prior.Field(path.Top()), exact.Planned.Field(path.Top()))
	}
	if slices.ContainsFunc(text.WhitespaceOnly, unchanged) {
		return true
	}
	return slices.ContainsFunc(value.Diff(text.Prior, text.Planned), func(d value.Difference) bool {
		// Older versions print a value as changed when its mark comes or goes, and the JSON does not show a change of
		// type.
		masked := d.Before.Contains(value.Masked) || d.After.Contains(value.Masked)
		retyped := value.Roughly(d.Before, d.After) && d.After.Kind != value.List
		if masked || retyped {
			return false
		}
		otherScalars := scalarDiffers(d.Before, exact.Prior.At(d.Path)) ||
			scalarDiffers(d.After, exact.Planned.At(d.Path))
		return unchanged(d.Path) || (byName(d.Path) && otherScalars)
	})
}

// byName reports whether a path means the same in every source, which an index into a set does not.
func byName(path value.Path) bool {
	return !slices.ContainsFunc(path, func(step value.Step) bool { return !step.Named() })
}

// scalarDiffers skips what the text trims or rounds: strings of several lines, and long numbers.
func scalarDiffers(printed, exact value.Value) bool {
	const printedDigits = 10
	rounded := exact.Kind == value.Number && len(exact.Text) > printedDigits
	return printed.Scalar() && exact.Scalar() && !rounded && !strings.Contains(exact.Text, "\n") &&
		printed.Text != exact.Text
}

// possiblyStale returns the objects of which a plan JSON may have another plan's values: all when its time is not the
// run's, and each for which the printed plan shows a secret's change that it lacks. It may still be of an equal plan.
func possiblyStale(run *merged, parsed *planjson.Plan) map[evidence.Key]bool {
	printed := map[evidence.Key]*evidence.Detail{}
	for _, object := range run.objects {
		printed[object.Key()] = object.Detail
	}
	otherTime := madeOutsideRun(run, parsed.Began)
	stale := map[evidence.Key]bool{}
	for _, resource := range parsed.Resources {
		text, exact := printed[resource.Key()], resource.Detail
		printsChange := text != nil && len(value.Diff(text.Prior, text.Planned)) > 0
		if otherTime || (printsChange && value.Equal(exact.Prior, exact.Planned)) {
			stale[resource.Key()] = true
		}
	}
	return stale
}

// madeOutsideRun reports whether a plan's time lies outside the run, from its first line to its last action.
func madeOutsideRun(run *merged, made time.Time) bool {
	first, last := run.log.Began, run.log.Began
	for _, object := range run.objects {
		last = max(last, object.times.Decided)
	}
	if first == 0 || last == first || made.IsZero() {
		return false
	}
	return made.Before(time.UnixMilli(int64(first)).Truncate(time.Second)) || made.After(time.UnixMilli(int64(last)))
}

// callConfirms reports whether what is left of a call has the values of the plan JSON.
func callConfirms(call, json evidence.States) bool {
	same := func(logged, exact value.Value) bool { return !logged.Present() || value.Roughly(logged, exact) }
	// A provider writes a set in any order, but core writes the configuration and the JSON in one.
	reordered := slices.ContainsFunc(call.Config.Keys(), func(name string) bool {
		asked, planned := call.Config.Field(name), json.Planned.Field(name)
		return value.Roughly(asked, planned) && !slices.Equal(filledScalars(asked), filledScalars(planned))
	})
	return same(call.Prior, json.Prior) && same(call.Planned, json.Planned) && !reordered
}

func filledScalars(v value.Value) []string {
	return slices.DeleteFunc(v.Scalars(), func(text string) bool { return text == "" })
}

// callContradicts reports whether a call was asked for a new value and planned it, while the plan JSON has another.
// Core may rewrite other answers, but not such a one.
func callContradicts(call evidence.States, planned value.Value) bool {
	return slices.ContainsFunc(value.Diff(call.Prior, call.Planned), func(d value.Difference) bool {
		askedFor := d.After.Scalar() && !d.After.Zero() && value.Equal(call.Config.At(d.Path), d.After)
		other := planned.At(d.Path)
		return byName(d.Path) && askedFor && other.Scalar() && other.Text != d.After.Text
	})
}
