package config

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file reads the directory of one module, with its override files.

// Module is what the files of one directory declare.
type Module struct {
	Dir string
	// Blocks holds each block under the name by which it is referred to: aws_vpc.main, data.aws_ami.base, module.db,
	// var.size, output.id. Any blocks of override files follow the first.
	Blocks map[string][]*hcl.Block
	locals map[string]hcl.Expression
	// broken is set when a file could not be read, so that anything may be declared or overridden there.
	broken bool
}

var declarationsSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
	{Type: "resource", LabelNames: []string{"type", "name"}},
	{Type: "data", LabelNames: []string{"type", "name"}},
	{Type: "module", LabelNames: []string{"name"}},
	{Type: "variable", LabelNames: []string{"name"}},
	{Type: "output", LabelNames: []string{"name"}},
	{Type: "locals"},
}}

var referencePrefixes = map[string]string{"data": "data.", "module": "module.", "variable": "var.", "output": "output."}

// readModule takes a directory that is relative to the root module.
func (t *Tree) readModule(dir string) *Module {
	if known := t.modules[dir]; known != nil {
		return known
	}
	m := &Module{Dir: dir, Blocks: map[string][]*hcl.Block{}, locals: map[string]hcl.Expression{}}
	t.modules[dir] = m
	for _, name := range t.ModuleFiles(dir) {
		read := t.readFile(path.Join(dir, name))
		if read == nil {
			m.broken = true
			continue
		}
		content, _, _ := read.Body.PartialContent(declarationsSchema)
		for _, declared := range content.Blocks {
			m.declare(declared)
		}
	}
	return m
}

func (m *Module) declare(declared *hcl.Block) {
	if declared.Type != "locals" {
		name := referencePrefixes[declared.Type] + strings.Join(declared.Labels, ".")
		m.Blocks[name] = append(m.Blocks[name], declared)
		return
	}
	locals, _ := declared.Body.JustAttributes()
	for name, local := range locals {
		m.locals[name] = local.Expr
	}
}

// Block is one instance of a block.
type Block struct {
	// Parts holds the block, then those of the override files.
	Parts []*hcl.Block
	Scope *Scope
}

// Exists reports whether the configuration has the block.
func (b Block) Exists() bool { return len(b.Parts) > 0 }

// Header returns the range of the type and the labels.
func (b Block) Header() hcl.Range { return b.Parts[0].DefRange }

// Argument returns the one that takes effect, or nil.
func (b Block) Argument(name string) *hcl.Attribute {
	for _, part := range slices.Backward(b.Parts) {
		if native, isNative := part.Body.(*hclsyntax.Body); isNative {
			if found := native.Attributes[name]; found != nil {
				return found.AsHCLAttribute()
			}
			continue
		}
		content, _, _ := part.Body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
		if found := content.Attributes[name]; found != nil {
			return found
		}
	}
	return nil
}

// Expr returns an argument's expression.
func (b Block) Expr(name string) (ScopedExpr, bool) {
	if argument := b.Argument(name); argument != nil {
		return ScopedExpr{Expr: argument.Expr, Scope: b.Scope}, true
	}
	return ScopedExpr{}, false
}

// Written returns the nested blocks of one type, dynamic ones too. Those of an override file replace all others.
// In JSON, nested blocks read as an argument.
func (b Block) Written(name string) []*hclsyntax.Block {
	for _, part := range slices.Backward(b.Parts) {
		native, isNative := part.Body.(*hclsyntax.Body)
		if !isNative {
			continue
		}
		var found []*hclsyntax.Block
		for _, nested := range native.Blocks {
			isDynamic := nested.Type == "dynamic" && slices.Equal(nested.Labels, []string{name})
			if nested.Type == name || isDynamic {
				found = append(found, nested)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// Nested returns the instances of the nested blocks of one type. It fails where it cannot tell what a dynamic block
// generates.
func (t *Tree) Nested(outer Block, name string) ([]Block, bool) {
	var instances []Block
	for _, written := range outer.Written(name) {
		inner := Block{Parts: []*hcl.Block{written.AsHCLBlock()}, Scope: outer.Scope}
		if written.Type == name {
			instances = append(instances, inner)
			continue
		}
		over, _ := inner.Expr("for_each")
		elements, content := t.CollectionOf(over), inner.Written("content")
		if elements == nil || len(content) != 1 {
			return nil, false
		}
		iterator := name
		if renamed := inner.Argument("iterator"); renamed != nil {
			iterator = hcl.ExprAsKeyword(renamed.Expr)
		}
		for i, element := range elements.Items {
			within := outer.Scope.with(iterator, pair(over, elements.keyExpr(over, i), element))
			instances = append(instances, Block{Parts: []*hcl.Block{content[0].AsHCLBlock()}, Scope: within})
		}
	}
	return instances, true
}
