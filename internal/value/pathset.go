package value

// PathSet holds paths as a tree, so that a question about all of them need not visit each.
// The zero PathSet is empty.
type PathSet struct {
	// ends says that a path ends here.
	ends bool
	// below has a step's Attribute form for a name, and no Index for SomeIndex.
	below map[Step]*PathSet
}

// NewPathSet returns the set of the paths.
func NewPathSet(paths []Path) *PathSet {
	set := &PathSet{}
	for _, path := range paths {
		set.Add(path)
	}
	return set
}

func (s Step) asKey() Step {
	switch {
	case s.Named():
		return Step{Name: s.Name}
	case s.Kind == SomeIndex:
		return Step{Kind: SomeIndex}
	default:
		return Step{Kind: Index, Index: s.Index}
	}
}

// Add puts a path into the set.
func (s *PathSet) Add(path Path) {
	for _, step := range path {
		if s.below == nil {
			s.below = map[Step]*PathSet{}
		}
		key := step.asKey()
		if s.below[key] == nil {
			s.below[key] = &PathSet{}
		}
		s = s.below[key]
	}
	s.ends = true
}

// Overlaps reports whether the path overlaps any in the set.
func (s *PathSet) Overlaps(path Path) bool {
	switch {
	case s == nil:
		return false
	case s.ends:
		return true
	case len(path) == 0:
		return len(s.below) > 0
	}
	step, rest := path[0], path[1:]
	if step.Kind == SomeIndex {
		for other, below := range s.below {
			if !other.Named() && below.Overlaps(rest) {
				return true
			}
		}
		return false
	}
	if step.Kind == Index && s.below[Step{Kind: SomeIndex}].Overlaps(rest) {
		return true
	}
	return s.below[step.asKey()].Overlaps(rest)
}
