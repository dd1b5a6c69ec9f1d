package uses

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/config"
)

// This file visits every block of a root module and of the modules that it calls, and notes the uses in each.

var (
	// metaArguments belong to Terraform, and are no attributes of the resource.
	metaArguments = []string{"count", "for_each", "provisioner", "connection", "lifecycle"}
	// takeNoValue are the arguments whose references only name an object.
	takeNoValue = []string{"depends_on", "provider", "providers", "ignore_changes", "replace_triggered_by"}
	// followed are the types of the blocks that Module.Blocks and references cover, and of one that uses no value.
	followed = []string{"resource", "data", "module", "output", "variable", "locals", "moved"}
)

func isAttribute(name string) bool { return !slices.Contains(metaArguments, name) }

func isMetaArgument(name string) bool { return name != "for_each" && !isAttribute(name) }

func anyName(string) bool { return true }

// blocksOf returns, by name, a module's blocks whose name has a prefix.
func blocksOf(in *config.Instance, prefix string) []config.Block {
	var names []string
	for name := range in.Blocks {
		if strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	blocks := make([]config.Block, len(names))
	for i, name := range names {
		blocks[i] = in.Block(name)
	}
	return blocks
}

// module takes the instance's address with its final dot.
func (t *tracer) module(in *config.Instance, address string) {
	if in.Broken() && !in.Downloaded {
		t.mayUseAnything(in)
	}
	for _, name := range slices.Sorted(maps.Keys(in.Blocks)) {
		b := in.Block(name)
		use := Use{Attribute: Attribute{Block: t.blockID(b)}, Name: address + name}
		switch header := b.Parts[0]; header.Type {
		case "resource", "data":
			within := t.scopeOf(b)
			t.arguments(b, within, isAttribute, t.noting(use))
			t.repetition(b, use)
			use.Meta = true
			t.arguments(b, within.with("self", t.self(b)), isMetaArgument, t.noting(use))
		case "module":
			t.moduleCall(b, use)
		case "output":
			// A child module's output is used where its caller refers to it.
			isUsed := func(name string) bool { return name != "value" || !in.Call.Exists() }
			t.arguments(b, t.scopeOf(b), isUsed, t.noting(use))
		}
	}
	if in.Dir == "" {
		return
	}
	for _, name := range t.tree.ModuleFiles(in.Dir) {
		if read := t.tree.Files[path.Join(in.Dir, name)]; read != nil {
			t.otherBlocks(read.Body, &scope{Instance: in})
		}
	}
}

// self returns the changes of the object that a provisioner belongs to.
func (t *tracer) self(b config.Block) changes {
	if isRepeated(b) {
		return t.resource(b).member(anyKey)
	}
	return t.resource(b)
}

// mayUseAnything notes a module that cannot be read as a use of each patch whose files the root module reads.
func (t *tracer) mayUseAnything(in *config.Instance) {
	for i, patch := range t.patches {
		if t.project.reads(t.root, patch.Spans) {
			unread := Use{Name: "a module that cannot be read", Meta: true}
			t.noting(unread)(nil, hcl.Range{Filename: in.Dir}, changes{{patch: i}})
		}
	}
}

func (t *tracer) moduleCall(call config.Block, use Use) {
	t.repetition(call, use)
	called := t.tree.Child(call.Scope.Instance, call.Parts[0].Labels[0], cty.NilVal)
	isFollowed := called != nil && !called.Broken()
	isUsedHere := func(name string) bool {
		return name != "for_each" && (!isFollowed || name == "count" || name == "source" || name == "version")
	}
	use.Meta = true
	t.arguments(call, t.scopeOf(call), isUsedHere, t.noting(use))
	if called != nil && !t.isRecursive(called) {
		t.module(called, use.Name+".")
	}
}

// isRecursive reports whether a module is called from within itself.
func (t *tracer) isRecursive(in *config.Instance) bool {
	for caller := in; caller.Call.Exists(); {
		if caller = caller.Call.Scope.Instance; in.Dir != "" && t.realPath(caller.Dir) == t.realPath(in.Dir) {
			return true
		}
	}
	return false
}

// repetition notes a change of the instance keys.
func (t *tracer) repetition(b config.Block, use Use) {
	if over := b.Argument("for_each"); over != nil {
		use.Meta = true
		keys := t.expr(over.Expr, &scope{Instance: b.Scope.Instance}).iterationKeys()
		t.noting(use)([]string{"for_each"}, over.Range, keys)
	}
}

// otherBlocks takes provider, import, check and the like, and any type that Terraform may add.
func (t *tracer) otherBlocks(file hcl.Body, top *scope) {
	native, isNative := file.(*hclsyntax.Body)
	if !isNative {
		// In JSON, all blocks of a type read as one argument.
		types, _ := file.JustAttributes()
		for _, name := range slices.Sorted(maps.Keys(types)) {
			if !slices.Contains(followed, name) {
				t.noting(Use{Name: name, Meta: true})(nil, types[name].Range, t.expr(types[name].Expr, top).whole())
			}
		}
		return
	}
	for _, block := range native.Blocks {
		if !slices.Contains(followed, block.Type) {
			// The `to` of an import and the `from` of a removed block name an object.
			takesValue := func(name string) bool { return name != "to" && name != "from" }
			name := strings.Join(append([]string{block.Type}, block.Labels...), ".")
			t.body(block.Body, nil, top, takesValue, t.noting(Use{Name: name, Meta: true}))
		}
	}
}

// visitor gets the changes of one argument, with the names that lead to it from the top of its block.
type visitor func(path []string, at hcl.Range, found changes)

func (t *tracer) noting(block Use) visitor {
	return func(path []string, at hcl.Range, found changes) {
		for _, c := range found {
			use := block
			use.Path, use.Key = slices.Concat(path, c.names()), c.key
			use.Direct, use.Computed, use.ViaResource = c.direct, c.computed, c.viaResource
			use.Source = config.Source{File: t.project.display(t.root, at.Filename), Line: at.Start.Line}
			t.found[c.patch].Uses = append(t.found[c.patch].Uses, use)
		}
	}
}

// arguments visits those arguments and nested blocks of a top-level block whose names a test picks.
func (t *tracer) arguments(b config.Block, s *scope, picks func(string) bool, visit visitor) {
	for _, part := range b.Parts {
		t.block(part, nil, s, picks, visit)
	}
}

func (t *tracer) block(b *hcl.Block, path []string, s *scope, picks func(string) bool, visit visitor) {
	for _, c := range t.namedIn(b) {
		if name, _ := c.firstStep(); picks(name) && !takesNoValue(path, name) {
			visit(slices.Concat(path, []string{name}), b.DefRange, changes{c}.whole())
		}
	}
	t.body(b.Body, path, s, picks, visit)
}

func takesNoValue(path []string, name string) bool {
	return slices.Contains(takeNoValue, name) && (len(path) == 0 || path[0] == "lifecycle")
}

// namedIn returns the changes of the arguments that are added to a block itself, or were removed from it.
func (t *tracer) namedIn(b *hcl.Block) changes {
	whole := config.Extent(b)
	return t.named(whole.Filename, func(span Span) bool {
		if !span.startsIn(whole) {
			return false
		}
		native, isNative := b.Body.(*hclsyntax.Body)
		if !isNative {
			return true
		}
		for _, argument := range native.Attributes {
			if span.overlaps(argument.SrcRange) {
				return false
			}
		}
		return !slices.ContainsFunc(native.Blocks, func(inner *hclsyntax.Block) bool {
			return span.overlaps(inner.Range())
		})
	})
}

func (t *tracer) body(body hcl.Body, path []string, s *scope, picks func(string) bool, visit visitor) {
	// It complains of nested blocks, but gives the arguments all the same. In JSON those blocks are among them.
	arguments, _ := body.JustAttributes()
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if picks(name) && !takesNoValue(path, name) {
			visit(slices.Concat(path, []string{name}), arguments[name].Range, t.expr(arguments[name].Expr, s))
		}
	}
	native, isNative := body.(*hclsyntax.Body)
	if !isNative {
		return
	}
	for _, nested := range native.Blocks {
		switch isDynamic := nested.Type == "dynamic" && len(nested.Labels) == 1; {
		case isDynamic && picks(nested.Labels[0]):
			t.dynamic(nested, slices.Concat(path, nested.Labels), s, visit)
		case !isDynamic && picks(nested.Type):
			t.block(nested.AsHCLBlock(), slices.Concat(path, []string{nested.Type}), s, anyName, visit)
		}
	}
}

func (t *tracer) dynamic(b *hclsyntax.Block, path []string, s *scope, visit visitor) {
	name := b.Labels[0]
	if renamed := b.Body.Attributes["iterator"]; renamed != nil {
		name = hcl.ExprAsKeyword(renamed.Expr)
	}
	if over := b.Body.Attributes["for_each"]; over != nil {
		found := t.expr(over.Expr, s)
		visit(path, over.SrcRange, found.keys())
		s = s.with(name, iterator(found))
	}
	if labels := b.Body.Attributes["labels"]; labels != nil {
		visit(path, labels.SrcRange, t.expr(labels.Expr, s).result())
	}
	for _, content := range b.Body.Blocks {
		t.block(content.AsHCLBlock(), path, s, anyName, visit)
	}
}
