package markdown

import (
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

const (
	// valueWidth is how much of a value a cell shows, around the part that differs.
	valueWidth = 72
	mostCalls  = 5
)

// finding adds a cause with its changes, their values and the reasoning.
func (p *page) finding(level int, o *document.Outline, f document.Finding) {
	p.heading(level, p.words(numberedHeading(o, f)))
	p.paragraph(joined(": ", strong(p.words(document.VerdictLabel(f.Change))), p.words(o.Culprit(f))))
	if f.At != nil {
		p.paragraph("Written at " + p.name(f.At.String()) + ".")
	}
	cases, sayRest := first(p, f.Cases, "more group")
	for _, c := range cases {
		p.paragraph(p.subject(c))
		p.values(c)
	}
	sayRest()
	followers, sayRest := first(p, f.Followers, "more group")
	lines := make([]inline, len(followers))
	for i, c := range followers {
		lines[i] = joined(": ", p.subject(c), joined(" ", "knock-on", p.name(c.Paths())))
		if c.Since != f.Since {
			lines[i] = joined("; ", lines[i], p.words(o.SinceLabel(c.Change)))
		}
	}
	p.list(lines...)
	sayRest()
	p.labelled(p.writer.Reasons(f))
}

func numberedHeading(o *document.Outline, f document.Finding) string {
	if f.Number == 0 {
		return o.Heading(f)
	}
	return fmt.Sprintf("%d. %s", f.Number, o.Heading(f))
}

// advised adds findings, each with its fix.
func (p *page) advised(level int, o *document.Outline, findings []document.Finding) {
	findings, sayRest := first(p, findings, "more finding")
	for _, finding := range findings {
		p.finding(level, o, finding)
		p.labelled(p.writer.Fixes(finding))
	}
	sayRest()
}

func (p *page) nextSteps(o *document.Outline, findings []document.Finding) {
	steps, sayRest := first(p, o.Steps(findings, true), "more step")
	for _, step := range steps {
		p.advise(step)
	}
	sayRest()
}

// workaround adds all advice for a change, except that to write the report in which it stands.
func (p *page) workaround(c document.Change) {
	c.Steps = slices.DeleteFunc(slices.Clone(c.Steps), func(s document.Step) bool {
		return s.Purpose == document.ToReport
	})
	for _, advice := range c.AllAdvice() {
		p.advise(advice)
	}
}

func (p *page) labelled(paragraphs []document.Paragraph) {
	for _, paragraph := range paragraphs {
		p.paragraph(p.fact(inline(paragraph.Label), paragraph.Text))
		p.copyable(paragraph.Advice)
	}
}

func (p *page) fact(label inline, sentence string) inline {
	if sentence == "" {
		return ""
	}
	return strong(label+":") + " " + p.words(sentence)
}

// subject has a case's action and its addresses.
func (p *page) subject(c document.Case) inline {
	var flag inline
	if c.Destroys() {
		flag = "(**destroys**)"
	}
	return joined(" ", p.words(string(c.Action)), p.objects(c), flag)
}

func (p *page) objects(c document.Case) inline {
	names, more := c.Names(false)
	var listed inline
	for _, name := range names {
		listed = joined(", ", listed, p.name(name))
	}
	if more > 0 {
		listed += inline(fmt.Sprintf(" and %d more", more))
	}
	return listed
}

func (p *page) values(c document.Case) {
	if c.Mixed && c.HasValues() {
		p.paragraph("The values of the first:")
	}
	p.differences(c.Differences())
	calls := c.Calls()
	if len(calls) > 0 {
		p.say(document.UnmatchedSentence(len(calls)))
	}
	shown := min(len(calls), mostCalls, p.most)
	for _, call := range calls[:shown] {
		p.differences(document.Differences(call.Attributes))
	}
	if shown < len(calls) {
		p.say("Left out: " + text.Count(len(calls)-shown, "more call") + ".")
	}
}

func (p *page) differences(differences []document.Difference) {
	kept, sayRest := first(p, differences, "more attribute")
	var rows [][]inline
	for _, d := range kept {
		d.Attribute = p.names.hideAttribute(d.Attribute)
		row := []inline{p.name(d.Name)}
		marks := d.Marks(valueWidth)
		for i, side := range d.Sides() {
			var cell inline
			if side.Present() {
				cell = code(bounded(marks[i].String(), mostCode))
			}
			row = append(row, cell)
		}
		rows = append(rows, append(row, p.words(d.Note()), p.name(d.Location())))
	}
	p.table([]inline{"Attribute", "Stored", "Prior", "Config", "Planned", "Sent", "Answered", "Note", "Source"}, rows)
	sayRest()
}
