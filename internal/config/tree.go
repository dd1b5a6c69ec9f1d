package config

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file finds the block of a resource instance among a root module and the modules that it calls.

// What one Tree may read and do. Past these it finds nothing more.
const (
	maxSteps = 2_000_000
	maxDepth = 100
	// stepsPerItem is what it costs to copy a member of a collection, which takes memory too.
	stepsPerItem = 8
)

// Tree is a root module with the modules that it calls. It reads a directory only once something in it is asked for,
// and skips what is missing or broken. It is not safe for concurrent use.
type Tree struct {
	loader
	env     []string
	options []evidence.VariableOption

	Files   map[string]*File
	modules map[string]*Module
	Root    *Instance
	// Unit is nil unless the directory is a Terragrunt unit. Paths then start there, and not at the root module.
	Unit *Unit
	// installed maps each module call to the directory that `init` gave it.
	installed   map[string]string
	assignments []Assignments
	collections map[collectionKey]*Collection

	bytesLeft        int64
	stepsLeft, depth int
}

// Open returns the configuration in dir, an absolute path, as the run would have read it.
// env is the plan's environment, of which TF_DATA_DIR and TF_VAR_ count.
func Open(dir string, run *evidence.Run, env []string) *Tree {
	dataDir, _ := lookupEnv(env, "TF_DATA_DIR")
	t := newTree(loader{dir: dir, dataDir: dataDir, openTofu: run.Tool.Name == "opentofu"})
	t.env, t.options = env, run.VariableOptions
	if IsUnit(dir) {
		t.openUnit(run.Cache)
	} else {
		t.Root = newInstance(t.readModule("."))
	}
	return t
}

func newTree(files loader) *Tree {
	return &Tree{
		loader: files, Files: map[string]*File{}, modules: map[string]*Module{},
		collections: map[collectionKey]*Collection{}, bytesLeft: maxBytes, stepsLeft: maxSteps,
	}
}

// Content returns a file that a Source or an Edit names, as it was read.
func (t *Tree) Content(file string) []byte { return t.Files[file].Content }

// Instance is one instance of a module.
type Instance struct {
	*Module
	// Call is the module block, which the root module lacks. key is the path of calls without instance keys: "app.db".
	Call Block
	key  string
	// Downloaded is set for a module that `init` fetched, and for those within it.
	Downloaded bool
	Children   map[string]*Instance
	// Top is the scope outside any block.
	Top *Scope
	// Terragrunt is set if this is no module, but one of Terragrunt's files.
	Terragrunt *TerragruntFile
	// sourcedAt is the line at which a unit names its root module.
	sourcedAt Source
}

func newInstance(m *Module) *Instance {
	created := &Instance{Module: m, Children: map[string]*Instance{}}
	created.Top = &Scope{Instance: created}
	return created
}

// Block returns a top-level block, as it is outside any count or for_each.
func (in *Instance) Block(name string) Block { return Block{Parts: in.Blocks[name], Scope: in.Top} }

// Scope is where an expression stands: a module instance, and the names that blocks and for expressions add.
type Scope struct {
	*Instance
	name  string
	bound ScopedExpr
	outer *Scope
}

func (s *Scope) with(name string, bound ScopedExpr) *Scope {
	return &Scope{Instance: s.Instance, name: name, bound: bound, outer: s}
}

// keyed returns the instance of a resource or module block that has the key, which is cty.NilVal without count or
// for_each.
func (t *Tree) keyed(b Block, key cty.Value) Block {
	if key == cty.NilVal {
		return b
	}
	if count, counted := b.Expr("count"); counted {
		b.Scope = b.Scope.with("count", implicitObject(count, []string{"index"}, []ScopedExpr{derived(count, key)}))
	}
	if over, repeated := b.Expr("for_each"); repeated && key.Type() == cty.String {
		b.Scope = b.Scope.with("each", pair(over, derived(over, key), t.eachValue(over, key.AsString())))
	}
	return b
}

