package fix

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report"
)

// This file keeps a patch from undoing what a user added or removed. No plan can: a revert verifies as well as a fix.

// comesOrGoes reports whether a value, an element, or a field within JSON is there on one side only.
func comesOrGoes(prior, planned value.Value) bool {
	if planned.Kind == value.Unknown {
		return false
	}
	if prior.Unset() != planned.Unset() || prior.Empty() != planned.Empty() || len(prior.Items) != len(planned.Items) {
		return true
	}
	before, beforeIsJSON := prior.Content()
	after, afterIsJSON := planned.Content()
	if beforeIsJSON && afterIsJSON {
		isOneSided := func(d value.Difference) bool { return d.Before.Unset() || d.After.Unset() }
		return len(before.Scalars()) != len(after.Scalars()) || slices.ContainsFunc(value.Diff(before, after), isOneSided)
	}
	return !prior.Scalar() && !planned.Contains(value.Unknown) && countSet(prior) != countSet(planned)
}

// countSet counts the scalars within a value that are not zero, which to an SDK is the same as not set.
func countSet(v value.Value) int {
	count := 0
	v.Walk(func(_ value.Path, part value.Value) bool {
		if part.Scalar() && !part.Zero() {
			count++
		}
		return true
	})
	return count
}

// isUnedited reports whether anything rules out that the user edited a root: a proof, their word, or the history.
func (s *session) isUnedited(c *change, root evidence.Root) bool {
	if root.Verdict == string(report.Spurious) || s.Report.Unedited {
		return true
	}
	now := c.Detail.Config.At(root.Path)
	for _, earlier := range slices.Backward(s.run.Earlier) {
		if then := settledConfig(earlier, c.Resource); then.Present() {
			return value.Equal(then.At(root.Path), now)
		}
	}
	return c.Recurring || c.CameWithVersion
}

// settledConfig returns the configuration with which an earlier run applied an object or found it clean, if it did.
func settledConfig(earlier *evidence.Run, resource *evidence.Resource) value.Value {
	id := resource.Detail.Prior.ID()
	for _, then := range earlier.Resources {
		if then.Key() != resource.Key() || then.Detail == nil || then.Ignores {
			continue
		}
		wasClean := then.Action == evidence.NoOp && earlier.Planned && !earlier.RefreshOnly && !earlier.Destroy
		isSameObject := then.Detail.Prior.ID() == id
		if isSameObject && (wasClean || then.WasApplied) && then.Detail.Config.Present() {
			return then.Detail.Config
		}
	}
	var configs []value.Value
	for _, call := range earlier.Applied {
		if earlier.CleanApply && id != "" && call.Answered.ID() == id && call.Type == resource.Address.Config().Type() {
			configs = append(configs, call.Config)
		}
	}
	return value.Shared(configs...)
}
