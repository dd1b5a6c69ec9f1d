package plantext

import (
	"strings"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

const unknownText = "(known after apply)"

// change reads `VALUE` or `VALUE -> VALUE`. gone stands for the side that a + or - leaves out.
func (b *body) change(path value.Path, gone value.Value) sides {
	mark := b.line.mark
	inOneLine := !b.line.opens && b.line.heredoc == nil
	found := b.value(path, mark)
	switch {
	case b.take(arrow):
		found.after = b.value(path, added).after
		// A change without its marker shows that markers were lost, and an addition has no arrow to give it away.
		b.fragment = b.fragment || (inOneLine && mark == unchanged)
		// Terraform prints no arrow between equal strings, but redaction makes them equal.
		if inOneLine && found.before.Kind == value.String && value.Equal(found.before, found.after) {
			found = b.unreadable(updated)
		}
	case mark == updated && inOneLine && found.before.Scalar() && b.comments == "" && !b.line.whitespaceOnly:
		// The line has lost its second value.
		b.fragment = true
	}
	b.notes(path)
	if mark == added {
		found.before = gone
	} else if mark == removed && found.after.Kind != value.Unknown {
		found.after = gone
	}
	return found
}

// notes gives the current line's notes to the path.
func (b *body) notes(path value.Path) {
	if b.line.forces {
		b.detail.ReplacePaths = append(b.detail.ReplacePaths, b.outside(path))
	}
	if b.line.whitespaceOnly {
		b.detail.WhitespaceOnly = append(b.detail.WhitespaceOnly, b.outside(path))
	}
	b.line.forces, b.line.whitespaceOnly = false, false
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
	return value.DocumentOf(content[0])
}

// value reads one value, with the lines that it opens. Its sides differ only where those lines have markers.
func (b *body) value(path value.Path, mark marker) sides {
	if found, rest, ok := cutLiteral(b.rest); ok && endsValue(rest) {
		b.rest = rest
		return sides{found, found}
	}
	if b.take("(sensitive value)") || b.take("(sensitive)") || b.take("(sensitive, write-only attribute)") {
		return b.sensitive(path, mark, b.comments)
	}
	b.notes(path)
	switch {
	case b.rest == "{":
		return b.nested(mark, func() sides { return b.entries(path, false) })
	case b.rest == "[":
		return b.nested(mark, func() sides { return b.elements(path) })
	case b.rest == "jsonencode(":
		return b.nested(mark, func() sides { return b.encoded(path) })
	case b.line.heredoc != nil && strings.HasPrefix(b.rest, "<<"):
		return b.heredoc(path, mark)
	}
	end := strings.Index(b.rest+arrow, arrow)
	// An open quote, or nothing at all, is what a terminal leaves where it wraps a line.
	if end == 0 || strings.Count(b.rest[:end], `"`) == 1 {
		b.fragment = b.fragment || mark != unchanged
	}
	// Another attribute has run into this one's line.
	b.fragment = b.fragment || strings.Contains(b.rest[:end], " = ")
	b.rest = b.rest[end:]
	return b.unreadable(mark)
}

// cutLiteral reads a value that stands in one line.
func cutLiteral(line string) (found value.Value, rest string, ok bool) {
	if unquoted, rest, ok := text.CutQuoted(line); ok && line[0] == '"' {
		return value.Str(unquoted), rest, true
	}
	for literal, v := range literals {
		if rest, ok := strings.CutPrefix(line, literal); ok {
			return v, rest, true
		}
	}
	end := strings.IndexAny(line+" ", " ,`")
	found, ok = value.Num(line[:end])
	return found, line[end:], ok
}

// endsValue reports whether a value may stand before rest: an arrow, a comma, markup, or somebody's words.
func endsValue(rest string) bool {
	if rest == "" || strings.HasPrefix(rest, arrow) {
		return true
	}
	return strings.Contains(" ,`<", rest[:1]) && !strings.ContainsAny(rest, `"=`)
}

// unreadable stands for a value that Terraform did not print so, such as <redacted>.
func (b *body) unreadable(mark marker) sides {
	b.redacted = b.redacted || mark != unchanged
	return maskedSides(mark != unchanged)
}

func maskedSides(differs bool) sides {
	masked := sides{value.Of(value.Masked), value.Of(value.Masked)}
	if differs {
		masked.before.Text, masked.after.Text = "prior", "planned"
	}
	return masked
}

// sensitive notes the marks of a redacted value, whose two sides are equal only where the text says so.
func (b *body) sensitive(path value.Path, mark marker, warning string) sides {
	if !strings.Contains(warning, "will be marked as sensitive") {
		b.detail.PriorMarks = append(b.detail.PriorMarks, b.outside(path))
	}
	if !strings.Contains(warning, "will no longer be marked") {
		b.detail.PlannedMarks = append(b.detail.PlannedMarks, b.outside(path))
	}
	return maskedSides(mark != unchanged && !strings.Contains(warning, "The value is unchanged"))
}

// encoded reads the content of jsonencode( … ).
func (b *body) encoded(path value.Path) sides {
	if b.document == nil {
		b.document = path
		defer func() { b.document = nil }()
	}
	list := b.elements(path)
	found := sides{document(list.before.Items()...), document(list.after.Items()...)}
	b.fragment = b.fragment || (!found.before.Present() && !found.after.Present())
	return found
}
