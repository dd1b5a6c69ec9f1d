package edit

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/value"
)

// This file rewrites objects, lists and nested blocks, member by member.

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

// alignment says what becomes of the elements of a planned list.
type alignment struct {
	// partners holds, for each planned element, the index of the prior one that it is to be, or -1.
	partners []int
	// added are the prior elements that have no partner.
	added []value.Value
}

// align pairs equal elements first, and then each that is left with the one most like it.
func align(from, to value.Value) alignment {
	pairs := value.Pair(from.Items, to.Items)
	pairs.ByScore(func(i, j int) int { return similarity(from.Items[i], to.Items[j], i == j) })
	return alignment{partners: pairs.Partners, added: pairs.Free()}
}

// similarity is positive. It grows with the scalars that two values share, but for letter case and what surrounds them.
func similarity(a, b value.Value, samePlace bool) int {
	score := 1
	if samePlace {
		score++
	}
	others := b.Scalars()
	for _, text := range a.Scalars() {
		isShared := func(other string) bool {
			return strings.EqualFold(strings.Trim(text, " \n."), strings.Trim(other, " \n."))
		}
		if slices.ContainsFunc(others, isShared) {
			score += 2
		}
	}
	return score
}

// order returns the planned elements in the order of their partners, or nil if they are in it already.
func (a alignment) order() []int {
	order := make([]int, len(a.partners))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return a.partners[i] - a.partners[j] })
	if slices.IsSorted(order) || slices.Contains(a.partners, -1) {
		return nil
	}
	return order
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
	if elements != nil && elements.IsObject && len(from.Items) == 1 && len(to.Items) == 1 {
		// JSON writes a lone nested block without the list around it.
		return w.expr(x, from.Items[0], to.Items[0])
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
		if partner >= 0 && value.Equal(from.Items[i], to.Items[partner]) {
			continue
		}
		written := config.Pick(len(elements.Items), from, i, func(j int, sent value.Value) int {
			return w.Agreement(elements.Items[j], sent)
		})
		switch {
		case written < 0:
			return w.notEditable(isComputed, x)
		case partner < 0 && !isEmpty(from.Items[i]):
			return w.notEditable(wouldBeDropped, x)
		case partner < 0:
			dropped = append(dropped, elements.Items[written].Expr.Range())
		default:
			if failure := w.expr(elements.Items[written], from.Items[i], to.Items[partner]); failure != nil {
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
	isAppended := to.Form == value.Set || slices.EqualFunc(added, to.Items[len(to.Items)-len(added):], value.Equal)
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
		if partner >= 0 && value.Equal(from.Items[i], to.Items[partner]) {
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
			failure = w.block(instances[written], at, schema, from.Items[i], to.Items[partner])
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
