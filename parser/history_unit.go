package parser

import (
	"maps"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// withHistoryUnit joins a recorded plan that has no unit to the one unit of an earlier recording that may be of its
// state. `tftrace run` names the unit of a plan under -chdir or in a workspace, and `tftrace plan` does not.
func withHistoryUnit(units map[string][]*tracelog.Run) map[string][]*tracelog.Run {
	plans := units[""]
	if len(plans) == 0 || plans[0].Recording == nil {
		return units
	}
	var matching []string
	for unit, runs := range units {
		isLater := func(run *tracelog.Run) bool { return run.Recording == nil || run.File >= plans[0].File }
		if len(runs) > 0 && !slices.ContainsFunc(runs, isLater) && mayShareState(runs[len(runs)-1], plans[0]) {
			matching = append(matching, unit)
		}
	}
	if len(matching) != 1 {
		return units
	}
	joined := maps.Clone(units)
	delete(joined, matching[0])
	joined[""] = nil
	for _, run := range units[matching[0]] {
		renamed := *run
		renamed.Unit = ""
		joined[""] = append(joined[""], &renamed)
	}
	joined[""] = append(joined[""], plans...)
	return joined
}

// mayShareState is the first test. splitEarlier still parts two states by their objects' ids.
func mayShareState(earlier, later *tracelog.Run) bool {
	if earlier.State.Lineage != "" && later.State.Lineage != "" {
		return earlier.State.Lineage == later.State.Lineage
	}
	addresses := map[address.Instance]bool{}
	for _, object := range earlier.Objects {
		addresses[object.Address] = true
	}
	return slices.ContainsFunc(later.Objects, func(object *tracelog.Object) bool { return addresses[object.Address] })
}
