package experiment

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// newChanges lists what a run plans beyond the baseline: another action, or the same one with more attributes.
func newChanges(baseline, run *evidence.Run) []evidence.Key {
	known := make(map[evidence.Key]*evidence.Resource, len(baseline.Resources))
	for _, resource := range baseline.Resources {
		known[resource.Key()] = resource
	}
	var keys []evidence.Key
	for _, resource := range run.Resources {
		before := known[resource.Key()]
		if resource.Action.Changes() && (before == nil || before.Action != resource.Action || differsInMore(before, resource)) {
			keys = append(keys, resource.Key())
		}
	}
	return keys
}

func differsInMore(baseline, resource *evidence.Resource) bool {
	if !resource.Action.Compares() || !hasStates(baseline) || !hasStates(resource) {
		return false
	}
	expected := value.Diff(baseline.Detail.Prior, baseline.Detail.Planned)
	return slices.ContainsFunc(value.Diff(resource.Detail.Prior, resource.Detail.Planned), func(found value.Difference) bool {
		// Any update makes computed values unknown, so one that a version adds shows nothing by itself.
		added := baseline.Detail.Planned.At(found.Path).Kind == value.Missing && found.After.Kind == value.Unknown
		return !added && !slices.ContainsFunc(expected, func(known value.Difference) bool { return known.Path.Overlaps(found.Path) })
	})
}

func hasStates(resource *evidence.Resource) bool {
	return resource.Detail != nil && resource.Detail.Prior.Present() && resource.Detail.Planned.Present()
}
