// Package markdown writes a report as a bug report that can be pasted into a public issue as it is.
package markdown

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Limit is the most that a GitHub issue or comment holds. It counts characters; we count bytes, which are never fewer.
const Limit = 65536

// Bounds on single pieces, in bytes. With them, a page whose lists have one item each is far below the Limit.
const (
	mostSentence = 1200
	mostCode     = 400
	// blockPerItem is how much a code block may hold for each item that a list may hold.
	blockPerItem = 1000
)

// page is one attempt to fit a report into the Limit.
type page struct {
	strings.Builder
	names *placeholders
	// rebuilt keeps the HCL of each change from one attempt to the next.
	rebuilt map[*document.Change]string
	// most is how many items of any list are written.
	most   int
	cut    bool
	writer document.Writer
}

// fit writes the fullest page that is within the Limit, shortening every list alike so that no section starves another.
func fit(w io.Writer, fill func(*page)) error {
	names := newPlaceholders()
	rebuilt := map[*document.Change]string{}
	for most := 1000; ; most = most * 2 / 3 {
		p := &page{names: names, rebuilt: rebuilt, most: most, writer: document.Writer{Verbose: true}}
		fill(p)
		if p.Len() <= Limit || most == 1 {
			_, err := io.WriteString(w, strings.TrimRight(p.String(), "\n")+"\n")
			return err
		}
	}
}

// end says what was replaced or left out, and gives the recipes.
func (p *page) end(recipes []document.Advice) {
	if p.names.used() {
		p.paragraph("Account ids, UUIDs, e-mail and IP addresses are replaced by placeholders such as `<ip-1>`. " +
			"One number is one identity, and the placeholder's letter case changes where the original's does.")
	}
	if p.cut {
		p.paragraph("Parts of this report are left out, where it says so, to fit a GitHub comment. " +
			"`--format json` has everything, and `--provider` narrows the report.")
	}
	p.recipes(recipes)
}

// first returns the items that the page has room for, and a function that says how many it had not.
func first[Item any](p *page, items []Item, noun string) (kept []Item, sayRest func()) {
	if len(items) <= p.most {
		return items, func() {}
	}
	p.cut = true
	return items[:p.most], func() { p.paragraph(inline("Left out: " + text.Count(len(items)-p.most, noun) + ".")) }
}

// name is an address, a path or the like, as code. A long one loses its middle, since its end tells it from its
// siblings.
func (p *page) name(raw string) inline {
	escaped := text.Escape(p.names.hide(raw))
	if len(escaped) > mostCode {
		escaped = strings.ToValidUTF8(escaped[:mostCode/2]+text.Ellipsis+escaped[len(escaped)-mostCode/2:], "")
	}
	return code(escaped)
}

// words is a sentence that may hold text from a log.
func (p *page) words(sentence string) inline {
	return prose(bounded(p.names.hide(sentence), mostSentence))
}

// bounded counts what will be written, since escaping makes text longer.
func bounded(raw string, size int) string {
	escaped := text.Escape(raw[:min(len(raw), size+utf8.UTFMax)])
	if len(escaped) <= size {
		return escaped
	}
	return strings.ToValidUTF8(escaped[:size], "") + "…"
}

func (p *page) paragraph(content inline) {
	if content != "" {
		fmt.Fprintf(p, "%s\n\n", content)
	}
}

func (p *page) heading(level int, title inline) {
	p.paragraph(inline(strings.Repeat("#", level)) + " " + title)
}

func (p *page) say(sentence string) { p.paragraph(p.words(sentence)) }

func (p *page) list(items ...inline) {
	var lines []inline
	for _, item := range items {
		if item != "" {
			lines = append(lines, "- "+item)
		}
	}
	p.paragraph(joined("\n", lines...))
}

func (p *page) numbered(steps []string) {
	lines := make([]inline, len(steps))
	for i, step := range steps {
		lines[i] = inline(fmt.Sprintf("%d. ", i+1)) + p.words(step)
	}
	p.paragraph(joined("\n", lines...))
}

func (p *page) sentences(sentences []string, noun string) {
	kept, sayRest := first(p, sentences, noun)
	items := make([]inline, len(kept))
	for i, sentence := range kept {
		items[i] = p.words(sentence)
	}
	p.list(items...)
	sayRest()
}

// table leaves out the columns that are empty in every row.
func (p *page) table(header []inline, rows [][]inline) {
	if len(rows) == 0 {
		return
	}
	lines := make([]inline, len(rows)+2)
	for column, title := range header {
		if !slices.ContainsFunc(rows, func(row []inline) bool { return row[column] != "" }) {
			continue
		}
		lines[0] += "| " + title + " "
		lines[1] += "|---"
		for i, row := range rows {
			lines[i+2] += inline("| " + strings.ReplaceAll(string(row[column]), "|", `\|`) + " ")
		}
	}
	p.paragraph(joined("|\n", lines...) + "|")
}

// overfull reports whether this attempt has failed already, so that writing more is wasted.
func (p *page) overfull() bool { return p.Len() > Limit && p.most > 1 }

// fenced adds a code block. One that is too long is left out whole, since part of it would not run.
func (p *page) fenced(language inline, content string) {
	if content == "" {
		return
	}
	content = strings.Join(text.Lines(content), "\n")
	if len(content) > p.most*blockPerItem {
		p.cut = true
		p.paragraph(inline("Left out: a code block of " + text.Count(strings.Count(content, "\n")+1, "line") + "."))
		return
	}
	fence := backticksAround(content, 3)
	fmt.Fprintf(p, "%s%s\n%s\n%[1]s\n\n", fence, language, content)
}

func (p *page) advise(advice document.Advice) {
	p.say(advice.Text)
	p.copyable(advice)
}

func (p *page) copyable(advice document.Advice) {
	p.fenced("sh", p.names.hide(advice.Command))
	p.fenced("hcl", p.names.hide(advice.HCL))
	if links := advice.Links; links != (document.Links{}) {
		p.paragraph(inline(fmt.Sprintf("[Releases](%s), [issues](%s)", links.Releases, links.Issues)))
	}
}

func (p *page) recipes(recipes []document.Advice) {
	if len(recipes) > 0 {
		p.heading(2, "Getting more evidence")
	}
	kept, sayRest := first(p, recipes, "more way")
	for _, recipe := range kept {
		p.advise(recipe)
	}
	sayRest()
}
