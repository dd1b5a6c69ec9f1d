package repro

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/value"
)

// This file drops what the diff does not need: the private bytes, then arguments and computed values,
// then what lies within those left.

func shrink(s testCase, schema *value.Schema, keepsDiff diffCheck) testCase {
	accept := func(candidate testCase) bool {
		candidate, same := keepsDiff(candidate)
		if same {
			s = candidate
		}
		return same
	}
	if s.private.entries.Present() {
		public := s
		public.private = privateData{}
		accept(public)
	}
	for depth := 1; ; depth++ {
		paths, goesDeeper := s.droppable(schema, nil, depth)
		// Arguments that need each other can only go together, and what failed beside one may go once that has.
		for range 2 {
			before := len(paths)
			asManyAsPossible(paths, func(group []value.Path) bool { return accept(s.without(schema, group)) })
			if paths, goesDeeper = s.droppable(schema, nil, depth); len(paths) == before {
				break
			}
		}
		if !goesDeeper {
			return s
		}
	}
}

// droppable lists what could be left out at a depth below the object at path, and says whether anything lies deeper.
// It stays out of sets, whose elements in the configuration and in the state cannot be paired.
func (s testCase) droppable(schema *value.Schema, path value.Path, depth int) (paths []value.Path, goesDeeper bool) {
	members := value.Members(schema)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		m, at := members[name], path.Child(value.Step{Name: name})
		config, state := s.config.At(at), s.state.At(at)
		isBlank := (config.Unset() || value.Equal(config, unsetValue(m))) && (state.Unset() || state.Empty())
		if isBlank || s.marks.touches(at) {
			continue
		}
		hasKeys := m.Nested == nil && (config.Form == value.Dictionary || state.Form == value.Dictionary)
		objects := objectsOf(m, at, config, state)
		if depth == 1 {
			goesDeeper = goesDeeper || hasKeys || len(objects) > 0
			// SDKv2 takes an object without an id for one that does not exist.
			if isID := len(at) == 1 && name == "id"; !isID && !m.Required() {
				paths = append(paths, at)
			}
			continue
		}
		if hasKeys && depth == 2 {
			for _, key := range value.UnionKeys(config, state) {
				paths = append(paths, at.Child(value.Step{Kind: value.Key, Name: key}))
			}
		}
		for _, object := range objects {
			inner, deeper := s.droppable(m.Nested, object, depth-1)
			paths = append(paths, inner...)
			goesDeeper = goesDeeper || deeper
		}
	}
	return paths, goesDeeper
}

// objectsOf returns the paths of a nested member's objects.
func objectsOf(m value.Member, path value.Path, config, state value.Value) []value.Path {
	if m.Single() {
		return []value.Path{path}
	}
	var paths []value.Path
	if m.Nesting == tfjson.SchemaNestingModeList {
		for i := range max(len(config.Items()), len(state.Items())) {
			paths = append(paths, path.Child(value.Step{Kind: value.Index, Index: i}))
		}
	}
	return paths
}

// without leaves the paths out of the configuration and of the state.
func (s testCase) without(schema *value.Schema, paths []value.Path) testCase {
	for _, object := range []*value.Value{&s.config, &s.state} {
		for _, path := range paths {
			if path[len(path)-1].Kind == value.Key {
				*object = object.Set(path, value.Of(value.Missing))
			} else {
				*object = object.With(path, unsetAt(schema, path))
			}
		}
	}
	return s
}

func unsetAt(schema *value.Schema, path value.Path) value.Value {
	var last value.Member
	for _, step := range path {
		if step.Kind == value.Attribute && schema != nil {
			last = value.MemberOf(schema, step.Name)
			schema = last.Nested
		}
	}
	return unsetValue(last)
}
