package experiment

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// newChanges lists what a run plans beyond the baseline: another action, or the same one with more attributes.
func newChanges(baseline, run *evidence.Run) []evidence.Key {
	known := byKey(baseline)
	var keys []evidence.Key
	for _, resource := range run.Resources {
		if !resource.Action.Changes() {
			continue
		}
		before := known[resource.Key()]
		if before == nil || before.Action != resource.Action || differsInMore(before, resource) {
			keys = append(keys, resource.Key())
		}
	}
	return keys
}

// differsInMore reports whether the resource differs at a path where the baseline does not.
func differsInMore(baseline, resource *evidence.Resource) bool {
	if !resource.Action.Compares() || !hasStates(baseline) || !hasStates(resource) {
		return false
	}
	expected := value.Diff(baseline.Detail.Prior, baseline.Detail.Planned)
	return slices.ContainsFunc(value.Diff(resource.Detail.Prior, resource.Detail.Planned), func(found value.Difference) bool {
		// Any update makes computed values unknown, so one that a version adds shows nothing by itself.
		added := baseline.Detail.Planned.At(found.Path).Kind == value.Missing && found.After.Kind == value.Unknown
		inBaseline := slices.ContainsFunc(expected, func(known value.Difference) bool { return known.Path.Overlaps(found.Path) })
		return !added && !inBaseline
	})
}

func hasStates(resource *evidence.Resource) bool {
	return resource.Detail != nil && resource.Detail.Prior.Present() && resource.Detail.Planned.Present()
}
