package plantext

import (
	"regexp"
	"strings"

	"github.com/tftrace/tftrace/parser/internal/framing"
)

// margin is what stands before each line of a block: a CI system's prefix, or the marks of a quotation.
// It is learned from each block, since it need not be that of the log's records.
type margin struct {
	prefix framing.Prefix
	// confirmed is set once two lines have shown it. A block's first line alone may follow prose, or have lost its
	// prefix in the copy.
	confirmed bool
}

// marginOf returns the margin that a text before a heading or a sign suggests.
func marginOf(before string) margin {
	trimmed := strings.TrimRight(before, blanks)
	if strings.Trim(trimmed, "`*+-!"+blanks) == "" {
		return margin{}
	}
	// With a blank after it, a word that holds a digit stands for any word.
	lastWord := trimmed[strings.LastIndexAny(trimmed, blanks)+1:]
	if trimmed != before && strings.ContainsAny(lastWord, "0123456789") {
		trimmed = before[:len(trimmed)+1]
	}
	return margin{prefix: framing.Prefix(trimmed)}
}

// usualMargin matches the marks of a quotation, and a time.
var usualMargin = regexp.MustCompile(`^(\s*>)+|^\s*\[?(\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.:+Z]*]?\s`)

func usualMarginOf(text string) margin {
	start := strings.TrimLeft(text, blanks)
	if start == "" || !strings.Contains(">[0123456789", start[:1]) {
		return margin{}
	}
	return marginOf(usualMargin.FindString(text))
}

// strip returns a line without the margin. A line that does not fit comes back whole.
func (m margin) strip(text string) (rest string, fits bool) {
	if len(m.prefix) == 0 {
		return text, true
	}
	stripped, fits := m.prefix.Strip([]byte(text))
	return text[len(text)-len(stripped):], fits
}

// confirm checks the margin against the block's next line.
func (m *margin) confirm(text string) {
	if m.confirmed || strings.TrimSpace(text) == "" {
		return
	}
	if _, fits := m.strip(text); !fits || len(m.prefix) == 0 {
		*m = usualMarginOf(text)
	}
	m.confirmed = true
}
