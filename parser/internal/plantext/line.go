package plantext

import (
	"html"
	"regexp"
	"strings"
)

// This file takes one line of a resource apart. It goes by signs and brackets, since a paste may have lost its
// indentation.

// marker is the symbol before a line.
type marker byte

const (
	unchanged marker = ' '
	added     marker = '+'
	removed   marker = '-'
	updated   marker = '~'
)

// markers has Terraform's own, and what comments on pull requests and word processors make of them.
var markers = []struct {
	symbol string
	mark   marker
}{{"!~", updated}, {"~", updated}, {"!", updated}, {"+", added}, {"-", removed}, {"–", removed}, {"−", removed}}

type lineKind uint8

const (
	blankLine lineKind = iota
	commentLine
	// elision stands for lines that somebody left out, as `...` does.
	elision
	content
)

type line struct {
	kind lineKind
	mark marker
	// text follows the marker. Outside its strings it has single blanks, and no comment.
	text string
	// column is where the text began.
	column int
	// opens and closes are set for a bracket at the end and at the start. `] -> [` does both.
	opens, closes bool
	hasArrow      bool
	// forces and whitespaceOnly are Terraform's notes: "# forces replacement" and "# whitespace changes".
	forces, whitespaceOnly bool
	// heredoc is the string of several lines that the line opens.
	heredoc *heredoc
}

const (
	arrow   = " -> "
	blanks  = " \t"
	noBreak = "\u00a0"
)

func readLine(raw string) line {
	raw = expandTabs(plainQuotes(raw))
	mark, rest := cutMarker(strings.TrimLeft(raw, blanks))
	l := line{kind: content, mark: mark, column: len(raw) - len(rest), text: strings.TrimRight(rest, blanks)}
	switch {
	case l.text == "":
		l.kind = blankLine
	case isElision(l.text):
		l.kind = elision
	case l.text[0] == '#':
		l.kind = commentLine
	default:
		l.normalise()
		l.opens = endsInAny(l.text, "{[(")
		l.closes = l.text != "" && strings.Contains("}])", l.text[:1])
	}
	return l
}

func endsInAny(text, chars string) bool {
	return text != "" && strings.Contains(chars, text[len(text)-1:])
}

var curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`)

// plainQuotes undoes typography. Terraform escapes a no-break space within a string, and a line that has
// straight quotes has kept its own.
func plainQuotes(text string) string {
	text = strings.ReplaceAll(text, noBreak, " ")
	if !strings.Contains(text, `"`) && strings.Contains(text, "”") {
		return curlyQuotes.Replace(text)
	}
	return text
}

// expandTabs turns the tabs at the start of a line, where Terraform prints none, into blanks.
func expandTabs(text string) string {
	// A margin leaves one blank.
	tabbed := strings.TrimPrefix(text, " ")
	rest := strings.TrimLeft(tabbed, "\t")
	if len(rest) == len(tabbed) {
		return text
	}
	return text[:len(text)-len(tabbed)] + strings.Repeat("    ", len(tabbed)-len(rest)) + rest
}

// cutMarker takes the marker off a text. Of two, the first was added for colour in a diff.
func cutMarker(text string) (marker, string) {
	mark := unchanged
	for range 2 {
		for _, m := range markers {
			rest, found := strings.CutPrefix(text, m.symbol)
			// A negative number and an arrow start like a removal.
			if found && rest != "" && !strings.Contains("0123456789>-/", rest[:1]) {
				mark = m.mark
				text = strings.TrimLeft(rest, blanks)
				break
			}
		}
	}
	return mark, text
}

var (
	dots = regexp.MustCompile(`^[#/*(\[<\s]*(\.\s?\.|…|⋮)[^="{]*$`)
	// A word alone, such as <snip>, may be a value that was redacted, if a comma follows.
	cutWords = regexp.MustCompile(`(?i)^[#/(\[<][^="{]*\b(snip(ped)?|omitted|truncated|trimmed|elided|skipped|` +
		`cut)\b[^="{,]*$`)
)

