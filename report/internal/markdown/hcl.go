package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// maxString is the longest string that rebuilt HCL writes out, in bytes.
const maxString = 4000

// mostScalars is about how many lines of HCL the Limit holds. A larger configuration is not worth rebuilding.
const mostScalars = 4000

// resourceHCL rebuilds a resource's block from its Config value.
func resourceHCL(c *document.Change, config value.Value) string {
	resource := c.Address.Config()
	keyword := "resource"
	if resource.IsData() {
		keyword = "data"
	}
	if c.Schema == nil {
		config = withoutAbsentBlocks(config, nil, c.Attributes)
	}
	writer := value.HCL{Spaced: true, Placeholder: placeholderFor}
	labels := []string{resource.Type(), resource.Name()}
	return writer.Block(keyword, labels, config.Transform(asWritten), c.Schema) + "\n"
}

// asWritten leaves out a long string, and an object's null attributes. In a map, the user wrote the null.
func asWritten(v value.Value) value.Value {
	if v.Kind == value.String && len(v.Text) > maxString {
		return value.Str(fmt.Sprintf("<left out: %s>", text.Count(strings.Count(v.Text, "\n")+1, "long line")))
	}
	if v.Kind != value.Map || v.Form == value.Dictionary {
		return v
	}
	return v.MapItems(func(_ int, item value.Value) value.Value {
		if item.Kind == value.Null {
			return value.Of(value.Missing)
		}
		return item
	})
}

// withoutAbsentBlocks drops empty lists, which is how core sends a block that nobody wrote, unless the change is
// about them.
func withoutAbsentBlocks(v value.Value, path value.Path, differing []document.Attribute) value.Value {
	causesHere := func(a document.Attribute) bool { return a.Causing && a.Path.Same(path) }
	if v.Kind == value.List && v.Empty() && !slices.ContainsFunc(differing, causesHere) {
		return value.Of(value.Null)
	}
	if v.Kind != value.Map && !v.LooksLikeBlocks() {
		return v
	}
	stepTo := v.Steps(path)
	return v.MapItems(func(i int, item value.Value) value.Value {
		return withoutAbsentBlocks(item, path.Child(stepTo(i)), differing)
	})
}

// placeholderFor marks a place that the reader must fill in.
func placeholderFor(v value.Value) string {
	switch v.Kind {
	case value.Masked:
		return "<" + document.WhyRedacted(v) + ">"
	case value.Unknown:
		return "<known after apply>"
	default:
		return "<not in the evidence>"
	}
}

// requirementHCL pins the provider to the version at fault.
func requirementHCL(provider document.Provider) string {
	if !hclsyntax.ValidIdentifier(provider.Address.Type()) || provider.Version == "" {
		return ""
	}
	return value.RequiredProviders(provider.Address.Type(), provider.Address.Short(), provider.Version)
}
