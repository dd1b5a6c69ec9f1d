package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// marksProof rests on this: core plans an update for equal states only when a sensitivity mark comes or goes.
var marksProof = proof{
	conditions: slices.Concat([]condition{
		{
			name: "prior and planned are exactly equal",
			holds: func(c change, _ *Difference) evidence.Tristate {
				// The printed plan's view has rules of its own.
				if c.FromPlanText() || c.Prior.Contains(value.Absent) || c.Planned.Contains(value.Absent) {
					return evidence.Unknown
				}
				return evidence.TristateOf(value.Equal(c.Prior, c.Planned) && !c.Planned.Contains(value.Unknown))
			},
		},
		{
			// The plan JSON drops a dynamic value's type, which may be the difference.
			name: "where the marks are in the evidence, they differ",
			holds: func(c change, _ *Difference) evidence.Tristate {
				return evidence.TristateOf(!c.HasWholePlan() || len(c.changedMarks()) > 0)
			},
		},
		{
			name:  "the provider logs no change that the values lack",
			doubt: "the provider logs a change that the plan JSON does not have",
			holds: func(c change, _ *Difference) evidence.Tristate {
				return yesIf(len(c.detail.LoggedChanges) == 0 || c.Config.Present())
			},
		},
	}, undamagedStates),
	claim: func(change, *Difference) Result {
		return Result{Cause: SensitivityOnly, Origin: ByCore, Why: "The prior and the planned state are exactly " +
			"equal. Core plans an update for equal states only when a sensitivity mark comes or goes."}
	},
}
