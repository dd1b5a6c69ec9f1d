package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// This file follows a reference to the expression that it stands for.

// term is an expression where it stands.
type term struct {
	expr  hcl.Expression
	scope *scope
	// end says why the trail goes no further, if it does not. The expression is then only where to look.
	end ending
	// plain is set in a var file and in a variable's default, where no function may be called.
	plain bool
	// types are the constraints of the variables through which the value passes.
	types []term
	// opening is where the value could be written, in place of a default or of nothing.
	opening *opening
	// members stands in for an object that nobody wrote, such as `each`.
	members *collection
}

type ending uint8

const (
	goesOn        ending = iota
	atComputation        // the value is somewhere within the result of the expression
	atCommandLine        // -var, TF_VAR_, or a var file that cannot be read
	atKey                // count.index, each.key and the like; the expression holds the value
	atNothing            // the object has no such member, so the value is null
)

// opening is a name that a module call or an object leaves unset.
type opening struct {
	call   block
	object *term
	name   string
}

func (x term) stop(why ending) term {
	if x.end == goesOn || x.end == atKey {
		x.end = why
	}
	x.opening, x.members = nil, nil
	return x
}

// part returns an expression that stands within this one.
func (x term) part(expr hcl.Expression) term { return term{expr: expr, scope: x.scope, plain: x.plain} }

// isLiteral reports whether the term is a string, number, bool or null that is written out.
func (x term) isLiteral() bool {
	switch expr := x.expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return x.end == goesOn
	case *hclsyntax.TemplateExpr:
		return x.end == goesOn && !slices.ContainsFunc(expr.Parts, isInterpolation)
	case *hclsyntax.UnaryOpExpr:
		return x.end == goesOn && x.part(expr.Val).isLiteral()
	case hclsyntax.Expression:
		return false
	}
	_, isTemplate := x.jsonTemplate()
	return x.end == goesOn && !isTemplate && !isJSONCollection(x.expr)
}

func isInterpolation(part hclsyntax.Expression) bool {
	text, isText := part.(*hclsyntax.LiteralValueExpr)
	return !isText || text.Val.Type() != cty.String
}

func isJSONCollection(expr hcl.Expression) bool {
	_, noMap := hcl.ExprMap(expr)
	_, noList := hcl.ExprList(expr)
	return !noMap.HasErrors() || !noList.HasErrors()
}

// jsonTemplate returns the text of a JSON string that holds an interpolation.
func (x term) jsonTemplate() (string, bool) {
	if _, isNative := x.expr.(hclsyntax.Expression); isNative || x.plain || isJSONCollection(x.expr) {
		return "", false
	}
	written, _ := x.expr.Value(nil)
	if written.Type() != cty.String || written.IsNull() {
		return "", false
	}
	return written.AsString(), strings.Contains(written.AsString(), "${") || strings.Contains(written.AsString(), "%{")
}

// enter charges one step of a recursion to the tree's budget. Where it succeeds, leave must follow.
func (t *Tree) enter() bool {
	if t.stepsLeft <= 0 || t.depth >= maxDepth {
		return false
	}
	t.stepsLeft--
	t.depth++
	return true
}

func (t *Tree) leave() { t.depth-- }

// follow returns the literal, constructor or computation that a term stands for.
func (t *Tree) follow(x term) term {
	if x.end != goesOn || x.members != nil {
		return x
	}
	if !t.enter() {
		return x.stop(atComputation)
	}
	defer t.leave()
	next, moved := t.step(x)
	if !moved {
		return x
	}
	next.types = slices.Concat(x.types, next.types)
	if next.opening == nil {
		next.opening = x.opening
	}
	return t.follow(next)
}

