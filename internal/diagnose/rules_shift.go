package diagnose

import (
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// IndexShift is the cause of a `count` list whose elements moved.
const IndexShift Cause = "count-index-shift"

// indexShift is tested on all instances of a list together, by findShifts.
var indexShift = Rule{
	Cause: IndexShift, Title: "a count list shifted", UnprovedTitle: "looks like an edit that shifted a count list",
	FalsePositive: "values that are worked out from `count.index`",
	Advice: Advice{Text: "If you removed, added or reordered elements, " +
		"change `count` to `for_each` and add these blocks. " +
		"For each `KEY_n`, write the key of the element that is now at index n. Then plan again, " +
		"and apply only if no object that stays is replaced."},
}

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

// findShifts classifies the instances that are planned to take the values that a neighbour has now.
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
	paths := changingPaths(instances, indexes)
	if len(paths) == 0 {
		return nil
	}
	holders, sources := map[string][]int{}, map[int]int{}
	for _, index := range indexes {
		if detail := instances[index].Detail; detail != nil && detail.Prior.Kind == value.Map {
			key := valuesAt(detail.Prior, paths)
			holders[key] = append(holders[key], index)
		}
	}
	for _, index := range indexes {
		if detail := instances[index].Detail; detail != nil && detail.Planned.Kind == value.Map {
			if found := holders[valuesAt(detail.Planned, paths)]; len(found) == 1 && found[0] != index {
				sources[index] = found[0]
			}
		}
	}
	resized := slices.ContainsFunc(indexes, func(index int) bool { return !instances[index].Action.Compares() })
	// One match in a list that keeps its length may be chance.
	byChance := len(sources) < 2 && !resized
	if byChance || mayBeArithmetic(instances, sources, paths, resized) {
		return nil
	}
	continueToTheEnd(instances, indexes, sources)
	return sources
}

// changingPaths lists the causing attributes whose planned values are known.
func changingPaths(instances map[int]*Finding, indexes []int) []value.Path {
	var paths []value.Path
	for _, index := range indexes {
		for _, d := range instances[index].Differences {
			known := !d.Planned.Contains(value.Unknown) && !d.Planned.Contains(value.Masked)
			if d.Causing && known && len(paths) < maxConsidered && !slices.ContainsFunc(paths, d.Path.Same) {
				paths = append(paths, d.Path)
			}
		}
	}
	return paths
}

// mayBeArithmetic reports whether an edit of `base` in `base + count.index` would explain the matches as well.
// Moved blocks would then give each object to another instance.
func mayBeArithmetic(instances map[int]*Finding, sources map[int]int, paths []value.Path, resized bool) bool {
	allNumbers, steps := true, map[int]bool{}
	for index := range sources {
		own := instances[index].Detail
		for _, path := range paths {
			if withoutDigits(own.Prior.At(path).Scalars()) != withoutDigits(own.Planned.At(path).Scalars()) {
				return false
			}
		}
		prior, priorErr := strconv.Atoi(own.Prior.At(paths[0]).Text)
		planned, plannedErr := strconv.Atoi(own.Planned.At(paths[0]).Text)
		allNumbers, steps[planned-prior] = allNumbers && priorErr == nil && plannedErr == nil, true
	}
	countsUp := allNumbers && len(steps) == 1
	// Numbered names or subnets in a list that shrinks or grows are a list after all, unless each object keeps a value
	// of its own.
	return !resized || countsUp || keepsOwnValue(instances, sources)
}

func withoutDigits(texts []string) string {
	return strings.Join(strings.FieldsFunc(strings.Join(texts, " "), unicode.IsDigit), "")
}

// keepsOwnValue reports whether an instance keeps a configured value that its neighbour does not have.
func keepsOwnValue(instances map[int]*Finding, sources map[int]int) bool {
	for index, source := range sources {
		own, neighbour := instances[index].Detail, instances[source].Detail
		for i, name := range own.Config.Keys() {
			configured := own.Config.Items()[i]
			if hasContent(configured) && value.Equal(configured, own.Prior.Field(name)) &&
				!value.Roughly(configured, neighbour.Prior.Field(name)) {
				return true
			}
		}
	}
	return false
}

// continueToTheEnd adds the instance at the list's end, which is created or deleted, and whose values the evidence may
// lack.
func continueToTheEnd(instances map[int]*Finding, indexes []int, sources map[int]int) {
	for _, index := range indexes {
		neighbour, continues := sources[index-1]
		own, next := instances[index], instances[neighbour+1]
		if _, known := sources[index]; known || !continues || next == nil {
			continue
		}
		lacksValues := next.Detail == nil || own.Detail == nil
		if lacksValues && (next.Action == evidence.Delete || own.Action == evidence.Create) {
			sources[index] = neighbour + 1
		}
	}
}

func valuesAt(state value.Value, paths []value.Path) string {
	var key []byte
	for _, path := range paths {
		key = binary.BigEndian.AppendUint64(key, state.At(path).Fingerprint())
	}
	return string(key)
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
		if (!takes && !stays) || finding.Cause == Tainted || finding.Cause == Requested {
			continue
		}
		finding.Shift, finding.Otherwise = shift, nil
		finding.Result = indexShift.label(realChange(
			"The elements of a list moved, so with `count` each instance is planned to take over its " +
				"neighbour's values.").provedIf(finding.Proved))
		for i := range finding.Differences {
			if finding.Differences[i].Causing {
				finding.Differences[i].Result = finding.Result
			}
		}
	}
}
