package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// emptinessProof is for null against empty, where nobody asked for either.
var emptinessProof = proof{
	conditions: slices.Concat([]condition{
		{
			// `block {}` to `allow {}` opens a firewall, so a block or a map key that comes or goes is no such swap.
			name: "the values are null and empty",
			holds: func(_ change, d *Difference) evidence.Tristate {
				return evidence.TristateOf(isEmptinessSwap(d.Prior, d.Planned))
			},
		},
		{
			name: "the configuration did not ask for the swap",
			holds: func(_ change, d *Difference) evidence.Tristate {
				bothNull := d.Prior.Kind == value.Null && d.configured == evidence.No
				return yesIf(restoresStored(d) || bothNull)
			},
		},
		{
			name:  "no element moved",
			doubt: "the elements stand in another order too",
			holds: func(c change, _ *Difference) evidence.Tristate { return yesIf(!c.reordered) },
		},
		noEarlierEdit,
	}, wholeDifference),
	claim: func(_ change, d *Difference) Result {
		j := Result{Cause: causeOf(alike.Emptiness), Origin: ByProvider}
		if restoresStored(d) {
			j.Stage, j.Why = AtRead, "The refresh swapped null and empty, and the plan only puts the stored value back."
		} else {
			j.Stage, j.Why = AtPlan, "The state and the configuration are both null, "+
				"and the provider plans an empty value."
		}
		return j
	},
}

func restoresStored(d *Difference) bool {
	return d.Stored.Present() && value.Equal(d.Stored, d.Planned)
}

func isEmptinessSwap(a, b value.Value) bool {
	oneIsNull := (a.Kind == value.Null) != (b.Kind == value.Null)
	return a.Empty() && b.Empty() && oneIsNull && a.Form != value.Object && b.Form != value.Object
}
