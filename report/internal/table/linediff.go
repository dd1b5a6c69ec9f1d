package table

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

const (
	// longestInlineJSON is the longest JSON string, in bytes, that reads well on one line.
	longestInlineJSON = 40
	// mostDiffLines keeps a reformatted file from filling the scrollback.
	mostDiffLines = 200
)

// wantsLineDiff reports whether a changed path holds text that is easier to compare line by line.
func wantsLineDiff(row document.SheetRow) bool {
	return row.Changed && slices.ContainsFunc(row.Values, func(v value.Value) bool {
		return hasLines(v) || isLongJSON(v)
	})
}

func hasLines(v value.Value) bool {
	return v.Kind == value.String && strings.Contains(strings.TrimSpace(v.Text), "\n")
}

func isLongJSON(v value.Value) bool {
	content, isJSON := v.Content()
	isWhole := !content.Contains(value.Masked) && !content.Contains(value.Unknown)
	return isJSON && isWhole && (v.Kind == value.Document || len(v.Text) > longestInlineJSON)
}

// asLines returns two values as texts to compare, with a note of how they were made. Both are empty where lines would
// not help. JSON is compared by its content first, so that a change of meaning is not lost among changes of layout.
func asLines(before, after value.Value) (older, newer, note string) {
	if isLongJSON(before) && isLongJSON(after) {
		older, newer = indented(sortedJSON(before)), indented(sortedJSON(after))
		if older != newer {
			return older, newer, "as JSON, with sorted keys"
		}
		older, newer = indented([]byte(before.Text)), indented([]byte(after.Text))
		if older != newer && older != "" && newer != "" {
			return older, newer, "the same JSON, in another order or format"
		}
	}
	areStrings := before.Kind == value.String && after.Kind == value.String
	if areStrings && (hasLines(before) || hasLines(after)) {
		return before.Text, after.Text, ""
	}
	return "", "", ""
}

func sortedJSON(v value.Value) []byte {
	content, _ := v.Content()
	encoded, _ := content.MarshalJSON()
	return encoded
}

// indented is empty for what is not JSON.
func indented(encoded []byte) string {
	var lines bytes.Buffer
	if json.Indent(&lines, bytes.TrimSpace(encoded), "", "  ") != nil {
		return ""
	}
	return lines.String()
}

var diffStyles = map[string]style{"-": red, "+": green, " ": plain}

// lineDiff adds the lines in which two values differ, with a few around them. It reports whether it could.
func (p *page) lineDiff(before, after shared) bool {
	older, newer, note := asLines(before.Value.Value, after.Value.Value)
	if older == newer {
		return false
	}
	// The lack of a last newline is worth a line only where the other text has one.
	if !strings.HasSuffix(older, "\n") && !strings.HasSuffix(newer, "\n") {
		older, newer = older+"\n", newer+"\n"
	}
	p.wrap(indent(stackIndent), p.Width, span{red, "- " + before.states}, span{text: "   "},
		span{green, "+ " + after.states})
	p.say(indent(stackIndent), faint, note)

	const headerLines = 3
	unified := strings.TrimSuffix(string(diff.Diff("", []byte(older), "", []byte(newer))), "\n")
	lines := strings.Split(unified, "\n")[headerLines:]
	for _, line := range lines[:min(len(lines), mostDiffLines)] {
		p.diffLine(line)
	}
	p.more(len(lines)-mostDiffLines, "line")
	return true
}

func (p *page) diffLine(line string) {
	sign, content := line[:1], line[1:]
	lineStyle, isText := diffStyles[sign]
	if !isText {
		// A hunk's line numbers, or the note of a missing newline.
		p.say(indent(stackIndent), faint, line)
		return
	}
	if trimmed := strings.TrimRight(content, " "); sign != " " {
		content = trimmed + strings.Repeat("·", len(content)-len(trimmed))
	}
	m := hanging(span{lineStyle, text.Pad("", stackIndent) + sign}, stackIndent+2)
	for _, piece := range text.Break(text.Clip(text.Escape(content), p.Width*mostCellLines), p.Width-m.width()) {
		p.line(m.first, span{lineStyle, piece})
		m.first = m.rest
	}
}
