package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/address"
)

// This file tells what it takes to plan another revision of a configuration.

// Mentions reports whether the text of any of the modules matches. A comment counts too.
func Mentions(pattern *regexp.Regexp, dirs []string, openTofu bool) bool {
	for _, dir := range dirs {
		module := loader{dir: dir, openTofu: openTofu}
		for _, name := range module.ModuleFiles(".") {
			if pattern.Match(module.readText(name)) {
				return true
			}
		}
	}
	return false
}

// VariableNames lists the variables that a module declares.
func VariableNames(dir string) []string {
	var names []string
	for _, variable := range declarations(dir) {
		names = append(names, variable.name)
	}
	return names
}

// Backend is a backend or cloud block.
type Backend struct {
	// Path is its file, which Rest is without it.
	Path       string
	Text, Rest []byte
}

// Backends returns a root module's blocks, of which the last counts. It does not see those written in JSON.
func Backends(dir string, openTofu bool) []Backend {
	var found []Backend
	root := loader{dir: dir, openTofu: openTofu}
	for _, name := range root.ModuleFiles(".") {
		path, text := root.Abs(name), root.readText(name)
		body, _ := parse(path, text)
		file, isNative := body.(*hclsyntax.Body)
		if !isNative {
			continue
		}
		for _, outer := range file.Blocks {
			for _, block := range outer.Body.Blocks {
				isBackend := block.Type == "backend" || block.Type == "cloud"
				if outer.Type == "terraform" && isBackend {
					start, end := block.Range().Start.Byte, block.Range().End.Byte
					rest := slices.Concat(text[:start], text[end:])
					found = append(found, Backend{Path: path, Text: text[start:end], Rest: rest})
				}
			}
		}
	}
	return found
}

// Constraints joins what is demanded of each provider. A source without a host is taken to be on the given one.
func (r Required) Constraints(registry string) map[address.Provider]string {
	demands := map[address.Provider]map[string]bool{}
	for _, each := range r {
		source := each.source
		if !strings.Contains(source, "/") {
			source = "hashicorp/" + source
		}
		if strings.Count(source, "/") == 1 {
			source = registry + "/" + source
		}
		provider, err := address.ParseProvider(source)
		if err != nil || strings.HasPrefix(source, "terraform.io/builtin/") {
			continue
		}
		if demands[provider] == nil {
			demands[provider] = map[string]bool{}
		}
		if each.constraint != "" {
			demands[provider][majorOnly.ReplaceAllString(each.constraint, "$1.0$2")] = true
		}
	}
	joined := map[address.Provider]string{}
	for provider, constraints := range demands {
		joined[provider] = strings.Join(slices.Sorted(maps.Keys(constraints)), ", ")
	}
	return joined
}

// AssignedNames lists the variables that the content of a var file sets. It fails if that does not parse.
func AssignedNames(path string, content []byte) ([]string, error) {
	body, err := parse(path, content)
	assigned, _ := body.JustAttributes()
	return slices.Sorted(maps.Keys(assigned)), err
}
