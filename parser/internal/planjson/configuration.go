package planjson

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

type module struct {
	Variables map[string]struct{ Sensitive bool }
	Resources []struct {
		Address     string
		Expressions map[string]json.RawMessage
	}
	Calls map[string]struct {
		Source string
		Module module
	} `json:"module_calls"`
}

// collectArguments notes, for each resource block, the arguments that it sets and what they refer to.
func (m module) collectArguments(prefix string, into map[address.Config]map[string][]address.Config) {
	for _, resource := range m.Resources {
		arguments := map[string][]address.Config{}
		for name, expression := range resource.Expressions {
			arguments[name] = references(prefix, decodeValue(expression))
		}
		into[address.Config(prefix+resource.Address)] = arguments
	}
	for name, call := range m.Calls {
		call.Module.collectArguments(prefix+"module."+name+".", into)
	}
}

func (m module) collectLocal(prefix string, local bool, into map[address.Config]bool) {
	into[address.Config(prefix)] = local
	for name, call := range m.Calls {
		source := strings.ReplaceAll(call.Source, `\`, "/")
		isPath := strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../")
		call.Module.collectLocal(prefix+"module."+name+".", local && isPath, into)
	}
}

// references returns the graph's names for what an expression, or a nested block, refers to.
func references(prefix string, expression value.Value) []address.Config {
	var found []address.Config
	expression.Walk(func(path value.Path, v value.Value) bool {
		if len(path) == 0 || path[len(path)-1].Name != "references" || v.Kind != value.List {
			return len(path) == 0 || path[len(path)-1].Name != "constant_value"
		}
		for _, reference := range v.Scalars() {
			parts := strings.Split(string(address.Instance(reference).Config()), ".")
			length := 2
			if parts[0] == "data" || parts[0] == "ephemeral" {
				length = 3
			} else if parts[0] == "module" && len(parts) > 2 {
				parts, length = slices.Insert(parts, 2, "output"), 4
			}
			found = append(found, address.Config(prefix+strings.Join(parts[:min(length, len(parts))], ".")))
		}
		return false
	})
	slices.Sort(found)
	return slices.Compact(found)
}
