package uses

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/config"
)

// This file works out what changes in a variable, a local value, a module's output or a resource.

// tracer follows patches through one root module.
type tracer struct {
	*root
	project *Project
	patches []Patch
	found   []Found
	// spans are those of all patches, by the real path of their file.
	spans map[string][]patchSpan
	known map[namedValue]changes
	// findsVarying makes it follow, in place of patches, whatever may differ by instance, workspace or var file.
	findsVarying bool
}

type patchSpan struct {
	Span
	patch int
}

// namedValue is what a reference names in a module instance, such as var.size or aws_vpc.main.
type namedValue struct {
	in   *config.Instance
	name string
}

// varying is a whole value that is not the same everywhere.
var varying = changes{{}}

func (p *Project) newTracer(in *root, patches []Patch, found []Found) *tracer {
	t := &tracer{
		root: in, project: p, patches: patches, found: found,
		spans: map[string][]patchSpan{}, known: map[namedValue]changes{},
	}
	for i, patch := range patches {
		for _, span := range patch.Spans {
			file := p.roots[0].realPath(span.File)
			t.spans[file] = append(t.spans[file], patchSpan{span, i})
		}
	}
	return t
}

func (t *tracer) spansIn(file string) []patchSpan { return t.spans[t.realPath(file)] }

// once also ends a cycle of references, which Terraform refuses.
func (t *tracer) once(in *config.Instance, name string, find func() changes) changes {
	key := namedValue{in, name}
	if _, isKnown := t.known[key]; !isKnown {
		t.known[key] = nil
		t.known[key] = slices.Clip(find().referenced())
	}
	return t.known[key]
}

func (t *tracer) reference(traversal hcl.Traversal, s *scope) changes {
	first := traversal.RootName()
	for named := s; named != nil; named = named.outer {
		if named.name == first {
			return traverse(slices.Clip(named.bound), traversal[1:])
		}
	}
	if s.Terragrunt != nil && first != "local" {
		return t.included(traversal, s)
	}
	name, rest := first, traversal[1:]
	if (first == "data" || first == "resource") && len(rest) > 0 {
		name, rest = first+"."+nameOf(rest[0]), rest[1:]
	}
	second := ""
	if len(rest) > 0 {
		second, rest = nameOf(rest[0]), rest[1:]
	}
	in := s.Instance
	switch local := in.Local(second); {
	case first == "var":
		return traverse(t.once(in, "var."+second, func() changes { return t.variable(in, second) }), rest)
	case first == "local" && local != nil:
		found := t.once(in, "local."+second, func() changes { return t.expr(local, &scope{Instance: in}) })
		return traverse(found, rest)
	case first == "module":
		return t.outputs(in, second, rest)
	case t.findsVarying:
		// That is each, count, terraform.workspace, path and every resource.
		return varying
	}
	// resource.aws_vpc.main is another way to write aws_vpc.main.
	if first == "resource" {
		name = name[len("resource."):]
	}
	return traverse(t.resource(in.Block(name+"."+second)), rest)
}

func (t *tracer) variable(in *config.Instance, name string) changes {
	declared, top := in.Block("var."+name), &scope{Instance: in}
	var found changes
	var isGiven bool
	if in.Call.Exists() {
		found, isGiven = t.argument(in.Call, name)
	} else {
		found = t.rootVariable(name)
	}
	// A variable that is not nullable takes its default in place of null.
	if fallback := declared.Argument("default"); fallback != nil && (!isGiven || declared.Argument("nullable") != nil) {
		found = append(found, t.expr(fallback.Expr, top)...)
	}
	if constraint := declared.Argument("type"); constraint != nil {
		found = append(found, t.defaultsIn(constraint.Expr, top)...)
	}
	if !t.findsVarying && t.root == t.project.roots[0] && declared.Exists() {
		for _, c := range found {
			t.found[c.patch].Variables = append(t.found[c.patch].Variables, config.Extent(declared.Parts[0]))
		}
	}
	return found
}

// argument returns the changes of a module call's argument, and whether the call has it.
func (t *tracer) argument(call config.Block, name string) (changes, bool) {
	var found changes
	for _, part := range call.Parts {
		found = append(found, t.namedIn(part).member(name)...)
	}
	given := call.Argument(name)
	if given == nil {
		return found, false
	}
	return append(found, t.expr(given.Expr, t.scopeOf(call))...), true
}

func (t *tracer) rootVariable(name string) changes {
	if t.findsVarying && t.project.varies(t.root, name) {
		return varying
	}
	var found changes
	if t.tree.Unit != nil {
		found = t.inputs(t.tree.Unit.Own).member(name)
	}
	for _, source := range t.tree.RootAssignments() {
		if assigned := source.InFile[name]; assigned != nil {
			found = append(found, t.expr(assigned.Expr, &scope{Instance: t.tree.Root})...)
		}
	}
	for file, spans := range t.spans {
		for _, span := range spans {
			if config.IsVarFile(file) && slices.Contains(span.Names, name) && t.readsVarFile(file, span.Span) {
				found = append(found, change{patch: span.patch})
			}
		}
	}
	return found
}

