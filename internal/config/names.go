package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Names returns the names of a block's arguments and the types of its nested blocks, dynamic ones too, each sorted.
// It finds none in JSON, where the two cannot be told apart.
func (b Block) Names() (arguments, blocks []string) {
	for _, part := range b.Parts {
		native, isNative := part.Body.(*hclsyntax.Body)
		if !isNative {
			continue
		}
		arguments = slices.AppendSeq(arguments, maps.Keys(native.Attributes))
		for _, nested := range native.Blocks {
			if nested.Type == "dynamic" && len(nested.Labels) == 1 {
				blocks = append(blocks, nested.Labels[0])
			} else {
				blocks = append(blocks, nested.Type)
			}
		}
	}
	slices.Sort(arguments)
	slices.Sort(blocks)
	return slices.Compact(arguments), slices.Compact(blocks)
}
