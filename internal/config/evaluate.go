package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tftrace/tftrace/internal/value"
)

// This file works out the keys and conditions on a trail, and whether what is written is what the provider was sent.
// HCL's own evaluation has no bound on time or memory, so it only gets operands that are known already.

// maxText bounds a string that a template builds.
const maxText = 4096

// evaluate returns a term's string, number, bool or null. Anything else is unknown.
func (t *Tree) evaluate(x term) cty.Value {
	x = t.follow(x)
	switch {
	case x.end == atNothing:
		return cty.NullVal(cty.DynamicPseudoType)
	case x.end == atKey || x.isLiteral():
		return valueOf(x.expr)
	case x.end != goesOn || x.members != nil || !t.enter():
		return cty.DynamicVal
	}
	defer t.leave()
	switch expr := x.expr.(type) {
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" && !expr.ForceNonLiteral {
			return cty.StringVal(name)
		}
		return t.evaluate(x.part(expr.Wrapped))
	case *hclsyntax.TemplateExpr:
		return t.interpolate(x, expr)
	case *hclsyntax.UnaryOpExpr:
		return valueOf(&hclsyntax.UnaryOpExpr{Op: expr.Op, Val: t.operand(x.part(expr.Val))})
	case *hclsyntax.BinaryOpExpr:
		return valueOf(&hclsyntax.BinaryOpExpr{Op: expr.Op, LHS: t.operand(x.part(expr.LHS)), RHS: t.operand(x.part(expr.RHS))})
	case *hclsyntax.FunctionCallExpr:
		if expr.Name != "length" || len(expr.Args) != 1 {
			break
		}
		if members := t.collectionOf(x.part(expr.Args[0])); members != nil && !members.isSet {
			return cty.NumberIntVal(int64(len(members.items)))
		}
	}
	return cty.DynamicVal
}

func valueOf(expr hcl.Expression) cty.Value {
	result, problems := expr.Value(nil)
	if problems.HasErrors() {
		return cty.DynamicVal
	}
	return result
}

// operand knows of a collection only that it is not null, which is what conditions ask of one.
func (t *Tree) operand(x term) hclsyntax.Expression {
	if t.untyped(t.follow(x)) != nil {
		return &hclsyntax.LiteralValueExpr{Val: cty.UnknownVal(cty.List(cty.DynamicPseudoType)).RefineNotNull()}
	}
	return &hclsyntax.LiteralValueExpr{Val: t.evaluate(x)}
}

func (t *Tree) interpolate(x term, template *hclsyntax.TemplateExpr) cty.Value {
	var whole strings.Builder
	for _, part := range template.Parts {
		text, isKnown := t.text(x.part(part))
		if !isKnown || whole.Len()+len(text) > maxText {
			return cty.DynamicVal
		}
		whole.WriteString(text)
	}
	return cty.StringVal(whole.String())
}

func (t *Tree) isNull(x term) bool { return t.evaluate(x).IsNull() }

// text returns a term's value as a string.
func (t *Tree) text(x term) (string, bool) { return textOf(t.evaluate(x)) }

func textOf(v cty.Value) (string, bool) {
	if !v.IsKnown() || v.IsNull() {
		return "", false
	}
	// Spelling out 1e999999999 would take all the memory there is.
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

// agreement compares what is written with a value of the plan.
func (t *Tree) agreement(x term, sent value.Value) int {
	if sent.Kind == value.Map {
		return agreementOfFields(sent, func(key string, field value.Value) int { return t.agreement(t.member(x, key), field) })
	}
	written, isKnown := t.text(x)
	if !isKnown || !sent.Scalar() {
		return 0
	}
	// Terraform converts "1.0" to 1 for an argument or a variable that takes a number.
	number, isNumber := value.Num(written)
	mayConvert := sent.Kind == value.Number || sent.Form == value.MaybeNumber || t.follow(x).hasType("number")
	if written == sent.Text || (isNumber && mayConvert && number.Text == sent.Text) {
		return 1
	}
	return contradicts
}

func (t *Tree) blockAgreement(b block, sent value.Value) int {
	return agreementOfFields(sent, func(key string, field value.Value) int {
		if written, isWritten := b.term(key); isWritten {
			return t.agreement(written, field)
		}
		return 0
	})
}

func agreementOfFields(sent value.Value, compare func(key string, field value.Value) int) int {
	total := 0
	for i, key := range sent.Keys {
		agreement := compare(key, sent.Items[i])
		if agreement == contradicts {
			return contradicts
		}
		total += agreement
	}
	return total
}

// hasType reports whether a variable on the trail has a primitive type of that name.
func (x term) hasType(name string) bool {
	for _, constraint := range x.types {
		if hcl.ExprAsKeyword(constraint.expr) == name {
			return true
		}
	}
	return false
}

// pick returns which of count written elements is the one at an index of a list of the plan, or -1. A set has an order of its own,
// and so has a list that was made from one. Their elements are known by agreeing best.
func pick(count int, list value.Value, index int, agreement func(written int, sent value.Value) int) int {
	if index >= len(list.Items) {
		return -1
	}
	sent := list.Items[index]
	inOrder := list.Form != value.Set && !list.Partial && count == len(list.Items)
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
	case count == 1 && len(list.Items) == 1:
		return 0
	case tied:
		return -1
	default:
		return best
	}
}
