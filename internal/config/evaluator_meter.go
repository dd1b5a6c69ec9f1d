package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

// HCL's evaluation has no bound on time or memory: thirty locals that each double the one before make a gigabyte.
// This file puts a meter on each expression whose value can be repeated, and charges that value's size.

// Sizes are in bytes of text. Any value costs nodeCost besides.
const (
	maxWork      = 128 << 20
	maxValueSize = 8 << 20
	nodeCost     = 32
	instanceCost = 1024
)

// meter counts down the work that an Evaluator may do. Past it, every value is unknown.
type meter struct {
	left     int
	prepared map[hcl.Expression]hclsyntax.Expression
}

func newMeter() meter {
	return meter{left: maxWork, prepared: map[hcl.Expression]hclsyntax.Expression{}}
}

func (m *meter) spend(cost int) bool {
	m.left -= cost
	return m.left > 0
}

// charge returns the value, or an unknown one if it is too large.
func (m *meter) charge(v cty.Value) cty.Value {
	if m.left <= 0 {
		return cty.DynamicVal
	}
	if size := sizeOf(v, maxValueSize, 0); !m.spend(size) || size > maxValueSize {
		return cty.DynamicVal
	}
	return v
}

// sizeOf stops counting once the size is past the limit.
func sizeOf(v cty.Value, limit, depth int) int {
	// Writing out 1e999999999 would take all the memory there is.
	const maxExponent = 1024
	v, _ = v.Unmark()
	size := nodeCost
	switch {
	case depth > value.MaxDepth:
		return limit + 1
	case !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		size += len(v.AsString())
	case v.Type() == cty.Number:
		if exponent := v.AsBigFloat().MantExp(nil); max(exponent, -exponent) > maxExponent || v.AsBigFloat().IsInf() {
			return limit + 1
		}
	case v.CanIterateElements():
		for key, item := range v.Elements() {
			if key.Type() == cty.String && key.IsKnown() && !key.IsNull() {
				size += len(key.AsString())
			}
			if size += sizeOf(item, limit-size, depth+1); size > limit {
				break
			}
		}
	}
	return size
}

// metered is an expression whose value is charged. To HCL it is one in parentheses.
type metered struct {
	*hclsyntax.ParenthesesExpr
	meter *meter
}

// Value implements hcl.Expression.
func (x metered) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if x.meter.left <= 0 {
		return cty.DynamicVal, nil
	}
	v, problems := x.ParenthesesExpr.Value(context)
	return x.meter.charge(v), problems
}

func (m *meter) wrap(expressions ...*hclsyntax.Expression) {
	for _, expr := range expressions {
		if _, isMetered := (*expr).(metered); *expr != nil && !isMetered {
			*expr = metered{&hclsyntax.ParenthesesExpr{Expression: *expr, SrcRange: (*expr).Range()}, m}
		}
	}
}

// prepare returns an expression in native syntax, with its meters. In JSON, strings are templates only if hasTemplates
// is set.
func (m *meter) prepare(expr hcl.Expression, hasTemplates bool) hclsyntax.Expression {
	if known := m.prepared[expr]; known != nil {
		return known
	}
	native := asNative(expr, hasTemplates)
	// The function returns no diagnostics.
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		m.addWithin(node)
		return nil
	})
	m.wrap(&native)
	m.prepared[expr] = native
	return native
}

func (m *meter) addWithin(node hclsyntax.Node) {
	switch expr := node.(type) {
	case *hclsyntax.ForExpr:
		m.wrap(&expr.CollExpr, &expr.KeyExpr, &expr.ValExpr)
	case *hclsyntax.ConditionalExpr:
		m.wrap(&expr.TrueResult, &expr.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		m.wrap(&expr.LHS, &expr.RHS)
	case *hclsyntax.IndexExpr:
		m.wrap(&expr.Key)
	case *hclsyntax.TemplateExpr:
		for i := range expr.Parts {
			m.wrap(&expr.Parts[i])
		}
	case *hclsyntax.FunctionCallExpr:
		for i := range expr.Args {
			m.wrap(&expr.Args[i])
		}
	}
}

// addToLoops meters only the for expressions, since a type's own calls must stay as they are written.
func (m *meter) addToLoops(expr hcl.Expression) {
	if native, isNative := expr.(hclsyntax.Expression); isNative {
		// The function returns no diagnostics.
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if _, isCall := node.(*hclsyntax.FunctionCallExpr); !isCall {
				m.addWithin(node)
			}
			return nil
		})
	}
}

// asNative rewrites an expression of a JSON file, whose templates HCL would otherwise parse out of reach.
func asNative(expr hcl.Expression, hasTemplates bool) hclsyntax.Expression {
	if native, isNative := expr.(hclsyntax.Expression); isNative {
		return native
	}
	if pairs, problems := hcl.ExprMap(expr); !problems.HasErrors() {
		object := &hclsyntax.ObjectConsExpr{}
		for _, pair := range pairs {
			object.Items = append(object.Items, hclsyntax.ObjectConsItem{
				KeyExpr: asNative(pair.Key, hasTemplates), ValueExpr: asNative(pair.Value, hasTemplates),
			})
		}
		return object
	}
	if items, problems := hcl.ExprList(expr); !problems.HasErrors() {
		tuple := &hclsyntax.TupleConsExpr{}
		for _, item := range items {
			tuple.Exprs = append(tuple.Exprs, asNative(item, hasTemplates))
		}
		return tuple
	}
	text, isTemplate := ScopedExpr{Expr: expr, NoFunctions: !hasTemplates}.jsonTemplate()
	if !isTemplate {
		return &hclsyntax.LiteralValueExpr{Val: ValueOf(expr)}
	}
	if template, isParsed := parseTemplate(text, expr.Range()); isParsed {
		return asNative(template, false)
	}
	return &hclsyntax.LiteralValueExpr{Val: cty.DynamicVal}
}
