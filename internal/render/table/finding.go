package table

import (
	"strings"

	"github.com/tftrace/tftrace/internal/render/outline"
	"github.com/tftrace/tftrace/internal/render/text"
	"github.com/tftrace/tftrace/internal/verdict"
)

const (
	// gutter holds a change's action, or the label of a paragraph.
	gutter = 11
	// mostCopies bounds the commands and blocks of a finding that has one for each instance.
	mostCopies = 5
	// leastDetail is the narrowest clipped detail that still says something.
	leastDetail = 12
)

var verdictStyles = map[verdict.Verdict]style{
	verdict.Spurious: green, verdict.Suspect: yellow, verdict.KnockOn: blue,
	verdict.Unknown: bold, verdict.Drift: magenta, verdict.Real: bold,
}

func label(name string) margin { return hanging(span{faint, "  " + name}, gutter) }

func (p *page) finding(f outline.Finding) {
	heading := []span{{verdictStyles[f.Verdict], string(f.Verdict)}}
	if !f.Brief() && f.Title != "" {
		heading = append(heading, span{bold, ": " + f.Title})
	}
	p.wrap(margin{}, p.Width, heading...)
	for _, entry := range f.Entries {
		if f.Brief() {
			p.entry(entry, "", "", edit(entry), entry.Subject())
		} else {
			p.entry(entry, "", "")
		}
	}
	if f.Brief() {
		return
	}
	p.values(f)
	p.say(label("why"), plain, f.Why)
	p.say(label("origin"), plain, outline.Origin(f.Change))
	p.say(label("after"), plain, outline.Upstream(f.Change))
	p.say(label("-target"), plain, outline.TargetPath(f.Change))
	p.say(label("effect"), plain, f.Effect)
	p.nextStep(f)
}

// entry adds a change's line and the tree of its followers. Branch leads to it, and stem passes by what is below it.
// The first of the details that keeps the change to one line is added, or else the start of the last.
func (p *page) entry(e outline.Entry, branch, stem string, details ...string) {
	name := text.Escape(text.Join(" ", outline.Name(e.Change), e.Others()))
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
		if detail != "" && (text.Width(detail) <= room || i == len(details)-1 && room >= leastDetail) {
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
		paths := strings.Join(outline.RootPaths(follower.Change), ", ")
		p.entry(follower, stem+branch, stem+below, text.Join(": ", string(follower.Verdict), paths), string(follower.Verdict))
	}
}

func edit(e outline.Entry) string {
	if before, after, ok := e.Edit(); ok {
		return outline.RootPaths(e.Change)[0] + " " + text.Literal(before) + " → " + text.Literal(after)
	}
	return ""
}

func (p *page) nextStep(f outline.Finding) {
	sentence, commands, blocks := f.Advice()
	p.say(label("next"), plain, sentence)
	for _, command := range commands[:min(len(commands), mostCopies)] {
		p.command(gutter+2, command)
	}
	for _, block := range blocks[:min(len(blocks), mostCopies)] {
		p.block(gutter+2, block)
	}
	if rest := max(len(commands), len(blocks)) - mostCopies; rest > 0 {
		p.say(indent(gutter+2), faint, "and "+text.Count(rest, "other")+", which --format json lists")
	}
}
