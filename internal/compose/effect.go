package compose

import (
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/verdict"
)

// effect says what applying will do, since spurious is not the same as safe.
func effect(f diagnose.Finding) string {
	const unmarks = " It also removes a sensitivity mark, so later output will show that value."
	text := ""
	switch {
	case f.Action == evidence.Replace && f.CreateFirst:
		text = "Applying creates a new object, then destroys this one."
	case f.Action == evidence.Replace:
		text = "Applying destroys the object, then creates a new one."
	case f.Action == evidence.Delete:
		text = "Applying destroys the object."
	case f.Action == evidence.Create:
		text = "Applying creates the object."
	case f.Action == evidence.Forget:
		text = "Applying drops the object from the state, and leaves it in place."
	case f.Action == evidence.Read:
		text = "Applying only reads the data source."
	case f.Cause == diagnose.SensitivityOnly && f.Verdict == verdict.Spurious:
		text = "Applying is safe: it rewrites the marks in the state, and calls no provider."
	case f.Cause == diagnose.SensitivityOnly || f.Cause == diagnose.InvisibleUpdate:
		text = "If only marks differ, applying calls no provider and is safe. If a value is hidden, the provider's update runs."
	case f.Verdict == verdict.Drift:
		text = "Applying undoes the outside change."
	case f.Recurring:
		text = "Applying runs the provider's update, and the change is likely to come back."
	default:
		text = "Applying runs the provider's update, which may send the planned values to the remote object."
	}
	if f.Unmarks {
		text += unmarks
	}
	return text
}
