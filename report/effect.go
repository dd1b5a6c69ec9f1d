package report

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// effect says what applying will do, since spurious is not the same as safe.
func effect(f diagnose.Finding) string {
	if f.SideEffects.DestroysOthers && f.SideEffects.Triggers != evidence.Yes {
		return text.Join(" ", ownEffect(f), "A change that follows from it destroys another object.", sideEffects(f))
	}
	return text.Join(" ", ownEffect(f), sideEffects(f))
}

// caution is the part of the effect that neither the action nor the list of knock-on changes tells.
func caution(f diagnose.Finding) string {
	if f.MarksOnly() || f.Forgets {
		return effect(f)
	}
	// Only a change that is called harmless needs a warning of what an incomplete plan may lack.
	if f.SideEffects.Triggers == evidence.Unknown {
		f.SideEffects.Triggers = evidence.No
	}
	return sideEffects(f)
}

func sideEffects(f diagnose.Finding) string {
	var sentences []string
	switch {
	case f.SideEffects.Triggers == evidence.Yes:
		sentences = append(sentences, "It sets off a `replace_triggered_by`, which destroys another object.")
	case f.SideEffects.Triggers == evidence.Unknown && !f.SideEffects.DestroysOthers:
		sentences = append(sentences, "It may set off a `replace_triggered_by`, which would destroy another object.")
	}
	var actions []string
	for _, action := range f.Invokes {
		actions = append(actions, "`"+string(action)+"`")
	}
	if len(actions) > 0 {
		sentences = append(sentences,
			"It invokes "+text.Series(slices.Compact(slices.Sorted(slices.Values(actions))))+".")
	}
	if f.Unmarks {
		sentences = append(sentences, "It also removes a sensitivity mark, so later output will show that value.")
	}
	return strings.Join(sentences, " ")
}

func ownEffect(f diagnose.Finding) string {
	marksOnly := f.Cause == diagnose.SensitivityOnly && f.Verdict == diagnose.Spurious
	switch {
	case f.Forgets:
		return "Applying creates a new object, and drops this one from the state without destroying it."
	case f.Action == evidence.Replace && f.CreateFirst:
		return "Applying creates a new object, then destroys this one."
	case f.Action == evidence.Replace:
		return "Applying destroys the object, then creates a new one."
	case f.Action == evidence.Delete:
		return "Applying destroys the object."
	case f.Action == evidence.Create:
		return "Applying creates the object."
	case f.Action == evidence.Forget:
		return "Applying drops the object from the state, and leaves it in place."
	case f.Action == evidence.Read:
		return "Applying only reads the data source."
	case marksOnly && f.ApplyIsContained():
		return "This change is harmless: it rewrites the marks in the state, and calls no provider."
	case marksOnly:
		return "Applying rewrites this object's marks in the state."
	case f.Cause == diagnose.SensitivityOnly || f.Cause == diagnose.InvisibleUpdate:
		return "If only marks differ, applying rewrites them in the state. If a value is hidden, " +
			"the provider's update runs."
	case f.Verdict == diagnose.Drift && f.Cause != diagnose.DependencyDrift:
		return "Applying runs the provider's update, which undoes the outside change."
	case f.Recurring:
		return "Applying runs the provider's update, and the change is likely to come back."
	default:
		return "Applying runs the provider's update, which may send the planned values to the remote object."
	}
}
