package config

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file finds the block of a resource instance among a root module and the modules that it calls.

// What one Tree may read and do. Past these it finds nothing more.
const (
	maxTreeBytes = 8 << 20
	maxSteps     = 2_000_000
	maxDepth     = 100
	// stepsPerItem is what it costs to copy a member of a collection, which takes memory too.
	stepsPerItem = 8
)

// Tree is a root module with the modules that it calls. It reads a folder only once something in it is asked for,
// and passes over what is missing or broken. It is not safe for concurrent use.
type Tree struct {
	dir      string
	openTofu bool
	options  []evidence.VariableOption

	files   map[string]*file
	modules map[string]*module
	root    *instance
	// installed maps each module call to the folder that `init` gave it.
	installed   map[string]string
	assignments []assignments
	collections map[collectionKey]*collection

	bytesLeft        int64
	stepsLeft, depth int
}

// Open returns the configuration in dir, as the run would have read it.
func Open(dir string, run *evidence.Run) *Tree {
	t := &Tree{
		dir: dir, openTofu: run.Tool.Name == "opentofu", options: run.VariableOptions,
		files: map[string]*file{}, modules: map[string]*module{}, collections: map[collectionKey]*collection{},
		bytesLeft: maxTreeBytes, stepsLeft: maxSteps,
	}
	t.root = newInstance(t.readModule("."))
	return t
}

// Abs returns where a file is whose path starts at the root module.
func (t *Tree) Abs(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(t.dir, filepath.FromSlash(file))
}

// Content returns a file that a Source or an Edit names, as it was read.
func (t *Tree) Content(file string) []byte { return t.files[file].content }

// instance is one instance of a module.
type instance struct {
	*module
	// call is the module block, which the root module lacks. key is the path of calls without instance keys: "app.db".
	call block
	key  string
	// downloaded is set for a module that `init` fetched, and for those within it.
	downloaded bool
	children   map[string]*instance
	// top is the scope outside any block.
	top *scope
}

func newInstance(m *module) *instance {
	created := &instance{module: m, children: map[string]*instance{}}
	created.top = &scope{instance: created}
	return created
}

// block returns a top-level block, as it is outside any count or for_each.
func (in *instance) block(name string) block { return block{parts: in.blocks[name], scope: in.top} }

// scope is where an expression stands: a module instance, and the names that blocks and for expressions add.
type scope struct {
	*instance
	name  string
	bound term
	outer *scope
}

func (s *scope) with(name string, bound term) *scope {
	return &scope{instance: s.instance, name: name, bound: bound, outer: s}
}

// keyed returns the instance of a resource or module block that has the key, which is cty.NilVal without count or for_each.
func (t *Tree) keyed(b block, key cty.Value) block {
	if key == cty.NilVal {
		return b
	}
	if count, counted := b.term("count"); counted {
		b.scope = b.scope.with("count", madeUp(count, []string{"index"}, []term{derived(count, key)}))
	}
	if over, repeated := b.term("for_each"); repeated && key.Type() == cty.String {
		b.scope = b.scope.with("each", pair(over, derived(over, key), t.eachValue(over, key.AsString())))
	}
	return b
}

// child returns an instance of the module that a call names, or nil.
func (t *Tree) child(parent *instance, name string, key cty.Value) *instance {
	id := name
	if key != cty.NilVal {
		id += key.GoString()
	}
	if known, tried := parent.children[id]; tried {
		return known
	}
	parent.children[id] = nil
	call := parent.block("module." + name)
	source, isGiven := call.term("source")
	if !isGiven {
		return nil
	}
	callKey := strings.TrimPrefix(parent.key+"."+name, ".")
	from, _ := t.text(source)
	from = strings.ReplaceAll(from, `\`, "/")
	isLocal := strings.HasPrefix(from, "./") || strings.HasPrefix(from, "../")
	// A module that is not installed is still known to be downloaded.
	called := &module{broken: true}
	if isLocal && !parent.broken {
		called = t.readModule(path.Join(parent.dir, from))
	} else if dir := t.installedAt(callKey); dir != "" {
		called = t.readModule(dir)
	}
	created := newInstance(called)
	created.call, created.key, created.downloaded = t.keyed(call, key), callKey, parent.downloaded || !isLocal
	parent.children[id] = created
	return created
}

// installedAt returns the folder of a module call by the manifest that `init` writes, or "".
func (t *Tree) installedAt(key string) string {
	if t.installed == nil {
		t.installed = map[string]string{}
		manifest := filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), "modules", "modules.json")
		for _, entry := range gjson.GetBytes(read(t.Abs(manifest)), "Modules").Array() {
			t.installed[entry.Get("Key").String()] = entry.Get("Dir").String()
		}
	}
	return t.installed[key]
}

// Resource is one instance of a resource or data block.
type Resource struct {
	tree *Tree
	// module is nil where the configuration has no such module call. The block may not exist.
	module *instance
	block  block
}

// Resource finds an instance's block. What is not there has no source, and cannot be edited.
func (t *Tree) Resource(instance address.Instance) Resource {
	steps := splitAddress(instance)
	found := Resource{tree: t, module: t.root}
	for len(steps) > 2 && steps[0].name == "module" {
		if found.module.broken && found.module.downloaded {
			return found
		}
		if found.module = t.child(found.module, steps[1].name, steps[1].key); found.module == nil {
			return found
		}
		steps = steps[2:]
	}
	if len(steps) > 0 && !found.module.broken {
		found.block = t.keyed(found.module.block(instance.Config().Local()), steps[len(steps)-1].key)
	}
	return found
}

// Downloaded reports whether the resource is in a module that `init` fetches, which its user cannot edit.
func (r Resource) Downloaded() bool { return r.module != nil && r.module.downloaded }

// Editable reports whether the resource's block is at hand, and is the user's own.
func (r Resource) Editable() bool { return r.block.exists() && !r.Downloaded() }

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

// Describes reports whether the tree may be the configuration that the run planned: it declares most of the run's resources,
// and most of those that can be told apart by a literal in their block agree with it. Environments often differ in no more.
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
		case found.block.exists() || (found.Downloaded() && found.module.broken):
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
	for i, name := range sent.Keys {
		written, isWritten := r.block.term(name)
		if !isWritten || !sent.Items[i].Scalar() || !written.isLiteral() || slices.Contains(resource.Ignored, name) {
			continue
		}
		if r.tree.agreement(written, sent.Items[i]) == contradicts {
			return evidence.No
		}
		verdict = evidence.Yes
	}
	return verdict
}
