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
