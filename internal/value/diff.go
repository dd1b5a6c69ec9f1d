package value

import (
	"slices"
	"strings"
)

// Difference is one path at which two values differ.
type Difference struct {
	Path          Path
	Before, After Value
}

// Diff lists where two values differ, as deep as their elements can be told apart.
// What is absent on either side is no difference.
func Diff(before, after Value) []Difference { return diff(nil, nil, before, after) }

func diff(found []Difference, path Path, before, after Value) []Difference {
	if !before.Present() || !after.Present() || Equal(before, after) {
		return found
	}
	switch {
	case before.Type != after.Type && before.Type != "" && after.Type != "":
	case before.Kind == Map && after.Kind == Map:
		kind := after.keyKind(path)
		for _, key := range UnionKeys(before, after) {
			found = diff(found, path.Child(Step{Kind: kind, Name: key}), before.Field(key), after.Field(key))
		}
		return found
	case before.Kind == List && after.Kind == List && aligned(before.Items, after.Items):
		stepTo := after.Steps(path)
		for i := range before.Items {
			found = diff(found, path.Child(stepTo(i)), before.Items[i], after.Items[i])
		}
		return found
	}
	return append(found, Difference{path, before, after})
}

// UnionKeys returns the keys of all the maps, sorted.
func UnionKeys(maps ...Value) []string {
	var keys []string
	for _, v := range maps {
		keys = append(keys, v.Keys...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// aligned reports whether no element moved, so that comparing by position hides nothing.
func aligned(before, after []Value) bool {
	if len(before) != len(after) {
		return false
	}
	if len(before) == 1 {
		return true
	}
	differing := 0
	for i := range before {
		if !Roughly(before[i], after[i]) {
			differing++
		}
	}
	rest, _ := Unmatched(before, after, Roughly)
	return len(rest) == differing
}

// Inside lists the differences within two strings that both hold JSON, or that the plan text rendered.
func Inside(before, after Value) []Difference {
	left, leftOK := before.Content()
	right, rightOK := after.Content()
	if !leftOK || !rightOK {
		return nil
	}
	return Diff(left, right)
}

// Fits reports whether a full value could be the one that a partial view shows.
// Lists are passed over, since a view may hide or reorder their elements.
func Fits(view, full Value) bool {
	switch {
	case !full.Present():
		return true
	case view.Kind == Map && full.Kind == Map:
		for i, key := range view.Keys {
			if !Fits(view.Items[i], full.Field(key)) {
				return false
			}
		}
	case view.Kind == List && full.Kind == List && !view.Partial && len(view.Items) == 1 && len(full.Items) == 1:
		return Fits(view.Items[0], full.Items[0])
	case view.Scalar() && full.Scalar():
		// A heredoc in the plan text loses the whitespace at the ends of its lines.
		return view.Text == full.Text || strings.Contains(full.Text, "\n") && slices.Equal(strings.Fields(view.Text), strings.Fields(full.Text))
	}
	return true
}
