package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file serves callers that follow references their own way, such as into both branches of a condition.

// Local returns the expression of a local value, or nil.
func (m *Module) Local(name string) hcl.Expression { return m.locals[name] }

// Broken reports whether the module is not installed, or has a file that could not be read.
func (m *Module) Broken() bool { return m.broken }

// Step is one step of Follow. It reports false for an expression that stands for no other.
func (t *Tree) Step(x ScopedExpr) (ScopedExpr, bool) {
	if x.Stop != NotStopped || x.Members != nil {
		return x, false
	}
	return t.step(x)
}

// Extent returns the range of a whole block.
func Extent(b *hcl.Block) hcl.Range {
	if native, isNative := b.Body.(*hclsyntax.Body); isNative {
		return hcl.RangeBetween(b.DefRange, native.SrcRange)
	}
	// In JSON that is the closing brace.
	return hcl.RangeBetween(b.DefRange, b.Body.MissingItemRange())
}

// Calls returns the function calls within a node.
func Calls(node hclsyntax.Node) []*hclsyntax.FunctionCallExpr {
	var calls []*hclsyntax.FunctionCallExpr
	// The callback returns no diagnostics.
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			calls = append(calls, call)
		}
		return nil
	})
	return calls
}

// References returns each reference within the expression, such as var.name, as an expression of its own.
func (x ScopedExpr) References() []ScopedExpr {
	var references []ScopedExpr
	for _, traversal := range x.Expr.Variables() {
		reference := &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: traversal.SourceRange()}
		references = append(references, x.Part(reference))
	}
	return references
}
