package config

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
)

// This file evaluates module calls and their outputs.

// everyOutput stands for all the outputs of a module.
const everyOutput = "*"

// moduleCall returns module.NAME with the wanted outputs. Evaluating the others could lead back to the caller.
func (e *Evaluator) moduleCall(parent *evaluatedModule, name string, wanted []string) cty.Value {
	return e.once(parent, "module."+name+" "+strings.Join(wanted, " "), func() cty.Value {
		return e.eachInstance(parent, "module."+name, func(key cty.Value) cty.Value {
			child := e.child(parent, name, key)
			if child == nil || child.broken {
				return cty.DynamicVal
			}
			outputs := map[string]cty.Value{}
			for block := range child.Blocks {
				output, isOutput := strings.CutPrefix(block, "output.")
				if isOutput && (slices.Contains(wanted, output) || slices.Contains(wanted, everyOutput)) {
					outputs[output] = e.output(child, block)
				}
			}
			return cty.ObjectVal(outputs)
		})
	})
}

func (e *Evaluator) output(m *evaluatedModule, name string) cty.Value {
	return e.once(m, name, func() cty.Value {
		declared := m.Block(name)
		written := declared.Argument("value")
		if written == nil {
			return cty.DynamicVal
		}
		result := e.evaluate(place{module: m}, written.Expr)
		if MayBeTrue(declared.Argument("sensitive")) {
			return result.Mark(sensitive)
		}
		return result
	})
}

// child returns an instance of the module that a call names, or nil.
func (e *Evaluator) child(parent *evaluatedModule, name string, key cty.Value) *evaluatedModule {
	addr := withKey(parent.prefix+"module."+address.Instance(name), key)
	if known, found := parent.children[addr]; found {
		return known
	}
	called := e.tree.Child(parent.Instance, name, cty.NilVal)
	if called == nil {
		return nil
	}
	child := &evaluatedModule{Instance: called, prefix: addr + ".", caller: e.placeOf(parent, "module."+name, key)}
	if parent.children == nil {
		parent.children = map[address.Instance]*evaluatedModule{}
	}
	parent.children[addr] = child
	return child
}

// withKey takes cty.NilVal for a block without count or for_each.
func withKey(block address.Instance, key cty.Value) address.Instance {
	switch {
	case key == cty.NilVal:
		return block
	case key.Type() == cty.Number:
		index, _ := key.AsBigFloat().Int64()
		return block.WithIndex(int(index))
	default:
		text, _ := TextOf(key)
		return block.WithKey(text)
	}
}
