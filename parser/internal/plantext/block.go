package plantext

import (
	"html"
	"slices"
	"strings"
)

// Limits on the text of one block.
const (
	maxLines = 500_000
	maxBytes = 64 << 20
)

type blockKind uint8

const (
	resourceBlock blockKind = iota
	// outputsBlock is the list below "Changes to Outputs:", which no bracket closes.
	outputsBlock
	// orphanBlock is attributes that were copied without the start of their resource.
	orphanBlock
)

// block gathers the lines of one resource, up to its closing brace or whatever interrupts it.
type block struct {
	kind blockKind
	// heading and opening are nil where the text lacks them.
	heading *heading
	opening *opening
	margin  margin

	lines []line
	// depth counts the brackets that are open within the block.
	depth int
	// heredoc is the string whose lines are being gathered.
	heredoc *heredoc
	// escaped is set once the text has shown that it went through HTML, and usesNoBreak if its blanks are no-break
	// spaces.
	escaped, usesNoBreak bool

	count, size int
	ended       bool
}

func (b *block) tooLong() bool { return b.count > maxLines || b.size > maxBytes }

// take adds a line, and reports whether it was the block's. One that is not has ended the block.
func (b *block) take(raw string) bool {
	raw = b.decode(raw)
	b.margin.confirm(raw)
	text, fits := b.margin.strip(raw)
	if b.heredoc != nil {
		text = expandTabs(text)
	}
	inString := b.heredoc != nil && fits && !b.heredoc.outdents(text)
	if !inString && interrupts(text) {
		b.ended = true
		return false
	}
	b.count++
	b.size += len(text)
	if b.heredoc != nil && !b.heredoc.endsAt(text) {
		if fits {
			b.heredoc.lines = append(b.heredoc.lines, text)
		}
		b.ended = b.tooLong()
		return true
	}
	l := readLine(text)
	// Another prefix is another program's, but a quotation may lose its marks.
	if !fits && !l.changesAttribute() {
		b.ended = b.tooLong()
		return true
	}
	if b.kind != resourceBlock && b.depth == 0 && b.heredoc == nil && !b.continuesList(l) {
		b.ended = true
		return false
	}
	b.add(l)
	b.ended = b.ended || b.tooLong()
	return true
}

// decode undoes what HTML did to a line. Within a heredoc it goes by the lines before, since the string may itself be
// HTML.
func (b *block) decode(raw string) string {
	if b.heredoc == nil && !b.escaped && showsEscaping(raw) {
		b.escaped = true
		for i := range b.lines {
			b.lines[i].unescape()
		}
	}
	if b.escaped {
		raw = html.UnescapeString(raw)
	}
	if b.heredoc == nil {
		b.usesNoBreak = strings.Contains(raw, noBreak)
	}
	if b.usesNoBreak {
		return strings.ReplaceAll(raw, noBreak, " ")
	}
	return raw
}

// continuesList reports whether a line belongs to a block that has no closing brace.
func (b *block) continuesList(l line) bool {
	if b.kind == outputsBlock {
		return l.kind == blankLine || l.kind == commentLine || l.changesAttribute()
	}
	return l.kind != content || l.closes || named.MatchString(l.text)
}

func (b *block) add(l line) {
	if l.kind == blankLine {
		return
	}
	if b.heredoc != nil {
		b.heredoc.column = l.column
		b.heredoc.closed = true
		b.heredoc = nil
	}
	if l.closes && b.depth == 0 {
		// Orphan attributes may close what was opened above them.
		if b.kind == orphanBlock {
			return
		}
		b.ended = true
	} else if l.closes {
		b.depth--
	}
	if l.opens {
		b.depth++
	}
	if l.kind == content && opensHeredoc(l.text) {
		b.heredoc = &heredoc{column: l.column}
		l.heredoc = b.heredoc
	}
	b.lines = append(b.lines, l)
}

// interrupts reports whether a line cannot be a part of a resource, and so ends one that was not closed.
func interrupts(text string) bool {
	trimmed := strings.TrimLeft(text, blanks)
	if isFence(trimmed) {
		return true
	}
	// Whatever follows an equals sign is a value, which may quote anything.
	beforeValue, _, _ := strings.Cut(trimmed, "= ")
	if strings.HasSuffix(beforeValue, "<") {
		beforeValue = trimmed
	}
	if findOpening(plainQuotes(beforeValue)) != nil {
		return true
	}
	beforeString, _, quotes := strings.Cut(beforeValue, `"`)
	if strings.Contains(beforeString, "# ") {
		found := findHeading(trimmed)
		return found != nil && !found.tentative
	}
	return !quotes && beforeValue == trimmed && findSentence(trimmed) != noSentence
}

func isFence(text string) bool {
	return strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") || strings.HasPrefix(text, "</")
}

func (b *block) signed() bool { return b.opening != nil && b.opening.symbol != "" }

func (b *block) has(mark marker) bool {
	return slices.ContainsFunc(b.lines, func(l line) bool { return l.mark == mark })
}

// fromAPlan reports whether the block is surely a plan's, and not a configuration or a diff of one.
func (b *block) fromAPlan() bool {
	if b.opening != nil && !b.opening.alsoInDiffs {
		return true
	}
	if b.heading != nil && b.opening != nil && !b.heading.distant {
		return true
	}
	// Without a sign, a block of unchanged lines may be the tail of anything.
	changes := b.signed() || b.has(added) || b.has(removed) || b.has(updated)
	return changes && slices.ContainsFunc(b.lines, func(l line) bool { return l.onlyInPlans() })
}
