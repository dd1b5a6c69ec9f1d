// Package uses finds everything whose value depends on some text of a configuration.
//
// A plan cannot tell: it shows nothing of unknown values, provisioners, other workspaces or what -target leaves out.
// So this package follows references and evaluates nothing. Both branches of a condition count, and so does a block
// whose count is 0. It may find a use too many, and never one too few.
package uses

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/internal/config"
)

// Span is a range of bytes that changes. It is empty where text is inserted, or was removed.
type Span struct {
	// File starts at the root module.
	File       string
	Start, End int
	// Names are the arguments or object keys that come or go at an empty span.
	Names []string
}

func (s Span) overlaps(r hcl.Range) bool { return s.Start < r.End.Byte && r.Start.Byte < s.End }

func (s Span) covers(r hcl.Range) bool { return s.Start <= r.Start.Byte && r.End.Byte <= s.End }

func (s Span) startsIn(r hcl.Range) bool { return r.Start.Byte <= s.Start && s.Start <= r.End.Byte }

// BlockID is the same for all instances of a block, by whichever module call, root module or link it is reached.
type BlockID struct {
	file   string
	offset int
}

// Attribute is a place in every instance of a block. Its path has names alone: rule[0].port is rule, port.
type Attribute struct {
	Block BlockID
	Path  []string
}

// Overlaps reports whether one attribute is the other, or lies within it.
func (a Attribute) Overlaps(other Attribute) bool {
	for i := range min(len(a.Path), len(other.Path)) {
		if a.Path[i] != other.Path[i] {
			return false
		}
	}
	return a.Block == other.Block
}

// Patch is text that changes.
type Patch struct {
	Spans []Span
	// Fixes are the attributes that the patch is meant to change.
	Fixes []Attribute
}

// Use is a place whose value may change with a patch.
type Use struct {
	Attribute
	// Name is the block's address without keys, such as module.db.aws_vpc.main or output.id, or else its type.
	Name string
	// Key is set where only one instance of a for_each gets the value.
	Key    string
	Source config.Source
	// Meta is set for what is neither an attribute of a resource nor an output: count, a provisioner, a provider.
	Meta bool
	// Direct is set where the patch is written in this very argument.
	Direct bool
	// Computed is set where the value does not arrive as it is written, as in "https://${var.host}".
	Computed bool
	// ViaResource is set where the value comes from an attribute of a resource that the patch changes.
	ViaResource bool
}

// Found is what one patch reaches.
type Found struct {
	Uses []Use
	// Variables are the blocks of the variables that get another value.
	Variables []hcl.Range
}

// Find returns what each patch reaches in the planned root module and in every other that shares a file with it.
func (p *Project) Find(patches []Patch) ([]Found, error) {
	if err := p.search(patches); err != nil {
		return nil, err
	}
	found := make([]Found, len(patches))
	for _, in := range p.roots {
		t := p.newTracer(in, patches, found)
		t.module(in.tree.Root, "")
		t.unit()
	}
	return found, nil
}

// FindHere is Find for the planned root module alone.
func (p *Project) FindHere(patches []Patch) []Found {
	found := make([]Found, len(patches))
	p.newTracer(p.roots[0], patches, found).module(p.roots[0].tree.Root, "")
	return found
}

// BlockID identifies a block of the planned root module. It is zero for one that does not exist.
func (p *Project) BlockID(b config.Block) BlockID { return p.roots[0].blockID(b) }
