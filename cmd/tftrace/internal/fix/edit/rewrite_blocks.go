package edit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/value"
)

// This file rewrites nested blocks.

// blocks rewrites the nested blocks of the type that the path ends in.
func (w *rewriter) blocks(outer config.Block, path value.Path, schema *value.Schema,
	planned, prior value.Value) *NotEditableError {
	name := path[len(path)-1].Name
	from, to := blocksOf(planned), blocksOf(prior)
	instances, isKnown := w.Nested(outer, name)
	sides := config.Comparison{Written: planned, Prior: prior}
	computed := &NotEditableError{isComputed, w.SourceInBlock(outer, value.Attr(name), sides)}
	if !isKnown {
		return computed
	}
	aligned, mark := align(from, to), len(w.edits)
	if aligned.tradesValues(from, to) {
		return &NotEditableError{isAnothers, computed.Source}
	}
	for i, partner := range aligned.partners {
		if partner >= 0 && value.Equal(from.Items()[i], to.Items()[partner]) {
			continue
		}
		written := config.Pick(len(instances), from, i, func(j int, sent value.Value) int {
			return w.BlockAgreement(instances[j], sent)
		})
		at := path
		if planned.Kind == value.List {
			at = path.Child(planned.Steps(path)(i))
		}
		failure := computed
		switch {
		case written >= 0 && partner < 0:
			failure = w.dropBlock(instances[written])
		case written >= 0:
			failure = w.block(instances[written], at, schema, from.Items()[i], to.Items()[partner])
		}
		if failure != nil {
			return failure
		}
	}
	order := aligned.order()
	if from.Form == value.Set {
		order = nil
	}
	if order == nil && len(aligned.added) == 0 {
		return nil
	}
	in, body, failure := w.body(outer)
	if failure != nil {
		return failure
	}
	if order != nil {
		isDynamic := slices.ContainsFunc(outer.Written(name), func(b *hclsyntax.Block) bool { return b.Type != name })
		if isDynamic || len(instances) != len(order) || len(outer.Parts) > 1 {
			return computed
		}
		var items []hclsyntax.Node
		for _, written := range outer.Written(name) {
			items = append(items, written)
		}
		w.reorder(in, items, order, mark)
	}
	var texts []string
	for _, added := range aligned.added {
		texts = append(texts, blockLiteral(name, added, schema))
	}
	if len(texts) == 0 {
		return nil
	}
	return w.add(in.addBlock(outer.Header(), body, name, strings.Join(texts, "\n\n"))...)
}

// dropBlock removes a block that sets nothing.
func (w *rewriter) dropBlock(b config.Block) *NotEditableError {
	in, body, failure := w.body(b)
	switch {
	case failure != nil:
		return failure
	case b.Parts[0].Type == "content":
		return &NotEditableError{isComputed, config.HeaderOf(b)}
	case !w.setsNothing(body, b.Scope):
		return &NotEditableError{wouldBeDropped, config.HeaderOf(b)}
	default:
		return w.add(in.removal(hcl.RangeBetween(b.Header(), body.SrcRange)))
	}
}

func (w *rewriter) setsNothing(body *hclsyntax.Body, within *config.Scope) bool {
	for _, argument := range body.Attributes {
		written := config.ScopedExpr{Expr: argument.Expr, Scope: within}
		text, isScalar := w.Text(written)
		members := w.CollectionOf(written)
		isBlank := w.IsNull(written) || (isScalar && text == "") || (members != nil && len(members.Items) == 0)
		if !isBlank || !w.isWrittenOut(written) {
			return false
		}
	}
	return !slices.ContainsFunc(body.Blocks, func(nested *hclsyntax.Block) bool {
		return !w.setsNothing(nested.Body, within)
	})
}
