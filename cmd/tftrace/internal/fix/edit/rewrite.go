package edit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the edits after which a resource's block asks for the values that its state has.

// NotEditableError says why a value cannot be edited.
type NotEditableError struct {
	// Reason ends a sentence about the value: "is computed".
	Reason string
	// Source is where its references end, if the configuration could be read.
	Source config.Source
}

func (e *NotEditableError) Error() string { return "the value " + e.Reason }

const (
	isComputed     = "is computed"
	isOutside      = "comes from -var or TF_VAR_, and no file holds it"
	isDownloaded   = "is set within a downloaded module"
	isNotFound     = "is in no file that could be read"
	isProviders    = "is the provider's own, and no argument sets it"
	isTypedNumber  = "passes through a variable whose type cannot hold the provider's format"
	isInJSON       = "is in a JSON file, where only a literal is replaced"
	wouldBeDropped = "would have to be dropped, though the configuration asks for it"
	isBlanked      = "is read back as false, 0 or empty, which may mean that the provider cannot read it"
	isAnothers     = "would take the value of another block, and blocks only move whole"
	isNotAlone     = "is not an argument that its block alone sets"
	mayDiffer      = "may differ in another workspace, var file, instance or caller"
)

// Style says how a document that jsonencode() writes is brought into line.
type Style uint8

// The styles.
const (
	// ByField edits the fields that differ.
	ByField Style = iota
	// Verbatim puts the provider's own text in place of the call, for a provider that compares bytes.
	Verbatim
)

// Options choose among the ways to write a value.
type Options struct {
	Style Style
	// Inline, if set, keeps every edit within the resource's block: the new value takes the place of a reference.
	// It reports whether that may be done to a reference, given its planned value.
	Inline func(reference hcl.Expression, planned value.Value) bool
}

// rewriter gathers the edits for one resource. Its methods take the planned value, from, and the one to ask for, to.
type rewriter struct {
	*config.Tree
	Options
	resource config.Block
	// causing are the paths of the attributes that cause the change.
	causing []value.Path
	edits   []Edit
}

// Rewrite returns the edits after which the configuration asks for the prior value at each path.
// It drops no value but an empty one. It needs the schema. Its error is a *NotEditableError.
func Rewrite(r config.Resource, detail *evidence.Detail, paths []value.Path, options Options) ([]Edit, error) {
	if !r.Block.Exists() {
		return nil, &NotEditableError{Reason: isNotFound}
	}
	wanted := detail.Planned
	for _, path := range paths {
		wanted = wanted.Set(path, detail.Prior.At(path))
	}
	w := &rewriter{Tree: r.Tree, Options: options, resource: r.Block, causing: paths}
	if failure := w.block(r.Block, nil, detail.Schema, detail.Planned, wanted); failure != nil {
		return nil, failure
	}
	return w.edits, nil
}

func (w *rewriter) file(path string) file { return file{w.Files[path]} }

func (w *rewriter) add(edits ...Edit) *NotEditableError {
	w.edits = append(w.edits, edits...)
	return nil
}

// isIncidental reports whether a difference within a causing attribute is none of the configuration's business:
// in an element that changes, providers leave computed values open and mix null with zero.
func (w *rewriter) isIncidental(path value.Path, from, to value.Value) bool {
	isBelowCausing := slices.ContainsFunc(w.causing, func(outer value.Path) bool {
		return len(path) > len(outer) && path.Within(outer)
	})
	return isBelowCausing && (from.Kind == value.Unknown || (from.Zero() && to.Zero()))
}

func (w *rewriter) block(b config.Block, path value.Path, schema *value.Schema,
	from, to value.Value) *NotEditableError {
	for _, name := range value.UnionKeys(from, to) {
		at, planned, prior := path.Child(value.Step{Name: name}), from.Field(name), to.Field(name)
		if value.Equal(planned, prior) || w.isIncidental(at, planned, prior) {
			continue
		}
		var failure *NotEditableError
		switch argument := b.Argument(name); {
		case argument == nil && blanks(planned, prior) && len(b.Written(name)) == 0 && !prior.Unset():
			failure = &NotEditableError{isBlanked, config.HeaderOf(b)}
		case argument != nil:
			failure = w.argument(b, argument, planned, prior)
		case schema.NestedBlocks[name] != nil:
			failure = w.blocks(b, at, schema.NestedBlocks[name].Block, planned, prior)
		case len(b.Written(name)) > 0:
			// The SDK lets one write some lists of objects as blocks.
			failure = w.blocks(b, at, &value.Schema{}, planned, prior)
		case value.MemberOf(schema, name).ReadOnly() && len(path) > 0:
		case value.MemberOf(schema, name).ReadOnly() || prior.Unset():
			failure = &NotEditableError{isProviders, config.HeaderOf(b)}
		default:
			failure = w.setArgument(b, name, prior)
		}
		if failure != nil {
			return failure
		}
	}
	return nil
}

