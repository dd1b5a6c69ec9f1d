package edit

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
)

// This file finds the secrets that one file shows by itself, without following a reference.

// scan hides what a file itself shows to be secret.
func (c *SecretLines) scan(read *config.File) {
	if read.IsData {
		c.scanData(read)
		return
	}
	native, isNative := read.Body.(*hclsyntax.Body)
	if !isNative {
		members, _ := read.Body.JustAttributes()
		for name, member := range members {
			c.scanJSON(name, member.Expr)
		}
		return
	}
	c.hideComments(hcl.Range{Filename: native.Range().Filename, End: hcl.Pos{Byte: len(read.Content)}}, c.assignsSecret)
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
func (c *SecretLines) assignsSecret(comment []byte) bool {
	return slices.ContainsFunc(assignedName.FindAllSubmatch(comment, -1), func(match [][]byte) bool {
		return c.variables[string(match[1])] || c.secrecy.IsSecretName(string(match[1]))
	})
}

// hideComments hides those within a range that a test picks.
func (c *SecretLines) hideComments(within hcl.Range, isSecret func(comment []byte) bool) {
	start := within.Start
	start.Line = max(start.Line, 1)
	tokens, _ := hclsyntax.LexConfig(within.SliceBytes(c.Files[within.Filename].Content), within.Filename, start)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment && isSecret(token.Bytes) {
			// The token includes its line end.
			token.Range.End.Line = token.Range.Start.Line + bytes.Count(bytes.TrimSpace(token.Bytes), []byte("\n"))
			c.hide(token.Range)
		}
	}
}

func anyComment([]byte) bool { return true }

func (c *SecretLines) hideContents(body *hclsyntax.Body) {
	c.hideComments(body.Range(), anyComment)
	for _, argument := range body.Attributes {
		c.hide(argument.SrcRange)
	}
	for _, nested := range body.Blocks {
		c.hide(nested.Range())
	}
}

func (c *SecretLines) scanNamed(name string, expr hclsyntax.Expression) {
	if c.secrecy.IsSecretName(name) && !showsNothing(expr) {
		c.hide(expr.Range())
	}
}

// scanObject also knows the pair { name = "DB_PASSWORD", value = "…" }.
func (c *SecretLines) scanObject(object *hclsyntax.ObjectConsExpr) {
	members := map[string]hclsyntax.Expression{}
	for _, item := range object.Items {
		if key, isKnown := c.Text(config.ScopedExpr{Expr: item.KeyExpr, Scope: c.Root.Top}); isKnown {
			members[strings.ToLower(key)] = item.ValueExpr
			c.scanNamed(key, item.ValueExpr)
		}
	}
	for _, label := range []string{"name", "key"} {
		written := config.ScopedExpr{Expr: members[label]}
		if written.Expr != nil && members["value"] != nil && written.IsLiteral() {
			name, _ := config.TextOf(config.ValueOf(written.Expr))
			c.scanNamed(name, members["value"])
		}
	}
}

// scanLiteral finds the secrets that span lines, that escapes hide, or that are too short to be sought
// within a line.
func (c *SecretLines) scanLiteral(expr hcl.Expression) {
	if !(config.ScopedExpr{Expr: expr, NoFunctions: true}).IsLiteral() {
		return
	}
	if text, _ := config.TextOf(config.ValueOf(expr)); c.secrecy.HoldsSecret(text) {
		c.hide(expr.Range())
	}
}

func (c *SecretLines) scanJSON(name string, expr hcl.Expression) {
	if c.secrecy.IsSecretName(name) || slices.Contains(confidential, name) {
		c.hide(expr.Range())
		return
	}
	members, _ := hcl.ExprMap(expr)
	for _, member := range members {
		key, _ := config.TextOf(config.ValueOf(member.Key))
		c.scanJSON(key, member.Value)
	}
	elements, _ := hcl.ExprList(expr)
	for _, element := range elements {
		c.scanJSON("", element)
	}
	c.scanLiteral(expr)
}
