package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file evaluates the instances of resources: what their blocks set, and what a reference to them gives.

// Written is what the block of one resource instance sets.
type Written struct {
	// Value is as in evidence.Directory. It is absent where the block is not found.
	Value value.Value
	// Marks are the paths in it that are sensitive.
	Marks []value.Path
	// Arguments is as in evidence.Detail.
	Arguments map[string][]address.Config
}

// Written evaluates the block of a resource instance.
func (e *Evaluator) Written(instance address.Instance) Written {
	steps, m := splitAddress(instance), e.root
	for ; m != nil && len(steps) > 2 && steps[0].name == "module"; steps = steps[2:] {
		m = e.child(m, steps[1].name, steps[1].key)
	}
	name := instance.Config().Local()
	if m == nil || m.broken || len(steps) == 0 || !m.Block(name).Exists() {
		return Written{}
	}
	block := m.Block(name)
	written := Written{Arguments: argumentsOf(block, instance.Config().Module())}
	written.Value = e.body(e.placeOf(m, name, steps[len(steps)-1].key), block, nil, &written.Marks)
	for _, path := range ignoredPaths(block) {
		if len(path) == 0 {
			written.Value = value.Value{Kind: value.Map, Form: value.Object}
		}
		written.Value = without(written.Value, path)
	}
	return written
}

// without makes the value at a path absent. An index may mean another element in the state, so it takes its list along.
func without(v value.Value, path value.Path) value.Value {
	switch {
	case len(path) == 0:
		return v
	case v.Kind == value.List && len(v.Items()) == 1 && !path[0].Named() && len(path) > 1:
		return value.ListOf(without(v.Items()[0], path[1:]))
	case v.Kind != value.Map || !path[0].Named():
		return value.Value{}
	case len(path) == 1:
		return v.SetField(path[0].Name, value.Value{})
	default:
		return v.SetField(path[0].Name, without(v.Field(path[0].Name), path[1:]))
	}
}

// body evaluates a block that lies at a path, and adds its sensitive paths to marks.
func (e *Evaluator) body(at place, b Block, path value.Path, marks *[]value.Path) value.Value {
	entries := map[string]value.Value{}
	for _, name := range memberNames(b, len(path) == 0) {
		member := path.Child(value.Step{Name: name})
		switch argument := b.Argument(name); {
		case strings.HasSuffix(name, "_wo"):
			// A write-only argument is never stored, and is always a secret.
		case argument != nil:
			entries[name] = fromCty(e.evaluate(at, argument.Expr), member, false, marks)
		default:
			entries[name] = e.nestedBlocks(at, b.Written(name), member, marks)
		}
	}
	evaluated := value.MapOf(entries)
	evaluated.Form = value.Object
	return evaluated
}

// nestedBlocks returns the blocks of one type as a list. With none it is absent, since a provider may then add its own.
func (e *Evaluator) nestedBlocks(
	at place, blocks []*hclsyntax.Block, path value.Path, marks *[]value.Path,
) value.Value {
	var items []value.Value
	add := func(within place, written *hclsyntax.Block) {
		element := path.Child(value.Step{Kind: value.Index, Index: len(items)})
		items = append(items, e.body(within, blockOf(written), element, marks))
	}
	for _, written := range blocks {
		if written.Type != "dynamic" {
			if len(written.Labels) > 0 {
				return value.Value{}
			}
			add(at, written)
			continue
		}
		dynamic := blockOf(written)
		over, content := dynamic.Argument("for_each"), dynamic.Written("content")
		if over == nil || len(content) != 1 || dynamic.Argument("labels") != nil {
			return value.Value{}
		}
		collection := e.evaluate(at, over.Expr)
		elements, isKnown := iterations(collection)
		if !isKnown {
			return value.Value{}
		}
		// The keys of a sensitive collection are secret too, and those of a set are its values.
		if collection.HasMark(sensitive) {
			*marks = append(*marks, path)
		}
		iterator := written.Labels[0]
		if renamed := dynamic.Argument("iterator"); renamed != nil {
			iterator = hcl.ExprAsKeyword(renamed.Expr)
		}
		for _, element := range elements {
			if !e.meter.spend(nodeCost) {
				return value.Value{}
			}
			add(at.with(iterator, element), content[0])
		}
	}
	if len(items) == 0 {
		return value.Value{}
	}
	return value.ListOf(items...)
}

func blockOf(written *hclsyntax.Block) Block { return Block{Parts: []*hcl.Block{written.AsHCLBlock()}} }

func (p place) with(name string, bound cty.Value) place {
	names := map[string]cty.Value{}
	maps.Copy(names, p.names)
	names[name] = bound
	return place{p.module, names}
}

// iterations returns an object with the key and the value of each element of a for_each.
func iterations(over cty.Value) ([]cty.Value, bool) {
	over, marks := over.Unmark()
	// A set with an unknown element has no known size.
	hasKnownSize := over.IsKnown() && (!over.Type().IsSetType() || over.IsWhollyKnown())
	if !hasKnownSize || over.IsNull() || !over.CanIterateElements() {
		return nil, false
	}
	var elements []cty.Value
	for key, item := range over.Elements() {
		elements = append(elements, cty.ObjectVal(map[string]cty.Value{"key": key, "value": item.WithMarks(marks)}))
	}
	return elements, true
}

