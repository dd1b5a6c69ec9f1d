package config

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

// This file writes values as a configuration spells them.

// shortLiteral is the length up to which a list or an object stays on one line.
const shortLiteral = 60

// Literal writes a known value in native syntax.
func Literal(v value.Value) string {
	switch v.Kind {
	case value.String:
		return Quoted(v.Text)
	case value.Number, value.Bool:
		return v.Text
	case value.List, value.Map:
		return constructor(v)
	default:
		return "null"
	}
}

// Quoted writes a string in native syntax.
func Quoted(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// ObjectKey quotes `for` too, which would open a for expression.
func ObjectKey(name string) string {
	if hclsyntax.ValidIdentifier(name) && name != "for" {
		return name
	}
	return Quoted(name)
}

func constructor(v value.Value) string {
	var items []string
	for i, item := range v.Items {
		if v.Kind == value.List {
			items = append(items, Literal(item))
		} else {
			items = append(items, ObjectKey(v.Keys[i])+" = "+Literal(item))
		}
	}
	oneLine := strings.Join(items, ", ")
	isShort := len(oneLine) <= shortLiteral && !strings.Contains(oneLine, "\n")
	switch {
	case v.Kind == value.List && isShort:
		return "[" + oneLine + "]"
	case v.Kind == value.List:
		return formatted("[\n" + strings.Join(items, ",\n") + ",\n]")
	case len(items) == 0:
		return "{}"
	case isShort:
		return "{ " + oneLine + " }"
	default:
		return formatted("{\n" + strings.Join(items, "\n") + "\n}")
	}
}

func formatted(text string) string { return string(hclwrite.Format([]byte(text))) }

// BlockLiteral writes a nested block with the arguments that a configuration can set and that are not their zero value.
func BlockLiteral(name string, v value.Value, schema *value.Schema) string {
	var lines []string
	for i, key := range v.Keys {
		switch field, nested := v.Items[i], schema.NestedBlocks[key]; {
		case field.Zero() || IsReadOnly(schema, key):
		case nested == nil:
			lines = append(lines, key+" = "+Literal(field))
		default:
			for _, inner := range BlocksOf(field).Items {
				lines = append(lines, BlockLiteral(key, inner, nested.Block))
			}
		}
	}
	if len(lines) == 0 {
		return name + " {}"
	}
	return formatted(name + " {\n" + strings.Join(lines, "\n") + "\n}")
}

// BlocksOf returns the blocks of one type as a list, also where the type allows only one.
func BlocksOf(v value.Value) value.Value {
	switch v.Kind {
	case value.List:
		return v
	case value.Map:
		return value.ListOf(v)
	default:
		return value.ListOf()
	}
}

// IsReadOnly reports whether only the provider can set an attribute.
func IsReadOnly(schema *value.Schema, name string) bool {
	attribute := schema.Attributes[name]
	return attribute != nil && !attribute.Optional && !attribute.Required
}

// escapeTemplate keeps text from being read as an interpolation or a directive.
var escapeTemplate = strings.NewReplacer("${", "$${", "%{", "%%{")

// JSONLiteral writes a value for a .tf.json file, whose strings are templates unless they are plain.
func JSONLiteral(v value.Value, plain bool) string {
	text, _ := v.MarshalJSON()
	if plain {
		return string(text)
	}
	return escapeTemplate.Replace(string(text))
}

// Respelled returns what takes the place of the literal that is written as old. A heredoc stays one where it can.
func Respelled(old string, to value.Value, indent string, plain bool) string {
	if !strings.HasPrefix(old, "<<") || to.Kind != value.String {
		return Indented(Literal(to), indent)
	}
	if content, isJSON := to.Content(); isJSON && !plain && isCanonicalJSON(to.Text) {
		return "jsonencode(" + Indented(Literal(content), indent) + ")"
	}
	written, fits := heredoc(old, strings.TrimSuffix(to.Text, "\n"))
	switch {
	case fits && strings.HasSuffix(to.Text, "\n"):
		return written
	case fits && !plain:
		return fmt.Sprintf("chomp(%s\n%s)", written, indent)
	default:
		return Literal(to)
	}
}

// isCanonicalJSON reports whether jsonencode() would give this very text. It writes as encoding/json does.
func isCanonicalJSON(text string) bool {
	var content any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&content) != nil {
		return false
	}
	again, err := json.Marshal(content)
	return err == nil && string(again) == text
}

// heredoc writes text with the markers and the indentation of the old heredoc.
func heredoc(old, text string) (string, bool) {
	oldLines := strings.Split(old, "\n")
	opening, closing := oldLines[0], oldLines[len(oldLines)-1]
	lines := strings.Split(escapeTemplate.Replace(text), "\n")
	isFlush := strings.HasPrefix(opening, "<<-")
	endsEarly := slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(closing) })
	// The line ends of a heredoc are part of its value, and <<- would strip what all its lines begin with.
	if endsEarly || strings.Contains(old+text, "\r") || (isFlush && marginOf(lines) != "") {
		return "", false
	}
	margin := ""
	if isFlush {
		margin = marginOf(oldLines[1 : len(oldLines)-1])
	}
	for i, line := range lines {
		if strings.TrimSpace(line) != "" {
			lines[i] = margin + line
		}
	}
	return opening + "\n" + strings.Join(lines, "\n") + "\n" + closing, true
}

// marginOf returns the shortest indentation among the lines that hold text.
func marginOf(lines []string) string {
	margin, found := "", false
	for _, line := range lines {
		text := strings.TrimLeft(line, " \t")
		if indent := line[:len(line)-len(text)]; text != "" && (!found || len(indent) < len(margin)) {
			margin, found = indent, true
		}
	}
	return margin
}

// Indented indents each line of a text but the first.
func Indented(text, indent string) string { return strings.ReplaceAll(text, "\n", "\n"+indent) }
