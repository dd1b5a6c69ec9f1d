package config

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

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

// Censor tells which lines of a tree's files may hold a secret.
type Censor struct {
	*Tree
	secrecy Secrecy
	// secret holds ranges by file. followed keeps a term from being followed twice.
	secret   map[string][]hcl.Range
	followed map[collectionKey]bool
	scanned  map[string]bool
	// variables names those that are secret, in any module.
	variables map[string]bool
}

// confidential are the blocks of which no line is shown.
var confidential = []string{"provider", "backend", "cloud", "encryption", "connection", "ephemeral"}

// Censor follows each secret argument and variable of the run's modules back to where its value is written.
func (t *Tree) Censor(run *evidence.Run, secrecy Secrecy) *Censor {
	c := &Censor{t, secrecy, map[string][]hcl.Range{}, map[collectionKey]bool{}, map[string]bool{}, map[string]bool{}}
	for _, resource := range run.Resources {
		found := t.Resource(resource.Address)
		if !found.block.exists() {
			continue
		}
		var schema *value.Schema
		if resource.Detail != nil {
			schema = resource.Detail.Schema
		}
		for _, part := range found.block.parts {
			c.hideArguments(part.Body, found.block.scope, schema, secrecy.IsSecretArgument)
		}
	}
	c.hideInModule(t.root)
	return c
}

func (c *Censor) hideInModule(in *instance) {
	if in == nil || in.dir == "" || !c.enter() {
		return
	}
	defer c.leave()
	for name := range in.blocks {
		if variable, isVariable := strings.CutPrefix(name, "var."); isVariable {
			c.hideVariable(in, variable)
		}
		// A module without resources may take a secret too.
		if call, isCall := strings.CutPrefix(name, "module."); isCall {
			c.child(in, call, cty.NilVal)
		}
	}
	for _, name := range c.moduleFiles(in.dir) {
		if read := c.files[path.Join(in.dir, name)]; read != nil {
			c.hideArguments(read.body, in.top, nil, c.secrecy.IsSecretName)
		}
	}
	for _, child := range slices.Collect(maps.Values(in.children)) {
		c.hideInModule(child)
	}
}

// hideVariable hides every value that a secret variable is given, the overridden ones too.
func (c *Censor) hideVariable(in *instance, name string) {
	declared := in.block("var." + name)
	isMarked := mayBeTrue(declared.argument("sensitive")) || mayBeTrue(declared.argument("ephemeral"))
	if !isMarked && !c.secrecy.IsSecretName(name) {
		return
	}
	c.variables[name] = true
	for _, part := range declared.parts {
		if native, isNative := part.Body.(*hclsyntax.Body); isNative {
			c.hideComments(native.Range(), anyComment)
		}
	}
	for _, written := range []struct {
		block
		name string
	}{{declared, "default"}, {in.call, name}} {
		if given, isGiven := written.term(written.name); isGiven {
			c.hideTrail(given)
		}
	}
	for _, source := range c.rootAssignments() {
		if assigned := source.inFile[name]; assigned != nil && in == c.root {
			c.hide(assigned.Range)
		}
	}
}

// hideArguments hides the trail of each argument in a body, at any depth, that its name or the schema says is secret.
func (c *Censor) hideArguments(body hcl.Body, within *scope, schema *value.Schema, isSecret func(string) bool) {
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
			c.hideTrail(term{expr: argument.Expr, scope: within})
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

// hideTrail hides the expression that a term stands for, and all that it draws on.
func (c *Censor) hideTrail(x term) {
	x = c.follow(x)
	key := collectionKey{x.expr, x.scope}
	if c.followed[key] || x.end == atNothing || x.end == atKey || !c.enter() {
		return
	}
	defer c.leave()
	c.followed[key] = true
	if showsNothing(x.expr) {
		return
	}
	c.hide(x.expr.Range())
	for _, traversal := range x.expr.Variables() {
		c.hideTrail(x.part(&hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: traversal.SourceRange()}))
	}
}

// showsNothing reports whether an expression is a mere reference, a bool or null.
func showsNothing(expr hcl.Expression) bool {
	_, problems := hcl.AbsTraversalForExpr(expr)
	_, isNative := expr.(hclsyntax.Expression)
	return isNative && !problems.HasErrors()
}

func (c *Censor) hide(r hcl.Range) { c.secret[r.Filename] = append(c.secret[r.Filename], r) }

// Hides reports whether a line of a file, counted from 1, may hold a secret. The text is the line's.
func (c *Censor) Hides(file string, line int, text string) bool {
	if !c.scanned[file] {
		c.scanned[file] = true
		c.scan(c.files[file])
	}
	covers := func(r hcl.Range) bool { return r.Start.Line <= line && line <= r.End.Line }
	// Once the budget is spent, some trail may not have been followed.
	return c.stepsLeft <= 0 || slices.ContainsFunc(c.secret[file], covers) || c.secrecy.HoldsSecret(text)
}

