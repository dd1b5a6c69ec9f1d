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

// SourceAt returns the line at which a range begins.
func SourceAt(r hcl.Range) Source { return Source{r.Filename, r.Start.Line} }

// Source returns where the value at a path is written: at a literal, at a computation, or else at the block that
// leaves it unset. It is never within a downloaded module.
func (r Resource) Source(resource *evidence.Resource, path value.Path) Source {
	if !r.Block.Exists() {
		if r.Downloaded() {
			return CallOf(r.Module)
		}
		return Source{}
	}
	var sides Comparison
	if resource.Detail != nil {
		sides = Comparison{resource.Detail.Config.Or(resource.Detail.Planned), resource.Detail.Prior}
	}
	return r.Tree.outOfCache(r.Tree.SourceInBlock(r.Block, path, sides))
}

// Comparison is a value as the configuration has it, and as the state does. Either may be absent.
type Comparison struct{ Written, Prior value.Value }

func (c Comparison) at(step value.Step) Comparison {
	return Comparison{c.Written.At(value.Path{step}), c.Prior.At(value.Path{step})}
}

// SourceInBlock is Resource.Source for a path that starts at any block.
func (t *Tree) SourceInBlock(b Block, path value.Path, sides Comparison) Source {
	if len(path) == 0 {
		return HeaderOf(b)
	}
	name, rest := path[0].Name, path[1:]
	sides = sides.at(path[0])
	if argument, isWritten := b.Expr(name); isWritten {
		return t.sourceInArgument(argument, rest, sides)
	}
	written := b.Written(name)
	if len(written) == 0 {
		return HeaderOf(b)
	}
	instances, _ := t.Nested(b, name)
	agreement := func(i int, sent value.Value) int { return t.BlockAgreement(instances[i], sent) }
	chosen := -1
	switch {
	case len(rest) == 0:
		chosen = firstUnmatched(len(instances), sides.Prior, agreement)
	case rest[0].Named() && len(instances) == 1:
		chosen = 0
	case !rest[0].Named():
		chosen = pickAt(len(instances), sides.Written, rest[0], agreement)
		rest, sides = rest[1:], sides.at(rest[0])
	}
	if chosen < 0 {
		return HeaderOf(Block{Parts: []*hcl.Block{written[0].AsHCLBlock()}, Scope: b.Scope})
	}
	return t.SourceInBlock(instances[chosen], rest, sides)
}

// pickAt is pick for evidence that may lack the list, or the true position.
func pickAt(count int, list value.Value, step value.Step, agreement func(int, value.Value) int) int {
	switch {
	case list.Kind == value.List:
		return Pick(count, list, step.Index, agreement)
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
		if !slices.ContainsFunc(list.Items(), func(item value.Value) bool { return agreement(i, item) != contradicts }) {
			return i
		}
	}
	return -1
}

func (t *Tree) sourceInArgument(argument ScopedExpr, path value.Path, sides Comparison) Source {
	end, sides := t.descend(argument, path, sides)
	// A literal of another value is not the source. Something beat it that the evidence does not show, such as TF_VAR_.
	if end.NoFunctions && t.Agreement(end, sides.Written) == contradicts {
		return t.SourceOf(argument.stop(atComputation))
	}
	if document, isEncoded := Encoded(end); isEncoded {
		end = t.Follow(document)
		if inside := value.Inside(sides.Prior, sides.Written); len(inside) == 1 {
			content, _ := sides.Written.Content()
			end, _ = t.descend(end, inside[0].Path, Comparison{Written: content})
		}
	}
	return t.SourceOf(end)
}

// descend follows a path into an expression as far as the expression is written out.
func (t *Tree) descend(x ScopedExpr, path value.Path, sides Comparison) (ScopedExpr, Comparison) {
	x = t.Follow(x)
	for _, step := range path {
		if step.Named() {
			x, sides = t.Follow(t.Member(x, step.Name)), sides.at(step)
			continue
		}
		elements := t.CollectionOf(x)
		if elements != nil && elements.IsObject {
			// JSON writes a lone nested block without the list around it.
			sides = sides.at(step)
			continue
		}
		chosen := -1
		if elements != nil {
			agreement := func(i int, sent value.Value) int { return t.Agreement(elements.Items[i], sent) }
			chosen = pickAt(len(elements.Items), sides.Written, step, agreement)
		}
		if chosen < 0 {
			return x.stop(atComputation), Comparison{}
		}
		x, sides = t.Follow(elements.Items[chosen]), sides.at(step)
	}
	return x, sides
}

// Encoded returns the argument of jsonencode().
func Encoded(x ScopedExpr) (ScopedExpr, bool) {
	call, isCall := x.Expr.(*hclsyntax.FunctionCallExpr)
	if !isCall || x.Stop != NotStopped || call.Name != "jsonencode" || len(call.Args) != 1 {
		return ScopedExpr{}, false
	}
	return x.Part(call.Args[0]), true
}

// SourceOf returns the place of an expression that has been followed. Out of a downloaded module it leads to the
// caller's argument that the expression draws on, or else to the call.
func (t *Tree) SourceOf(x ScopedExpr) Source {
	if !x.Scope.Downloaded {
		return SourceAt(x.Expr.Range())
	}
	if x.InsertAt != nil && x.InsertAt.Object != nil && !x.InsertAt.Object.Scope.Downloaded {
		return SourceAt(x.InsertAt.Object.Expr.Range())
	}
	if given, found := t.firstInput(x); found {
		return SourceAt(given.Expr.Range())
	}
	return CallOf(x.Scope.Instance)
}

// firstInput returns the first of the user's own expressions on which a computation in a downloaded module draws.
func (t *Tree) firstInput(x ScopedExpr) (ScopedExpr, bool) {
	if !t.Enter() {
		return ScopedExpr{}, false
	}
	defer t.Leave()
	for _, reference := range x.References() {
		if reference.Expr.Range() == x.Expr.Range() {
			continue
		}
		input := t.Follow(reference)
		if !input.Scope.Downloaded {
			return input, true
		}
		if given, found := t.firstInput(input); found {
			return given, true
		}
	}
	return ScopedExpr{}, false
}

// HeaderOf returns a block's first line, or that of the call of the downloaded module that holds it.
func HeaderOf(b Block) Source {
	if b.Scope.Downloaded {
		return CallOf(b.Scope.Instance)
	}
	return SourceAt(b.Header())
}

// CallOf returns the module block with which the user's own configuration enters a downloaded module.
// For the root module of a Terragrunt unit, that is its `source`.
func CallOf(module *Instance) Source {
	if !module.Call.Exists() {
		return module.sourcedAt
	}
	return HeaderOf(module.Call)
}