func (w *rewriter) argument(b config.Block, argument *hcl.Attribute, from, to value.Value) *NotEditableError {
	written := config.ScopedExpr{Expr: argument.Expr, Scope: b.Scope}
	// Where an override file sets it, dropping the argument would bring back the one that it overrides.
	isOwn := w.Follow(written).Expr == argument.Expr && len(b.Parts) == 1 && !b.Scope.Downloaded
	in := w.file(argument.Range.Filename)
	if to.Unset() && isEmpty(from) && isOwn && w.isWrittenOut(written) && !in.IsJSON() {
		return w.add(in.removal(argument.Range))
	}
	return w.expr(written, from, to)
}

// body returns the syntax of a block to which something may be added. Its range has the braces.
func (w *rewriter) body(b config.Block) (file, *hclsyntax.Body, *NotEditableError) {
	native, isNative := b.Parts[0].Body.(*hclsyntax.Body)
	switch {
	case b.Scope.Downloaded:
		return file{}, nil, &NotEditableError{isDownloaded, config.HeaderOf(b)}
	case !isNative:
		return file{}, nil, &NotEditableError{isInJSON, config.HeaderOf(b)}
	}
	in := w.file(b.Header().Filename)
	if in.Content[native.SrcRange.Start.Byte] == '{' {
		return in, native, nil
	}
	// The range of a body on one line is that of its argument.
	braced := *native
	braced.SrcRange.Start.Byte = bytes.LastIndexByte(in.Content[:native.SrcRange.Start.Byte], '{')
	braced.SrcRange.End.Byte += bytes.IndexByte(in.Content[native.SrcRange.End.Byte:], '}') + 1
	return in, &braced, nil
}

func (w *rewriter) setArgument(b config.Block, name string, to value.Value) *NotEditableError {
	in, body, failure := w.body(b)
	if failure != nil {
		return failure
	}
	return w.add(setting(in.addArgument(b.Header(), body, name, literal(to)), name)...)
}

// isEmpty reports whether a value says nothing: it is null or empty, or holds only what is.
func isEmpty(v value.Value) bool {
	if v.Kind == value.Map && v.Form == value.Object {
		return !slices.ContainsFunc(v.Items(), func(field value.Value) bool { return !isEmpty(field) })
	}
	return v.Empty() || v.Unset()
}

// isWrittenOut reports whether an expression is a literal, or a constructor of nothing else.
func (w *rewriter) isWrittenOut(x config.ScopedExpr) bool {
	if _, isCall := x.Expr.(*hclsyntax.FunctionCallExpr); isCall || x.Stop != config.NotStopped || x.Members != nil {
		return false
	}
	if _, isLoop := x.Expr.(*hclsyntax.ForExpr); isLoop {
		return false
	}
	members := w.Untyped(x)
	if members == nil {
		return x.IsLiteral()
	}
	return !members.Partial && !slices.ContainsFunc(members.Items, func(item config.ScopedExpr) bool {
		return !w.isWrittenOut(item)
	})
}

func (w *rewriter) notEditable(reason string, at config.ScopedExpr) *NotEditableError {
	return &NotEditableError{reason, w.SourceOf(at)}
}

// expr makes an expression give another value.
func (w *rewriter) expr(x config.ScopedExpr, from, to value.Value) *NotEditableError {
	if value.Equal(from, to) {
		return nil
	}
	mark := len(w.edits)
	failure := w.atSource(x, from, to)
	if failure == nil && blanks(from, to) {
		return w.notEditable(isBlanked, w.Follow(x))
	}
	if failure != nil || w.Inline == nil || !w.isOwn(x.Expr.Range()) || x.Stop != config.NotStopped {
		return failure
	}
	if !slices.ContainsFunc(w.edits[mark:], func(e Edit) bool { return !w.isOwn(e.hclRange()) }) {
		return nil
	}
	w.edits = w.edits[:mark]
	if !w.Inline(x.Expr, from) {
		return w.notEditable(mayDiffer, x)
	}
	return w.overwrite(x, to)
}

// isOwn reports whether a range lies in the resource's own block.
func (w *rewriter) isOwn(r hcl.Range) bool {
	return slices.ContainsFunc(w.resource.Parts, func(part *hcl.Block) bool {
		whole := config.Extent(part)
		return r.Filename == whole.Filename && whole.Start.Byte <= r.Start.Byte && r.Start.Byte <= whole.End.Byte
	})
}

