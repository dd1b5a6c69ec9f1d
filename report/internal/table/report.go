package table

import (
	"io"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Report writes the answer first, then each cause, then what they rest on and the next steps.
func Report(w io.Writer, report *document.Report, screen Screen) error {
	p := newPage(screen)
	o := document.OutlineOf(report)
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
	p.errors(report.Errors)
	p.rejections(o)
	p.findings(o)
	p.stateChanges(o)
	p.gap()
	p.say(hanging(span{faint, "known"}, gutter), plain, o.KnownSentence())
	p.say(hanging(span{faint, "gone"}, gutter), plain, o.GoneSentence())
	p.warnings(report)
	p.provenance(o)
	p.steps(o)
	return p.writeTo(w)
}

func (p *page) headline(o *document.Outline) {
	p.say(margin{}, bold, o.Tally())
	p.say(margin{}, red, o.Danger())
	for _, answer := range o.Answers() {
		p.say(margin{}, plain, answer)
	}
}

// mostStateChanges is how many of each kind a terminal gets.
const mostStateChanges = 20

func (p *page) stateChanges(o *document.Outline) {
	if len(o.StateChangesByKind()) == 0 {
		return
	}
	p.rule(o.StateHeading())
	p.gap()
	for _, changes := range o.StateChangesByKind() {
		for _, c := range changes[:min(len(changes), mostStateChanges)] {
			p.detailed(hanging(span{text: "  " + string(c.Kind)}, gutter), []span{{text: c.Name()}}, c.Detail())
		}
		p.more(len(changes)-mostStateChanges, string(changes[0].Kind))
	}
}

// How much of Terraform's errors a terminal gets. A crash comes with its stack, and with an error for each resource.
const (
	mostErrors     = 10
	mostErrorLines = 12
)

func (p *page) errors(failures []string) {
	p.gap()
	for _, failure := range failures[:min(len(failures), mostErrors)] {
		m := hanging(span{red, "error"}, gutter)
		lines := text.Lines(failure)
		for _, line := range lines[:min(len(lines), mostErrorLines)] {
			p.wrap(m, p.Width, span{text: line})
			m.first = m.rest
		}
		p.more(len(lines)-mostErrorLines, "line")
	}
	p.more(len(failures)-mostErrors, "error")
}

// more says how much was left out, if anything was.
func (p *page) more(count int, noun string) {
	if count > 0 {
		p.say(indent(gutter), faint, "and "+text.Count(count, "more "+noun)+", which --format json has")
	}
}

func (p *page) warnings(report *document.Report) {
	p.gap()
	for _, warning := range report.MergedWarnings() {
		p.say(hanging(span{yellow, "warning"}, gutter), plain, warning)
	}
}

func (p *page) provenance(o *document.Outline) {
	label := func(name string) margin { return hanging(span{faint, name}, gutter) }
	p.say(label("evidence"), faint, text.Join(": ", strings.Join(o.Runs(), "; "), o.Sources()))
	p.say(label("others"), faint, strings.Join(o.OtherProviders(), ", "))
}

// steps end the report. Of the ways to get more evidence, the last loses nothing.
func (p *page) steps(o *document.Outline) {
	recipes := o.Recipes
	if !p.Verbose {
		recipes = recipes[max(0, len(recipes)-1):]
	}
	steps := slices.Concat(o.Steps(o.Findings, p.Verbose), []document.Advice{{Text: o.UneditedOffer()}}, recipes)
	for _, step := range steps {
		// A short command stands beside its sentence.
		line := []span{{text: step.Text + " "}, {cyan, step.Command}}
		if step.Command != "" && step.HCL == "" && p.fits(margin{}, line) {
			p.line(line...)
		} else {
			p.advise(margin{}, step)
		}
	}
}
