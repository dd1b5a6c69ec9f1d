package table

import (
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// gutter holds a change's action, or the label of a paragraph.
const gutter = 11

var verdictStyles = map[diagnose.Verdict]style{
	diagnose.Spurious: green, diagnose.Suspect: yellow, diagnose.KnockOn: blue,
	diagnose.Unknown: bold, diagnose.Drift: magenta, diagnose.Real: bold,
}

func label(name string) margin { return hanging(span{faint, "  " + name}, gutter) }

func (p *page) finding(o *document.Outline, f document.Finding) {
	heading := []span{{verdictStyles[f.Verdict], string(f.Verdict)}}
	if title := document.Heading(f.Change); title != "" {
		heading = append(heading, span{bold, ": " + title})
	}
	if since := o.SinceLabel(f.Change); since != "" {
		heading = append(heading, span{text: "; " + since})
	}
	p.wrap(margin{}, p.Width, heading...)
	effects, sharedEffect := f.Effects()
	for i, c := range f.Cases {
		if i > 0 {
			p.gap()
		}
		p.entries(o, c)
		if c.ShowsValues() {
			p.values(c)
		}
		if !f.Brief() {
			p.calls(c.Calls())
		}
		p.say(label("effect"), plain, effects[i])
	}
	if f.Brief() {
		return
	}
	if len(f.Cases) > 1 {
		p.gap()
	}
	c := f.Change
	p.explain(document.InUnit(document.ObjectName(c), c.Unit), explanation{
		why:          c.Why,
		origin:       document.OriginSentence(c),
		dependencies: document.DependencySentence(c),
		targetPath:   document.TargetSentence(c),
		effect:       sharedEffect,
		next:         o.NextStep(f),
	})
}

type explanation struct {
	why, origin, dependencies, targetPath, effect string
	next                                          document.Advice
}

// explain refers back to an explanation that it has given under another provider or unit.
func (p *page) explain(name string, e explanation) {
	if earlier, given := p.explained[e]; given {
		p.say(label("why"), plain, "As for "+earlier+", above.")
		return
	}
	p.explained[e] = name
	p.say(label("why"), plain, e.why)
	p.say(label("origin"), plain, e.origin)
	p.say(label("after"), plain, e.dependencies)
	p.say(label("-target"), plain, e.targetPath)
	p.say(label("effect"), plain, e.effect)
	p.advise(label("next"), e.next)
}

func (p *page) entries(o *document.Outline, c document.Case) {
	showsValues := c.ShowsValues()
	sharesSources := c.SharesSources()
	for _, entry := range c.Entries {
		switch {
		case !showsValues:
			p.entry(o, entry, "", "", entry.Edit(), entry.Paths())
		case !sharesSources:
			p.entry(o, entry, "", "", entry.Paths())
		default:
			p.entry(o, entry, "", "")
		}
	}
}

// entry adds a change's line and the tree of its followers. Branch leads to it, and stem passes by what is below it.
func (p *page) entry(o *document.Outline, e document.Entry, branch, stem string, details ...string) {
	spans := []span{{text: text.Join(" ", document.ObjectName(e.Change), e.Others())}}
	if e.Destroys() {
		spans = append(spans, span{text: "  "}, span{red, "destroys"})
	}
	m := margin{span{text: text.Pad("  "+string(e.Action), gutter) + branch}, span{text: text.Pad("", gutter) + stem}}
	p.detailed(m, spans, details...)

	if text.Width(stem) > p.Width/3 {
		stem = text.Clip(stem, p.Width/3)
	}
	for i, follower := range e.Followers {
		branch, below := "├─ ", "│  "
		if i == len(e.Followers)-1 {
			branch, below = "└─ ", "   "
		}
		detail := text.Join(": ", string(follower.Verdict), follower.Paths())
		if follower.Since != e.Since {
			detail = text.Join("; ", detail, o.SinceLabel(follower.Change))
		}
		p.entry(o, follower, stem+branch, stem+below, detail)
	}
}

// detailed adds a name with the first of the details that fits beside it. If none does, the last stands whole below it.
func (p *page) detailed(m margin, name []span, details ...string) {
	const gap = "  "
	room := p.Width - m.width() - len(gap)
	for _, s := range name {
		room -= text.Width(text.Escape(s.text))
	}
	for _, detail := range details {
		if detail != "" && !text.Wider(text.Escape(detail), room) {
			p.wrap(m, p.Width, append(name, span{faint, gap + detail})...)
			return
		}
	}
	p.wrap(m, p.Width, name...)
	if len(details) > 0 && details[len(details)-1] != "" {
		below := span{text: m.rest.text + gap}
		p.wrap(margin{below, below}, p.Width, span{faint, details[len(details)-1]})
	}
}
