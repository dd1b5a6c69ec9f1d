package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// This file finds where a variable gets its value.

// Assignments is one var file or one -var.
type Assignments struct {
	// InFile holds a file's values, and named is the variable that a -var sets.
	InFile hcl.Attributes
	named  string
	// unread is set for a file that Terraform read and that cannot be read now, such as a pipe. It may set any
	// variable.
	unread bool
}

// RootAssignments returns them in Terraform's order of precedence, the weakest first. All of them beat TF_VAR_.
func (t *Tree) RootAssignments() []Assignments {
	if t.assignments != nil {
		return t.assignments
	}
	t.assignments = []Assignments{}
	for _, name := range t.autoVarFiles() {
		t.assignments = append(t.assignments, t.readVarFile(name))
	}
	for _, option := range t.options {
		if option.File == "" {
			t.assignments = append(t.assignments, Assignments{named: option.Name})
		} else {
			t.assignments = append(t.assignments, t.readVarFile(option.File))
		}
	}
	return t.assignments
}

func (t *Tree) readVarFile(path string) Assignments {
	// Opening a network path would contact whichever host a log names.
	if strings.HasPrefix(filepath.ToSlash(path), "//") {
		return Assignments{unread: true}
	}
	if t.Unit != nil && !filepath.IsAbs(path) {
		path = t.origins(path)[0]
	}
	if relative, err := filepath.Rel(t.dir, path); err == nil && filepath.IsAbs(path) {
		path = relative
	}
	read := t.readFile(filepath.ToSlash(filepath.Clean(path)))
	if read == nil {
		return Assignments{unread: true}
	}
	values, _ := read.Body.JustAttributes()
	return Assignments{InFile: values}
}

// variable returns the value of var.NAME, to which the reference refers.
func (t *Tree) variable(reference ScopedExpr, name string) ScopedExpr {
	module := reference.Scope.Instance
	declared := module.Block("var." + name)
	if !declared.Exists() {
		return reference.stop(atComputation)
	}
	var given ScopedExpr
	var isGiven bool
	if module == t.Root {
		given, isGiven = t.rootValue(reference, name)
	} else {
		given, isGiven = module.Call.Expr(name)
	}
	if isGiven && t.refusesNull(declared) && t.IsNull(given) {
		isGiven = false
	}
	if !isGiven {
		fallback, hasDefault := declared.Expr("default")
		if !hasDefault {
			return reference.stop(AtCommandLine)
		}
		given = fallback
		given.NoFunctions = true
		if module.Call.Exists() && module.Call.Argument(name) == nil {
			given.InsertAt = &InsertionPoint{Call: module.Call, Name: name}
		} else if module == t.Root && t.Unit != nil {
			given.InsertAt = t.Unit.override(name)
		}
	}
	if constraint, isTyped := declared.Expr("type"); isTyped {
		given.types = []ScopedExpr{constraint}
	}
	return given
}

func (t *Tree) rootValue(reference ScopedExpr, name string) (ScopedExpr, bool) {
	for _, source := range slices.Backward(t.RootAssignments()) {
		if source.unread || source.named == name {
			return reference.stop(AtCommandLine), true
		}
		if assigned := source.InFile[name]; assigned != nil {
			return ScopedExpr{Expr: assigned.Expr, Scope: t.Root.Top, NoFunctions: true}, true
		}
	}
	if _, isSet := lookupEnv(t.env, "TF_VAR_"+name); isSet {
		return reference.stop(AtCommandLine), true
	}
	if t.Unit != nil {
		return t.Unit.input(reference, name)
	}
	return ScopedExpr{}, false
}

// refusesNull reports whether a variable takes its default in place of null.
func (t *Tree) refusesNull(declared Block) bool {
	nullable, isSet := declared.Expr("nullable")
	return isSet && t.evaluate(nullable).RawEquals(cty.False)
}

// typeWithin returns the constraint that a variable's type puts on one of its members, and the default that
// optional() gives it. Either may have no expression.
func typeWithin(constraint ScopedExpr, key string) (inner, fallback ScopedExpr) {
	call, problems := hcl.ExprCall(constraint.Expr)
	if problems.HasErrors() || len(call.Arguments) != 1 {
		return ScopedExpr{}, ScopedExpr{}
	}
	if call.Name != "object" {
		return constraint.Part(call.Arguments[0]), ScopedExpr{}
	}
	attributes, _ := hcl.ExprMap(call.Arguments[0])
	for _, attribute := range attributes {
		if hcl.ExprAsKeyword(attribute.Key) != key {
			continue
		}
		optional, problems := hcl.ExprCall(attribute.Value)
		if problems.HasErrors() || optional.Name != "optional" || len(optional.Arguments) == 0 {
			return constraint.Part(attribute.Value), ScopedExpr{}
		}
		if len(optional.Arguments) > 1 {
			fallback = constraint.Part(optional.Arguments[1])
			fallback.NoFunctions = true
		}
		return constraint.Part(optional.Arguments[0]), fallback
	}
	return ScopedExpr{}, ScopedExpr{}
}