// scan hides what a file itself shows to be secret.
func (c *Censor) scan(read *file) {
	native, isNative := read.body.(*hclsyntax.Body)
	if !isNative {
		members, _ := read.body.JustAttributes()
		for name, member := range members {
			c.scanJSON(name, member.Expr)
		}
		return
	}
	c.hideComments(hcl.Range{Filename: native.Range().Filename, End: hcl.Pos{Byte: len(read.content)}}, c.assignsSecret)
	// Only a var file has arguments at its top.
	for name, assigned := range native.Attributes {
		c.scanNamed(name, assigned.Expr)
	}
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Block:
			// The header and the closing brace may stand as context.
			if slices.Contains(confidential, node.Type) {
				c.hideContents(node.Body)
			}
		case *hclsyntax.ObjectConsExpr:
			c.scanObject(node)
		case *hclsyntax.FunctionCallExpr:
			if node.Name == "sensitive" {
				c.hide(node.Range())
			}
		case *hclsyntax.TemplateExpr:
			c.scanLiteral(node)
		}
		return nil
	})
}

var assignedName = regexp.MustCompile(`([\w-]+)"?\s*=`)

// assignsSecret knows an earlier value that was commented out.
func (c *Censor) assignsSecret(comment []byte) bool {
	return slices.ContainsFunc(assignedName.FindAllSubmatch(comment, -1), func(match [][]byte) bool {
		return c.variables[string(match[1])] || c.secrecy.IsSecretName(string(match[1]))
	})
}

// hideComments hides those within a range that a test picks.
func (c *Censor) hideComments(within hcl.Range, isSecret func(comment []byte) bool) {
	start := within.Start
	start.Line = max(start.Line, 1)
	tokens, _ := hclsyntax.LexConfig(within.SliceBytes(c.files[within.Filename].content), within.Filename, start)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment && isSecret(token.Bytes) {
			// The token includes its line end.
			token.Range.End.Line = token.Range.Start.Line + bytes.Count(bytes.TrimSpace(token.Bytes), []byte("\n"))
			c.hide(token.Range)
		}
	}
}

func anyComment([]byte) bool { return true }

func (c *Censor) hideContents(body *hclsyntax.Body) {
	c.hideComments(body.Range(), anyComment)
	for _, argument := range body.Attributes {
		c.hide(argument.SrcRange)
	}
	for _, nested := range body.Blocks {
		c.hide(nested.Range())
	}
}

func (c *Censor) scanNamed(name string, expr hclsyntax.Expression) {
	if c.secrecy.IsSecretName(name) && !showsNothing(expr) {
		c.hide(expr.Range())
	}
}

// scanObject also knows the pair { name = "DB_PASSWORD", value = "…" }.
func (c *Censor) scanObject(object *hclsyntax.ObjectConsExpr) {
	members := map[string]hclsyntax.Expression{}
	for _, item := range object.Items {
		if key, isKnown := c.text(term{expr: item.KeyExpr, scope: newInstance(&module{}).top}); isKnown {
			members[strings.ToLower(key)] = item.ValueExpr
			c.scanNamed(key, item.ValueExpr)
		}
	}
	for _, label := range []string{"name", "key"} {
		if written := (term{expr: members[label]}); written.expr != nil && members["value"] != nil && written.isLiteral() {
			name, _ := textOf(valueOf(written.expr))
			c.scanNamed(name, members["value"])
		}
	}
}

// scanLiteral finds the secrets that span lines, that escapes disguise, or that are too short to be sought within a line.
func (c *Censor) scanLiteral(expr hcl.Expression) {
	if !(term{expr: expr, plain: true}).isLiteral() {
		return
	}
	if text, _ := textOf(valueOf(expr)); c.secrecy.HoldsSecret(text) {
		c.hide(expr.Range())
	}
}

func (c *Censor) scanJSON(name string, expr hcl.Expression) {
	if c.secrecy.IsSecretName(name) || slices.Contains(confidential, name) {
		c.hide(expr.Range())
		return
	}
	members, _ := hcl.ExprMap(expr)
	for _, member := range members {
		key, _ := textOf(valueOf(member.Key))
		c.scanJSON(key, member.Value)
	}
	elements, _ := hcl.ExprList(expr)
	for _, element := range elements {
		c.scanJSON("", element)
	}
	c.scanLiteral(expr)
}

// HoldsSecret reports whether a line that a patch adds holds a secret.
func (c *Censor) HoldsSecret(text string) bool { return c.secrecy.HoldsSecret(text) }
