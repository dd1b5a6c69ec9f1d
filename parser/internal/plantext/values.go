package plantext

import (
	"strings"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

const unknownText = "(known after apply)"

// change reads `VALUE` or `VALUE -> VALUE`. gone stands for the side that a + or - leaves out.
func (b *body) change(path value.Path, mark marker, gone value.Value) sides {
	found := b.value(path, mark)
	if b.take(" -> ") {
		found.after = b.value(path, added).after
	}
	b.comment(path)
	if mark == added {
		found.before = gone
	} else if mark == removed && found.after.Kind != value.Unknown {
		found.after = gone
	}
	return found
}

// comment takes the remarks at the end of the current line.
func (b *body) comment(path value.Path) {
	if rest, forces := strings.CutSuffix(b.rest, " # forces replacement"); forces {
		b.rest = rest
		b.detail.ReplacePaths = append(b.detail.ReplacePaths, b.outside(path))
	}
	if rest, respaced := strings.CutSuffix(b.rest, " # whitespace changes force replacement"); respaced {
		b.rest = rest + " # whitespace changes"
		b.detail.ReplacePaths = append(b.detail.ReplacePaths, b.outside(path))
	}
	if rest, respaced := strings.CutSuffix(b.rest, " # whitespace changes"); respaced {
		b.rest = rest
		b.detail.Respaced = append(b.detail.Respaced, b.outside(path))
	}
}

// outside returns the path in the state: that of the string, for a value within JSON.
func (b *body) outside(path value.Path) value.Path {
	if b.document != nil {
		return b.document
	}
	return path
}

var literals = map[string]value.Value{
	"null":                   value.Of(value.Null),
	"true":                   value.Boolean(true),
	"false":                  value.Boolean(false),
	unknownText:              value.Of(value.Unknown),
	"{}":                     value.MapOf(nil),
	"[]":                     value.ListOf(),
	"jsonencode({})":         document(value.MapOf(nil)),
	"jsonencode([])":         document(value.ListOf()),
	"(write-only attribute)": value.Of(value.Null),
}

// document stands for a JSON string that holds content. Anything but one value is absent.
func document(content ...value.Value) value.Value {
	if len(content) != 1 {
		return value.Value{}
	}
	return value.Value{Kind: value.Document, Items: content}
}

// value reads one value, with the lines that it opens. Its sides differ only where those lines have markers.
func (b *body) value(path value.Path, mark marker) sides {
	if unquoted, rest, ok := text.CutQuoted(b.rest); ok {
		b.rest = rest
		return sides{value.Str(unquoted), value.Str(unquoted)}
	}
	for literal, v := range literals {
		if b.take(literal) {
			return sides{v, v}
		}
	}
	if b.take("(sensitive value)") || b.take("(sensitive)") || b.take("(sensitive, write-only attribute)") {
		return b.sensitive(path, mark, b.comments)
	}
	b.comment(path)
	switch {
	case b.take("{"):
		return b.nested(func() sides { return b.entries(path, false) })
	case b.take("["):
		return b.nested(func() sides { return b.elements(path) })
	case b.take("jsonencode("):
		return b.nested(func() sides { return b.encoded(path) })
	case b.take("<<-EOT"), b.take("<<~EOT"):
		return b.heredoc(path, mark)
	}
	end := strings.IndexAny(b.rest+" ", " ,")
	number, _ := value.Num(b.rest[:end])
	b.rest = b.rest[end:]
	return sides{number, number}
}

// sensitive notes the marks of a withheld value, whose two sides are equal only where the text says so.
func (b *body) sensitive(path value.Path, mark marker, warning string) sides {
	if !strings.Contains(warning, "will be marked as sensitive") {
		b.detail.PriorMarks = append(b.detail.PriorMarks, b.outside(path))
	}
	if !strings.Contains(warning, "will no longer be marked") {
		b.detail.PlannedMarks = append(b.detail.PlannedMarks, b.outside(path))
	}
	masked := sides{value.Of(value.Masked), value.Of(value.Masked)}
	if mark != unchanged && !strings.Contains(warning, "The value is unchanged") {
		masked.before.Text, masked.after.Text = "prior", "planned"
	}
	return masked
}

// encoded reads the content of jsonencode( … ).
func (b *body) encoded(path value.Path) sides {
	if b.document == nil {
		b.document = path
		defer func() { b.document = nil }()
	}
	list := b.elements(path)
	return sides{document(list.before.Items...), document(list.after.Items...)}
}

// heredocIndent is how far the text of a string's lines stands to the right of its attribute's name.
const heredocIndent = 4

// heredoc reads a string of several lines. Terraform trims it, so a change may show no changed line.
func (b *body) heredoc(path value.Path, mark marker) sides {
	var before, after []string
	b.rest = ""
	for len(b.lines) > 0 {
		line := b.nextLine()
		// An EOT that is indented further than the attribute's name is a line of the string.
		if at := strings.Index(line, "EOT"); at >= 0 && at <= b.column && strings.TrimSpace(line[:at]) == "" {
			b.rest = line[at+len("EOT"):]
			break
		}
		margin := min(len(line), b.column+heredocIndent)
		symbols, text := line[:margin], line[margin:]
		if !strings.Contains(symbols, "+") {
			before = append(before, text)
		}
		if !strings.Contains(symbols, "-") {
			after = append(after, text)
		}
	}
	found := sides{value.Str(strings.Join(before, "\n")), value.Str(strings.Join(after, "\n"))}
	if mark == updated && found.before.Text == found.after.Text && !strings.HasPrefix(b.rest, " -> ") {
		b.detail.Respaced = append(b.detail.Respaced, b.outside(path))
	}
	return found
}
