package value

import "slices"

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
	found := v.Kind == List && i < len(v.Items)
	if path[0].Named() {
		i, found = slices.BinarySearch(v.Keys, path[0].Name)
	}
	if !found {
		return v
	}
	if !copied[&v.Items[0]] {
		v.Items = slices.Clone(v.Items)
		copied[&v.Items[0]] = true
	}
	v.Items[i] = v.Items[i].replaced(path[1:], replacement, copied)
	return v
}
