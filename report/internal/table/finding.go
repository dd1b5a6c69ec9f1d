package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

const (
	// inset sets a finding off from its number.
	inset = 3
	// gutter holds a change's action, or the label of a closing line.
	gutter = 11
	// How many cases of a finding are listed without --verbose.
	mostCases      = 8
	mostFollowers  = 4
	mostDestroying = 20
)

var verdictStyles = map[diagnose.Verdict]style{
	diagnose.Spurious: green, diagnose.Suspect: yellow, diagnose.KnockOn: blue,
	diagnose.Unknown: bold, diagnose.Drift: magenta, diagnose.Real: bold,
}

func (p *page) findings(o *document.Outline) {
	writer := document.Writer{Verbose: p.Verbose}
	for _, f := range o.Findings {
		p.gap()
		p.heading(o, f)
		if f.At != nil {
			p.wrap(indent(inset), p.Width, span{text: f.At.String()})
		}
		p.cases(f.Cases, mostCases, p.caseWithValues)
		p.cases(f.Followers, mostFollowers, func(c document.Case) { p.follower(o, f, c) })
		for _, paragraph := range slices.Concat(writer.Reasons(f), writer.Fixes(f)) {
			p.wrap(margin{indent(inset).first, indent(inset + 2).rest}, min(p.Width, proseWidth),
				span{bold, paragraph.Label + ": "}, span{text: paragraph.Text})
			p.copyable(inset+4, paragraph.Advice)
		}
	}
}

// heading has the cause on the left, and the verdict and the culprit on the right or, where they do not fit, below.
func (p *page) heading(o *document.Outline, f document.Finding) {
	number, title := strconv.Itoa(f.Number)+". ", o.Heading(f)
	verdict := span{verdictStyles[f.Verdict], document.VerdictLabel(f.Change)}
	culprit := span{text: "  " + o.Culprit(f)}
	room := min(p.Width, proseWidth) - text.Width(text.Escape(number+title+verdict.text+culprit.text))
	if room >= 2 {
		p.line(span{bold, number + title}, span{text: strings.Repeat(" ", room)}, verdict, culprit)
		return
	}
	p.wrap(hanging(span{bold, number}, len(number)), p.Width, span{bold, title})
	p.wrap(indent(inset), p.Width, verdict, culprit)
}

// cases adds the first few, and more of those that destroy. Under --verbose it adds them all.
func (p *page) cases(cases []document.Case, most int, add func(document.Case)) {
	for i, c := range cases {
		switch {
		case p.Verbose:
			for _, part := range c.ByValues() {
				add(part)
			}
		case i < most || (c.Destroys() && i < mostDestroying) || i == len(cases)-1:
			add(c)
		default:
			all, destroying := document.CountChanges(cases[i:])
			rest := "and " + text.Count(all, "more change")
			if destroying > 0 {
				rest += " that would destroy " + text.Count(destroying, "object")
			}
			p.say(indent(gutter), faint, rest+" (see --verbose)")
			return
		}
	}
}

// subject returns a case's action as a margin, and its addresses.
func (p *page) subject(c document.Case, branch string) (margin, []span) {
	action := text.Pad(text.Pad("", inset)+string(c.Action), gutter)
	spans := []span{{text: c.Subject(p.Verbose)}}
	if c.Destroys() {
		spans = append(spans, span{text: "  "}, span{red, "destroys"})
	}
	return hanging(span{text: action + branch}, gutter+text.Width(branch)), spans
}

func (p *page) follower(o *document.Outline, f document.Finding, c document.Case) {
	detail := text.Join(": ", string(c.Verdict), c.Paths())
	if c.Since != f.Since {
		detail = text.Join("; ", detail, o.SinceLabel(c.Change))
	}
	m, name := p.subject(c, "└─ ")
	p.detailed(m, name, detail)
}

// detailed adds a name with a detail beside it or, if that does not fit, below it.
func (p *page) detailed(m margin, name []span, detail string) {
	if detail == "" || p.fits(m, append(name, span{text: "  " + detail})) {
		p.wrap(m, p.Width, append(name, span{faint, "  " + detail})...)
		return
	}
	p.wrap(m, p.Width, name...)
	p.wrap(indent(m.width()+2), p.Width, span{faint, detail})
}

// fits reports whether spans take one line.
func (p *page) fits(m margin, spans []span) bool {
	room := p.Width - m.width()
	for _, s := range spans {
		room -= text.Width(text.Clip(text.Escape(s.text), p.Width+1))
	}
	return room >= 0
}
