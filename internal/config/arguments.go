package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// This file lists what a resource's block sets, and what that refers to, without evaluating anything.

// metaArguments are the members of a resource's block that never reach its provider.
var metaArguments = []string{"count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"}

// memberNames returns the names of a block's arguments and nested blocks, sorted.
func memberNames(b Block, isResource bool) []string {
	var names []string
	for _, part := range b.Parts {
		native, isNative := part.Body.(*hclsyntax.Body)
		if !isNative {
			// In JSON, nested blocks read as arguments.
			attributes, _ := part.Body.JustAttributes()
			delete(attributes, "dynamic")
			names = slices.AppendSeq(names, maps.Keys(attributes))
			continue
		}
		names = slices.AppendSeq(names, maps.Keys(native.Attributes))
		for _, nested := range native.Blocks {
			if nested.Type != "dynamic" {
				names = append(names, nested.Type)
			} else if len(nested.Labels) == 1 {
				names = append(names, nested.Labels[0])
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return isResource && slices.Contains(metaArguments, name)
	})
}

// argumentsOf maps each argument and nested block of a resource to what it refers to, by the names of core's graph.
// module is the path of the resource's module, with its final dot.
func argumentsOf(b Block, module string) map[string][]address.Config {
	arguments := map[string][]address.Config{}
	for _, name := range memberNames(b, true) {
		arguments[name] = referencesOf(b, name, module)
	}
	return arguments
}

// referencesOf returns what one argument refers to, or all the nested blocks of one type.
func referencesOf(b Block, name, module string) []address.Config {
	var found []address.Config
	if argument := b.Argument(name); argument != nil {
		found = referencesIn(argument.Expr, module)
	}
	for _, nested := range b.Written(name) {
		inner := blockOf(nested)
		for _, member := range memberNames(inner, false) {
			found = append(found, referencesOf(inner, member, module)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

func referencesIn(expr hcl.Expression, module string) []address.Config {
	var found []address.Config
	for _, traversal := range expr.Variables() {
		found = append(found, address.Vertex(module, strings.Join(namesIn(traversal), ".")))
	}
	return found
}

var lifecycleSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}}}

// lifecycleArgument returns the argument of a resource's lifecycle block that takes effect, or nil.
func lifecycleArgument(b Block, name string) *hcl.Attribute {
	var lifecycle Block
	for _, part := range b.Parts {
		content, _, _ := part.Body.PartialContent(lifecycleSchema)
		lifecycle.Parts = append(lifecycle.Parts, content.Blocks...)
	}
	return lifecycle.Argument(name)
}

// ignoredPaths returns what ignore_changes names. The empty path stands for `all`, and for what cannot be read.
func ignoredPaths(b Block) []value.Path {
	ignored := lifecycleArgument(b, "ignore_changes")
	if ignored == nil {
		return nil
	}
	items, problems := hcl.ExprList(ignored.Expr)
	if problems.HasErrors() {
		return []value.Path{nil}
	}
	var paths []value.Path
	for _, item := range items {
		traversal, _ := hcl.RelTraversalForExpr(item)
		var path value.Path
		for _, step := range traversal {
			name, _ := keyOf(step)
			if index, isIndex := step.(hcl.TraverseIndex); isIndex && index.Key.Type() == cty.Number {
				path = append(path, value.Step{Kind: value.SomeIndex})
			} else {
				path = append(path, value.Step{Name: name})
			}
		}
		paths = append(paths, path)
	}
	return paths
}
