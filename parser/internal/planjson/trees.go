package planjson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// withUnknowns puts the unknowns, which the JSON lists in a tree of their own, into a value.
func (d *decoder) withUnknowns(known value.Value, unknown gjson.Result) value.Value {
	switch {
	case unknown.Type == gjson.True:
		return value.Of(value.Unknown)
	case !marksAny(unknown):
	case unknown.IsArray() && known.Kind == value.List:
		for index, marks := range unknown.ForEach {
			if i := int(index.Num); i < len(known.Items()) {
				known.Items()[i] = d.withUnknowns(known.Items()[i], marks)
			}
		}
	case unknown.IsObject() && known.Kind == value.Map:
		return d.withUnknownEntries(known, unknown)
	}
	return known
}

// withUnknownEntries also adds the keys whose whole value is unknown, which the JSON leaves out.
func (d *decoder) withUnknownEntries(known value.Value, unknown gjson.Result) value.Value {
	var added []string
	for key, marks := range unknown.ForEach {
		if i, found := slices.BinarySearch(known.Keys(), key.Str); found {
			known.Items()[i] = d.withUnknowns(known.Items()[i], marks)
		} else if marks.Type == gjson.True {
			added = append(added, key.Str)
		}
	}
	if len(added) == 0 {
		return known
	}
	keys := slices.Concat(known.Keys(), added)
	slices.Sort(keys)
	keys = slices.Compact(keys)
	items, rest := make([]value.Value, len(keys)), 0
	for i, key := range keys {
		items[i] = value.Of(value.Unknown)
		if rest < len(known.Keys()) && known.Keys()[rest] == key {
			items[i] = known.Items()[rest]
			rest++
		}
	}
	// No key is repeated.
	whole, _ := d.MapFrom(keys, items)
	return whole
}

// marksAny saves walking a tree that marks nothing, as most do.
func marksAny(tree gjson.Result) bool { return strings.Contains(tree.Raw, "true") }

// truePaths lists the marked leaves of a tree that also holds false and empty containers.
func truePaths(tree value.Value) []value.Path {
	var paths []value.Path
	tree.Walk(func(path value.Path, v value.Value) bool {
		if v.Kind == value.Bool && v.Text == "true" {
			paths = append(paths, slices.Clone(path))
		}
		return true
	})
	return paths
}

// decoder decodes the values of one plan. The instances of a resource mostly have the very same marks, and share them.
type decoder struct {
	value.JSONDecoder
	marks map[string][]value.Path
}

func (d *decoder) markedPaths(tree gjson.Result) []value.Path {
	if !marksAny(tree) {
		return nil
	}
	paths, known := d.marks[tree.Raw]
	if !known {
		marks := d.Decode(tree)
		paths = slices.Clip(truePaths(marks))
		// Marks that cannot be read may be anywhere.
		if !marks.Present() {
			paths = []value.Path{nil}
		}
		d.marks[tree.Raw] = paths
	}
	return paths
}

func (d *decoder) values(c change) (before, after value.Value) {
	before = d.Decode(c.before)
	if c.after.Raw == c.before.Raw && !marksAny(c.unknown) {
		return before, before
	}
	return before, d.withUnknowns(d.Decode(c.after), c.unknown)
}

func (d *decoder) detail(c change) *evidence.Detail {
	detail := &evidence.Detail{MarksKnown: c.afterSensitive.Exists() || c.beforeSensitive.Exists()}
	detail.Prior, detail.Planned = d.values(c)
	detail.Fidelity = evidence.Exact
	detail.PriorMarks = d.markedPaths(c.beforeSensitive)
	detail.PlannedMarks = d.markedPaths(c.afterSensitive)
	detail.ReplacePaths = Paths(d.Decode(c.replacePaths))
	return detail
}

// Paths reads a list in the form of replace_paths: [["rule", 0, "port"]].
func Paths(list value.Value) []value.Path {
	var paths []value.Path
	for _, steps := range list.Items() {
		var path value.Path
		for _, step := range steps.Items() {
			if index, err := strconv.Atoi(step.Text); err == nil && index >= 0 && step.Kind == value.Number {
				path = append(path, value.Step{Kind: value.Index, Index: index})
			} else if step.Kind == value.String {
				path = append(path, value.Step{Name: step.Text})
			} else {
				break // a set's element has no index
			}
		}
		paths = append(paths, path)
	}
	return paths
}
