// Package table lays a report out for a terminal.
package table

import (
	"io"
	"strings"

	"github.com/tftrace/tftrace/internal/text"
)

// Screen says where a table goes. The zero value suits a file or a pipe.
type Screen struct {
	Width  int
	Colour bool
	// Verbose asks for every address, all states of each causing attribute, and the reasoning.
	Verbose bool
}

const (
	usualWidth = 80
	leastWidth = 40
	// proseWidth keeps sentences readable on a wide terminal. Addresses and values take the whole width.
	proseWidth = 110
)

// style is the parameters of an ANSI "select graphic rendition" sequence.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	marked  style = "7"
	red     style = "1;31"
	green   style = "1;32"
	yellow  style = "1;33"
	blue    style = "1;34"
	magenta style = "1;35"
	cyan    style = "36"
)

// span is text in one style. The page escapes it.
type span struct {
	style style
	text  string
}

// margin is what stands before the first line of a paragraph, and before the others. The first is never the wider.
type margin struct{ first, rest span }

func indent(width int) margin { return hanging(span{}, width) }

func hanging(label span, width int) margin {
	return margin{span{label.style, text.Pad(label.text, width)}, span{text: text.Pad("", width)}}
}

func (m margin) width() int { return text.Width(m.rest.text) }

// page collects lines that fit a screen.
type page struct {
	Screen
	lines []string
}

func newPage(screen Screen) *page {
	if screen.Width == 0 {
		screen.Width = usualWidth
	}
	screen.Width = max(screen.Width, leastWidth)
	return &page{Screen: screen}
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimRight(strings.Join(p.lines, "\n"), "\n")+"\n")
	return err
}

func (p *page) paint(s span) string {
	escaped := text.Escape(s.text)
	if !p.Colour || s.style == plain || strings.TrimSpace(escaped) == "" {
		return escaped
	}
	return "\x1b[" + string(s.style) + "m" + escaped + "\x1b[0m"
}

// line adds one line, however wide.
func (p *page) line(spans ...span) {
	var line strings.Builder
	for _, s := range spans {
		line.WriteString(p.paint(s))
	}
	p.lines = append(p.lines, strings.TrimRight(line.String(), " "))
}

// gap ends a paragraph.
func (p *page) gap() {
	if len(p.lines) > 0 && p.lines[len(p.lines)-1] != "" {
		p.lines = append(p.lines, "")
	}
}

// say adds a paragraph, unless it is empty.
func (p *page) say(m margin, s style, sentence string) {
	if sentence != "" {
		p.wrap(m, min(p.Width, proseWidth), span{s, sentence})
	}
}

// wrap breaks lines at blanks, and within a word only if it is longer than a line.
func (p *page) wrap(m margin, width int, spans ...span) {
	room := max(width-m.width(), 2)
	line := []span{m.first}
	used := min(0, text.Width(m.first.text)-m.width())
	add := func(s style, piece string) {
		line = extend(line, s, piece)
		used += text.Width(piece)
	}
	for _, s := range spans {
		for word := range strings.SplitAfterSeq(text.Escape(s.text), " ") {
			for _, piece := range text.Break(strings.TrimSuffix(word, " "), room) {
				if piece != "" && used > 0 && used+text.Width(piece) > room {
					p.line(line...)
					line = []span{m.rest}
					used = 0
				}
				add(s.style, piece)
			}
			if strings.HasSuffix(word, " ") && used < room {
				add(s.style, " ")
			}
		}
	}
	p.line(line...)
}

func extend(line []span, s style, piece string) []span {
	if last := &line[len(line)-1]; last.style == s {
		last.text += piece
		return line
	}
	return append(line, span{s, piece})
}

// rule adds a heading with a line after it.
func (p *page) rule(heading string) {
	p.gap()
	if rest := min(p.Width, proseWidth) - text.Width(text.Escape(heading)) - 1; rest > 0 {
		p.line(span{bold, heading}, span{faint, " " + strings.Repeat("─", rest)})
	} else {
		p.say(margin{}, bold, heading)
	}
}
