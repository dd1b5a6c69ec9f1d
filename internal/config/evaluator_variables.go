package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// This file gives a module's variables their values, converted to the declared types.

func (e *Evaluator) variable(m *evaluatedModule, name string) cty.Value {
	declared := m.Block("var." + name)
	if !declared.Exists() || MayBeTrue(declared.Argument("ephemeral")) {
		return cty.DynamicVal
	}
	constraint, defaults := cty.DynamicPseudoType, (*typeexpr.Defaults)(nil)
	if written := declared.Argument("type"); written != nil {
		var problems hcl.Diagnostics
		if constraint, defaults, problems = e.typeOf(written.Expr); problems.HasErrors() {
			return cty.DynamicVal
		}
	}
	given, isGiven := e.givenValue(m, declared, name, constraint)
	if !isGiven || (given.IsNull() && e.tree.refusesNull(declared)) {
		given = cty.DynamicVal
		if fallback := declared.Argument("default"); fallback != nil {
			given = e.constant(fallback.Expr)
		}
	}
	if defaults != nil && !given.IsNull() {
		given = defaults.Apply(given)
	}
	converted, err := convert.Convert(given, constraint)
	if err != nil {
		converted = cty.DynamicVal
	}
	if MayBeTrue(declared.Argument("sensitive")) {
		converted = converted.Mark(sensitive)
	}
	return e.meter.charge(converted)
}

// typeOf meters the defaults of optional(), which HCL evaluates as it reads the type.
func (e *Evaluator) typeOf(expr hcl.Expression) (cty.Type, *typeexpr.Defaults, hcl.Diagnostics) {
	e.meter.addToLoops(expr)
	return typeexpr.TypeConstraintWithDefaults(expr)
}

// givenValue reports false for a variable that takes its default.
func (e *Evaluator) givenValue(m *evaluatedModule, declared Block, name string, constraint cty.Type) (cty.Value, bool) {
	if m != e.root {
		argument := m.Call.Argument(name)
		if argument == nil {
			return cty.DynamicVal, false
		}
		return e.evaluate(m.caller, argument.Expr), true
	}
	if e.outside.Defaulted[name] {
		return cty.DynamicVal, false
	}
	for _, source := range slices.Backward(e.tree.RootAssignments()) {
		switch assigned := source.InFile[name]; {
		case source.unread:
			return cty.DynamicVal, true
		case assigned != nil:
			return e.constant(assigned.Expr), true
		case source.named == name:
			isExpression := declared.Argument("type") != nil && !constraint.IsPrimitiveType()
			return e.typedValue(name, isExpression), true
		}
	}
	// It came from TF_VAR_ or from a prompt.
	return cty.DynamicVal, true
}

// typedValue returns the value of a -var.
func (e *Evaluator) typedValue(name string, isExpression bool) cty.Value {
	typed, found := e.run.Variables[name]
	if found && !isExpression {
		return cty.StringVal(typed)
	}
	if expr, isParsed := parseExpression(typed); isParsed {
		return e.constant(expr)
	}
	return cty.DynamicVal
}
