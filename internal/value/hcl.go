package value

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/text"
)

// HCL writes values in Terraform's native syntax, as `terraform fmt` would leave them.
// The zero HCL puts each list on one line, and each entry of a map on a line of its own.
type HCL struct {
	// Compact lays out a collection by its length, as people do: { a = 1 } takes one line, and a long list many.
	Compact bool
	// Spaced puts a blank line above each nested block.
	Spaced bool
	// Sensitive names the arguments to wrap in sensitive(), with the blocks around them: rule.cidr.
	Sensitive []string
	// Placeholder returns the text that stands for an unknown, masked or absent value. Without it, that is null.
	Placeholder func(Value) string
}

// maxCompactLine is the length up to which Compact keeps a collection on one line.
const maxCompactLine = 60

// Expression writes a value. A Missing entry of a map is left out.
func (h HCL) Expression(v Value) string { return formatHCL(h.expression(v)) }

// Block writes an object as a block, with no final line break: first the arguments that are set, then the blocks.
// Without a schema, what LooksLikeBlocks is written as blocks, and so is `timeouts`.
func (h HCL) Block(typeName string, labels []string, object Value, schema *Schema) string {
	return formatHCL(h.block(typeName, labels, object, schema, ""))
}

func formatHCL(source string) string { return string(hclwrite.Format([]byte(source))) }

// HCLString writes a string in quotes, with `${` and `%{` escaped.
func HCLString(literal string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(literal)).Bytes())
}

// HCLKey writes an object's key, in quotes where it needs them. A bare `for` would open a for expression.
func HCLKey(name string) string {
	if hclsyntax.ValidIdentifier(name) && name != "for" && text.Escape(name) == name {
		return name
	}
	return HCLString(name)
}

func (h HCL) expression(v Value) string {
	switch {
	case v.Kind == String:
		return HCLString(v.Text)
	case v.Scalar():
		return v.Text
	case v.Kind == Document:
		return "jsonencode(" + h.expression(v.Items()[0]) + ")"
	case v.Kind == List || v.Kind == Map:
		return h.collection(v)
	case v.Unset() || h.Placeholder == nil:
		return "null"
	default:
		return HCLString(h.Placeholder(v))
	}
}

func (h HCL) collection(v Value) string {
	var items []string
	for i, item := range v.Items() {
		if v.Kind == List {
			items = append(items, h.expression(item))
		} else if item.Kind != Missing {
			items = append(items, HCLKey(v.Keys()[i])+" = "+h.expression(item))
		}
	}
	oneLine := strings.Join(items, ", ")
	isShort := len(oneLine) <= maxCompactLine && !strings.Contains(oneLine, "\n")
	switch {
	case v.Kind == List && (isShort || !h.Compact):
		return "[" + oneLine + "]"
	case v.Kind == List:
		return "[\n" + strings.Join(items, ",\n") + ",\n]"
	case len(items) == 0:
		return "{}"
	case isShort && h.Compact:
		return "{ " + oneLine + " }"
	default:
		return "{\n" + strings.Join(items, "\n") + "\n}"
	}
}

// block takes the types of the blocks that lead to this one as its prefix: "rule.".
func (h HCL) block(typeName string, labels []string, object Value, schema *Schema, prefix string) string {
	header := typeName
	for _, label := range labels {
		header += " " + HCLString(label)
	}
	lines := h.body(object, schema, prefix)
	if len(lines) == 0 && h.Compact {
		return header + " {}"
	}
	return strings.Join(slices.Concat([]string{header + " {"}, lines, []string{"}"}), "\n")
}

func (h HCL) body(object Value, schema *Schema, prefix string) []string {
	if object.Kind != Map && h.Placeholder != nil {
		return []string{"# " + h.Placeholder(object)}
	}
	var lines, blocks []string
	for i, name := range object.Keys() {
		v := object.Items()[i]
		if v.Unset() || !v.Present() || !hclsyntax.ValidIdentifier(name) {
			continue
		}
		switch member := memberOrGuess(schema, name, v); {
		case member.Block != nil:
			blocks = append(blocks, h.nestedBlocks(name, v, member, prefix+name+".")...)
		case slices.Contains(h.Sensitive, prefix+name) && (member.Attribute == nil || !member.Attribute.Sensitive):
			lines = append(lines, name+" = sensitive("+h.expression(v)+")")
		default:
			lines = append(lines, name+" = "+h.expression(v))
		}
	}
	for _, block := range blocks {
		if h.Spaced && len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block)
	}
	return lines
}

func (h HCL) nestedBlocks(typeName string, v Value, member Member, prefix string) []string {
	isLabelled := v.Kind == Map && member.Nesting == tfjson.SchemaNestingModeMap
	if v.Kind != List && !isLabelled {
		v = ListOf(v)
	}
	blocks := make([]string, len(v.Items()))
	for i, object := range v.Items() {
		var labels []string
		if isLabelled {
			labels = v.Keys()[i : i+1]
		}
		blocks[i] = h.block(typeName, labels, object, member.Nested, prefix)
	}
	return blocks
}

func memberOrGuess(schema *Schema, name string, v Value) Member {
	switch {
	case schema != nil:
		return MemberOf(schema, name)
	case v.LooksLikeBlocks() || (name == "timeouts" && couldBeBody(v)):
		return Member{Block: &tfjson.SchemaBlockType{}}
	default:
		return Member{}
	}
}

// LooksLikeBlocks is the guess for a value without a schema: a list of objects is most often a repeated block.
func (v Value) LooksLikeBlocks() bool {
	isNoBody := func(item Value) bool { return !couldBeBody(item) }
	return v.Kind == List && len(v.Items()) > 0 && !slices.ContainsFunc(v.Items(), isNoBody)
}

func couldBeBody(v Value) bool {
	isNoName := func(key string) bool { return !hclsyntax.ValidIdentifier(key) }
	return v.Kind == Map && !slices.ContainsFunc(v.Keys(), isNoName)
}

// RequiredProvider writes one entry of a required_providers block.
func RequiredProvider(localName, source, constraint string) string {
	entry := MapOf(map[string]Value{"source": Str(source), "version": Str(constraint)})
	return formatHCL(localName + " = " + HCL{}.expression(entry))
}

// RequiredProviders writes a terraform block that holds only that entry, with a final line break.
func RequiredProviders(localName, source, constraint string) string {
	entry := RequiredProvider(localName, source, constraint)
	return formatHCL("terraform {\nrequired_providers {\n" + entry + "\n}\n}\n")
}
