package document

import (
	"strings"
	"unicode/utf8"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// Marked is a literal split around the part that differs from another. One with nothing to mark is all Before.
type Marked struct{ Before, Differing, After string }

// String returns the whole line.
func (m Marked) String() string { return m.Before + m.Differing + m.After }

// leastShared is how much two literals must share, their quotes included, for a mark to help the reader.
const leastShared = 4

// Contrast writes a value with the part that differs from the other marked, within a width.
// A long value is cut around that part.
func Contrast(v, other redact.Value, width int) Marked {
	return contrast(literalTextOf(v), literalTextOf(other), width)
}

// literalText is a value's literal, which for a large one is too costly to write twice.
type literalText struct {
	line   string
	isText bool
}

func literalTextOf(v redact.Value) literalText { return literalText{Literal(v), isText(v)} }

func contrast(own, other literalText, width int) Marked {
	line, otherLine := own.line, other.line
	start, end := sharedEnds(line, otherLine)
	respaced := line != otherLine && strings.ReplaceAll(line, " ", "") == strings.ReplaceAll(otherLine, " ", "")
	differInText := own.isText && other.isText && line != otherLine
	sharesEnough := start+end >= leastShared || respaced
	if !differInText || !sharesEnough {
		return Marked{Before: text.Clip(line, width)}
	}
	marked := Marked{Before: line[:start], Differing: line[start : len(line)-end], After: line[len(line)-end:]}
	if respaced || strings.TrimSpace(marked.Differing) == "" {
		marked.Differing = strings.ReplaceAll(marked.Differing, " ", "·")
	}
	// Both sides keep the same lead, so that their differing parts stand in one column.
	if text.Wider(line, width) || text.Wider(otherLine, width) {
		afterLead := max(text.Width(text.Clip(line[start:], width)), text.Width(text.Clip(otherLine[start:], width)))
		marked.Before = text.ClipStart(marked.Before, max(width/4, width-afterLead))
	}
	room := width - text.Width(marked.Before)
	if text.Wider(marked.Differing, room-1) {
		return Marked{Before: marked.Before, Differing: text.Clip(marked.Differing+marked.After, room)}
	}
	marked.After = text.Clip(marked.After, room-text.Width(marked.Differing))
	return marked
}

// isText reports whether the literal is text that can differ in part.
func isText(v redact.Value) bool {
	knownText := v.Kind >= value.String && !v.Contains(value.Unknown)
	return knownText || v.Excerpt != ""
}

// sharedEnds counts the bytes that two lines share at each end, splitting no character and no \n.
func sharedEnds(a, b string) (start, end int) {
	shorter := min(len(a), len(b))
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start > 0 && splitsCharacter(a, start) {
		start--
	}
	for end < shorter-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	for end > 0 && !utf8.RuneStart(a[len(a)-end]) {
		end--
	}
	return start, end
}

// splitsCharacter reports whether a cut before a byte would fall inside a character or an escape.
func splitsCharacter(line string, at int) bool {
	insideRune := at < len(line) && !utf8.RuneStart(line[at])
	return insideRune || line[at-1] == '\\'
}
