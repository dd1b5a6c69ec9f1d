package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tftrace/tftrace/internal/value"
)

// This file works out the keys and conditions on a reference chain, and whether what is written is what the provider
// was sent. HCL's own evaluation has no bound on time or memory, so it only gets operands that are known already.

// maxText bounds a string that a template builds.
const maxText = 4096

// evaluate returns an expression's string, number, bool or null. Anything else is unknown.
func (t *Tree) evaluate(x ScopedExpr) cty.Value {
	x = t.Follow(x)
	switch {
	case x.Stop == AtNothing:
		return cty.NullVal(cty.DynamicPseudoType)
	case x.Stop == AtKey || x.IsLiteral():
		return ValueOf(x.Expr)
	case x.Stop != NotStopped || x.Members != nil || !t.Enter():
		return cty.DynamicVal
	}
	defer t.Leave()
	switch expr := x.Expr.(type) {
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
			return cty.StringVal(name)
		}
		return t.evaluate(x.Part(expr.Wrapped))
	case *hclsyntax.TemplateExpr:
		return t.interpolate(x, expr)
	case *hclsyntax.UnaryOpExpr:
		return ValueOf(&hclsyntax.UnaryOpExpr{Op: expr.Op, Val: t.operand(x.Part(expr.Val))})
	case *hclsyntax.BinaryOpExpr:
		left, right := t.operand(x.Part(expr.LHS)), t.operand(x.Part(expr.RHS))
		return ValueOf(&hclsyntax.BinaryOpExpr{Op: expr.Op, LHS: left, RHS: right})
	case *hclsyntax.FunctionCallExpr:
		if path, isKnown := t.pathFunction(x, expr); isKnown {
			return cty.StringVal(path)
		}
		if expr.Name != "length" || len(expr.Args) != 1 {
			break
		}
		if members := t.CollectionOf(x.Part(expr.Args[0])); members != nil && !members.isSet {
			return cty.NumberIntVal(int64(len(members.Items)))
		}
	}
	return cty.DynamicVal
}

// ValueOf evaluates an expression that refers to nothing. Any other is unknown.
func ValueOf(expr hcl.Expression) cty.Value {
	result, problems := expr.Value(nil)
	if problems.HasErrors() {
		return cty.DynamicVal
	}
	return result
}

// operand knows of a collection only that it is not null, which is what conditions ask of one.
func (t *Tree) operand(x ScopedExpr) hclsyntax.Expression {
	if t.Untyped(t.Follow(x)) != nil {
		return &hclsyntax.LiteralValueExpr{Val: cty.UnknownVal(cty.List(cty.DynamicPseudoType)).RefineNotNull()}
	}
	return &hclsyntax.LiteralValueExpr{Val: t.evaluate(x)}
}

func (t *Tree) interpolate(x ScopedExpr, template *hclsyntax.TemplateExpr) cty.Value {
	var whole strings.Builder
	for _, part := range template.Parts {
		text, isKnown := t.Text(x.Part(part))
		if !isKnown || whole.Len()+len(text) > maxText {
			return cty.DynamicVal
		}
		whole.WriteString(text)
	}
	return cty.StringVal(whole.String())
}

// IsNull reports whether an expression is known to be null.
func (t *Tree) IsNull(x ScopedExpr) bool { return t.evaluate(x).IsNull() }

// Text returns an expression's value as a string.
func (t *Tree) Text(x ScopedExpr) (string, bool) { return TextOf(t.evaluate(x)) }

// TextOf converts a known string, number or bool to a string.
func TextOf(v cty.Value) (string, bool) {
	if !v.IsKnown() || v.IsNull() {
		return "", false
	}
	// Writing out 1e999999999 would take all the memory there is.
	const maxExponent = 1024
	if v.Type() == cty.Number {
		if exponent := v.AsBigFloat().MantExp(nil); exponent > maxExponent || exponent < -maxExponent {
			return "", false
		}
	}
	converted, err := convert.Convert(v, cty.String)
	if err != nil {
		return "", false
	}
	return converted.AsString(), true
}

// contradicts is the agreement of what cannot be the value. Any other counts the scalars that are seen to be the same.
const contradicts = -1

// Agreement compares what is written with a value of the plan.
func (t *Tree) Agreement(x ScopedExpr, sent value.Value) int {
	if sent.Kind == value.Map {
		return agreementOfFields(sent, func(key string, field value.Value) int {
			return t.Agreement(t.Member(x, key), field)
		})
	}
	written, isKnown := t.Text(x)
	if !isKnown || !sent.Scalar() {
		return 0
	}
	// Terraform converts "1.0" to 1 for an argument or a variable that takes a number.
	number, isNumber := value.Num(written)
	mayConvert := sent.Kind == value.Number || sent.Form == value.MaybeNumber || t.Follow(x).HasType("number")
	if written == sent.Text || (isNumber && mayConvert && number.Text == sent.Text) {
		return 1
	}
	return contradicts
}

// BlockAgreement is Agreement for the arguments of a nested block.
func (t *Tree) BlockAgreement(b Block, sent value.Value) int {
	return agreementOfFields(sent, func(key string, field value.Value) int {
		if written, isWritten := b.Expr(key); isWritten {
			return t.Agreement(written, field)
		}
		return 0
	})
}

func agreementOfFields(sent value.Value, compare func(key string, field value.Value) int) int {
	total := 0
	for i, key := range sent.Keys() {
		agreement := compare(key, sent.Items()[i])
		if agreement == contradicts {
			return contradicts
		}
		total += agreement
	}
	return total
}

// HasType reports whether a variable on the reference chain has a primitive type of that name.
func (x ScopedExpr) HasType(name string) bool {
	for _, constraint := range x.types {
		if hcl.ExprAsKeyword(constraint.Expr) == name {
			return true
		}
	}
	return false
}

// Pick returns which of count written elements is the one at an index of a list of the plan, or -1. A set has an
// order of its own, and so has a list that was made from one. Their elements are known by agreeing best.
func Pick(count int, list value.Value, index int, agreement func(written int, sent value.Value) int) int {
	if index >= len(list.Items()) {
		return -1
	}
	sent := list.Items()[index]
	inOrder := list.Form != value.Set && !list.Partial && count == len(list.Items())
	if inOrder && agreement(index, sent) != contradicts {
		return index
	}
	best, bestScore, tied := -1, contradicts, false
	for i := range count {
		switch score := agreement(i, sent); {
		case score > bestScore:
			best, bestScore, tied = i, score, false
		case score == bestScore:
			tied = true
		}
	}
	switch {
	case best < 0 && inOrder:
		return index
	case count == 1 && len(list.Items()) == 1:
		return 0
	case tied:
		return -1
	default:
		return best
	}
}
