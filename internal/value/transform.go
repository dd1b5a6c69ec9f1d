package value

import "slices"

// This file builds changed copies of a value. No function here writes to the value that it is given.

// MapItems returns a copy of a list or a map with what change returns for each item.
func (v Value) MapItems(change func(i int, item Value) Value) Value {
	if len(v.Items()) == 0 {
		return v
	}
	items := make([]Value, len(v.Items()))
	for i, item := range v.Items() {
		items[i] = change(i, item)
	}
	return v.WithItems(items)
}

// MapKeys returns a copy of a map with each key renamed. Of two keys that get one name, the later wins.
func (v Value) MapKeys(rename func(key string) string) Value {
	if len(v.Keys()) == 0 {
		return v
	}
	entries := make(map[string]Value, len(v.Keys()))
	for i, key := range v.Keys() {
		entries[rename(key)] = v.Items()[i]
	}
	sorted := MapOf(entries)
	return v.WithEntries(sorted.Keys(), sorted.Items())
}

// Transform returns a copy with what change returns for the value and for each one within it, children first.
// For ["a", "b"] it is given "a", then "b", then the list of the two results.
func (v Value) Transform(change func(Value) Value) Value {
	return change(v.MapItems(func(_ int, item Value) Value { return item.Transform(change) }))
}

// SetField returns a copy of a map with the item under the key, which may be new. A Missing item removes the key.
// Anything but a map counts as an empty one.
func (v Value) SetField(key string, item Value) Value {
	entries := make(map[string]Value, len(v.Keys())+1)
	for i, existing := range v.Keys() {
		entries[existing] = v.Items()[i]
	}
	entries[key] = item
	if item.Kind == Missing {
		delete(entries, key)
	}
	changed := MapOf(entries)
	changed.Form = v.Form
	return changed
}

// Set is With for a path whose last key is to be added or removed, as SetField does: tags["team"].
func (v Value) Set(path Path, item Value) Value {
	if len(path) == 0 {
		return item
	}
	parentPath, last := path[:len(path)-1], path[len(path)-1]
	if parent := v.At(parentPath); parent.Kind == Map {
		return v.With(parentPath, parent.SetField(last.Name, item))
	}
	return v.With(path, item)
}

// Replacement is a value to put at a path.
type Replacement struct {
	Path  Path
	Value Value
}

// With returns a copy in which the value at path is replaced. A path that leads nowhere changes nothing.
func (v Value) With(path Path, replacement Value) Value {
	return v.WithAll([]Replacement{{path, replacement}})
}

// WithAll is With for each replacement in turn, but copies each container only once.
func (v Value) WithAll(replacements []Replacement) Value {
	// A container's items are known by the address of the first.
	copied := map[*Value]bool{}
	for _, r := range replacements {
		v = v.replaced(r.Path, r.Value, copied)
	}
	return v
}

func (v Value) replaced(path Path, replacement Value, copied map[*Value]bool) Value {
	if len(path) == 0 {
		return replacement
	}
	i := path[0].Index
	found := v.Kind == List && i < len(v.Items())
	if path[0].Named() {
		i, found = slices.BinarySearch(v.Keys(), path[0].Name)
	}
	if !found {
		return v
	}
	if !copied[&v.Items()[0]] {
		v = v.WithItems(slices.Clone(v.Items()))
		copied[&v.Items()[0]] = true
	}
	v.Items()[i] = v.Items()[i].replaced(path[1:], replacement, copied)
	return v
}
