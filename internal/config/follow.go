package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file follows a reference to the expression that it stands for.

// ScopedExpr is an expression with the module instance and the local names that its references mean.
type ScopedExpr struct {
	Expr  hcl.Expression
	Scope *Scope
	// Stop says why Follow could go no further, if so. Expr is then only where to look for the value.
	Stop StopReason
	// NoFunctions is set in a var file and in a variable's default, where no function may be called.
	NoFunctions bool
	// types are the constraints of the variables through which the value passes.
	types []ScopedExpr
	// InsertAt is where to add an argument that the user left out. If module "db" omits ttl,
	// so that the variable's default applies, it is that module block.
	InsertAt *InsertionPoint
	// Members is set for an object that Terraform provides and nobody wrote, such as `each`.
	Members *Collection
}

// StopReason says why a chain of references goes no further.
type StopReason uint8

// The endings.
const (
	NotStopped    StopReason = iota
	atComputation            // the value is somewhere within the result of the expression
	AtCommandLine            // -var, TF_VAR_, or a var file that cannot be read
	AtKey                    // count.index, each.key and the like; the expression holds the value
	AtNothing                // the object has no such member, so the value is null
)

// InsertionPoint is a name that a module call or an object leaves unset.
type InsertionPoint struct {
	Call   Block
	Object *ScopedExpr
	Name   string
	// Overrides is set for a unit's `inputs`, where the name would replace a value that other units may share.
	Overrides bool
}

func (x ScopedExpr) stop(why StopReason) ScopedExpr {
	if x.Stop == NotStopped || x.Stop == AtKey {
		x.Stop = why
	}
	x.InsertAt, x.Members = nil, nil
	return x
}

// Part returns an expression that stands within this one.
func (x ScopedExpr) Part(expr hcl.Expression) ScopedExpr {
	return ScopedExpr{Expr: expr, Scope: x.Scope, NoFunctions: x.NoFunctions}
}

// IsLiteral reports whether the expression is a string, number, bool or null that is written out.
func (x ScopedExpr) IsLiteral() bool {
	switch expr := x.Expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return x.Stop == NotStopped
	case *hclsyntax.TemplateExpr:
		return x.Stop == NotStopped && !slices.ContainsFunc(expr.Parts, IsInterpolation)
	case *hclsyntax.UnaryOpExpr:
		return x.Stop == NotStopped && x.Part(expr.Val).IsLiteral()
	case hclsyntax.Expression:
		return false
	}
	_, isTemplate := x.jsonTemplate()
	return x.Stop == NotStopped && !isTemplate && !isJSONCollection(x.Expr)
}

// IsInterpolation reports whether a part of a template is anything but plain text.
func IsInterpolation(part hclsyntax.Expression) bool {
	text, isText := part.(*hclsyntax.LiteralValueExpr)
	return !isText || text.Val.Type() != cty.String
}

func isJSONCollection(expr hcl.Expression) bool {
	_, noMap := hcl.ExprMap(expr)
	_, noList := hcl.ExprList(expr)
	return !noMap.HasErrors() || !noList.HasErrors()
}

// jsonTemplate returns the text of a JSON string that holds an interpolation.
func (x ScopedExpr) jsonTemplate() (string, bool) {
	if _, isNative := x.Expr.(hclsyntax.Expression); isNative || x.NoFunctions || isJSONCollection(x.Expr) {
		return "", false
	}
	written, _ := x.Expr.Value(nil)
	if written.Type() != cty.String || written.IsNull() {
		return "", false
	}
	return written.AsString(), strings.Contains(written.AsString(), "${") || strings.Contains(written.AsString(), "%{")
}

// Enter charges one step of a recursion to the tree's budget. Where it succeeds, leave must follow.
func (t *Tree) Enter() bool {
	if t.stepsLeft <= 0 || t.depth >= maxDepth {
		return false
	}
	t.stepsLeft--
	t.depth++
	return true
}

// Leave ends a step that Enter began.
func (t *Tree) Leave() { t.depth-- }

// Exhausted reports whether the budget is spent, so that some reference may not have been followed.
func (t *Tree) Exhausted() bool { return t.stepsLeft <= 0 }

// Follow returns the literal, constructor or computation that an expression stands for.
func (t *Tree) Follow(x ScopedExpr) ScopedExpr {
	if x.Stop != NotStopped || x.Members != nil {
		return x
	}
	if !t.Enter() {
		return x.stop(atComputation)
	}
	defer t.Leave()
	next, moved := t.step(x)
	if !moved {
		return x
	}
	next.types = slices.Concat(x.types, next.types)
	if next.InsertAt == nil {
		next.InsertAt = x.InsertAt
	}
	return t.Follow(next)
}

