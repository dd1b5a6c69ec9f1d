package planjson

import (
	"slices"
	"strconv"

	"github.com/tftrace/tftrace/internal/value"
)

// withUnknowns puts the unknowns, which the JSON lists in a tree of their own, into a value.
func withUnknowns(known, unknown value.Value) value.Value {
	switch {
	case unknown.Kind == value.Bool && unknown.Text == "true":
		return value.Of(value.Unknown)
	case unknown.Kind == value.List && known.Kind == value.List:
		for i := range min(len(known.Items), len(unknown.Items)) {
			known.Items[i] = withUnknowns(known.Items[i], unknown.Items[i])
		}
	case unknown.Kind == value.Map && known.Kind == value.Map && len(unknown.Keys) > 0:
		entries := map[string]value.Value{}
		for _, key := range value.UnionKeys(known, unknown) {
			if entry := withUnknowns(known.Field(key), unknown.Field(key)); entry.Kind != value.Missing {
				entries[key] = entry
			}
		}
		return value.MapOf(entries)
	}
	return known
}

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

// Paths reads a list in the form of replace_paths: [["rule", 0, "port"]].
func Paths(list value.Value) []value.Path {
	var paths []value.Path
	for _, steps := range list.Items {
		var path value.Path
		for _, step := range steps.Items {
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