// each returns an object that holds the `each` of every instance of a block, under its key.
func (e *Evaluator) each(m *evaluatedModule, name string) cty.Value {
	return e.once(m, "for_each "+name, func() cty.Value {
		elements, isKnown := iterations(e.evaluate(place{module: m}, m.Block(name).Argument("for_each").Expr))
		byKey := map[string]cty.Value{}
		for _, element := range elements {
			key, isText := TextOf(element.GetAttr("key"))
			byKey[key], isKnown = element, isKnown && isText
		}
		if !isKnown {
			return cty.DynamicVal
		}
		return cty.ObjectVal(byKey)
	})
}

// placeOf returns where the arguments of one instance of a resource or module block stand.
func (e *Evaluator) placeOf(m *evaluatedModule, name string, key cty.Value) place {
	at := place{module: m}
	switch {
	case key == cty.NilVal:
		return at
	case key.Type() == cty.Number:
		return at.with("count", cty.ObjectVal(map[string]cty.Value{"index": key}))
	case key.Type() != cty.String || m.Block(name).Argument("for_each") == nil:
		return at
	}
	if all := e.each(m, name); all.IsKnown() && all.Type().HasAttribute(key.AsString()) {
		return at.with("each", all.GetAttr(key.AsString()))
	}
	return at.with("each", cty.ObjectVal(map[string]cty.Value{"key": key, "value": cty.DynamicVal}))
}

// eachInstance returns what a reference to a block gives: one instance, or a tuple or an object of them.
func (e *Evaluator) eachInstance(m *evaluatedModule, name string, instance func(key cty.Value) cty.Value) cty.Value {
	block := m.Block(name)
	switch count := block.Argument("count"); {
	case !block.Exists():
		return cty.DynamicVal
	case count != nil:
		written, _ := e.evaluate(place{module: m}, count.Expr).Unmark()
		number, err := convert.Convert(written, cty.Number)
		if err != nil || !number.IsKnown() || number.IsNull() {
			return cty.DynamicVal
		}
		var instances []cty.Value
		for total, _ := number.AsBigFloat().Int64(); int64(len(instances)) < total; {
			if !e.meter.spend(instanceCost) {
				return cty.DynamicVal
			}
			instances = append(instances, instance(cty.NumberIntVal(int64(len(instances)))))
		}
		return cty.TupleVal(instances)
	case block.Argument("for_each") != nil:
		all := e.each(m, name)
		if !all.IsKnown() || !e.meter.spend(instanceCost*all.LengthInt()) {
			return cty.DynamicVal
		}
		instances := map[string]cty.Value{}
		for key := range all.Elements() {
			instances[key.AsString()] = instance(key)
		}
		return cty.ObjectVal(instances)
	case lifecycleArgument(block, "enabled") != nil:
		// OpenTofu makes the resource null where that is false.
		return cty.DynamicVal
	default:
		return instance(cty.NilVal)
	}
}

// resource returns what a reference to a resource or a data source gives.
func (e *Evaluator) resource(m *evaluatedModule, name string) cty.Value {
	return e.once(m, name, func() cty.Value {
		return e.eachInstance(m, name, func(key cty.Value) cty.Value { return e.instance(m, name, key) })
	})
}

// instance returns an object as the plan leaves it: as it is stored, with what its block sets where it changes.
func (e *Evaluator) instance(m *evaluatedModule, name string, key cty.Value) cty.Value {
	addr := withKey(m.prefix+address.Instance(name), key)
	stored, marks := e.outside.Stored(addr)
	planned := e.resources[addr]
	isUpgraded := planned != nil && planned.SchemaUpgraded
	if stored.Kind != value.Map || isUpgraded || !e.meter.spend(nodeCost*stored.Nodes()) {
		return cty.DynamicVal
	}
	object := toCty(stored, nil, marks)
	if planned == nil || !planned.Action.Changes() {
		return object
	}
	object, _ = object.Unmark()
	attributes := object.AsValueMap()
	block, at := m.Block(name), e.placeOf(m, name, key)
	written, ignored := memberNames(block, true), value.NewPathSet(ignoredPaths(block))
	for attribute, was := range attributes {
		switch argument := block.Argument(attribute); {
		case argument != nil && !ignored.Overlaps(value.Attr(attribute)):
			attributes[attribute] = likeStored(e.evaluate(at, argument.Expr), was)
		case slices.Contains(written, attribute):
			attributes[attribute] = cty.DynamicVal
		case planned.Action == evidence.Update && (planned.Provider != address.BuiltIn || attribute != "output"):
			// An update keeps what the provider computed, but for the built-in provider's copy of its input.
		case stored.Field(attribute).Zero():
			attributes[attribute] = cty.DynamicVal
		default:
			attributes[attribute] = cty.DynamicVal.Mark(afterApply)
		}
	}
	return cty.ObjectVal(attributes)
}

// likeStored converts a string, number or bool to the type of the stored one, as the schema would, and keeps its marks.
func likeStored(written, stored cty.Value) cty.Value {
	if written.IsNull() {
		// The provider may compute the attribute.
		return cty.DynamicVal
	}
	if converted, err := convert.Convert(written, stored.Type()); err == nil && stored.Type().IsPrimitiveType() {
		written = converted
	}
	if stored.ContainsMarked() {
		return written.Mark(sensitive)
	}
	return written
}
