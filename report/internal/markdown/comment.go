package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Marker is the first line of every comment, by which a job finds its own. Jobs rely on it, so it never changes.
const Marker = "<!-- tftrace-comment -->"

const (
	// mostOpenLines is how many lines stand before the part that is folded away.
	mostOpenLines = 25
	// digestFrame counts the lines around the digest's rows: the table's head, a blank, the count of the rest and a
	// blank.
	digestFrame = 5
	// How many of each stand in the open. The folded part has them all.
	mostOpenAnswers  = 3
	mostOpenWarnings = 2
)

// Comment writes the short form for a pull request: the answer and the changes to look at, then the findings folded
// away.
func Comment(w io.Writer, report *document.Report) error {
	o := document.OutlineOf(report)
	var digest []document.Entry
	if hasPlan(o) {
		digest = o.Digest()
	}
	return fit(w, func(p *page) {
		p.WriteString(Marker + "\n")
		p.lead(o)
		p.digest(o, digest)
		p.paragraph("<details><summary>Findings and evidence</summary>")
		p.folded(o)
		p.paragraph("</details>")
	})
}

// hasPlan is false for a search that found no bad version. What its baseline already plans is not its subject.
func hasPlan(o *document.Outline) bool { return o.Bisection == nil || o.Bisection.FirstBad != "" }

func (p *page) lead(o *document.Outline) {
	var headline, notes []inline
	if o.Bisection != nil {
		headline = append(headline, strong(p.words(document.SearchAnswer(o.Bisection))))
	}
	if hasPlan(o) {
		headline = append(headline, strong(p.words(o.Tally())), strong(p.words(o.Danger())))
		answers := o.Answers()
		for _, answer := range answers[:min(len(answers), mostOpenAnswers)] {
			notes = append(notes, p.words(answer))
		}
		notes = append(notes, p.words(o.Caveat()), p.words(text.Join(" ", o.KnownSentence(), o.GoneSentence())))
	}
	if len(o.Errors) > 0 {
		notes = append(notes, p.name(text.Lines(o.Errors[0])[0]))
	}
	for _, warning := range o.Warnings[:min(len(o.Warnings), mostOpenWarnings)] {
		notes = append(notes, "Warning: "+p.words(warning))
	}
	p.paragraph(joined("\\\n", headline...))
	p.list(notes...)
}

// digest fills the open lines that are left with a row for each change, and then for each state change.
func (p *page) digest(o *document.Outline, entries []document.Entry) {
	room := min(mostOpenLines-strings.Count(p.String(), "\n")-digestFrame, p.most)
	var rows [][]inline
	left, leftToDestroy := 0, 0
	for _, entry := range entries {
		if len(rows) < room {
			rows = append(rows, p.digestRow(o, entry))
			continue
		}
		left += 1 + entry.More
		if entry.Destroys() {
			leftToDestroy += 1 + entry.More
		}
	}
	for _, changes := range o.StateChangesByKind() {
		for _, c := range changes {
			if len(rows) < room {
				rows = append(rows, []inline{inline(c.Kind), p.name(c.Name()), p.name(c.Detail()), "", ""})
			} else {
				left++
			}
		}
	}
	p.table([]inline{"Action", "Address", "Differs", "Verdict", "Since"}, rows)
	switch {
	case leftToDestroy > 0:
		p.paragraph(inline(fmt.Sprintf("And %d more, which would **destroy %s**.", left, text.Count(leftToDestroy, "object"))))
	case left > 0:
		p.paragraph(inline(fmt.Sprintf("And %d more.", left)))
	}
}

func (p *page) digestRow(o *document.Outline, e document.Entry) []inline {
	action := p.words(string(e.Action))
	if e.Destroys() {
		action = strong(action)
	}
	verdict := text.Join(": ", string(e.Verdict), document.Heading(e.Change))
	if e.Known {
		verdict += "; known"
	}
	return []inline{action, p.object(e), p.name(e.Paths()), p.words(verdict), p.words(o.SinceLabel(e.Change))}
}

func (p *page) folded(o *document.Outline) {
	p.errors(o)
	if o.Bisection != nil {
		p.bisection(3, o.Bisection)
	}
	if hasPlan(o) {
		answers := o.Answers()
		p.sentences(answers[min(len(answers), mostOpenAnswers):], "more answer")
		sections, sayRest := first(p, o.Sections, "more provider")
		for _, section := range sections {
			p.heading(3, p.words(document.InUnit(document.ProviderLabel(section.Provider), section.Provider.Unit)))
			p.advised(4, o, section)
		}
		sayRest()
		p.stateChanges(3, o)
	}
	p.provenance(3, o)
	p.end(o.Recipes)
}
