package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Shift is a `count` list in which the elements moved, so that instances take over their neighbours' values.
type Shift struct {
	// List is the address that has the count: a resource's, or a module's.
	List string
	// Moves maps the old index of each element that stays to its new one.
	Moves map[int]int
	// Destroyed are the old indexes of objects that are destroyed although their elements stay.
	Destroyed []int
}

type list struct{ unit, before, after string }

// findShifts judges the instances that are planned to take the values that a neighbour has now.
func findShifts(findings []Finding, run *evidence.Run) {
	lists := map[list]map[int]*Finding{}
	for i := range findings {
		if before, index, after, ok := findings[i].Address.LastIndex(); ok && findings[i].Deposed == "" {
			key := list{findings[i].Unit, before, after}
			if lists[key] == nil {
				lists[key] = map[int]*Finding{}
			}
			lists[key][index] = &findings[i]
		}
	}
	unchanged := map[list][]int{}
	for _, resource := range run.Resources {
		if before, index, after, ok := resource.Address.LastIndex(); ok && resource.Action == evidence.NoOp {
			key := list{resource.Unit, before, after}
			unchanged[key] = append(unchanged[key], index)
		}
	}
	for key, instances := range lists {
		if sources := sourcesIn(instances); len(sources) > 0 {
			markShift(&Shift{List: key.before, Moves: map[int]int{}}, instances, sources, unchanged[key])
		}
	}
}

// sourcesIn maps each index to the one whose present values it is planned to take.
func sourcesIn(instances map[int]*Finding) map[int]int {
	indexes := slices.Sorted(maps.Keys(instances))
	var paths []value.Path
	for _, index := range indexes {
		for _, d := range instances[index].Differences {
			if d.Root && !d.Planned.Contains(value.Unknown) && !d.Planned.Contains(value.Masked) && len(paths) < maxWeighed && !slices.ContainsFunc(paths, d.Path.Same) {
				paths = append(paths, d.Path)
			}
		}
	}
	holders, sources := map[string][]int{}, map[int]int{}
	for _, index := range indexes {
		if detail := instances[index].Detail; detail != nil && detail.Prior.Kind == value.Map {
			key := valuesAt(detail.Prior, paths)
			holders[key] = append(holders[key], index)
		}
	}
	for _, index := range indexes {
		if detail := instances[index].Detail; detail != nil && detail.Planned.Kind == value.Map && len(paths) > 0 {
			if found := holders[valuesAt(detail.Planned, paths)]; len(found) == 1 && found[0] != index {
				sources[index] = found[0]
			}
		}
	}
	// One match in a list that keeps its length may be chance.
	resized := slices.ContainsFunc(indexes, func(index int) bool { return !instances[index].Action.Compares() })
	if len(sources) < 2 && !resized {
		return nil
	}
	// The instance at the list's end is created or deleted, and the evidence may lack its values.
	for _, index := range indexes {
		neighbour, continues := sources[index-1]
		end := instances[neighbour+1]
		if _, known := sources[index]; continues && !known && end != nil && (end.Detail == nil || instances[index].Detail == nil) && (end.Action == evidence.Delete || instances[index].Action == evidence.Create) {
			sources[index] = neighbour + 1
		}
	}
	return sources
}

func valuesAt(state value.Value, paths []value.Path) string {
	var key strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&key, "%x,", state.At(path).Fingerprint())
	}
	return key.String()
}

func markShift(shift *Shift, instances map[int]*Finding, sources map[int]int, unchanged []int) {
	for _, index := range unchanged {
		shift.Moves[index] = index
	}
	for to, from := range sources {
		shift.Moves[from] = to
	}
	for _, index := range slices.Sorted(maps.Keys(instances)) {
		finding := instances[index]
		_, takes := sources[index]
		_, stays := shift.Moves[index]
		if stays && (finding.Action == evidence.Replace || finding.Action == evidence.Delete) {
			shift.Destroyed = append(shift.Destroyed, index)
		}
		if !takes && !stays || finding.Cause == Tainted || finding.Cause == Requested {
			continue
		}
		finding.Shift = shift
		finding.Judgement = asked(IndexShift, "The elements of a list moved, so with `count` each instance is planned to take over its neighbour's values.")
		for i := range finding.Differences {
			if finding.Differences[i].Root {
				finding.Differences[i].Judgement = finding.Judgement
			}
		}
	}
}
