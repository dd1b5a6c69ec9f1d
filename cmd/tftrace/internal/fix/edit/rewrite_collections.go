package edit

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/value"
)

// This file rewrites objects and lists, member by member.

func (w *rewriter) object(x config.ScopedExpr, from, to value.Value) *NotEditableError {
	var names []string
	var added []value.Value
	for _, key := range value.UnionKeys(from, to) {
		planned, prior := from.Field(key), to.Field(key)
		if value.Equal(planned, prior) || planned.Kind == value.Unknown {
			continue
		}
		var failure *NotEditableError
		switch member := w.Member(x, key); {
		case planned.Kind == value.Missing || member.Stop == config.AtNothing:
			names, added = append(names, key), append(added, prior)
		case prior.Kind == value.Missing && isEmpty(planned):
			failure = w.dropMember(x, member)
		default:
			failure = w.expr(member, planned, prior)
		}
		if failure != nil {
			return failure
		}
	}
	if len(names) == 0 {
		return nil
	}
	return w.addMembers(x, names, added)
}

// editable returns the file of an expression to which members may be added.
func (w *rewriter) editable(x config.ScopedExpr) (file, *NotEditableError) {
	in := w.file(x.Expr.Range().Filename)
	switch {
	case x.Scope.Downloaded:
		return file{}, w.notEditable(isDownloaded, x)
	case x.Stop == config.AtCommandLine:
		return file{}, w.notEditable(isOutside, x)
	case x.Stop != config.NotStopped || x.Members != nil:
		return file{}, w.notEditable(isComputed, x)
	case in.IsJSON():
		return file{}, w.notEditable(isInJSON, x)
	default:
		return in, nil
	}
}

// constructors returns the objects that are written out for an expression: itself, or the arguments of
// merge(), the last first.
func (w *rewriter) constructors(x config.ScopedExpr) []config.ScopedExpr {
	x = w.Follow(x)
	_, isObject := x.Expr.(*hclsyntax.ObjectConsExpr)
	if isObject && x.Stop == config.NotStopped && x.Members == nil && !x.Scope.Downloaded {
		return []config.ScopedExpr{x}
	}
	call, isCall := x.Expr.(*hclsyntax.FunctionCallExpr)
	if !isCall || call.Name != "merge" || !w.Enter() {
		return nil
	}
	defer w.Leave()
	var found []config.ScopedExpr
	for _, argument := range slices.Backward(call.Args) {
		found = append(found, w.constructors(x.Part(argument))...)
	}
	return found
}

func (w *rewriter) addMembers(x config.ScopedExpr, names []string, values []value.Value) *NotEditableError {
	if written := w.constructors(x); len(written) > 0 {
		x = written[0]
	}
	in, failure := w.editable(x)
	if failure != nil {
		return failure
	}
	object, isObject := x.Expr.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return w.notEditable(isComputed, x)
	}
	var last hcl.Range
	var items []string
	longest := slices.MaxFunc(names, func(a, b string) int { return len(a) - len(b) })
	for i, name := range names {
		item := value.HCLKey(name) + " = " + literal(values[i])
		if len(object.Items) > 0 {
			neighbour := object.Items[len(object.Items)-1]
			key := neighbour.KeyExpr.Range()
			last = hcl.RangeBetween(key, neighbour.ValueExpr.Range())
			if in.beginsLine(key.Start.Byte) {
				equals := max(in.skipBlanks(key.End.Byte), key.Start.Byte+len(value.HCLKey(longest))+1)
				item = assignment(value.HCLKey(name), literal(values[i]), key, equals)
			}
		}
		items = append(items, item)
	}
	return w.add(setting(in.addItems(object.Range(), last, items, false), names...)...)
}

func (w *rewriter) dropMember(x, member config.ScopedExpr) *NotEditableError {
	for _, written := range w.constructors(x) {
		in, failure := w.editable(written)
		for _, item := range written.Expr.(*hclsyntax.ObjectConsExpr).Items {
			if failure == nil && item.ValueExpr == member.Expr && w.isWrittenOut(member) {
				return w.add(in.removal(hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range())))
			}
		}
	}
	return w.notEditable(isComputed, w.Follow(member))
}

