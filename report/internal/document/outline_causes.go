package document

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
)

// causes is a forest in which each knock-on change hangs under one of its causes.
type causes struct {
	sources   []*Change
	followers map[*Change][]*Change
	sourceOf  map[*Change]*Change
	byAddress map[object]*Change
}

type object struct {
	unit    string
	address address.Instance
}

func traceCauses(changes []Change) *causes {
	forest := &causes{
		followers: map[*Change][]*Change{},
		sourceOf:  map[*Change]*Change{},
		byAddress: map[object]*Change{},
	}
	for i := range changes {
		if c := &changes[i]; c.Deposed == "" {
			forest.byAddress[object{c.Unit, c.Address}] = c
		}
	}
	for i := range changes {
		if c := &changes[i]; forest.place(c) == c {
			forest.sources = append(forest.sources, c)
		}
	}
	return forest
}

// place returns the change at the top of a change's tree. Of several causes it takes the one with the least harmless
// top, so that a change that a real edit needs is never attributed to noise.
func (f *causes) place(c *Change) *Change {
	if source, met := f.sourceOf[c]; met {
		return source
	}
	// A cycle meets this nil, and is broken there.
	f.sourceOf[c] = nil
	var parent, source *Change
	for _, dependency := range c.CausedBy {
		cause := f.byAddress[object{c.Unit, dependency}]
		// What the baseline does not hold must not be folded away with its cause.
		if cause == nil || c.Verdict != diagnose.KnockOn || cause.Known != c.Known {
			continue
		}
		top := f.place(cause)
		if top == nil {
			continue
		}
		if source == nil || harm(top.Verdict) > harm(source.Verdict) {
			parent, source = cause, top
		}
	}
	if parent == nil {
		source = c
	} else {
		f.followers[parent] = append(f.followers[parent], c)
	}
	f.sourceOf[c] = source
	return source
}

// below appends the knock-on changes of some changes, direct or not.
func (f *causes) below(found, changes []*Change) []*Change {
	for _, c := range changes {
		found = f.below(append(found, f.followers[c]...), f.followers[c])
	}
	return found
}
