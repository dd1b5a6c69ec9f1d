// Package valuetest builds values and paths for tests, from text.
package valuetest

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

// Path parses a path such as rule[0].tags["Name"].
func Path(t *testing.T, text string) value.Path {
	t.Helper()
	traversal, problems := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	path := value.Attr(traversal.RootName())
	for _, step := range traversal[1:] {
		index, isIndex := step.(hcl.TraverseIndex)
		switch {
		case !isIndex:
			path = path.Child(value.Step{Name: step.(hcl.TraverseAttr).Name})
		case index.Key.Type() == cty.Number:
			number, _ := index.Key.AsBigFloat().Int64()
			path = path.Child(value.Step{Kind: value.Index, Index: int(number)})
		default:
			path = path.Child(value.Step{Kind: value.Key, Name: index.Key.AsString()})
		}
	}
	return path
}

// FromJSON parses a document. An empty text gives an absent value.
func FromJSON(t *testing.T, text string) value.Value {
	t.Helper()
	parsed, isJSON := value.FromJSON([]byte(text))
	if !isJSON && text != "" {
		t.Fatalf("no JSON: %s", text)
	}
	return parsed
}
