package uses

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
)

// This file works out what changes in the value of an expression.

// scope is a module instance, and the names that blocks and for expressions add to it.
type scope struct {
	*config.Instance
	name  string
	bound changes
	outer *scope
}

func (s *scope) with(name string, bound changes) *scope {
	return &scope{Instance: s.Instance, name: name, bound: bound.referenced(), outer: s}
}

// written returns a change of the whole value for each span in a file that a test picks.
func (t *tracer) written(file string, picks func(Span) bool) changes {
	var found changes
	for _, span := range t.spansIn(file) {
		if picks(span.Span) {
			found = append(found, change{patch: span.patch, direct: true})
		}
	}
	return found
}

// named returns the changes of an object or a body at whose top the spans that a test picks add or remove names.
func (t *tracer) named(file string, picks func(Span) bool) changes {
	var found changes
	for _, span := range t.spansIn(file) {
		if len(span.Names) > 0 && picks(span.Span) {
			for _, name := range span.Names {
				found = append(found, changes{{patch: span.patch, direct: true}}.under(name)...)
			}
		}
	}
	return found
}

func (t *tracer) expr(x hcl.Expression, s *scope) changes {
	at := x.Range()
	replaced := t.written(at.Filename, func(span Span) bool { return span.covers(at) })
	if pairs, problems := hcl.ExprMap(x); !problems.HasErrors() {
		return append(replaced, t.object(at, pairs, s)...)
	}
	if items, problems := hcl.ExprList(x); !problems.HasErrors() {
		return append(replaced, t.list(at, items, s)...)
	}
	return append(replaced, t.operation(x, s)...)
}

// outside returns a change for each span that touches a range and lies within none of its parts.
func (t *tracer) outside(at hcl.Range, parts ...hcl.Expression) changes {
	return t.written(at.Filename, func(span Span) bool {
		holds := func(part hcl.Expression) bool {
			r := part.Range()
			return span.overlaps(r) && r.Start.Byte <= span.Start && span.End <= r.End.Byte
		}
		return span.overlaps(at) && !slices.ContainsFunc(parts, holds)
	})
}

func (t *tracer) list(at hcl.Range, items []hcl.Expression, s *scope) changes {
	found := t.outside(at, items...)
	for _, item := range items {
		found = append(found, t.expr(item, s).under(anyItem)...)
	}
	return found
}

func (t *tracer) object(at hcl.Range, pairs []hcl.KeyValuePair, s *scope) changes {
	isBetweenItems := func(span Span) bool {
		inItem := func(pair hcl.KeyValuePair) bool {
			return span.overlaps(hcl.RangeBetween(pair.Key.Range(), pair.Value.Range()))
		}
		return span.overlaps(at) && !slices.ContainsFunc(pairs, inItem)
	}
	added := t.named(at.Filename, isBetweenItems)
	found := slices.Concat(added, added.whole().under(keySet), t.written(at.Filename, func(span Span) bool {
		takesBrace := span.overlaps(at) && (span.Start <= at.Start.Byte || span.End >= at.End.Byte)
		return takesBrace || (span.Start == span.End && len(span.Names) == 0 && isBetweenItems(span))
	}))
	for _, pair := range pairs {
		name, isLiteral := literalKey(pair.Key)
		renamed := t.outside(pair.Key.Range())
		if !isLiteral {
			name, renamed = anyKey, append(renamed, t.variables(pair.Key, s).result()...)
		}
		found = slices.Concat(found, renamed.under(keySet), append(renamed, t.expr(pair.Value, s)...).under(name))
	}
	return found
}

// literalKey returns an object's key or an index that is written out.
func literalKey(key hcl.Expression) (string, bool) {
	if len(key.Variables()) > 0 {
		return "", false
	}
	if written, isKey := key.(*hclsyntax.ObjectConsKeyExpr); isKey {
		if name := hcl.ExprAsKeyword(written.Wrapped); name != "" {
			return name, true
		}
		key = written.Wrapped
	}
	if !(config.ScopedExpr{Expr: key}).IsLiteral() {
		return "", false
	}
	return config.TextOf(config.ValueOf(key))
}

// operation takes any expression but a list or an object.
func (t *tracer) operation(x hcl.Expression, s *scope) changes {
	at := x.Range()
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return append(t.outside(at), t.reference(x.Traversal, s)...)
	case *hclsyntax.RelativeTraversalExpr:
		return append(t.outside(at, x.Source), traverse(t.expr(x.Source, s), x.Traversal)...)
	case *hclsyntax.ParenthesesExpr:
		return append(t.outside(at, x.Expression), t.expr(x.Expression, s)...)
	case *hclsyntax.TemplateWrapExpr:
		return append(t.outside(at, x.Wrapped), t.expr(x.Wrapped, s)...)
	case *hclsyntax.IndexExpr:
		return append(t.outside(at, x.Collection, x.Key), t.index(x.Collection, x.Key, s)...)
	case *hclsyntax.ConditionalExpr:
		return slices.Concat(t.outside(at, x.Condition, x.TrueResult, x.FalseResult),
			t.expr(x.Condition, s).result(), t.expr(x.TrueResult, s), t.expr(x.FalseResult, s))
	case *hclsyntax.BinaryOpExpr:
		operands := slices.Concat(t.expr(x.LHS, s), t.expr(x.RHS, s))
		if isNull(x.LHS) || isNull(x.RHS) {
			// What an object holds does not decide whether it is null.
			operands = operands.each(func(c *change) bool { return c.path == "" })
		}
		return append(t.outside(at, x.LHS, x.RHS), operands.result()...)
	case *hclsyntax.TemplateExpr:
		found := t.outside(at)
		for _, part := range x.Parts {
			if config.IsInterpolation(part) {
				found = append(found, t.expr(part, s).result()...)
			}
		}
		return found
	case *hclsyntax.ForExpr:
		return t.loop(x, s)
	case *hclsyntax.SplatExpr:
		return append(t.outside(at, x.Source), t.splat(x, s)...)
	case *hclsyntax.FunctionCallExpr:
		return t.call(x, s)
	case hclsyntax.Expression:
		return append(t.outside(at), t.variables(x, s).result()...)
	}
	found := t.variables(x, s)
	if !isJSONReference(x) {
		found = found.result()
	}
	return append(t.outside(at), found...)
}