// step takes one step along the trail, if there is one.
func (t *Tree) step(x term) (term, bool) {
	switch expr := x.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return x.part(expr.Expression), true
	case *hclsyntax.TemplateWrapExpr:
		return x.part(expr.Wrapped), true
	case *hclsyntax.ScopeTraversalExpr:
		return t.reference(x, expr.Traversal), true
	case *hclsyntax.RelativeTraversalExpr:
		return t.traverse(x.part(expr.Source), expr.Traversal), true
	case *hclsyntax.IndexExpr:
		key, isKnown := t.text(x.part(expr.Key))
		if isKnown {
			return t.member(x.part(expr.Collection), key), true
		}
	case *hclsyntax.ConditionalExpr:
		switch condition := t.evaluate(x.part(expr.Condition)); {
		case condition.RawEquals(cty.True):
			return x.part(expr.TrueResult), true
		case condition.RawEquals(cty.False):
			return x.part(expr.FalseResult), true
		}
	case *hclsyntax.FunctionCallExpr:
		return t.chosenArgument(x, expr)
	}
	if text, isTemplate := x.jsonTemplate(); isTemplate && isShallow([]byte(text)) {
		// Escapes shift the offsets within the string, so its parts are located but never edited.
		at := x.expr.Range()
		parsed, problems := hclsyntax.ParseTemplate([]byte(text), at.Filename, at.Start)
		return x.part(parsed), !problems.HasErrors()
	}
	return x, false
}

func (t *Tree) reference(x term, traversal hcl.Traversal) term {
	root := traversal.RootName()
	for s := x.scope; s != nil; s = s.outer {
		if s.name == root {
			return t.traverse(s.bound, traversal[1:])
		}
	}
	if len(traversal) < 2 {
		return x.stop(atComputation)
	}
	name, _ := keyOf(traversal[1])
	switch local := x.scope.locals[name]; {
	case root == "var":
		return t.traverse(t.variable(x, name), traversal[2:])
	case root == "local" && local != nil:
		return t.traverse(term{expr: local, scope: x.scope.top}, traversal[2:])
	case root == "module":
		return t.output(x, name, traversal[2:])
	}
	return x.stop(atComputation)
}

// output follows module.NAME[KEY].OUTPUT into a module of the user's own.
func (t *Tree) output(x term, name string, rest hcl.Traversal) term {
	key := cty.NilVal
	if len(rest) > 0 {
		if index, isIndex := rest[0].(hcl.TraverseIndex); isIndex {
			key, rest = index.Key, rest[1:]
		}
	}
	called := t.child(x.scope.instance, name, key)
	if called == nil || called.downloaded != x.scope.downloaded || len(rest) == 0 {
		return x.stop(atComputation)
	}
	output, _ := keyOf(rest[0])
	if written, found := called.block("output." + output).term("value"); found {
		return t.traverse(written, rest[1:])
	}
	return x.stop(atComputation)
}

func (t *Tree) traverse(x term, traversal hcl.Traversal) term {
	for _, step := range traversal {
		key, isKey := keyOf(step)
		if !isKey {
			return x.stop(atComputation)
		}
		x = t.member(x, key)
	}
	return x
}

func keyOf(step hcl.Traverser) (string, bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return step.Name, true
	case hcl.TraverseIndex:
		return textOf(step.Key)
	}
	return "", false
}

// chosenArgument sees through the functions that return one of their arguments, or a member of one.
func (t *Tree) chosenArgument(x term, call *hclsyntax.FunctionCallExpr) (term, bool) {
	if len(call.Args) == 0 || call.ExpandFinal {
		return x, false
	}
	first := x.part(call.Args[0])
	switch call.Name {
	case "tostring", "tonumber", "tobool", "tolist", "tomap", "sensitive", "nonsensitive":
		return first, true
	case "lookup", "element":
		return t.lookedUp(x, call)
	case "try", "coalesce":
		for _, argument := range call.Args {
			tried := t.follow(x.part(argument))
			isBlank := t.isNull(tried) || t.evaluate(tried).RawEquals(cty.StringVal(""))
			if isPassedOver := tried.isMissing() || (call.Name == "coalesce" && isBlank); !isPassedOver {
				return tried, true
			}
		}
	}
	return x, false
}

func (t *Tree) lookedUp(x term, call *hclsyntax.FunctionCallExpr) (term, bool) {
	if len(call.Args) < 2 {
		return x, false
	}
	key, isKnown := t.text(x.part(call.Args[1]))
	if !isKnown {
		return x, false
	}
	found := t.member(x.part(call.Args[0]), key)
	if !found.isMissing() {
		return found, true
	}
	// element() wraps around, which is a computation.
	if len(call.Args) < 3 {
		return x, false
	}
	fallback := x.part(call.Args[2])
	fallback.opening = found.opening
	return fallback, true
}

// isMissing reports whether a reference to the term is an error. An attribute that a type declares optional is null instead.
func (x term) isMissing() bool { return x.end == atNothing && len(x.types) == 0 }
