package edit

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds the lines of a configuration that no patch may show. A plan knows most secrets by their values,
// but never sees a provider's credentials, a write-only argument, or a value that nothing uses.

// Secrecy is what a redaction policy knows.
type Secrecy interface {
	// IsSecretName reports whether a name that a user chose says that it holds a secret,
	// and IsSecretArgument whether the name of a resource's own argument does.
	IsSecretName(name string) bool
	IsSecretArgument(name string) bool
	// HoldsSecret reports whether a text is a secret, or contains one.
	HoldsSecret(text string) bool
}

// SecretLines tells which lines of a tree's files may hold a secret.
type SecretLines struct {
	*config.Tree
	secrecy Secrecy
	// secret holds ranges by file. followed keeps an expression from being followed twice.
	secret   map[string][]hcl.Range
	followed map[placed]bool
	scanned  map[string]bool
	// variables names those that are secret, in any module.
	variables map[string]bool
}

// placed is an expression in one instance of its module or block.
type placed struct {
	expr  hcl.Expression
	scope *config.Scope
	stop  config.StopReason
}

// confidential are the blocks of which no line is shown.
var confidential = []string{"provider", "backend", "cloud", "encryption", "connection", "ephemeral"}

// FindSecretLines follows each secret argument and variable of the run's modules back to where its value is written.
func FindSecretLines(t *config.Tree, run *evidence.Run, secrecy Secrecy) *SecretLines {
	c := &SecretLines{t, secrecy, map[string][]hcl.Range{}, map[placed]bool{}, map[string]bool{}, map[string]bool{}}
	for _, resource := range run.Resources {
		found := t.Resource(resource.Address)
		if !found.Block.Exists() {
			continue
		}
		var schema *value.Schema
		if resource.Detail != nil {
			schema = resource.Detail.Schema
		}
		for _, part := range found.Block.Parts {
			c.hideArguments(part.Body, found.Block.Scope, schema, secrecy.IsSecretArgument)
		}
	}
	c.hideInModule(t.Root)
	return c
}

func (c *SecretLines) hideInModule(in *config.Instance) {
	if in == nil || in.Dir == "" || !c.Enter() {
		return
	}
	defer c.Leave()
	for name := range in.Blocks {
		if variable, isVariable := strings.CutPrefix(name, "var."); isVariable {
			c.hideVariable(in, variable)
		}
		if strings.HasPrefix(name, "output.") {
			c.hideOutput(in.Block(name))
		}
		// A module without resources may take a secret too.
		if call, isCall := strings.CutPrefix(name, "module."); isCall {
			c.Child(in, call, cty.NilVal)
		}
	}
	for _, name := range c.ModuleFiles(in.Dir) {
		if read := c.Files[path.Join(in.Dir, name)]; read != nil {
			c.hideArguments(read.Body, in.Top, nil, c.secrecy.IsSecretName)
			c.hideSensitiveCalls(read.Body, in.Top)
		}
	}
	for _, child := range slices.Collect(maps.Values(in.Children)) {
		c.hideInModule(child)
	}
}

// isSecret reports whether a variable or an output is marked as secret, or named so.
func (c *SecretLines) isSecret(declared config.Block) bool {
	return config.MayBeTrue(declared.Argument("sensitive")) || config.MayBeTrue(declared.Argument("ephemeral")) ||
		c.secrecy.IsSecretName(declared.Parts[0].Labels[0])
}

func (c *SecretLines) hideOutput(declared config.Block) {
	if written, isWritten := declared.Expr("value"); isWritten && c.isSecret(declared) {
		c.hideReferenced(written)
	}
}

// hideSensitiveCalls hides what each call of sensitive() is given.
func (c *SecretLines) hideSensitiveCalls(body hcl.Body, within *config.Scope) {
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		return
	}
	for _, call := range config.Calls(native) {
		if call.Name == "sensitive" {
			c.hideReferenced(config.ScopedExpr{Expr: call, Scope: within})
		}
	}
}

// hideVariable hides every value that a secret variable is given, the overridden ones too.
func (c *SecretLines) hideVariable(in *config.Instance, name string) {
	declared := in.Block("var." + name)
	if !c.isSecret(declared) {
		return
	}
	c.variables[name] = true
	for _, part := range declared.Parts {
		if native, isNative := part.Body.(*hclsyntax.Body); isNative {
			c.hideComments(native.Range(), anyComment)
		}
	}
	for _, written := range []struct {
		config.Block
		name string
	}{{declared, "default"}, {in.Call, name}} {
		if given, isGiven := written.Expr(written.name); isGiven {
			c.hideReferenced(given)
		}
	}
	for _, source := range c.RootAssignments() {
		if assigned := source.InFile[name]; assigned != nil && in == c.Root {
			c.hide(assigned.Range)
		}
	}
}

