package table

import (
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

const (
	// gutter holds a change's action, or the label of a paragraph.
	gutter = 11
	// leastDetail is the narrowest clipped detail that still says something.
	leastDetail = 12
)

var verdictStyles = map[document.Verdict]style{
	document.Spurious: green, document.Suspect: yellow, document.KnockOn: blue,
	document.Unknown: bold, document.Drift: magenta, document.Real: bold,
}

func label(name string) margin { return hanging(span{faint, "  " + name}, gutter) }

func (p *page) finding(f document.Finding, next document.Advice) {
	heading := []span{{verdictStyles[f.Verdict], string(f.Verdict)}}
	if f.Title != "" {
		heading = append(heading, span{bold, ": " + f.Title})
	}
	p.wrap(margin{}, p.Width, heading...)
	effects, sharedEffect := f.Effects()
	for i, c := range f.Cases {
		if i > 0 {
			p.gap()
		}
		for _, entry := range c.Entries {
			if c.ShowsValues() {
				p.entry(entry, "", "")
			} else {
				p.entry(entry, "", "", edit(entry), entry.Paths())
			}
		}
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
		why:        c.Why,
		origin:     document.OriginSentence(c),
		upstream:   document.UpstreamSentence(c),
		targetPath: document.TargetSentence(c),
		effect:     sharedEffect,
		next:       next,
	})
}

type explanation struct {
	why, origin, upstream, targetPath, effect string
	next                                      document.Advice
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
	p.say(label("after"), plain, e.upstream)
	p.say(label("-target"), plain, e.targetPath)
	p.say(label("effect"), plain, e.effect)
	p.advise(label("next"), e.next)
}

// entry adds a change's line and the tree of its followers. Branch leads to it, and stem passes by what is below it.
// The first of the details that keeps the change to one line is added, or else the start of the last.
func (p *page) entry(e document.Entry, branch, stem string, details ...string) {
	name := text.Escape(text.Join(" ", document.ObjectName(e.Change), e.Others()))
	spans := []span{{text: name}}
	if e.Destroys() {
		spans = append(spans, span{text: "  "}, span{red, "destroys"})
	}
	m := margin{span{text: text.Pad("  "+string(e.Action), gutter) + branch}, span{text: text.Pad("", gutter) + stem}}
	room := p.Width - m.width() - len("  ")
	for _, s := range spans {
		room -= text.Width(s.text)
	}
	for i, detail := range details {
		detail = text.Escape(detail)
		fits := text.Width(detail) <= room
		worthClipping := i == len(details)-1 && room >= leastDetail
		if detail != "" && (fits || worthClipping) {
			spans = append(spans, span{faint, "  " + text.Clip(detail, room)})
			break
		}
	}
	p.wrap(m, p.Width, spans...)

	if text.Width(stem) > p.Width/3 {
		stem = text.Clip(stem, p.Width/3)
	}
	for i, follower := range e.Followers {
		branch, below := "├─ ", "│  "
		if i == len(e.Followers)-1 {
			branch, below = "└─ ", "   "
		}
		verdict := string(follower.Verdict)
		p.entry(follower, stem+branch, stem+below, text.Join(": ", verdict, follower.Paths()), verdict)
	}
}

func edit(e document.Entry) string {
	if before, after, ok := e.Edit(); ok {
		return e.Paths() + " " + document.Literal(before) + " → " + document.Literal(after)
	}
	return ""
}
