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
func Diff(before, after Value) []Difference {
	var all []Difference
	EachDifference(before, after, func(d Difference) { all = append(all, d) })
	return all
}

// EachDifference is Diff for a caller that needs no list.
func EachDifference(before, after Value, visit func(Difference)) {
	if !Equal(before, after) {
		d := differ{visit: visit, known: fingerprints{}}
		d.descend(make(Path, 0, 8), before, after)
	}
}

type differ struct {
	visit func(Difference)
	known fingerprints
}

// descend reuses the path's memory between calls.
func (d *differ) descend(path Path, before, after Value) {
	if !before.Present() || !after.Present() {
		return
	}
	switch {
	case typesConflict(before, after):
		// The type is the difference, whatever lies below.
	case before.Kind == Map && after.Kind == Map:
		kind := after.keyKind(path)
		// Two states of one resource have the same attributes, which then need no looking up.
		if slices.Equal(before.Keys(), after.Keys()) {
			for i, key := range before.Keys() {
				if !sameLeaf(&before.Items()[i], &after.Items()[i]) {
					d.descend(append(path, Step{Kind: kind, Name: key}), before.Items()[i], after.Items()[i])
				}
			}
			return
		}
		for _, key := range UnionKeys(before, after) {
			d.descend(append(path, Step{Kind: kind, Name: key}), before.Field(key), after.Field(key))
		}
		return
	case !bothOrdered(before, after) && Equal(before, after):
		return
	case before.Kind == List && after.Kind == List && d.aligned(before.Items(), after.Items()):
		stepTo := after.Steps(path)
		for i := range before.Items() {
			d.descend(append(path, stepTo(i)), before.Items()[i], after.Items()[i])
		}
		return
	}
	d.visit(Difference{slices.Clip(append(Path(nil), path...)), before, after})
}

// sameLeaf shows most attributes of a resource to be equal without copying them.
func sameLeaf(a, b *Value) bool {
	return len(a.Items()) == 0 && len(b.Items()) == 0 && a.Kind == b.Kind && a.Text == b.Text && a.Type() == b.Type()
}

// bothOrdered reports whether two values are lists that are equal just when each position is.
func bothOrdered(a, b Value) bool {
	return a.Kind == List && b.Kind == List && a.Form != Set && b.Form != Set
}

// UnionKeys returns the keys of all the maps, sorted.
func UnionKeys(maps ...Value) []string {
	var keys []string
	for _, v := range maps {
		if !slices.Equal(keys, v.Keys()) {
			keys = append(keys, v.Keys()...)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// aligned reports whether no element moved, so that comparing by position hides nothing.
func (d *differ) aligned(before, after []Value) bool {
	if len(before) != len(after) {
		return false
	}
	if len(before) == 1 {
		return true
	}
	gone := map[uint64]bool{}
	var come []uint64
	for i := range before {
		if was, is := d.known.of(&before[i]), d.known.of(&after[i]); was != is {
			gone[was] = true
			come = append(come, is)
		}
	}
	return !slices.ContainsFunc(come, func(fingerprint uint64) bool { return gone[fingerprint] })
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
// Lists are skipped, since a view may hide or reorder their elements.
func Fits(view, full Value) bool {
	switch {
	case !full.Present():
		return true
	case view.Kind == Map && full.Kind == Map:
		for i, key := range view.Keys() {
			if !Fits(view.Items()[i], full.Field(key)) {
				return false
			}
		}
	case view.Kind == List && full.Kind == List && !view.Partial && len(view.Items()) == 1 && len(full.Items()) == 1:
		return Fits(view.Items()[0], full.Items()[0])
	case view.Scalar() && full.Scalar():
		return view.Text == full.Text || fitsAsHeredoc(view.Text, full.Text)
	}
	return true
}

// fitsAsHeredoc allows for the whitespace that the plan text loses at the ends of a heredoc's lines.
func fitsAsHeredoc(view, full string) bool {
	return strings.Contains(full, "\n") && slices.Equal(strings.Fields(view), strings.Fields(full))
}
