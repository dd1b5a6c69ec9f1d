package markdown

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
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

// Comment writes the short form for a pull request: the answer and the causes to look at, then the findings folded
// away.
func Comment(w io.Writer, report *document.Report) error {
	o := document.OutlineOf(report)
	var digest []document.Finding
	if hasPlan(o) {
		digest = o.Digest()
	}
	return fit(w, func(p *page) {
		p.WriteString(Marker + "\n")
		if len(o.Upgrade.Versions) > 0 {
			p.upgradeLead(o, digest)
		} else {
			p.lead(o)
			p.digest(o, digest)
		}
		p.paragraph("<details><summary>Findings and evidence</summary>")
		p.folded(o)
		p.paragraph("</details>")
	})
}

// hasPlan is false for a search that found no bad version. What its baseline already plans is not its subject.
func hasPlan(o *document.Outline) bool { return o.Bisection == nil || o.Bisection.FirstBad != "" }

func (p *page) lead(o *document.Outline) {
	var headline []inline
	if o.Bisection != nil {
		headline = append(headline, strong(p.words(document.SearchAnswer(o.Bisection))))
	}
	if hasPlan(o) {
		headline = append(headline, strong(p.words(o.Tally())), strong(p.words(o.Danger())))
	}
	p.paragraph(joined("\\\n", headline...))
	p.list(p.openNotes(o)...)
}

// openNotes are the answers, errors and warnings that stand before the folded part.
func (p *page) openNotes(o *document.Outline) (notes []inline) {
	if hasPlan(o) {
		answers := o.Answers()
		for _, answer := range answers[:min(len(answers), mostOpenAnswers)] {
			notes = append(notes, p.words(answer))
		}
		notes = append(notes, p.words(o.UneditedOffer()), p.words(text.Join(" ", o.KnownSentence(), o.GoneSentence())))
	}
	if len(o.Errors) > 0 {
		notes = append(notes, p.name(text.Lines(o.Errors[0])[0]))
	}
	warnings := o.MergedWarnings()
	for _, warning := range warnings[:min(len(warnings), mostOpenWarnings)] {
		notes = append(notes, "Warning: "+p.words(warning))
	}
	return notes
}

// digest fills the open lines that are left: with the causes, which share them evenly, and then with the state changes.
func (p *page) digest(o *document.Outline, findings []document.Finding) {
	room := min(mostOpenLines-strings.Count(p.String(), "\n")-digestFrame, p.most)
	var rows [][]inline
	left, leftToDestroy := 0, 0
	for i, f := range findings {
		cases := slices.Concat(f.Cases, f.Followers)
		// The first row names the cause. Of the rest, those that destroy matter most.
		rest := cases[1:]
		slices.SortStableFunc(rest, document.DestroyingFirst)
		free := room - len(rows)
		share := max(0, min(len(cases), free, max(1, free/(len(findings)-i))))
		for j, c := range cases[:share] {
			rows = append(rows, p.digestRow(o, f, c, j == 0))
		}
		all, destroying := document.CountChanges(cases[share:])
		left, leftToDestroy = left+all, leftToDestroy+destroying
	}
	for _, changes := range o.StateChangesByKind() {
		for _, c := range changes {
			if len(rows) < room {
				rows = append(rows, []inline{"", inline(c.Kind), p.name(c.Name()), p.name(c.Detail()), ""})
			} else {
				left++
			}
		}
	}
	p.table([]inline{"Cause", "Action", "Address", "Differs", "Verdict"}, rows)
	switch {
	case leftToDestroy > 0:
		p.paragraph(inline(fmt.Sprintf("And %d more, which would **destroy %s**.", left,
			text.Count(leftToDestroy, "object"))))
	case left > 0:
		p.paragraph(inline(fmt.Sprintf("And %d more.", left)))
	}
}

func (p *page) digestRow(o *document.Outline, f document.Finding, c document.Case, isFirst bool) []inline {
	action := p.words(string(c.Action))
	if c.Destroys() {
		action = strong(action)
	}
	differs := p.name(c.Paths())
	if differences := c.Differences(); len(differences) == 1 && !c.Mixed && c.Verdict != diagnose.KnockOn {
		d := differences[0]
		d.Attribute = p.names.hideAttribute(d.Attribute)
		differs = joined(" ", p.name(text.Join(" ", d.Name, d.Transition(valueWidth/2))), p.words(d.Note()),
			p.name(d.Location()))
	}
	var cause, verdict string
	switch {
	case isFirst:
		cause, verdict = numberedHeading(o, f), document.VerdictLabel(c.Change)+": "+o.Culprit(f)
	case c.Since != f.Since:
		verdict = text.Join("; ", string(c.Verdict), o.SinceLabel(c.Change))
	case c.Verdict != f.Verdict:
		verdict = string(c.Verdict)
	}
	if c.Known {
		verdict = text.Join("; ", verdict, "known")
	}
	return []inline{p.words(cause), action, p.objects(c), differs, p.words(verdict)}
}

func (p *page) folded(o *document.Outline) {
	p.errors(o)
	if o.Bisection != nil {
		p.bisection(3, o.Bisection)
	}
	if hasPlan(o) {
		answers := o.Answers()
		p.sentences(answers[min(len(answers), mostOpenAnswers):], "more answer")
		p.rejectionEntries(3, o)
		p.advised(3, o, o.Findings)
		p.nextSteps(o, o.Findings)
		p.stateChanges(3, o)
	}
	if len(o.Deprecations) > mostOpenDeprecations || len(o.Upgrade.Versions) == 0 {
		p.list(p.deprecationLines(o, len(o.Deprecations))...)
	}
	p.provenance(3, o)
	p.end(o.Recipes)
}
