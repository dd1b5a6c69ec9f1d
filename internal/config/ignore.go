package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/value"
)

// This file adds to a resource's ignore_changes.

// Block identifies a resource's block, which all its instances share. So do the calls of one module.
type Block *hcl.Block

// Block returns nil where the configuration lacks the resource.
func (r Resource) Block() Block {
	if !r.block.exists() {
		return nil
	}
	return r.block.parts[0]
}

// Ignore returns the edits that add the paths to ignore_changes. None of them may lead into a set. Its error is an *Obstacle.
func (r Resource) Ignore(paths []value.Path) ([]Edit, error) {
	if r.Downloaded() {
		return nil, &Obstacle{isDownloaded, callOf(r.module)}
	}
	if !r.block.exists() {
		return nil, &Obstacle{Reason: isNotFound}
	}
	var references []string
	for _, path := range paths {
		references = append(references, reference(path))
	}
	w := &rewriter{Tree: r.tree}
	if obstacle := w.ignore(r.block, slices.Compact(slices.Sorted(slices.Values(references)))); obstacle != nil {
		return nil, obstacle
	}
	return w.edits, nil
}

func reference(path value.Path) string {
	text := path[:1].String()
	for _, step := range path[1:] {
		if step.Kind == value.Key {
			text += "[" + quoted(step.Name) + "]"
		} else {
			text += strings.TrimPrefix(value.Path{{Name: "_"}, step}.String(), "_")
		}
	}
	return text
}

func (w *rewriter) ignore(resource block, references []string) *Obstacle {
	list := "[" + strings.Join(references, ", ") + "]"
	// Override files merge lifecycle blocks argument by argument.
	lifecycle := block{scope: resource.scope}
	for _, part := range resource.parts {
		for _, written := range (block{parts: []*hcl.Block{part}}).written("lifecycle") {
			lifecycle.parts = append(lifecycle.parts, written.AsHCLBlock())
		}
	}
	if ignored := lifecycle.argument("ignore_changes"); ignored != nil {
		tuple, isTuple := ignored.Expr.(*hclsyntax.TupleConsExpr)
		if !isTuple {
			return &Obstacle{"is under `ignore_changes = all` already", sourceAt(ignored.Range)}
		}
		var last hcl.Range
		if len(tuple.Exprs) > 0 {
			last = tuple.Exprs[len(tuple.Exprs)-1].Range()
		}
		return w.add(w.files[ignored.Range.Filename].addItems(tuple.Range(), last, references, true)...)
	}
	if lifecycle.exists() {
		in, body, _ := w.body(lifecycle)
		return w.add(in.addArgument(lifecycle.header(), body, "ignore_changes", list)...)
	}
	in, body, obstacle := w.body(resource)
	if obstacle != nil {
		return obstacle
	}
	text := "lifecycle {\n" + indentStep + "ignore_changes = " + list + "\n}"
	return w.add(in.addBlock(resource.header(), body, "lifecycle", text)...)
}
