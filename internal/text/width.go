package text

import (
	"strings"

	"github.com/mattn/go-runewidth"
)

// Ellipsis stands for what is left out.
const Ellipsis = "…"

// columns ignores the locale, so that a report is the same on every machine.
var columns = &runewidth.Condition{StrictEmojiNeutral: true}

// Width is how many columns of a terminal a line takes.
func Width(line string) int { return columns.StringWidth(line) }

// widerPrefix returns a start of the line that is wider than width, or all of it. Cutting a long line need not
// measure the rest.
func widerPrefix(line string, width int) string {
	// The last character may be cut in two, and so be of another width.
	const margin = 8
	for size := 2 * (width + margin); size < len(line); size *= 2 {
		if Width(line[:size]) > width+margin {
			return line[:size]
		}
	}
	return line
}

// Wider reports whether a line takes more columns than width.
func Wider(line string, width int) bool { return Width(widerPrefix(line, max(width, 0))) > width }

// Pad fills a line with blanks up to a width.
func Pad(line string, width int) string { return columns.FillRight(line, width) }

// Clip cuts the end off a line that is too wide.
func Clip(line string, width int) string { return truncate(line, max(width, 1), Ellipsis) }

func truncate(line string, width int, tail string) string {
	return columns.Truncate(widerPrefix(line, width), width, tail)
}

// ClipStart cuts the start off a line that is too wide.
func ClipStart(line string, width int) string {
	return columns.TruncatePrefix(line, max(width, 1), Ellipsis)
}

// Break splits a line into lines of a width, and loses no character. It splits only a word that fills a line.
func Break(line string, width int) []string {
	var lines []string
	for {
		head := truncate(line, max(width, 2), "")
		if head == line || head == "" {
			return append(lines, line)
		}
		head = upToBreakPoint(head)
		lines = append(lines, head)
		line = line[len(head):]
	}
}

// breakPoints are the characters after which a name or a value may be broken, the best first.
var breakPoints = []string{" ", ",;/]}", ".:&=", "-_["}

// upToBreakPoint ends a full line at its best break point that leaves it half full, else at its last one.
func upToBreakPoint(line string) string {
	last := -1
	for _, characters := range breakPoints {
		at := strings.LastIndexAny(line, characters)
		if at > len(line)/2 {
			return line[:at+1]
		}
		last = max(last, at)
	}
	if last > 0 {
		return line[:last+1]
	}
	return line
}