// readsVarFile reports whether a span stands at the top of a var file of this root module, or of one that it had.
func (t *tracer) readsVarFile(file string, span Span) bool {
	for _, source := range t.tree.RootAssignments() {
		for _, assigned := range source.InFile {
			if t.realPath(assigned.Range.Filename) == file && span.overlaps(assigned.Expr.Range()) {
				return false
			}
		}
	}
	return t.root == t.project.roots[0]
}

// defaultsIn returns the changes of the defaults that optional() gives in a type constraint.
func (t *tracer) defaultsIn(constraint hcl.Expression, s *scope) changes {
	var found changes
	if attributes, problems := hcl.ExprMap(constraint); !problems.HasErrors() {
		for _, attribute := range attributes {
			found = append(found, t.defaultsIn(attribute.Value, s).under(hcl.ExprAsKeyword(attribute.Key))...)
		}
		return found
	}
	call, problems := hcl.ExprCall(constraint)
	if problems.HasErrors() || len(call.Arguments) == 0 {
		return t.outside(constraint.Range())
	}
	found = t.defaultsIn(call.Arguments[0], s)
	switch {
	case call.Name == "optional" && len(call.Arguments) > 1:
		return append(found, t.expr(call.Arguments[1], s)...)
	case call.Name == "map":
		return found.under(anyKey)
	case call.Name == "list" || call.Name == "set":
		return found.under(anyItem)
	default:
		return found
	}
}

// outputs follows module.NAME. Where the reference names one output it follows no other,
// since a module's input may draw on another of its outputs.
func (t *tracer) outputs(in *config.Instance, name string, rest hcl.Traversal) changes {
	call, called := in.Block("module."+name), t.tree.Child(in, name, cty.NilVal)
	if t.findsVarying && (called == nil || called.Broken() || isRepeated(call)) {
		return varying
	}
	if called == nil || t.isRecursive(called) {
		return nil
	}
	wanted := rest
	if isRepeated(call) && len(wanted) > 0 {
		wanted = wanted[1:]
	}
	var found changes
	for _, block := range blocksOf(called, "output.") {
		if output := block.Parts[0].Labels[0]; len(wanted) == 0 || nameOf(wanted[0]) == output {
			found = append(found, t.output(block).under(output)...)
		}
	}
	return traverse(asInstances(found, call), rest)
}

func (t *tracer) output(b config.Block) changes {
	return t.once(b.Scope.Instance, "output."+b.Parts[0].Labels[0], func() changes {
		if written := b.Argument("value"); written != nil {
			return t.expr(written.Expr, t.scopeOf(b))
		}
		return nil
	})
}

// resource returns the changes of a resource as others refer to it.
func (t *tracer) resource(b config.Block) changes {
	if !b.Exists() {
		return nil
	}
	header := b.Parts[0]
	return t.once(b.Scope.Instance, header.Type+"."+header.Labels[0]+"."+header.Labels[1], func() changes {
		found := t.fixedIn(b)
		t.arguments(b, t.scopeOf(b), isAttribute, func(path []string, _ hcl.Range, own changes) {
			own = own.each(func(c *change) bool { return !c.direct })
			found = append(found, own.whole().under(path[0])...)
		})
		// All that these hold follows from their arguments.
		if header.Type == "data" || header.Labels[0] == "terraform_data" {
			found = found.whole()
		}
		return asInstances(found, b).each(func(c *change) bool {
			c.viaResource = true
			return true
		})
	})
}

// fixedIn returns the attributes that patches are to change by what they write in the block itself.
func (t *tracer) fixedIn(b config.Block) changes {
	var found changes
	for _, part := range b.Parts {
		whole := config.Extent(part)
		for _, c := range t.written(whole.Filename, func(span Span) bool { return span.startsIn(whole) }) {
			for _, fixed := range t.patches[c.patch].Fixes {
				if fixed.Block == t.blockID(b) {
					found = append(found, changes{c}.under(fixed.Path[0])...)
				}
			}
		}
	}
	return found
}

func isRepeated(b config.Block) bool {
	return b.Argument("count") != nil || b.Argument("for_each") != nil
}

// asInstances returns the changes of a reference to a block, given those of one instance.
func asInstances(found changes, b config.Block) changes {
	found = found.each(func(c *change) bool {
		c.key = ""
		return true
	})
	if isRepeated(b) {
		return found.under(anyKey)
	}
	return found
}

// scopeOf returns the scope within a top-level block, which has `each` where the block has for_each.
func (t *tracer) scopeOf(b config.Block) *scope {
	top := &scope{Instance: b.Scope.Instance}
	over := b.Argument("for_each")
	if over == nil || t.findsVarying {
		return top
	}
	return top.with("each", iterator(t.expr(over.Expr, top).each(func(c *change) bool {
		if step, _ := c.firstStep(); len(c.names()) > 0 && step != anyItem {
			c.key = step
		}
		return true
	})))
}

// iterator returns the changes of `each`, or of a dynamic block's iterator, given those of for_each.
func iterator(over changes) changes {
	return append(over.iterationKeys().under("key"), over.member(anyKey).under("value")...)
}
