package document

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
)

// causes is a forest in which each knock-on change hangs under one of its causes.
type causes struct {
	roots     []*Change
	followers map[*Change][]*Change
	rootOf    map[*Change]*Change
	byAddress map[object]*Change
}

type object struct {
	unit    string
	address address.Instance
}

func traceCauses(changes []Change) *causes {
	forest := &causes{
		followers: map[*Change][]*Change{},
		rootOf:    map[*Change]*Change{},
		byAddress: map[object]*Change{},
	}
	for i := range changes {
		if c := &changes[i]; c.Deposed == "" {
			forest.byAddress[object{c.Unit, c.Address}] = c
		}
	}
	for i := range changes {
		if c := &changes[i]; forest.place(c) == c {
			forest.roots = append(forest.roots, c)
		}
	}
	return forest
}

// place returns a change's root. Of several causes it takes the one with the least harmless root,
// so that a change that a real edit needs is never put down to noise.
func (f *causes) place(c *Change) *Change {
	if root, met := f.rootOf[c]; met {
		return root
	}
	// A cycle meets this nil, and is broken there.
	f.rootOf[c] = nil
	var parent, root *Change
	for _, upstream := range c.CausedBy {
		cause := f.byAddress[object{c.Unit, upstream}]
		// What the baseline does not hold must not be folded away with its cause.
		if cause == nil || c.Verdict != diagnose.KnockOn || cause.Known != c.Known {
			continue
		}
		top := f.place(cause)
		if top == nil {
			continue
		}
		if root == nil || harm(top.Verdict) > harm(root.Verdict) {
			parent, root = cause, top
		}
	}
	if parent == nil {
		root = c
	} else {
		f.followers[parent] = append(f.followers[parent], c)
	}
	f.rootOf[c] = root
	return root
}
