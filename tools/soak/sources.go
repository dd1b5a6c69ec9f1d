package main

import (
	"fmt"
	"math/rand/v2"
)

// A source is where a configuration keeps a value.
type source struct {
	name string
	// declare writes the value down, and returns the expression that reads it.
	declare func(m module, name string, value literal) string
	// rootOnly sources cannot be in a child module, and those outsideGit leave no trace in a commit.
	rootOnly, outsideGit bool
}

// The var files that a command must name.
const (
	trackedVarFile = "production.tfvars"
	outsideVarFile = "../pipeline.tfvars"
)

var (
	fromLiteral = source{name: "literal", declare: func(_ module, _ string, value literal) string {
		return string(value)
	}}
	fromLocal = source{name: "local", declare: func(m module, name string, value literal) string {
		m.write(name, block("locals", "NAME = "+string(value)))
		return "local." + name
	}}
	fromLocalMap = source{name: "entry of a local map", declare: func(m module, name string, value literal) string {
		m.write(name, block("locals",
			fmt.Sprintf(`NAME_all = { chosen = %s, other = "x" }`, value), `NAME = local.NAME_all["chosen"]`))
		return "local." + name
	}}
	fromDefault = source{name: "variable default", declare: func(m module, name string, value literal) string {
		m.write(name, block(`variable "NAME"`, "default = "+string(value)))
		return "var." + name
	}}
	fromModuleOutput = source{name: "module output", rootOnly: true,
		declare: func(m module, name string, value literal) string {
			m.call(name+"_values", "").write(name, block(`output "value"`, "value = "+string(value)))
			return "module." + name + "_values.value"
		}}
	fromOverride = source{name: "ignored override file", outsideGit: true,
		declare: func(m module, name string, value literal) string {
			m.add(m.path("ignored_override.tf"), "locals { %s = %s }", name, value)
			return fromLocal.declare(m, name, `"overridden"`)
		}}
)

func fromVarFile(path string, outsideGit bool) source {
	declare := func(m module, name string, value literal) string {
		m.write(name, `variable "NAME" {}`)
		m.set(path, name, value)
		return "var." + name
	}
	return source{name: "var file " + path, declare: declare, rootOnly: true, outsideGit: outsideGit}
}

// fromFile keeps a value in a file of its own. In the expression, %s stands for the file's path.
func fromFile(description, dir, expression string) source {
	declare := func(m module, name string, value literal) string {
		path := dir + "/" + name + ".json"
		m.add(m.path(path), "%s", value)
		return fmt.Sprintf(expression, `"${path.module}/`+path+`"`)
	}
	return source{name: description, declare: declare, outsideGit: dir != "files"}
}

// A placement says which module has a value's source, and which its uses.
type placement string

const (
	inRoot        placement = "in the root module"
	inChild       placement = "in a child module"
	passedToChild placement = "passed to a child module"
)

func choosePlacement(rng *rand.Rand, from source) placement {
	chosen := pick(rng, []placement{inRoot, inRoot, inRoot, inRoot, inRoot, inRoot, inChild, passedToChild})
	if chosen == inChild && from.rootOnly {
		return passedToChild
	}
	return chosen
}

// declare writes a value down. It returns the module for its uses, and the expression that reads it there.
func (p placement) declare(root module, from source, name string, value literal) (module, string) {
	switch p {
	case inChild:
		child := root.call(name, "")
		return child, from.declare(child, name, value)
	case passedToChild:
		return root.call(name, from.declare(root, name, value)), "var.value"
	}
	return root, from.declare(root, name, value)
}
