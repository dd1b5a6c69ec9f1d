package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// This file finds where a variable gets its value.

// assignments is one var file or one -var.
type assignments struct {
	// inFile holds a file's values, and named is the variable that a -var sets.
	inFile hcl.Attributes
	named  string
	// unread is set for a file that Terraform read and that cannot be read now, such as a pipe. It may set any variable.
	unread bool
}

// rootAssignments returns them in Terraform's order of precedence, the weakest first. All of them beat TF_VAR_.
func (t *Tree) rootAssignments() []assignments {
	if t.assignments != nil {
		return t.assignments
	}
	t.assignments = []assignments{}
	names := t.fileNames(".")
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
		if slices.Contains(names, name) {
			t.assignments = append(t.assignments, t.readVarFile(name))
		}
	}
	for _, name := range names {
		if strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars") {
			t.assignments = append(t.assignments, t.readVarFile(name))
		}
	}
	for _, option := range t.options {
		if option.File == "" {
			t.assignments = append(t.assignments, assignments{named: option.Name})
		} else {
			t.assignments = append(t.assignments, t.readVarFile(option.File))
		}
	}
	return t.assignments
}

func (t *Tree) readVarFile(path string) assignments {
	// Opening a network path would contact whichever host a log names.
	if strings.HasPrefix(filepath.ToSlash(path), "//") {
		return assignments{unread: true}
	}
	if root, err := filepath.Abs(t.dir); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(root, path); err == nil {
			path = relative
		}
	}
	read := t.readFile(filepath.ToSlash(filepath.Clean(path)))
	if read == nil {
		return assignments{unread: true}
	}
	values, _ := read.body.JustAttributes()
	return assignments{inFile: values}
}

// variable returns the value of var.NAME, to which the reference refers.
func (t *Tree) variable(reference term, name string) term {
	module := reference.scope.instance
	declared := module.block("var." + name)
	if !declared.exists() {
		return reference.stop(atComputation)
	}
	var given term
	var isGiven bool
	if module == t.root {
		given, isGiven = t.rootValue(reference, name)
	} else {
		given, isGiven = module.call.term(name)
	}
	if isGiven && t.refusesNull(declared) && t.isNull(given) {
		isGiven = false
	}
	if !isGiven {
		fallback, hasDefault := declared.term("default")
		if !hasDefault {
			return reference.stop(atCommandLine)
		}
		given = fallback
		given.plain = true
		if module.call.exists() && module.call.argument(name) == nil {
			given.opening = &opening{call: module.call, name: name}
		}
	}
	if constraint, isTyped := declared.term("type"); isTyped {
		given.types = []term{constraint}
	}
	return given
}

func (t *Tree) rootValue(reference term, name string) (term, bool) {
	for _, source := range slices.Backward(t.rootAssignments()) {
		if source.unread || source.named == name {
			return reference.stop(atCommandLine), true
		}
		if assigned := source.inFile[name]; assigned != nil {
			return term{expr: assigned.Expr, scope: t.root.top, plain: true}, true
		}
	}
	if _, isSet := os.LookupEnv("TF_VAR_" + name); isSet {
		return reference.stop(atCommandLine), true
	}
	return term{}, false
}

// refusesNull reports whether a variable takes its default in place of null.
func (t *Tree) refusesNull(declared block) bool {
	nullable, isSet := declared.term("nullable")
	return isSet && t.evaluate(nullable).RawEquals(cty.False)
}

// typeWithin returns the constraint that a variable's type puts on one of its members, and the default that optional() gives it.
// Either may have no expression.
func typeWithin(constraint term, key string) (inner, fallback term) {
	call, problems := hcl.ExprCall(constraint.expr)
	if problems.HasErrors() || len(call.Arguments) != 1 {
		return term{}, term{}
	}
	if call.Name != "object" {
		return constraint.part(call.Arguments[0]), term{}
	}
	attributes, _ := hcl.ExprMap(call.Arguments[0])
	for _, attribute := range attributes {
		if hcl.ExprAsKeyword(attribute.Key) != key {
			continue
		}
		optional, problems := hcl.ExprCall(attribute.Value)
		if problems.HasErrors() || optional.Name != "optional" || len(optional.Arguments) == 0 {
			return constraint.part(attribute.Value), term{}
		}
		if len(optional.Arguments) > 1 {
			fallback = constraint.part(optional.Arguments[1])
			fallback.plain = true
		}
		return constraint.part(optional.Arguments[0]), fallback
	}
	return term{}, term{}
}
