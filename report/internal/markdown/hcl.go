package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// mostString is the longest string that rebuilt HCL spells out, in bytes.
const mostString = 4000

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
	file := hclwrite.NewEmptyFile()
	fillBody(file.Body().AppendNewBlock(keyword, []string{resource.Type(), resource.Name()}).Body(), config, c.Schema)
	return string(hclwrite.Format(file.Bytes()))
}

// withoutAbsentBlocks drops empty lists, which is how core sends a block that nobody wrote, unless the change is about them.
func withoutAbsentBlocks(v value.Value, path value.Path, differing []document.Attribute) value.Value {
	isRootHere := func(a document.Attribute) bool { return a.Causing && a.Path.Same(path) }
	if v.Kind == value.List && v.Empty() && !slices.ContainsFunc(differing, isRootHere) {
		return value.Of(value.Null)
	}
	if v.Kind == value.Map || looksLikeBlocks(v) {
		stepTo := v.Steps(path)
		v.Items = slices.Clone(v.Items)
		for i, item := range v.Items {
			v.Items[i] = withoutAbsentBlocks(item, path.Child(stepTo(i)), differing)
		}
	}
	return v
}

// looksLikeBlocks stands in for a schema: a list of objects is most often a repeated block.
func looksLikeBlocks(v value.Value) bool {
	return v.Kind == value.List && len(v.Items) > 0 &&
		!slices.ContainsFunc(v.Items, func(item value.Value) bool { return !fitsBody(item) })
}

func fitsBody(v value.Value) bool {
	return v.Kind == value.Map && !slices.ContainsFunc(v.Keys, func(key string) bool { return !hclsyntax.ValidIdentifier(key) })
}

// fillBody writes the attributes, then the blocks, as `terraform fmt` users do.
func fillBody(body *hclwrite.Body, object value.Value, block *value.Schema) {
	var blocks []*hclwrite.Block
	for i, name := range object.Keys {
		v := object.Items[i]
		if v.Unset() || !v.Present() || !hclsyntax.ValidIdentifier(name) {
			continue
		}
		isTimeouts := name == "timeouts" && fitsBody(v)
		switch {
		case block != nil && block.NestedBlocks[name] != nil:
			blocks = append(blocks, nestedBlocks(name, v, block.NestedBlocks[name])...)
		case block == nil && (looksLikeBlocks(v) || isTimeouts):
			blocks = append(blocks, nestedBlocks(name, v, &tfjson.SchemaBlockType{})...)
		default:
			body.SetAttributeRaw(name, expression(v))
		}
	}
	for i, nested := range blocks {
		if i > 0 || len(body.Attributes()) > 0 {
			body.AppendNewline()
		}
		body.AppendBlock(nested)
	}
}

func nestedBlocks(name string, v value.Value, nested *tfjson.SchemaBlockType) []*hclwrite.Block {
	labelled := v.Kind == value.Map && nested.NestingMode == tfjson.SchemaNestingModeMap
	elements := v.Items
	if v.Kind != value.List && !labelled {
		elements = []value.Value{v}
	}
	blocks := make([]*hclwrite.Block, len(elements))
	for i, element := range elements {
		blocks[i] = hclwrite.NewBlock(name, nil)
		if labelled {
			blocks[i].SetLabels([]string{v.Keys[i]})
		}
		if element.Kind == value.Map {
			fillBody(blocks[i].Body(), element, nested.Block)
		} else {
			comment := &hclwrite.Token{Type: hclsyntax.TokenComment, Bytes: []byte("# " + slot(element) + "\n")}
			blocks[i].Body().AppendUnstructuredTokens(hclwrite.Tokens{comment})
		}
	}
	return blocks
}

func expression(v value.Value) hclwrite.Tokens {
	switch v.Kind {
	case value.Null, value.Missing:
		return hclwrite.TokensForIdentifier("null")
	case value.Bool, value.Number:
		return hclwrite.TokensForIdentifier(v.Text)
	case value.Document:
		return hclwrite.TokensForFunctionCall("jsonencode", expression(v.Items[0]))
	case value.List:
		elements := make([]hclwrite.Tokens, len(v.Items))
		for i, item := range v.Items {
			elements[i] = expression(item)
		}
		return hclwrite.TokensForTuple(elements)
	case value.Map:
		return objectExpression(v)
	}
	if v.Kind == value.String && len(v.Text) <= mostString {
		return quoted(v.Text)
	}
	return quoted(slot(v))
}

func objectExpression(v value.Value) hclwrite.Tokens {
	var entries []hclwrite.ObjectAttrTokens
	for i, key := range v.Keys {
		// In a map, unlike an object, a null is something that the user wrote.
		unwrittenNull := v.Items[i].Kind == value.Null && v.Form != value.Dictionary
		if v.Items[i].Kind == value.Missing || unwrittenNull {
			continue
		}
		name := quoted(key)
		if hclsyntax.ValidIdentifier(key) && key != "for" && text.Escape(key) == key {
			name = hclwrite.TokensForIdentifier(key)
		}
		entries = append(entries, hclwrite.ObjectAttrTokens{Name: name, Value: expression(v.Items[i])})
	}
	return hclwrite.TokensForObject(entries)
}

func quoted(literal string) hclwrite.Tokens { return hclwrite.TokensForValue(cty.StringVal(literal)) }

// slot marks a place that the reader must fill in.
func slot(v value.Value) string {
	switch v.Kind {
	case value.Masked:
		return "<" + document.WhyWithheld(v) + ">"
	case value.Unknown:
		return "<known after apply>"
	case value.String:
		return fmt.Sprintf("<left out: %s>", text.Count(strings.Count(v.Text, "\n")+1, "long line"))
	default:
		return "<not in the evidence>"
	}
}

// requirementHCL pins the provider to the version at fault.
func requirementHCL(provider document.Provider) string {
	if !hclsyntax.ValidIdentifier(provider.Address.Type()) || provider.Version == "" {
		return ""
	}
	file := hclwrite.NewEmptyFile()
	required := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil)
	document.Require(required.Body(), provider.Address, provider.Version)
	return string(hclwrite.Format(file.Bytes()))
}
