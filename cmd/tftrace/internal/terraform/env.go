package terraform

import (
	"runtime"
	"slices"
	"strings"
)

// Env is a whole environment, as NAME=VALUE pairs. Of two with one name, the later counts.
type Env []string

// Get returns a variable's value, or "" if it is not set.
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Lookup returns a variable's value, and whether it is set.
func (e Env) Lookup(name string) (value string, isSet bool) {
	for _, variable := range slices.Backward(e) {
		if isNamed(variable, name) {
			return variable[len(name)+1:], true
		}
	}
	return "", false
}

// With returns a copy with these NAME=VALUE pairs added.
func (e Env) With(pairs ...string) Env { return slices.Concat(e, pairs) }

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	// Never nil, which os/exec takes for this process's own environment.
	return slices.DeleteFunc(append(Env{}, e...), func(variable string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return isNamed(variable, name) })
	})
}

func isNamed(variable, name string) bool {
	own, _, hasValue := strings.Cut(variable, "=")
	return hasValue && (own == name || runtime.GOOS == "windows" && strings.EqualFold(own, name))
}
