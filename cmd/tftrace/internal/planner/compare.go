package planner

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// DeltaKind is how a change differs between two plans.
type DeltaKind uint8

// The kinds. Of those that apply, a Delta has the first.
const (
	Appeared    DeltaKind = iota + 1 // only the later plan has the change
	Gone                             // only the earlier plan has it
	OtherAction                      // an update became a replacement, for example
	OtherPaths                       // the later plan changes an attribute that the earlier one does not
	OtherValues                      // they plan different values
)

// Delta is an object or an output that two plans do not change alike.
type Delta struct {
	Key  evidence.Key
	Kind DeltaKind
	// Before or After is nil where that plan has no change.
	Before, After *evidence.Resource
	// Values are the planned values that differ, for OtherPaths and OtherValues.
	Values []value.Difference
}

// Changes returns the objects and outputs that a run changes.
func Changes(run *evidence.Run) map[evidence.Key]*evidence.Resource {
	changes := map[evidence.Key]*evidence.Resource{}
	for _, resource := range run.Resources {
		if resource.Action.Changes() {
			changes[resource.Key()] = resource
		}
	}
	for i, other := range run.StateChanges {
		if other.Kind == evidence.OutputChanged {
			changes[other.Key()] = &run.StateChanges[i].Resource
		}
	}
	return changes
}

// Compare lists, by address, what two plans of one state do not change alike. Their providers' schemas may differ.
func Compare(before, after *evidence.Run) []Delta {
	earlier, later := Changes(before), Changes(after)
	var deltas []Delta
	for key, then := range earlier {
		if later[key] == nil {
			deltas = append(deltas, Delta{Key: key, Kind: Gone, Before: then})
		}
	}
	for key, now := range later {
		if kind, values := compareChange(earlier[key], now); kind != 0 {
			deltas = append(deltas, Delta{Key: key, Kind: kind, Before: earlier[key], After: now, Values: values})
		}
	}
	slices.SortFunc(deltas, func(a, b Delta) int {
		return cmp.Or(cmp.Compare(a.Key.Address, b.Key.Address), cmp.Compare(a.Key.Deposed, b.Key.Deposed))
	})
	return deltas
}

func compareChange(then, now *evidence.Resource) (DeltaKind, []value.Difference) {
	switch {
	case then == nil:
		return Appeared, nil
	case then.Action != now.Action:
		return OtherAction, nil
	case then.Detail == nil || now.Detail == nil || !then.Detail.Planned.Present() || !now.Detail.Planned.Present():
		return 0, nil
	}
	values := slices.DeleteFunc(value.Diff(then.Detail.Planned, now.Detail.Planned), isSchemaChange)
	switch {
	case now.Action.Compares() && changesMorePaths(then.Detail, now.Detail):
		return OtherPaths, values
	case len(values) > 0:
		return OtherValues, values
	default:
		return 0, nil
	}
}

// isSchemaChange reports whether one plan lacks an attribute that the other leaves unset or unknown.
func isSchemaChange(d value.Difference) bool {
	lacks := func(one, other value.Value) bool {
		return one.Kind == value.Missing && (other.Kind == value.Unknown || other.Empty())
	}
	isAttribute := len(d.Path) > 0 && d.Path[len(d.Path)-1].Kind == value.Attribute
	return isAttribute && (lacks(d.Before, d.After) || lacks(d.After, d.Before))
}

func changesMorePaths(then, now *evidence.Detail) bool {
	if !then.Prior.Present() || !now.Prior.Present() {
		return false
	}
	earlier := value.Diff(then.Prior, then.Planned)
	return slices.ContainsFunc(value.Diff(now.Prior, now.Planned), func(found value.Difference) bool {
		// Any update makes computed values unknown, so one that a version adds shows nothing by itself.
		isNewComputed := then.Planned.At(found.Path).Kind == value.Missing && found.After.Kind == value.Unknown
		overlaps := func(d value.Difference) bool { return d.Path.Overlaps(found.Path) }
		return !isNewComputed && !slices.ContainsFunc(earlier, overlaps)
	})
}
