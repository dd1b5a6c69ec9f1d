package bisect

import (
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// newChanges lists the objects that a run changes beyond what the oldest version does.
func newChanges(oldest, run *evidence.Run) []evidence.Key {
	var keys []evidence.Key
	// Outputs only follow the objects.
	before, after := &evidence.Run{Resources: oldest.Resources}, &evidence.Run{Resources: run.Resources}
	for _, delta := range planner.Compare(before, after) {
		if delta.Kind != planner.Gone && (delta.Kind != planner.OtherValues || providerPlansOtherValue(delta)) {
			keys = append(keys, delta.Key)
		}
	}
	return keys
}

// providerPlansOtherValue reports whether two versions, given one configuration, change an attribute to different
// values. The configuration itself differs between two plans where it calls plantimestamp().
func providerPlansOtherValue(delta planner.Delta) bool {
	then, now := delta.Before.Detail, delta.After.Detail
	return delta.After.Action.Compares() && slices.ContainsFunc(delta.Values, func(d value.Difference) bool {
		areKnown := !d.Before.Contains(value.Unknown) && !d.After.Contains(value.Unknown)
		isChange := !value.Equal(now.Prior.At(d.Path), d.After)
		argument := value.Attr(d.Path.Top())
		hasSameConfig := now.Config.Present() && value.Equal(then.Config.At(argument), now.Config.At(argument))
		return areKnown && isChange && hasSameConfig
	})
}