func isNull(x hcl.Expression) bool { return hcl.ExprAsKeyword(x) == "null" }

// isJSONReference reports whether a JSON string is a reference and nothing else, as "${var.ttl}" is.
func isJSONReference(x hcl.Expression) bool {
	text, _ := config.TextOf(config.ValueOf(x))
	references := x.Variables()
	if len(references) != 1 {
		return false
	}
	at := references[0].SourceRange()
	return at.End.Byte-at.Start.Byte == len(text)-len("${}")
}

// variables returns the changes of all that an expression refers to.
func (t *tracer) variables(x hcl.Expression, s *scope) changes {
	var found changes
	for _, traversal := range x.Variables() {
		found = append(found, t.reference(traversal, s)...)
	}
	return found
}

func traverse(found changes, steps hcl.Traversal) changes {
	for _, step := range steps {
		found = found.member(nameOf(step))
	}
	return found
}

func nameOf(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	case hcl.TraverseIndex:
		if key, isKnown := config.TextOf(step.Key); isKnown {
			return key
		}
	}
	return anyKey
}

func (t *tracer) index(collection, key hcl.Expression, s *scope) changes {
	name, isLiteral := literalKey(key)
	if !isLiteral {
		name = anyKey
	}
	return append(t.expr(collection, s).member(name), t.expr(key, s).result()...)
}

func (t *tracer) loop(x *hclsyntax.ForExpr, s *scope) changes {
	over := t.expr(x.CollExpr, s)
	inner := s.with(x.KeyVar, over.iterationKeys()).with(x.ValVar, over.member(anyKey))
	items := t.expr(x.ValExpr, inner)
	if x.KeyExpr == nil || x.Group {
		items = items.under(anyItem)
	}
	if x.KeyExpr != nil {
		items = items.under(anyKey)
	}
	found := slices.Concat(t.outside(x.Range(), x.CollExpr, x.ValExpr), over.keys(), items)
	for _, decides := range []hclsyntax.Expression{x.KeyExpr, x.CondExpr} {
		if decides != nil {
			found = append(found, t.expr(decides, inner).result()...)
		}
	}
	return found
}

// splat follows list[*].a.b. A value that is no list stands for a list of itself.
func (t *tracer) splat(x *hclsyntax.SplatExpr, s *scope) changes {
	over := t.expr(x.Source, s)
	items := over.each(func(c *change) bool {
		if step, rest := c.firstStep(); step == anyItem || step == anyKey {
			c.path = rest
		}
		return true
	})
	switch each := x.Each.(type) {
	case *hclsyntax.AnonSymbolExpr:
		return items.under(anyItem)
	case *hclsyntax.RelativeTraversalExpr:
		if each.Source == x.Item {
			return append(over.keys(), traverse(items, each.Traversal).under(anyItem)...)
		}
	}
	return append(over, t.variables(x.Each, s)...).result()
}

// call knows the functions that pass values on unaltered. Any other computes its whole result from all that it gets.
func (t *tracer) call(x *hclsyntax.FunctionCallExpr, s *scope) changes {
	parts := make([]hcl.Expression, len(x.Args))
	for i, argument := range x.Args {
		parts[i] = argument
	}
	found := t.outside(x.Range(), parts...)
	if isLookup := x.Name == "lookup" || x.Name == "element"; isLookup && len(parts) >= 2 && !x.ExpandFinal {
		for _, fallback := range parts[2:] {
			found = append(found, t.expr(fallback, s)...)
		}
		return append(found, t.index(parts[0], parts[1], s)...)
	}
	var given changes
	for i, argument := range parts {
		own := t.expr(argument, s)
		if x.ExpandFinal && i == len(parts)-1 {
			own = own.member(anyKey)
		}
		given = append(given, own...)
	}
	if read := t.tree.ReadBy(config.ScopedExpr{Expr: x, Scope: s.Top}); read != nil {
		return slices.Concat(found, given.result(), t.terragruntFile(read))
	}
	switch x.Name {
	case "merge", "concat", "try", "coalesce", "sensitive", "nonsensitive",
		"tostring", "tonumber", "tobool", "tolist", "toset", "tomap":
	case "values", "flatten":
		given = given.elements(x.Name == "flatten")
	case "one":
		given = given.member(anyKey)
	case "jsonencode":
		given = given.whole()
	case "keys", "length":
		given = given.keys().result()
	default:
		given = given.result()
	}
	return append(found, given...)
}