// step takes one step along the reference chain, if there is one.
func (t *Tree) step(x ScopedExpr) (ScopedExpr, bool) {
	switch expr := x.Expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return x.Part(expr.Expression), true
	case *hclsyntax.TemplateWrapExpr:
		return x.Part(expr.Wrapped), true
	case *hclsyntax.ScopeTraversalExpr:
		return t.reference(x, expr.Traversal), true
	case *hclsyntax.RelativeTraversalExpr:
		return t.traverse(x.Part(expr.Source), expr.Traversal), true
	case *hclsyntax.IndexExpr:
		key, isKnown := t.Text(x.Part(expr.Key))
		if isKnown {
			return t.Member(x.Part(expr.Collection), key), true
		}
	case *hclsyntax.ConditionalExpr:
		switch condition := t.evaluate(x.Part(expr.Condition)); {
		case condition.RawEquals(cty.True):
			return x.Part(expr.TrueResult), true
		case condition.RawEquals(cty.False):
			return x.Part(expr.FalseResult), true
		}
	case *hclsyntax.FunctionCallExpr:
		if read := t.ReadBy(x); read != nil {
			return exposed(x, read), true
		}
		return t.chosenArgument(x, expr)
	}
	if text, isTemplate := x.jsonTemplate(); isTemplate {
		// Escapes shift the offsets within the string, so its parts are located but never edited.
		parsed, isParsed := parseTemplate(text, x.Expr.Range())
		return x.Part(parsed), isParsed
	}
	return x, false
}

func (t *Tree) reference(x ScopedExpr, traversal hcl.Traversal) ScopedExpr {
	root := traversal.RootName()
	for s := x.Scope; s != nil; s = s.outer {
		if s.name == root {
			return t.traverse(s.bound, traversal[1:])
		}
	}
	if included, rest := x.Scope.Included(traversal); included != nil {
		return t.traverse(exposed(x, included), rest)
	}
	if len(traversal) < 2 {
		return x.stop(atComputation)
	}
	name, _ := keyOf(traversal[1])
	switch local := x.Scope.locals[name]; {
	case root == "var":
		return t.traverse(t.variable(x, name), traversal[2:])
	case root == "local" && local != nil:
		return t.traverse(ScopedExpr{Expr: local, Scope: x.Scope.Top}, traversal[2:])
	case root == "module":
		return t.output(x, name, traversal[2:])
	}
	return x.stop(atComputation)
}

// output follows module.NAME[KEY].OUTPUT into a module of the user's own.
func (t *Tree) output(x ScopedExpr, name string, rest hcl.Traversal) ScopedExpr {
	key := cty.NilVal
	if len(rest) > 0 {
		if index, isIndex := rest[0].(hcl.TraverseIndex); isIndex {
			key, rest = index.Key, rest[1:]
		}
	}
	called := t.Child(x.Scope.Instance, name, key)
	if called == nil || called.Downloaded != x.Scope.Downloaded || len(rest) == 0 {
		return x.stop(atComputation)
	}
	output, _ := keyOf(rest[0])
	if written, found := called.Block("output." + output).Expr("value"); found {
		return t.traverse(written, rest[1:])
	}
	return x.stop(atComputation)
}

func (t *Tree) traverse(x ScopedExpr, traversal hcl.Traversal) ScopedExpr {
	for _, step := range traversal {
		key, isKey := keyOf(step)
		if !isKey {
			return x.stop(atComputation)
		}
		x = t.Member(x, key)
	}
	return x
}

func keyOf(step hcl.Traverser) (string, bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		return TextOf(step.Key)
	}
	return "", false
}

// chosenArgument sees through the functions that return one of their arguments, or a member of one.
func (t *Tree) chosenArgument(x ScopedExpr, call *hclsyntax.FunctionCallExpr) (ScopedExpr, bool) {
	if len(call.Args) == 0 || call.ExpandFinal {
		return x, false
	}
	first := x.Part(call.Args[0])
	switch call.Name {
	case "tostring", "tonumber", "tobool", "tolist", "tomap", "sensitive", "nonsensitive":
		return first, true
	case "lookup", "element":
		return t.lookedUp(x, call)
	case "try", "coalesce":
		for _, argument := range call.Args {
			tried := t.Follow(x.Part(argument))
			isBlank := t.IsNull(tried) || t.evaluate(tried).RawEquals(cty.StringVal(""))
			if isSkipped := tried.isMissing() || (call.Name == "coalesce" && isBlank); !isSkipped {
				return tried, true
			}
		}
	}
	return x, false
}

func (t *Tree) lookedUp(x ScopedExpr, call *hclsyntax.FunctionCallExpr) (ScopedExpr, bool) {
	if len(call.Args) < 2 {
		return x, false
	}
	key, isKnown := t.Text(x.Part(call.Args[1]))
	if !isKnown {
		return x, false
	}
	found := t.Member(x.Part(call.Args[0]), key)
	if !found.isMissing() {
		return found, true
	}
	// element() wraps around, which is a computation.
	if len(call.Args) < 3 {
		return x, false
	}
	fallback := x.Part(call.Args[2])
	fallback.InsertAt = found.InsertAt
	return fallback, true
}

// isMissing reports whether a reference to the expression is an error. An attribute that a type declares optional is
// null instead.
func (x ScopedExpr) isMissing() bool { return x.Stop == AtNothing && len(x.types) == 0 }
