package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// files holds generated text by its path from the root module.
type files map[string]string

func (f files) add(path, format string, args ...any) { f[path] += fmt.Sprintf(format, args...) + "\n" }

// set gives a variable a value in a var file, in the syntax that the file's name asks for.
func (f files) set(path, variable string, value literal) {
	if !strings.HasSuffix(path, ".json") {
		f.add(path, "%s = %s", variable, value)
		return
	}
	opening := "{"
	if f[path] != "" {
		opening = strings.TrimSuffix(f[path], "\n}\n") + ","
	}
	f[path] = fmt.Sprintf("%s\n  %q: %s\n}\n", opening, variable, value)
}

// A module is where a trial writes its blocks. The root module has no name.
type module struct {
	files
	name string
}

const requiredProviders = `terraform {
  required_providers {
    quirk  = { source = "example.com/tftrace/quirk", version = "1.0.0" }
    quirk6 = { source = "example.com/tftrace/quirk6", version = "1.0.0" }
  }
}`

// write adds a block to main.tf. In its text, NAME stands for the name.
func (m module) write(name, block string) {
	m.add(m.path("main.tf"), "\n%s", strings.ReplaceAll(block, "NAME", name))
}

func (m module) path(file string) string {
	if m.name == "" {
		return file
	}
	return filepath.Join("modules", m.name, file)
}

func (m module) address(resource string) string {
	if m.name == "" {
		return resource
	}
	return "module." + m.name + "." + resource
}

// call adds a child of the root module. With an argument, the child has the variable "value".
func (m module) call(name, argument string) module {
	child := module{files: m.files, name: name}
	m.add(child.path("versions.tf"), requiredProviders)
	if argument == "" {
		m.write(name, `module "NAME" { source = "./modules/NAME" }`)
		return child
	}
	m.write(name, block(`module "NAME"`, `source = "./modules/NAME"`, "value = "+argument))
	child.write(name, `variable "value" {}`)
	return child
}

func block(header string, lines ...string) string {
	return header + " {\n  " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  ") + "\n}"
}

// quirkResource is a resource of a quirk provider whose object is named as the block is.
func quirkResource(resourceType string, lines ...string) string {
	header := fmt.Sprintf(`resource %q "NAME"`, resourceType)
	return block(header, append([]string{`name = "NAME"`}, lines...)...)
}

// alwaysPlanned is noise: the provider plans its revision as unknown in every plan.
const alwaysPlanned = "quirk_function.noise"

var alwaysPlannedBlock = block(`resource "quirk_function" "noise"`, `name = "NAME"`, `code = "noise"`)
