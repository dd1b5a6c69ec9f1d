package parser

import (
	"slices"
	"strings"
	"time"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/planjson"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// This file notices a plan JSON that has the log's actions, but is of another plan.

// printedOtherwise names an object whose printed values are not the plan JSON's, or returns "".
func printedOtherwise(run *tracelog.Run, fromJSON []*evidence.Resource) address.Instance {
	printed := map[evidence.Key]*evidence.Detail{}
	for _, object := range run.Objects {
		if object.Action.Compares() && object.Detail != nil && object.Detail.Rendered {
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
	same := func(name string) bool { return value.Equal(exact.Prior.Field(name), exact.Planned.Field(name)) }
	if slices.ContainsFunc(text.Respaced, func(path value.Path) bool { return same(path.Top()) }) {
		return true
	}
	return slices.ContainsFunc(value.Diff(text.Prior, text.Planned), func(d value.Difference) bool {
		// A value whose mark comes or goes is printed as changed by older versions, and a type's change is not in the JSON.
		if d.Before.Contains(value.Masked) || d.After.Contains(value.Masked) || value.Roughly(d.Before, d.After) && d.After.Kind != value.List {
			return false
		}
		byName := !slices.ContainsFunc(d.Path, func(step value.Step) bool { return !step.Named() })
		otherScalars := scalarDiffers(d.Before, exact.Prior.At(d.Path)) || scalarDiffers(d.After, exact.Planned.At(d.Path))
		return same(d.Path.Top()) || (byName && otherScalars)
	})
}

// scalarDiffers passes over what the text trims or rounds: strings of several lines, and long numbers.
func scalarDiffers(printed, exact value.Value) bool {
	const printedDigits = 10
	rounded := exact.Kind == value.Number && len(exact.Text) > printedDigits
	return printed.Scalar() && exact.Scalar() && !rounded && !strings.Contains(exact.Text, "\n") && printed.Text != exact.Text
}

// doubtIfMadeApart keeps a plan JSON from proving anything when its time is not the run's, or when the printed plan
// shows a secret's change that it lacks. It may still be of an equal plan, so it is not refused.
func doubtIfMadeApart(run *tracelog.Run, parsed *planjson.Plan) {
	lastAction, printed := run.Began, map[evidence.Key]*evidence.Detail{}
	for _, object := range run.Objects {
		lastAction, printed[object.Key()] = max(lastAction, object.Decided), object.Detail
	}
	timed := run.Began != 0 && lastAction > run.Began && !parsed.Began.IsZero()
	began, ended := time.UnixMilli(int64(run.Began)).Truncate(time.Second), time.UnixMilli(int64(lastAction))
	apart := timed && (parsed.Began.Before(began) || parsed.Began.After(ended))
	for _, resource := range parsed.Resources {
		text, exact := printed[resource.Key()], resource.Detail
		hidesChange := text != nil && len(value.Diff(text.Prior, text.Planned)) > 0 && value.Equal(exact.Prior, exact.Planned)
		exact.Disputed = apart || hidesChange
	}
}
