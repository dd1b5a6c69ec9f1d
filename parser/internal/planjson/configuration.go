package planjson

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// configuration is what the plan JSON tells of the source. It leaves out locals, dynamic blocks and lifecycle blocks.
type configuration struct {
	// arguments has, for each resource block, the arguments that it sets and what they refer to.
	arguments map[address.Config]map[string][]address.Config
	// edges leads from each resource, variable, output and module to what it refers to, by the names of core's own
	// graph.
	edges              map[address.Config][]address.Config
	localModules       map[address.Config]bool
	sensitiveVariables map[string]bool
	// sensitiveConstants are what the source gives to the sensitive variables of child modules.
	sensitiveConstants []gjson.Result
}

// module is one call of a module.
type module struct {
	// prefix is its path, with the final dot.
	prefix string
	local  bool
	// waitsFor is what depends_on names in its call and in the calls above.
	waitsFor []address.Config
	depth    int
}

// maxModuleDepth bounds the nesting of modules, each level of which costs a pass over the text below it.
const maxModuleDepth = 32

func readConfiguration(root gjson.Result) configuration {
	c := configuration{
		arguments: map[address.Config]map[string][]address.Config{}, edges: map[address.Config][]address.Config{},
		localModules: map[address.Config]bool{}, sensitiveVariables: map[string]bool{},
	}
	members := object(root.Map())
	for name, variable := range members["variables"].ForEach {
		c.sensitiveVariables[name.Str] = variable.Get("sensitive").Bool()
	}
	c.readModule(module{local: true}, members)
	return c
}

func (c *configuration) readModule(m module, members object) {
	c.localModules[address.Config(m.prefix)] = m.local
	for _, resource := range members["resources"].ForEach {
		c.readResource(m, resource.Map())
	}
	for name, output := range members["outputs"].ForEach {
		vertex := address.Config(m.prefix + "output." + name.Str)
		c.link(vertex, references(m.prefix, output.Get("expression")))
		// A reference to a whole module is one to each of its outputs.
		c.link(address.Config(strings.TrimSuffix(m.prefix, ".")), []address.Config{vertex})
	}
	if m.depth == maxModuleDepth {
		return
	}
	for name, call := range members["module_calls"].ForEach {
		c.readCall(m, name.Str, call.Map())
	}
}

func (c *configuration) readResource(m module, block object) {
	vertex := address.Config(m.prefix + block["address"].Str)
	arguments := map[string][]address.Config{}
	for name, expression := range block["expressions"].ForEach {
		arguments[name.Str] = references(m.prefix, expression)
		c.link(vertex, arguments[name.Str])
	}
	c.arguments[vertex] = arguments
	c.link(vertex, repetition(m.prefix, block))
	c.link(vertex, dependsOn(m.prefix, block))
	if vertex.IsData() {
		c.link(vertex, m.waitsFor)
	}
	c.link(everythingIn(m.prefix), []address.Config{vertex})
}

func (c *configuration) readCall(parent module, name string, call object) {
	source := strings.ReplaceAll(call["source"].Str, `\`, "/")
	child := module{
		prefix:   parent.prefix + "module." + name + ".",
		local:    parent.local && (strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")),
		waitsFor: slices.Concat(parent.waitsFor, dependsOn(parent.prefix, call)),
		depth:    parent.depth + 1,
	}
	iterated := repetition(parent.prefix, call)
	for variable, expression := range call["expressions"].ForEach {
		vertex, targets := address.Config(child.prefix+"var."+variable.Str), references(parent.prefix, expression)
		c.link(vertex, targets)
		if slices.Contains(targets, address.Config(parent.prefix+"each.value")) {
			c.link(vertex, iterated)
		}
	}
	c.link(everythingIn(parent.prefix), []address.Config{everythingIn(child.prefix)})
	members := object(call["module"].Map())
	c.readModuleSecrets(members["variables"], call["expressions"])
	c.readModule(child, members)
}

// link leaves out a whole module where one of its outputs is named: the JSON lists each start of a reference too.
func (c *configuration) link(from address.Config, targets []address.Config) {
	for i, target := range targets {
		// The targets are sorted, so a module's outputs follow it.
		startOfNext := i+1 < len(targets) && strings.HasPrefix(string(targets[i+1]), string(target)+".output.")
		if !startOfNext && target != from {
			c.edges[from] = append(c.edges[from], target)
		}
	}
}

// everythingIn names a vertex that leads to each resource of a module, which is what depends_on means by one.
func everythingIn(prefix string) address.Config { return address.Config(prefix + "*") }

func repetition(prefix string, block object) []address.Config {
	return slices.Concat(references(prefix, block["count_expression"]),
		references(prefix, block["for_each_expression"]))
}

func dependsOn(prefix string, block object) []address.Config {
	var targets []address.Config
	for _, named := range block["depends_on"].ForEach {
		target := address.Vertex(prefix, named.Str)
		if target.Local() == "" {
			target = everythingIn(string(target) + ".")
		}
		targets = append(targets, target)
	}
	return targets
}

// references returns the graph's names for what an expression, or a nested block, refers to.
func references(prefix string, expression gjson.Result) []address.Config {
	if !strings.Contains(expression.Raw, `"references"`) {
		return nil
	}
	var found []address.Config
	new(value.JSONDecoder).Decode(expression).Walk(func(path value.Path, v value.Value) bool {
		if len(path) == 0 {
			return true
		}
		name := path[len(path)-1].Name
		if name != "references" || v.Kind != value.List {
			return name != "constant_value"
		}
		for _, reference := range v.Scalars() {
			found = append(found, address.Vertex(prefix, reference))
		}
		return false
	})
	slices.Sort(found)
	return slices.Compact(found)
}
