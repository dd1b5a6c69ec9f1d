package table

import (
	"io"
	"strings"

	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/render/outline"
	"github.com/tftrace/tftrace/internal/render/text"
)

// Report writes the answer first, then the findings by provider, then what they rest on.
func Report(w io.Writer, report *document.Report, screen Screen) error {
	p, o := newPage(screen), outline.Of(report)
	if search := report.Bisection; search != nil {
		if err := p.bisection(search); err != nil {
			return err
		}
		if search.FirstBad == "" {
			p.warnings(report)
			return p.writeTo(w)
		}
		p.rule("The plan with " + search.FirstBad)
	}
	p.headline(o)
	for _, section := range o.Sections {
		p.rule(outline.InUnit(outline.Provider(section.Provider), section.Provider.Unit))
		for _, finding := range section.Findings {
			p.gap()
			p.finding(finding, o.NextStep(finding))
		}
	}
	p.warnings(report)
	p.provenance(o)
	p.recipes(report.Recipes)
	return p.writeTo(w)
}

func (p *page) headline(o *outline.Outline) {
	p.say(margin{}, bold, o.Tally())
	for _, answer := range o.Answers() {
		p.say(margin{}, plain, answer)
	}
	p.say(margin{}, red, o.Danger())
	bar := span{red, "│ "}
	for _, failure := range o.Errors {
		p.gap()
		for _, line := range text.Lines(failure) {
			p.wrap(margin{bar, bar}, p.Width, span{text: line})
		}
	}
}

func (p *page) warnings(report *document.Report) {
	p.gap()
	for _, warning := range report.Warnings {
		p.say(hanging(span{yellow, "warning"}, gutter), plain, warning)
	}
}

func (p *page) provenance(o *outline.Outline) {
	label := func(name string) margin { return hanging(span{faint, name}, gutter) }
	for _, run := range o.Runs() {
		p.say(label("run"), faint, run)
	}
	p.say(label("others"), faint, strings.Join(o.OtherProviders(), ", "))
	p.say(label("evidence"), faint, o.Sources())
}
