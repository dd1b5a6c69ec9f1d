package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file is about applies that are known by their plan and by the state that they left, as under `tftrace run`.

// recordedCall stands in for the ApplyResourceChange call of such an apply. It is nil for any other.
func recordedCall(applied *evidence.Resource) *evidence.Applied {
	if applied == nil || applied.Detail == nil || !applied.Detail.Left.Present() {
		return nil
	}
	detail := applied.Detail
	call := &evidence.Applied{
		Type: applied.Address.Config().Type(), Config: detail.Config, Sent: detail.Planned, Answered: detail.Left,
	}
	if detail.Schema != nil {
		call.Answered = value.Annotate(detail.Schema, detail.Left)
	}
	return call
}

// storedAgainSince reports whether the state holds another object than a recorded apply left. An apply that the history
// lacks has then come after it.
func (c change) storedAgainSince(applied earlierObject) bool {
	call := recordedCall(applied.Resource)
	return call != nil && (c.Stored.Present() || c.Upgraded.Present()) && !c.holdsAnswerOf(*call)
}

// recordedApplyConditions hold for an apply whose own log is in the evidence.
var recordedApplyConditions = []condition{
	{
		name:  "that apply is known to have carried out the recorded plan",
		doubt: "the apply made a plan of its own, or ran through a wrapper that may hide a failure",
		holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(!c.referenceRun().run.ApplyUnconfirmed) },
	},
	{
		name:  "the applied plan's own states and Config are known",
		doubt: "the recording lacks the configuration that was applied, or this one",
		holds: func(c change, _ *Difference) evidence.Tristate {
			plan := c.referenceRun().appliedPlan
			return yesIf(plan == nil || (plan.IsExact() && plan.Config.Present() && c.Config.Present()))
		},
	},
}

// failedApply returns a sentence if the last apply that was to change the object failed, or else "".
func (c change) failedApply() string {
	for _, earlier := range c.earlierObjects() {
		switch {
		case earlier.FailedToApply:
			return "The last apply failed on this resource."
		case earlier.run.ApplyFailed && earlier.Action.Changes():
			return "The last apply was to change this resource too, and failed."
		case earlier.WasApplied, earlier.wasClean():
			return ""
		}
	}
	return ""
}
