package config

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file reads the folder of one module, with its override files.

// module is what the files of one folder declare.
type module struct {
	dir string
	// blocks holds each block under the name by which it is referred to: aws_vpc.main, data.aws_ami.base, module.db, var.size,
	// output.id. Any blocks of override files follow the first.
	blocks map[string][]*hcl.Block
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

// readModule takes a folder that is relative to the root module.
func (t *Tree) readModule(dir string) *module {
	if known := t.modules[dir]; known != nil {
		return known
	}
	m := &module{dir: dir, blocks: map[string][]*hcl.Block{}, locals: map[string]hcl.Expression{}}
	t.modules[dir] = m
	for _, name := range t.moduleFiles(dir) {
		read := t.readFile(path.Join(dir, name))
		if read == nil {
			m.broken = true
			continue
		}
		content, _, _ := read.body.PartialContent(declarationsSchema)
		for _, declared := range content.Blocks {
			m.declare(declared)
		}
	}
	return m
}

func (m *module) declare(declared *hcl.Block) {
	if declared.Type != "locals" {
		name := referencePrefixes[declared.Type] + strings.Join(declared.Labels, ".")
		m.blocks[name] = append(m.blocks[name], declared)
		return
	}
	locals, _ := declared.Body.JustAttributes()
	for name, local := range locals {
		m.locals[name] = local.Expr
	}
}

// moduleFiles returns the names of a module's files in the order in which they take effect: override files come last.
func (t *Tree) moduleFiles(dir string) []string {
	names := t.fileNames(dir)
	var primary, overrides []string
	for _, name := range names {
		native := strings.TrimSuffix(name, ".json")
		extension := path.Ext(native)
		stem := strings.TrimSuffix(native, extension)
		// OpenTofu reads x.tofu in place of x.tf.
		shadowed := t.openTofu && slices.Contains(names, stem+".tofu"+name[len(native):])
		isRead := (extension == ".tf" && !shadowed) || (extension == ".tofu" && t.openTofu)
		switch {
		case !isRead || strings.HasPrefix(name, "."):
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

// fileNames returns those of a folder, sorted.
func (t *Tree) fileNames(dir string) []string {
	var names []string
	entries, _ := os.ReadDir(t.Abs(dir))
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// block is one instance of a block.
type block struct {
	// parts holds the block, then those of the override files.
	parts []*hcl.Block
	scope *scope
}

func (b block) exists() bool { return len(b.parts) > 0 }

func (b block) header() hcl.Range { return b.parts[0].DefRange }

// argument returns the one that takes effect, or nil.
func (b block) argument(name string) *hcl.Attribute {
	for _, part := range slices.Backward(b.parts) {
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

// term returns an argument's expression.
func (b block) term(name string) (term, bool) {
	if argument := b.argument(name); argument != nil {
		return term{expr: argument.Expr, scope: b.scope}, true
	}
	return term{}, false
}

// written returns the nested blocks of one type, dynamic ones too. Those of an override file replace all others.
// In JSON, nested blocks read as an argument.
func (b block) written(name string) []*hclsyntax.Block {
	for _, part := range slices.Backward(b.parts) {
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

// nested returns the instances of the nested blocks of one type. It fails where it cannot tell what a dynamic block generates.
func (t *Tree) nested(outer block, name string) ([]block, bool) {
	var instances []block
	for _, written := range outer.written(name) {
		inner := block{parts: []*hcl.Block{written.AsHCLBlock()}, scope: outer.scope}
		if written.Type == name {
			instances = append(instances, inner)
			continue
		}
		over, _ := inner.term("for_each")
		elements, content := t.collectionOf(over), inner.written("content")
		if elements == nil || len(content) != 1 {
			return nil, false
		}
		iterator := name
		if renamed := inner.argument("iterator"); renamed != nil {
			iterator = hcl.ExprAsKeyword(renamed.Expr)
		}
		for i, element := range elements.items {
			within := outer.scope.with(iterator, pair(over, elements.keyTerm(over, i), element))
			instances = append(instances, block{parts: []*hcl.Block{content[0].AsHCLBlock()}, scope: within})
		}
	}
	return instances, true
}
