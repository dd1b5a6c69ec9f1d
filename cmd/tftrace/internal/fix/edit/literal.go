package edit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// This file writes values as a configuration has them.

// literal writes a known value in native syntax.
func literal(v value.Value) string { return value.HCL{Compact: true}.Expression(v) }

// blockLiteral writes a nested block with the arguments that a configuration can set and that are not their zero value.
func blockLiteral(name string, v value.Value, schema *value.Schema) string {
	return value.HCL{Compact: true}.Block(name, nil, worthWriting(v, schema), schema)
}

func worthWriting(object value.Value, schema *value.Schema) value.Value {
	return object.MapItems(func(i int, field value.Value) value.Value {
		switch member := value.MemberOf(schema, object.Keys()[i]); {
		case field.Zero() || member.ReadOnly():
			return value.Of(value.Null)
		case member.Block != nil:
			return member.MapObjects(field, func(inner value.Value) value.Value {
				return worthWriting(inner, member.Nested)
			})
		default:
			return field
		}
	})
}

// blocksOf returns the blocks of one type as a list, also where the type allows only one.
func blocksOf(v value.Value) value.Value {
	switch v.Kind {
	case value.List:
		return v
	case value.Map:
		return value.ListOf(v)
	default:
		return value.ListOf()
	}
}

// escapeTemplate keeps text from being read as an interpolation or a directive.
var escapeTemplate = strings.NewReplacer("${", "$${", "%{", "%%{")

// jsonLiteral writes a value for a .tf.json file, whose strings are templates unless they are plain.
func jsonLiteral(v value.Value, plain bool) string {
	text, _ := v.MarshalJSON()
	if plain {
		return string(text)
	}
	return escapeTemplate.Replace(string(text))
}

// replacementFor returns what takes the place of the literal that is written as old. A heredoc stays one where it can.
func replacementFor(old string, to value.Value, indent string, plain bool) string {
	if !strings.HasPrefix(old, "<<") || to.Kind != value.String {
		return indented(literal(to), indent)
	}
	if content, isJSON := to.Content(); isJSON && !plain && isCanonicalJSON(to.Text) {
		return "jsonencode(" + indented(literal(content), indent) + ")"
	}
	written, fits := heredoc(old, strings.TrimSuffix(to.Text, "\n"))
	switch {
	case fits && strings.HasSuffix(to.Text, "\n"):
		return written
	case fits && !plain:
		return fmt.Sprintf("chomp(%s\n%s)", written, indent)
	default:
		return literal(to)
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
	endsEarly := slices.ContainsFunc(lines, func(line string) bool {
		return strings.TrimSpace(line) == strings.TrimSpace(closing)
	})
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

// indented indents each line of a text but the first.
func indented(text, indent string) string { return strings.ReplaceAll(text, "\n", "\n"+indent) }