// Child returns an instance of the module that a call names, or nil.
func (t *Tree) Child(parent *Instance, name string, key cty.Value) *Instance {
	id := name
	if key != cty.NilVal {
		id += key.GoString()
	}
	if known, tried := parent.Children[id]; tried {
		return known
	}
	parent.Children[id] = nil
	call := parent.Block("module." + name)
	source, isGiven := call.Expr("source")
	if !isGiven {
		return nil
	}
	callKey := strings.TrimPrefix(parent.key+"."+name, ".")
	from, _ := t.Text(source)
	from = strings.ReplaceAll(from, `\`, "/")
	isLocal := strings.HasPrefix(from, "./") || strings.HasPrefix(from, "../")
	// A module that is not installed is still known to be downloaded.
	called := &Module{broken: true}
	if isLocal && !parent.broken {
		called = t.readModule(path.Join(parent.Dir, from))
	} else if dir := t.installedAt(callKey); dir != "" {
		called = t.readModule(dir)
	}
	created := newInstance(called)
	created.Call, created.key, created.Downloaded = t.keyed(call, key), callKey, parent.Downloaded || !isLocal
	parent.Children[id] = created
	return created
}

// installedAt returns the directory of a module call by the manifest that `init` writes, or "".
func (t *Tree) installedAt(key string) string {
	if t.installed == nil {
		t.installed = t.installedModules()
	}
	if dir := t.installed[key]; t.Unit != nil && dir != "" && !filepath.IsAbs(dir) {
		return path.Join(t.Unit.Cache, dir)
	}
	return t.installed[key]
}

// Resource is one instance of a resource or data block.
type Resource struct {
	Tree *Tree
	// Module is nil where the configuration has no such module call. The block may not exist.
	Module *Instance
	Block  Block
}

// Resource finds an instance's block. What is not there has no source, and cannot be edited.
func (t *Tree) Resource(instance address.Instance) Resource {
	steps := splitAddress(instance)
	found := Resource{Tree: t, Module: t.Root}
	for len(steps) > 2 && steps[0].name == "module" {
		if found.Module.broken && found.Module.Downloaded {
			return found
		}
		if found.Module = t.Child(found.Module, steps[1].name, steps[1].key); found.Module == nil {
			return found
		}
		steps = steps[2:]
	}
	if len(steps) > 0 && !found.Module.broken {
		found.Block = t.keyed(found.Module.Block(instance.Config().Local()), steps[len(steps)-1].key)
	}
	return found
}

// Downloaded reports whether the resource is in a module that `init` fetches, which its user cannot edit.
func (r Resource) Downloaded() bool { return r.Module != nil && r.Module.Downloaded }

// Editable reports whether the resource's block was found, and is the user's own.
func (r Resource) Editable() bool {
	return r.Block.Exists() && !r.Downloaded() && !r.Tree.IsGenerated(r.Block.Header().Filename)
}

type addressStep struct {
	name string
	key  cty.Value
}

func splitAddress(instance address.Instance) []addressStep {
	traversal, problems := hclsyntax.ParseTraversalAbs([]byte(instance), "", hcl.InitialPos)
	if problems.HasErrors() {
		return nil
	}
	var steps []addressStep
	for _, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, addressStep{name: step.Name})
		case hcl.TraverseAttr:
			steps = append(steps, addressStep{name: step.Name})
		case hcl.TraverseIndex:
			steps[len(steps)-1].key = step.Key
		}
	}
	return steps
}

// Describes reports whether the tree may be the configuration that the run planned: it declares most of the run's
// resources, and most of those that can be told apart by a literal in their block agree with it. Environments often
// differ in no more.
func (t *Tree) Describes(run *evidence.Run) bool {
	const enough = 100
	seen := map[address.Config]bool{}
	var declared, lacking, agreeing, differing int
	for _, resource := range run.Resources {
		isGone := resource.Action == evidence.Delete || resource.Action == evidence.Forget
		name := resource.Address.Config()
		if isGone || seen[name] {
			continue
		}
		if seen[name] = true; len(seen) > enough {
			break
		}
		found := t.Resource(resource.Address)
		switch {
		case found.Block.Exists() || (found.Downloaded() && found.Module.broken):
			declared++
		default:
			lacking++
		}
		switch found.literalsAgree(resource) {
		case evidence.Yes:
			agreeing++
		case evidence.No:
			differing++
		}
	}
	return declared > lacking && (differing == 0 || agreeing > differing)
}

// literalsAgree compares the literals in the block itself with what the provider was sent.
func (r Resource) literalsAgree(resource *evidence.Resource) evidence.Tristate {
	// Under ignore_changes the provider is sent the prior value.
	if resource.Detail == nil || resource.Ignores {
		return evidence.Unknown
	}
	sent := resource.Detail.Config
	verdict := evidence.Unknown
	for i, name := range sent.Keys() {
		written, isWritten := r.Block.Expr(name)
		if !isWritten || !sent.Items()[i].Scalar() || !written.IsLiteral() || slices.Contains(resource.Ignored, name) {
			continue
		}
		if r.Tree.Agreement(written, sent.Items()[i]) == contradicts {
			return evidence.No
		}
		verdict = evidence.Yes
	}
	return verdict
}