// hideArguments hides what stands behind each argument in a body, at any depth, that its name or the schema
// says is secret.
func (c *SecretLines) hideArguments(body hcl.Body, within *config.Scope, schema *value.Schema,
	isSecret func(string) bool,
) {
	if schema == nil {
		schema = &value.Schema{}
	}
	// It complains of nested blocks, but gives the arguments all the same.
	arguments, _ := body.JustAttributes()
	for name, argument := range arguments {
		described := schema.Attributes[name]
		isMarked := described != nil && (described.Sensitive || described.WriteOnly)
		// Providers end the name of a write-only argument in _wo.
		if isMarked || isSecret(name) || strings.HasSuffix(name, "_wo") {
			c.hideReferenced(config.ScopedExpr{Expr: argument.Expr, Scope: within})
		}
	}
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		return
	}
	for _, nested := range native.Blocks {
		var inner *value.Schema
		if described := schema.NestedBlocks[nested.Type]; described != nil {
			inner = described.Block
		}
		if nested.Type == "resource" || nested.Type == "data" {
			c.hideArguments(nested.Body, within, nil, c.secrecy.IsSecretArgument)
		} else {
			c.hideArguments(nested.Body, within, inner, c.secrecy.IsSecretName)
		}
	}
}

// hideReferenced hides the expression that an expression stands for, and all that it draws on.
func (c *SecretLines) hideReferenced(x config.ScopedExpr) {
	key := placed{x.Expr, x.Scope, x.Stop}
	if c.followed[key] || x.Stop == config.AtNothing || x.Stop == config.AtKey || !c.Enter() {
		return
	}
	defer c.Leave()
	c.followed[key] = true
	for _, other := range c.alternatives(x) {
		c.hideReferenced(other)
	}
	if next, moved := c.Step(x); moved {
		c.hideReferenced(next)
		return
	}
	if showsNothing(x.Expr) {
		return
	}
	c.hide(x.Expr.Range())
	for _, reference := range x.References() {
		c.hideReferenced(reference)
	}
}

// alternatives returns what an expression may stand for in another plan: either branch of a condition,
// each fallback, and a variable's overridden values.
func (c *SecretLines) alternatives(x config.ScopedExpr) []config.ScopedExpr {
	var written []hclsyntax.Expression
	switch expr := x.Expr.(type) {
	case *hclsyntax.ConditionalExpr:
		written = []hclsyntax.Expression{expr.TrueResult, expr.FalseResult}
	case *hclsyntax.IndexExpr:
		// The key may be another, as in local.licences[var.env].
		written = []hclsyntax.Expression{expr.Collection}
	case *hclsyntax.FunctionCallExpr:
		if expr.Name == "try" || expr.Name == "coalesce" || expr.Name == "lookup" {
			written = expr.Args
		}
	case *hclsyntax.ScopeTraversalExpr:
		if expr.Traversal.RootName() == "var" {
			return c.valuesOf(x.Scope.Instance, expr.Traversal[1:])
		}
	}
	var parts []config.ScopedExpr
	for _, part := range written {
		parts = append(parts, x.Part(part))
	}
	return parts
}

// valuesOf returns a variable's default and what var files give it. The steps begin with its name.
func (c *SecretLines) valuesOf(in *config.Instance, steps hcl.Traversal) []config.ScopedExpr {
	var values []config.ScopedExpr
	for i, step := range steps {
		attribute, isAttribute := step.(hcl.TraverseAttr)
		if !isAttribute {
			break
		}
		if i > 0 {
			for j := range values {
				values[j] = c.Member(values[j], attribute.Name)
			}
			continue
		}
		if fallback, hasDefault := in.Block("var." + attribute.Name).Expr("default"); hasDefault {
			values = append(values, fallback)
		}
		for _, source := range c.RootAssignments() {
			if assigned := source.InFile[attribute.Name]; assigned != nil && in == c.Root {
				values = append(values, config.ScopedExpr{Expr: assigned.Expr, Scope: in.Top})
			}
		}
	}
	return values
}

// showsNothing reports whether an expression is a mere reference, a bool or null.
func showsNothing(expr hcl.Expression) bool {
	_, problems := hcl.AbsTraversalForExpr(expr)
	_, isNative := expr.(hclsyntax.Expression)
	return isNative && !problems.HasErrors()
}

func (c *SecretLines) hide(r hcl.Range) { c.secret[r.Filename] = append(c.secret[r.Filename], r) }

// Hides reports whether a line of a file, counted from 1, may hold a secret. The text is the line's.
func (c *SecretLines) Hides(file string, line int, text string) bool {
	if !c.scanned[file] {
		c.scanned[file] = true
		c.scan(c.Files[file])
	}
	covers := func(r hcl.Range) bool { return r.Start.Line <= line && line <= r.End.Line }
	// Once the budget is spent, some reference may not have been followed.
	return c.Exhausted() || slices.ContainsFunc(c.secret[file], covers) || c.secrecy.HoldsSecret(text)
}

// HoldsSecret reports whether a line that a patch adds holds a secret.
func (c *SecretLines) HoldsSecret(text string) bool { return c.secrecy.HoldsSecret(text) }
