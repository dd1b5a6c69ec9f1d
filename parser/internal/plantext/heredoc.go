package plantext

import (
	"strings"

	"github.com/tftrace/tftrace/internal/value"
)

// heredoc is a string of several lines. Only their columns tell a marker from the string's own text:
//
//	~ content = <<-EOT
//	      - an item of a list
//	    - a line that is removed
//	  EOT
type heredoc struct {
	lines []string
	// column is that of the attribute's name, and then that of the EOT, which stands below it.
	column int
	closed bool
}

const (
	heredocEnd = "EOT"
	// heredocIndent is how far the string's text stands to the right of the EOT.
	heredocIndent = 4
)

func opensHeredoc(text string) bool {
	return strings.HasSuffix(text, "<<-"+heredocEnd) || strings.HasSuffix(text, "<<~"+heredocEnd)
}

// endsAt reports whether a line ends the string. An EOT that is indented like the string's text is a part of it.
func (h *heredoc) endsAt(raw string) bool {
	rest := strings.TrimLeft(raw, blanks)
	after, found := strings.CutPrefix(rest, heredocEnd)
	isWord := found && (after == "" || strings.Contains(" ,`", after[:1]))
	return isWord && indentation(raw) < h.column+heredocIndent
}

// outdents reports whether a line stands too far left to be the string's, in a text that has kept its indentation.
func (h *heredoc) outdents(raw string) bool {
	return h.column > len("~ ") && indentation(raw) < h.column
}

func indentation(text string) int { return len(text) - len(strings.TrimLeft(text, blanks)) }

// aligned reports whether every line has at most a marker to the left of its text.
func (h *heredoc) aligned() bool {
	for _, raw := range h.lines {
		symbols := strings.Trim(raw[:min(len(raw), h.column+heredocIndent)], " ")
		if len(symbols) > 1 || strings.Trim(symbols, "+-") != "" {
			return false
		}
	}
	// Without any indentation, "-   a" may be an item of a list.
	return h.column > 0
}

// sides returns the string before and after. Where the lines are not aligned, a leading sign is taken for a marker.
func (h *heredoc) sides(mark marker) sides {
	var before, after []string
	aligned := h.aligned()
	for _, raw := range h.lines {
		margin := indentation(raw)
		rest := raw[margin:]
		if aligned {
			margin = min(len(raw), h.column+heredocIndent)
		} else if mark == updated && (strings.HasPrefix(rest, "+") || strings.HasPrefix(rest, "-")) {
			margin += 1 + indentation(rest[1:])
		}
		symbols, text := raw[:margin], raw[margin:]
		if !strings.Contains(symbols, "+") {
			before = append(before, text)
		}
		if !strings.Contains(symbols, "-") {
			after = append(after, text)
		}
	}
	return sides{value.Str(strings.Join(before, "\n")), value.Str(strings.Join(after, "\n"))}
}

// heredoc reads the string that the current line opens. Terraform trims it, so a change may show no changed line.
func (b *body) heredoc(path value.Path, mark marker) sides {
	text := b.line.heredoc
	found := text.sides(mark)
	b.rest = ""
	if !text.closed {
		b.fragment = true
		return found
	}
	// The EOT has a line of its own, with whatever follows the string.
	b.advance()
	b.take(heredocEnd)
	switch {
	case mark != unchanged && !text.aligned():
		b.fragment = true
	case mark == updated && found.before.Text == found.after.Text && !b.line.hasArrow:
		b.detail.WhitespaceOnly = append(b.detail.WhitespaceOnly, b.outside(path))
	}
	return found
}