// atSource follows an expression's references, and edits the value where it is written.
func (w *rewriter) atSource(x config.ScopedExpr, from, to value.Value) *NotEditableError {
	x = w.Follow(x)
	document, isEncoded := config.Encoded(x)
	switch {
	case isEmpty(to) && !isEmpty(from):
		return w.notEditable(wouldBeDropped, x)
	case x.Stop == config.AtCommandLine:
		return w.notEditable(isOutside, x)
	case !canHold(x, to):
		return w.notEditable(isTypedNumber, x)
	case x.InsertAt != nil && (x.Stop == config.AtNothing || x.Scope.Downloaded),
		x.InsertAt != nil && x.InsertAt.Overrides && x.IsLiteral():
		return w.fill(x, to)
	case isEncoded:
		return w.document(x, document, from, to)
	case from.Kind == value.Map && to.Kind == value.Map:
		return w.object(x, from, to)
	case from.Kind == value.List && to.Kind == value.List:
		return w.list(x, from, to)
	case from.Kind == value.String && to.Kind == value.String && !x.IsLiteral():
		return w.builtString(x, from, to)
	default:
		return w.replace(x, to)
	}
}

func canHold(x config.ScopedExpr, v value.Value) bool {
	_, isNumber := value.Num(v.Text)
	isBool := v.Text == "true" || v.Text == "false"
	return v.Unset() || ((isNumber || !x.HasType("number")) && (isBool || !x.HasType("bool")))
}

// fill writes a value that the user left to a default.
func (w *rewriter) fill(x config.ScopedExpr, to value.Value) *NotEditableError {
	if x.InsertAt.Object == nil {
		return w.setArgument(x.InsertAt.Call, x.InsertAt.Name, to)
	}
	return w.addMembers(*x.InsertAt.Object, []string{x.InsertAt.Name}, []value.Value{to})
}

func (w *rewriter) document(call, document config.ScopedExpr, from, to value.Value) *NotEditableError {
	planned, plannedIsJSON := from.Content()
	prior, priorIsJSON := to.Content()
	if w.Style == ByField && plannedIsJSON && priorIsJSON && !value.Equal(planned, prior) {
		return w.expr(document, planned, prior)
	}
	if !w.isWrittenOut(document) {
		return w.notEditable(isComputed, call)
	}
	return w.overwrite(call, to)
}

// builtString rewrites the kinds of computed string that are written out where they differ: a file's text,
// yamlencode() of a literal, and a quoted template that differs only in its last stretch of text.
func (w *rewriter) builtString(x config.ScopedExpr, from, to value.Value) *NotEditableError {
	computed := w.notEditable(isComputed, x)
	if x.Stop != config.NotStopped || x.Scope.Downloaded {
		return computed
	}
	switch expr := x.Expr.(type) {
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "file" || expr.Name == "templatefile" {
			return w.fromFile(x, expr, from, to)
		}
		if expr.Name == "yamlencode" && len(expr.Args) == 1 && w.isWrittenOut(x.Part(expr.Args[0])) {
			return w.overwrite(x, to)
		}
	case *hclsyntax.TemplateExpr:
		in, last := w.file(expr.SrcRange.Filename), expr.Parts[len(expr.Parts)-1]
		if in.IsJSON() || config.IsInterpolation(last) || in.Content[expr.SrcRange.Start.Byte] != '"' {
			break
		}
		ending, _ := w.Text(x.Part(last))
		head, endsSo := strings.CutSuffix(from.Text, ending)
		// "${n}m" must not become "${n}0" because 1m is 10 of something: that holds for one n alone.
		if rest, beginsSo := strings.CutPrefix(to.Text, head); endsSo && beginsSo && isNormalisation(ending, rest) {
			text := literal(value.Str(rest))
			return w.add(in.replacement(last.Range(), text[1:len(text)-1]))
		}
	}
	return computed
}

// isNormalisation reports whether two texts differ only in letter case, or in dots and blanks at their end.
func isNormalisation(a, b string) bool {
	const endings = ". \r\n"
	return strings.EqualFold(strings.TrimRight(a, endings), strings.TrimRight(b, endings))
}

// replace puts a value in place of one that is written out.
func (w *rewriter) replace(x config.ScopedExpr, to value.Value) *NotEditableError {
	if !w.isWrittenOut(x) {
		return w.notEditable(isComputed, x)
	}
	return w.overwrite(x, to)
}

func (w *rewriter) overwrite(x config.ScopedExpr, to value.Value) *NotEditableError {
	at := x.Expr.Range()
	in := w.file(at.Filename)
	_, isNative := x.Expr.(hclsyntax.Expression)
	switch {
	case x.Scope.Downloaded:
		return w.notEditable(isDownloaded, x)
	case in.IsJSON() && isNative:
		return w.notEditable(isInJSON, x)
	case in.IsJSON():
		return w.add(in.replacement(at, jsonLiteral(to, x.NoFunctions)))
	case len(in.comments(at.Start.Byte, at.End.Byte)) > 0:
		return w.notEditable("would lose its comments if it were written anew", x)
	default:
		return w.add(in.replacement(at, replacementFor(in.Text(at), to, in.indentAt(at.Start.Byte), x.NoFunctions)))
	}
}
