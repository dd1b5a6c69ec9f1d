package edit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/value"
)

// This file adds to a resource's ignore_changes.

// Declaration returns a resource's block, which all its instances share, and so do the calls of one module.
// It is nil where the configuration lacks the resource.
func Declaration(r config.Resource) *hcl.Block {
	if !r.Block.Exists() {
		return nil
	}
	return r.Block.Parts[0]
}

// Ignore returns the edits that add the paths to ignore_changes. None of them may lead into a set. Its
// error is a *NotEditableError.
func Ignore(r config.Resource, paths []value.Path) ([]Edit, error) {
	if r.Downloaded() {
		return nil, &NotEditableError{isDownloaded, config.CallOf(r.Module)}
	}
	if !r.Block.Exists() {
		return nil, &NotEditableError{Reason: isNotFound}
	}
	var references []string
	for _, path := range paths {
		references = append(references, reference(path))
	}
	w := &rewriter{Tree: r.Tree}
	if failure := w.ignore(r.Block, slices.Compact(slices.Sorted(slices.Values(references)))); failure != nil {
		return nil, failure
	}
	return w.edits, nil
}

func reference(path value.Path) string {
	text := path[:1].String()
	for _, step := range path[1:] {
		if step.Kind == value.Key {
			text += "[" + literal(value.Str(step.Name)) + "]"
		} else {
			text += strings.TrimPrefix(value.Path{{Name: "_"}, step}.String(), "_")
		}
	}
	return text
}

func (w *rewriter) ignore(resource config.Block, references []string) *NotEditableError {
	list := "[" + strings.Join(references, ", ") + "]"
	// Override files merge lifecycle blocks argument by argument.
	lifecycle := config.Block{Scope: resource.Scope}
	for _, part := range resource.Parts {
		for _, written := range (config.Block{Parts: []*hcl.Block{part}}).Written("lifecycle") {
			lifecycle.Parts = append(lifecycle.Parts, written.AsHCLBlock())
		}
	}
	if ignored := lifecycle.Argument("ignore_changes"); ignored != nil {
		tuple, isTuple := ignored.Expr.(*hclsyntax.TupleConsExpr)
		if !isTuple {
			return &NotEditableError{"is under `ignore_changes = all` already", config.SourceAt(ignored.Range)}
		}
		var last hcl.Range
		if len(tuple.Exprs) > 0 {
			last = tuple.Exprs[len(tuple.Exprs)-1].Range()
		}
		return w.add(w.file(ignored.Range.Filename).addItems(tuple.Range(), last, references, true)...)
	}
	if lifecycle.Exists() {
		in, body, _ := w.body(lifecycle)
		return w.add(in.addArgument(lifecycle.Header(), body, "ignore_changes", list)...)
	}
	in, body, failure := w.body(resource)
	if failure != nil {
		return failure
	}
	text := "lifecycle {\n" + indentStep + "ignore_changes = " + list + "\n}"
	return w.add(in.addBlock(resource.Header(), body, "lifecycle", text)...)
}