func isElision(text string) bool {
	// Most lines are told without a pattern.
	startsWithName := text[0] == '"' || (text[0] >= 'a' && text[0] <= 'z')
	if startsWithName || strings.HasSuffix(text, " hidden)") {
		return false
	}
	return dots.MatchString(text) || cutWords.MatchString(text)
}

// notes are what Terraform adds to a line. Some versions put one before an arrow or a comma.
var notes = []struct {
	text                   string
	forces, whitespaceOnly bool
}{
	{text: "# forces replacement", forces: true},
	{text: "# whitespace changes force replacement", forces: true, whitespaceOnly: true},
	{text: "# whitespace changes", whitespaceOnly: true},
}

// annotations start what a person writes at the end of a line.
var annotations = []string{"#", "//", "<-", "←"}

// normalise takes the notes, annotations and padding out of the text, and leaves its strings as they are.
func (l *line) normalise() {
	var kept strings.Builder
	kept.Grow(len(l.text))
	for rest := l.text; rest != ""; {
		length := strings.IndexAny(rest, blanks+`"`)
		switch {
		case length < 0:
			length = len(rest)
		case rest[0] == '"':
			length = quotedLength(rest)
		case length == 0:
			rest = l.afterBlanks(strings.TrimLeft(rest, blanks))
			if rest != "" && rest[0] != ',' {
				kept.WriteByte(' ')
			}
			continue
		}
		word := rest[:length]
		rest = rest[length:]
		if word == "->" || word == "→" {
			word = "->"
			l.hasArrow = true
		}
		kept.WriteString(word)
	}
	l.text = kept.String()
}

// afterBlanks skips the notes at the start of rest, and all of it if it is an annotation.
func (l *line) afterBlanks(rest string) string {
	for _, note := range notes {
		if after, found := strings.CutPrefix(rest, note.text); found {
			l.forces = l.forces || note.forces
			l.whitespaceOnly = l.whitespaceOnly || note.whitespaceOnly
			rest = strings.TrimLeft(after, blanks)
		}
	}
	for _, start := range annotations {
		if strings.HasPrefix(rest, start) {
			l.forces = l.forces || strings.Contains(rest, "forces replacement")
			return ""
		}
	}
	return rest
}

// quotedLength returns the length of the string that text starts with, or of the text if the string is not closed.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// named matches an attribute or the start of a block.
var named = regexp.MustCompile(`^("[^"]*"|[\pL_][\pL\d_-]*)( ?=( |$|")|( "[^"]*")? \{$)`)

// changesAttribute reports whether the line is the change of something with a name.
func (l *line) changesAttribute() bool {
	return l.kind == content && l.mark != unchanged && named.MatchString(l.text)
}

// onlyInPlans reports whether the line has something that no configuration, and no diff of one, would hold.
func (l *line) onlyInPlans() bool {
	if l.kind == commentLine {
		return strings.Contains(l.text, " unchanged ") && strings.HasSuffix(l.text, " hidden)")
	}
	if l.kind != content || l.mark == unchanged {
		return false
	}
	return l.hasArrow || l.forces || l.whitespaceOnly || strings.HasSuffix(l.text, unknownText)
}

var entity = regexp.MustCompile(`&(gt|lt|quot|nbsp|#\d+|#x[[:xdigit:]]+);`)

// showsEscaping reports whether a line went through HTML. An entity within a string does not show that: it may be the
// value's own.
func showsEscaping(text string) bool {
	for strings.Contains(text, "&") {
		outside, _, _ := strings.Cut(text, `"`)
		if entity.MatchString(outside) {
			return true
		}
		text = text[len(outside):]
		text = text[quotedLength(text):]
	}
	return false
}

// unescape decodes the entities of a line that was read before the text showed its escaping.
func (l *line) unescape() {
	l.text = html.UnescapeString(l.text)
	if l.heredoc == nil {
		return
	}
	for i, text := range l.heredoc.lines {
		l.heredoc.lines[i] = html.UnescapeString(text)
	}
}
