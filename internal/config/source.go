package config

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the line at which a user would edit one value of a resource.

// Source is a line of the configuration. The zero Source is none.
type Source struct {
	// File is relative to the root module, and has slashes.
	File string
	Line int
}

func (s Source) String() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

func sourceAt(r hcl.Range) Source { return Source{r.Filename, r.Start.Line} }

// Source returns where the value at a path is written: at a literal, at a computation, or else at the block that leaves it unset.
// It is never within a downloaded module.
func (r Resource) Source(resource *evidence.Resource, path value.Path) Source {
	if !r.block.exists() {
		if r.Downloaded() {
			return callOf(r.module)
		}
		return Source{}
	}
	var sides comparison
	if resource.Detail != nil {
		sides = comparison{resource.Detail.Config.Or(resource.Detail.Planned), resource.Detail.Prior}
	}
	return r.tree.sourceInBlock(r.block, path, sides)
}

// comparison is a value as the configuration has it, and as the state does. Either may be absent.
type comparison struct{ written, prior value.Value }

func (c comparison) at(step value.Step) comparison {
	return comparison{c.written.At(value.Path{step}), c.prior.At(value.Path{step})}
}

func (t *Tree) sourceInBlock(b block, path value.Path, sides comparison) Source {
	if len(path) == 0 {
		return headerOf(b)
	}
	name, rest := path[0].Name, path[1:]
	sides = sides.at(path[0])
	if argument, isWritten := b.term(name); isWritten {
		return t.sourceInArgument(argument, rest, sides)
	}
	written := b.written(name)
	if len(written) == 0 {
		return headerOf(b)
	}
	instances, _ := t.nested(b, name)
	agreement := func(i int, sent value.Value) int { return t.blockAgreement(instances[i], sent) }
	chosen := -1
	switch {
	case len(rest) == 0:
		chosen = firstUnmatched(len(instances), sides.prior, agreement)
	case rest[0].Named() && len(instances) == 1:
		chosen = 0
	case !rest[0].Named():
		chosen = pickAt(len(instances), sides.written, rest[0], agreement)
		rest, sides = rest[1:], sides.at(rest[0])
	}
	if chosen < 0 {
		return headerOf(block{parts: []*hcl.Block{written[0].AsHCLBlock()}, scope: b.scope})
	}
	return t.sourceInBlock(instances[chosen], rest, sides)
}

// pickAt is pick for evidence that may lack the list, or the true position.
func pickAt(count int, list value.Value, step value.Step, agreement func(int, value.Value) int) int {
	switch {
	case list.Kind == value.List:
		return pick(count, list, step.Index, agreement)
	case count == 1:
		return 0
	case step.Kind == value.Index && step.Index < count:
		return step.Index
	default:
		return -1
	}
}

// firstUnmatched returns the first written element that is none of the list's, or -1.
func firstUnmatched(count int, list value.Value, agreement func(int, value.Value) int) int {
	for i := range count {
		if !slices.ContainsFunc(list.Items, func(item value.Value) bool { return agreement(i, item) != contradicts }) {
			return i
		}
	}
	return -1
}

func (t *Tree) sourceInArgument(argument term, path value.Path, sides comparison) Source {
	end, sides := t.descend(argument, path, sides)
	// A literal of another value is not the source. Something beat it that the evidence does not show, such as TF_VAR_.
	if end.plain && t.agreement(end, sides.written) == contradicts {
		return t.sourceOf(argument.stop(atComputation))
	}
	if document, isEncoded := encoded(end); isEncoded {
		end = t.follow(document)
		if inside := value.Inside(sides.prior, sides.written); len(inside) == 1 {
			content, _ := sides.written.Content()
			end, _ = t.descend(end, inside[0].Path, comparison{written: content})
		}
	}
	return t.sourceOf(end)
}

// descend follows a path into a term as far as the term is written out.
func (t *Tree) descend(x term, path value.Path, sides comparison) (term, comparison) {
	x = t.follow(x)
	for _, step := range path {
		if step.Named() {
			x, sides = t.follow(t.member(x, step.Name)), sides.at(step)
			continue
		}
		elements := t.collectionOf(x)
		if elements != nil && elements.isObject {
			// JSON writes a lone nested block without the list around it.
			sides = sides.at(step)
			continue
		}
		chosen := -1
		if elements != nil {
			agreement := func(i int, sent value.Value) int { return t.agreement(elements.items[i], sent) }
			chosen = pickAt(len(elements.items), sides.written, step, agreement)
		}
		if chosen < 0 {
			return x.stop(atComputation), comparison{}
		}
		x, sides = t.follow(elements.items[chosen]), sides.at(step)
	}
	return x, sides
}

// encoded returns the argument of jsonencode().
func encoded(x term) (term, bool) {
	call, isCall := x.expr.(*hclsyntax.FunctionCallExpr)
	if !isCall || x.end != goesOn || call.Name != "jsonencode" || len(call.Args) != 1 {
		return term{}, false
	}
	return x.part(call.Args[0]), true
}

// sourceOf returns the place of a term that has been followed. Out of a downloaded module it leads to the caller's argument
// that the term draws on, or else to the call.
func (t *Tree) sourceOf(x term) Source {
	if !x.scope.downloaded {
		return sourceAt(x.expr.Range())
	}
	if x.opening != nil && x.opening.object != nil && !x.opening.object.scope.downloaded {
		return sourceAt(x.opening.object.expr.Range())
	}
	if given, found := t.firstInput(x); found {
		return sourceAt(given.expr.Range())
	}
	return callOf(x.scope.instance)
}

// firstInput returns the first of the user's own terms on which a computation in a downloaded module draws.
func (t *Tree) firstInput(x term) (term, bool) {
	if !t.enter() {
		return term{}, false
	}
	defer t.leave()
	for _, traversal := range x.expr.Variables() {
		if traversal.SourceRange() == x.expr.Range() {
			continue
		}
		input := t.follow(x.part(&hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: traversal.SourceRange()}))
		if !input.scope.downloaded {
			return input, true
		}
		if given, found := t.firstInput(input); found {
			return given, true
		}
	}
	return term{}, false
}

func headerOf(b block) Source {
	if b.scope.downloaded {
		return callOf(b.scope.instance)
	}
	return sourceAt(b.header())
}

// callOf returns the module block with which the user's own configuration enters a downloaded module.
func callOf(module *instance) Source { return headerOf(module.call) }