// reorder moves whole items, and carries along the edits since the mark that lie within them.
func (w *rewriter) reorder(in file, nodes []hclsyntax.Node, order []int, mark int) {
	var items []hcl.Range
	for _, node := range nodes {
		items = append(items, node.Range())
	}
	_, isBlock := nodes[0].(*hclsyntax.Block)
	var inside, elsewhere []Edit
	for _, edit := range w.edits[mark:] {
		if edit.File == in.Path && edit.Start >= items[0].Start.Byte && edit.End <= items[len(items)-1].End.Byte {
			inside = append(inside, edit)
		} else {
			elsewhere = append(elsewhere, edit)
		}
	}
	inside, _ = Merge(inside)
	edited := file{&config.File{Path: in.Path, Content: Apply(in.Content, inside)}}
	shifted := slices.Clone(items)
	for i, item := range items {
		for _, edit := range inside {
			growth := len(edit.Text) - (edit.End - edit.Start)
			if edit.End <= item.Start.Byte {
				shifted[i].Start.Byte += growth
			}
			if edit.End <= item.End.Byte {
				shifted[i].End.Byte += growth
			}
		}
	}
	reordered := Apply(edited.Content, edited.reordering(shifted, order, !isBlock))
	moves := in.editTo(reordered)
	moves.MovesReferences = slices.ContainsFunc(nodes, hasReference)
	w.edits = append(append(w.edits[:mark], elsewhere...), moves)
}

func hasReference(node hclsyntax.Node) bool {
	found := false
	// The visitor reports nothing.
	_ = hclsyntax.VisitAll(node, func(part hclsyntax.Node) hcl.Diagnostics {
		_, isReference := part.(*hclsyntax.ScopeTraversalExpr)
		found = found || isReference
		return nil
	})
	return found
}

// editTo returns the one edit that gives the file another content.
func (f file) editTo(content []byte) Edit {
	start, tail := 0, 0
	shorter := min(len(f.Content), len(content))
	for start < shorter && f.Content[start] == content[start] {
		start++
	}
	for tail < shorter-start && f.Content[len(f.Content)-1-tail] == content[len(content)-1-tail] {
		tail++
	}
	edit := f.edit(start, len(f.Content)-tail, "")
	edit.Text = string(content[start : len(content)-tail])
	return edit
}

func (w *rewriter) list(x config.ScopedExpr, from, to value.Value) *NotEditableError {
	elements := w.CollectionOf(x)
	if elements != nil && elements.IsObject && len(from.Items()) == 1 && len(to.Items()) == 1 {
		// JSON writes a lone nested block without the list around it.
		return w.expr(x, from.Items()[0], to.Items()[0])
	}
	if elements == nil || elements.IsObject {
		return w.notEditable(isComputed, x)
	}
	aligned, mark := align(from, to), len(w.edits)
	if aligned.tradesValues(from, to) {
		return w.notEditable(isAnothers, x)
	}
	var dropped []hcl.Range
	for i, partner := range aligned.partners {
		if partner >= 0 && value.Equal(from.Items()[i], to.Items()[partner]) {
			continue
		}
		written := config.Pick(len(elements.Items), from, i, func(j int, sent value.Value) int {
			return w.Agreement(elements.Items[j], sent)
		})
		switch {
		case written < 0:
			return w.notEditable(isComputed, x)
		case partner < 0 && !isEmpty(from.Items()[i]):
			return w.notEditable(wouldBeDropped, x)
		case partner < 0:
			dropped = append(dropped, elements.Items[written].Expr.Range())
		default:
			if failure := w.expr(elements.Items[written], from.Items()[i], to.Items()[partner]); failure != nil {
				return failure
			}
		}
	}
	order := aligned.order()
	if from.Form == value.Set {
		order = nil
	}
	if order == nil && len(dropped)+len(aligned.added) == 0 {
		return nil
	}
	return w.reshape(x, to, order, dropped, aligned.added, mark)
}

// reshape changes the order or the number of a tuple's elements.
func (w *rewriter) reshape(x config.ScopedExpr, to value.Value, order []int, dropped []hcl.Range,
	added []value.Value, mark int) *NotEditableError {
	in, failure := w.editable(x)
	tuple, isTuple := x.Expr.(*hclsyntax.TupleConsExpr)
	// What is added goes at the end, which will not do where the list has it elsewhere.
	isAppended := to.Form == value.Set || slices.EqualFunc(added, to.Items()[len(to.Items())-len(added):], value.Equal)
	if failure != nil || !isTuple || !isAppended || (order != nil && len(added) > 0) {
		w.edits = w.edits[:mark]
		return w.replace(x, to)
	}
	var items []hclsyntax.Node
	for _, element := range tuple.Exprs {
		items = append(items, element)
	}
	if order != nil {
		if len(order) != len(items) {
			return w.notEditable(isComputed, x)
		}
		w.reorder(in, items, order, mark)
	}
	for _, item := range dropped {
		w.edits = append(w.edits, in.removal(item))
	}
	if len(added) == 0 {
		return nil
	}
	var last hcl.Range
	if len(items) > 0 {
		last = items[len(items)-1].Range()
	}
	var texts []string
	for _, element := range added {
		texts = append(texts, literal(element))
	}
	return w.add(in.addItems(tuple.Range(), last, texts, true)...)
}
