package recorder

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// keptWhole are the parts of the plan JSON that diagnosis reads as they are. The whole
// prior and planned states are not among them.
var keptWhole = []string{
	"format_version", "terraform_version", "errored", "complete",
	"resource_changes", "resource_drift", "relevant_attributes",
}

// trimPlan keeps of `show -json` what diagnosis reads.
func trimPlan(document string) ([]byte, error) {
	if !gjson.Valid(document) || !gjson.Get(document, "format_version").Exists() {
		return nil, errors.New("its output is no plan")
	}
	plan := gjson.Parse(document)
	leaked := leaks{plan.Get("resource_changes").Raw, plan.Get("resource_drift").Raw}
	return appendObject(nil, plan, func(out []byte, key string, part gjson.Result) []byte {
		switch {
		case key == "variables":
			return leaked.appendVariables(out, part, plan.Get("configuration.root_module.variables"))
		case key == "output_changes":
			return leaked.appendOutputs(out, part)
		case key == "planned_values":
			// A plan without resource changes is known for a plan by this key alone.
			return append(out, "{}"...)
		case key == "prior_state" && !plan.Get("resource_changes.0").Exists() && plan.Get("resource_drift.0").Exists():
			// A refresh-only plan has the objects that did not drift nowhere else, and one may explain another's drift.
			out = appendManagedObjects(append(out, `{"values":{"root_module":`...), part.Get("values.root_module"))
			return append(out, "}}"...)
		case key == "configuration":
			return appendWithoutLiterals(out, part, structure)
		case slices.Contains(keptWhole, key):
			return append(out, part.Raw...)
		default:
			return nil
		}
	}), nil
}

// appendManagedObjects copies a module of a state without its data sources, and with its child modules' objects among
// its own.
func appendManagedObjects(out []byte, root gjson.Result) []byte {
	var objects []string
	for modules := []gjson.Result{root}; len(modules) > 0; modules = modules[1:] {
		for _, object := range modules[0].Get(`resources.#(mode=="managed")#`).ForEach {
			objects = append(objects, object.Raw)
		}
		modules = append(modules, modules[0].Get("child_modules").Array()...)
	}
	return append(out, `{"resources":[`+strings.Join(objects, ",")+`]}`...)
}

// isClean reports whether a plan has no change to a resource and no drift.
func isClean(plan []byte) bool {
	for _, resource := range gjson.GetBytes(plan, "resource_changes").ForEach {
		isMoved := resource.Get("previous_address").Exists() || resource.Get("change.importing").Exists()
		if isMoved || resource.Get("change.actions.0").Str != "no-op" {
			return false
		}
	}
	return !gjson.GetBytes(plan, "resource_drift.0").Exists()
}

// appendWithoutLiterals copies the configuration's structure and references. Its literals include
// provider credentials, write-only arguments, variables' defaults and the URLs of modules.
func appendWithoutLiterals(out []byte, node gjson.Result, within section) []byte {
	switch {
	case node.IsObject():
		return appendObject(out, node, func(out []byte, key string, inner gjson.Result) []byte {
			next, keep := within.enter(key)
			if !keep {
				return nil
			}
			return appendWithoutLiterals(out, inner, next)
		})
	case node.IsArray():
		out = append(out, '[')
		for i, item := range node.Array() {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendWithoutLiterals(out, item, within)
		}
		return append(out, ']')
	default:
		return append(out, node.Raw...)
	}
}

// section is a kind of object in the configuration.
type section uint8

const (
	structure   section = iota // keys that Terraform chose
	names                      // keys that the user chose, each leading to more structure
	expressions                // arguments and nested blocks, down to constant_value and references
)

func (s section) enter(key string) (next section, keep bool) {
	switch s {
	case names:
		return structure, true
	case expressions:
		return expressions, key != "constant_value"
	}
	switch key {
	case "variables", "module_calls", "outputs", "provider_config":
		return names, true
	case "expressions":
		return expressions, true
	default:
		return structure, key != "constant_value" && key != "default" && key != "source"
	}
}

// appendObject copies an object. member appends each value, or returns nil to leave its key out.
func appendObject(
	out []byte, object gjson.Result, member func(out []byte, key string, inner gjson.Result) []byte,
) []byte {
	out = append(out, '{')
	separator := ""
	for key, inner := range object.ForEach {
		if longer := member(append(out, separator+key.Raw+":"...), key.Str, inner); longer != nil {
			out = longer
			separator = ","
		}
	}
	return append(out, '}')
}
