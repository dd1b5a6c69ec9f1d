package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file evaluates a configuration as a plan did, each named value once.
// What cannot be evaluated is an unknown cty value without the mark afterApply.

// mark is a cty mark.
type mark uint8

const (
	sensitive mark = iota
	// afterApply is on a value that was unknown to Terraform too, such as the id of an object that is replaced.
	afterApply
)

// Outside is what an Evaluator takes from outside the configuration's files.
type Outside struct {
	// Stored returns an object in the state and its sensitive paths. The value is absent where the state has none.
	Stored func(address.Instance) (value.Value, []value.Path)
	// Defaulted holds the root module's variables that are known to have taken their default.
	Defaulted map[string]bool
	// Workspace is "" where it is not known.
	Workspace string
}

// Evaluator works out the arguments of resources. It is not safe for concurrent use.
type Evaluator struct {
	// tree is the Evaluator's own, since it adds meters to the expressions.
	tree      *Tree
	outside   Outside
	run       *evidence.Run
	resources map[address.Instance]*evidence.Resource
	root      *evaluatedModule
	meter     meter
	// functions holds those that have been called, by the directory of their module.
	functions map[string]functionTable
}

// NewEvaluator reads the configuration in dir, an absolute path. It returns nil where that is not the run's.
func NewEvaluator(dir string, run *evidence.Run, outside Outside) *Evaluator {
	tree := Open(dir, run, nil)
	if !tree.Describes(run) {
		return nil
	}
	e := &Evaluator{
		tree: tree, outside: outside, run: run, resources: map[address.Instance]*evidence.Resource{},
		root: &evaluatedModule{Instance: tree.Root}, meter: newMeter(), functions: map[string]functionTable{},
	}
	for _, resource := range run.Resources {
		if resource.Deposed == "" {
			e.resources[resource.Address] = resource
		}
	}
	return e
}

// Exhausted reports whether the limit on work was reached, so that values are absent which could have been evaluated.
func (e *Evaluator) Exhausted() bool { return e.meter.left <= 0 || e.tree.Exhausted() }

// evaluatedModule is one instance of a module, with the values that have been worked out in it.
type evaluatedModule struct {
	*Instance
	// prefix is its address with the final dot, or "" for the root module.
	prefix address.Instance
	// caller is where the arguments of its module block stand.
	caller   place
	values   map[string]cty.Value
	children map[address.Instance]*evaluatedModule
}

// place is where an expression stands: a module instance, and the names that count, for_each and dynamic blocks add.
type place struct {
	module *evaluatedModule
	names  map[string]cty.Value
}

// once computes a named value of a module at most once. A value that needs itself is unknown.
func (e *Evaluator) once(m *evaluatedModule, name string, compute func() cty.Value) cty.Value {
	if known, found := m.values[name]; found {
		return known
	}
	if m.broken || !e.tree.Enter() {
		return cty.DynamicVal
	}
	defer e.tree.Leave()
	if m.values == nil {
		m.values = map[string]cty.Value{}
	}
	m.values[name] = cty.DynamicVal
	computed := compute()
	m.values[name] = computed
	return computed
}

// evaluate returns an expression's value.
func (e *Evaluator) evaluate(at place, expr hcl.Expression) cty.Value {
	native := e.meter.prepare(expr, true)
	context := &hcl.EvalContext{Variables: e.referredTo(at, native.Variables())}
	context.Functions = e.functionsFor(at.module, native)
	return e.valueIn(context, native)
}

// constant evaluates a var file's value or a default, in which nothing may be referred to.
func (e *Evaluator) constant(expr hcl.Expression) cty.Value {
	return e.valueIn(nil, e.meter.prepare(expr, false))
}

func (e *Evaluator) valueIn(context *hcl.EvalContext, expr hcl.Expression) cty.Value {
	result, problems := expr.Value(context)
	if problems.HasErrors() {
		return cty.DynamicVal
	}
	return result
}

// referredTo returns the variables of an evaluation, with only those members that the traversals name. Every name gets
// a value, since an error would make try() take its fallback.
func (e *Evaluator) referredTo(at place, traversals []hcl.Traversal) map[string]cty.Value {
	top := namespace{}
	outputs := map[string][]string{}
	for _, traversal := range traversals {
		names := namesIn(traversal)
		bound, isBound := at.names[names[0]]
		switch {
		case isBound:
			top.put(names[:1], bound)
		case len(names) < 2 || slices.Contains([]string{"count", "each", "self", "ephemeral"}, names[0]):
			top.put(names[:1], cty.DynamicVal)
		case names[0] == "module" && len(names) == 2:
			outputs[names[1]] = append(outputs[names[1]], everyOutput)
		case names[0] == "module":
			outputs[names[1]] = append(outputs[names[1]], names[2])
		case names[0] == "data" && len(names) > 2:
			top.put(names[:3], e.resource(at.module, strings.Join(names[:3], ".")))
		default:
			top.put(names[:2], e.named(at.module, names[0], names[1]))
		}
	}
	for call, wanted := range outputs {
		slices.Sort(wanted)
		top.put([]string{"module", call}, e.moduleCall(at.module, call, slices.Compact(wanted)))
	}
	return top.values()
}

// namesIn returns the names in a traversal, without its keys: a.b[0].c gives a, b and c.
func namesIn(traversal hcl.Traversal) []string {
	names := []string{traversal.RootName()}
	for _, step := range traversal[1:] {
		if attribute, isNamed := step.(hcl.TraverseAttr); isNamed {
			names = append(names, attribute.Name)
		}
	}
	return names
}

// namespace gathers values under names such as data.aws_ami.base.
type namespace map[string]namespaceEntry

type namespaceEntry struct {
	value   cty.Value
	members namespace
}

func (n namespace) put(names []string, v cty.Value) {
	entry := n[names[0]]
	if len(names) == 1 {
		entry.value = v
	} else {
		if entry.members == nil {
			entry.members = namespace{}
		}
		entry.members.put(names[1:], v)
	}
	n[names[0]] = entry
}

func (n namespace) values() map[string]cty.Value {
	values := make(map[string]cty.Value, len(n))
	for name, entry := range n {
		values[name] = entry.value
		if entry.members != nil {
			values[name] = cty.ObjectVal(entry.members.values())
		}
	}
	return values
}

// named returns var.NAME, local.NAME, path.NAME, terraform.NAME or a resource.
func (e *Evaluator) named(m *evaluatedModule, kind, name string) cty.Value {
	switch whole := kind + "." + name; {
	case kind == "var":
		return e.once(m, whole, func() cty.Value { return e.variable(m, name) })
	case kind == "local" && m.locals[name] != nil:
		return e.once(m, whole, func() cty.Value { return e.evaluate(place{module: m}, m.locals[name]) })
	case whole == "path.module":
		return cty.StringVal(e.pathOf(m))
	case whole == "path.root":
		return cty.StringVal(".")
	case (whole == "terraform.workspace" || whole == "tofu.workspace") && e.outside.Workspace != "":
		return cty.StringVal(e.outside.Workspace)
	default:
		return e.resource(m, whole)
	}
}

// pathOf returns a module's directory as Terraform names it: from the root module, which in a Terragrunt unit is not
// where the tree's paths start.
func (e *Evaluator) pathOf(m *evaluatedModule) string {
	if relative, err := filepath.Rel(e.root.Dir, m.Dir); err == nil {
		return filepath.ToSlash(relative)
	}
	return m.Dir
}
