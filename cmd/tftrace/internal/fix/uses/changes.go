package uses

import (
	"slices"
	"strings"
)

// This file describes which parts of a value a patch changes.

// change says that a patch changes the part of a value at a path.
type change struct {
	patch int
	// path has its steps in order, each followed by endOfStep. It is empty for the whole value.
	path string
	// The rest are as in Use.
	key                           string
	direct, computed, viaResource bool
}

// The steps that are no name.
const (
	endOfStep = "\x00"
	anyItem   = "\x01" // an element of a list or a set
	anyKey    = "\x02" // an element of a map
	keySet    = "\x03" // stands for which keys a map has
)

// changes are all those of one value.
type changes []change

func (c change) firstStep() (step, rest string) {
	step, rest, _ = strings.Cut(c.path, endOfStep)
	return step, rest
}

// names returns the path as an Attribute has it, as far as it is known.
func (c change) names() []string {
	var names []string
	for step := range strings.SplitSeq(strings.TrimSuffix(c.path, endOfStep), endOfStep) {
		switch step {
		case "", anyKey, keySet:
			return names
		case anyItem:
		default:
			names = append(names, step)
		}
	}
	return names
}

// each returns the changes that edit keeps, as it leaves them, and each once.
func (all changes) each(edit func(*change) bool) changes {
	var kept changes
	seen := map[change]bool{}
	for _, c := range all {
		if edit(&c) && !seen[c] {
			kept, seen[c] = append(kept, c), true
		}
	}
	return kept
}

// under returns the changes of a collection that holds the value at a step.
func (all changes) under(step string) changes {
	return all.each(func(c *change) bool {
		c.path = step + endOfStep + c.path
		return true
	})
}

// member returns the changes of what the value holds at a step.
func (all changes) member(wanted string) changes {
	return all.each(func(c *change) bool {
		step, rest := c.firstStep()
		mayMatch := c.path == "" || step == wanted || step == anyItem || step == anyKey || wanted == anyKey
		c.path = rest
		return mayMatch && step != keySet
	})
}

// keys returns the changes to which keys a map has, or to how many elements a list has.
func (all changes) keys() changes {
	return all.each(func(c *change) bool {
		step, _ := c.firstStep()
		isKeys := c.path == "" || step == keySet
		c.path = ""
		return isKeys
	})
}

// iterationKeys is keys for a loop, where the key of a set's element is the element.
func (all changes) iterationKeys() changes {
	return slices.Concat(all.keys(), all.each(func(c *change) bool {
		step, rest := c.firstStep()
		c.path = rest
		return step == anyItem
	}))
}

// whole returns the changes of a value that is made of this one, unaltered: its JSON, for example.
func (all changes) whole() changes {
	return all.each(func(c *change) bool {
		c.path = ""
		return true
	})
}

// result returns the changes of a value that is computed from this one.
func (all changes) result() changes {
	return all.each(func(c *change) bool {
		c.path, c.computed = "", true
		return true
	})
}

// referenced returns the changes as a reference to the value sees them.
func (all changes) referenced() changes {
	return all.each(func(c *change) bool {
		c.direct = false
		return true
	})
}

// elements returns the changes of a list of the value's elements. With flatten, nested lists give their own.
func (all changes) elements(flatten bool) changes {
	items := all.member(anyKey).each(func(c *change) bool {
		for flatten && strings.HasPrefix(c.path, anyItem) {
			_, c.path = c.firstStep()
		}
		return true
	})
	return slices.Concat(all.keys(), items.under(anyItem))
}
