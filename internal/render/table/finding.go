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
		detail := ""
		if f.Brief() {
			detail = summary(entry)
		}
		p.entry(entry, "", "", detail)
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
func (p *page) entry(e outline.Entry, branch, stem, detail string) {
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
	// The detail gives way, so that a change keeps to one line.
	if detail = text.Escape(detail); detail != "" && room >= min(len("knock-on"), text.Width(detail)) {
		spans = append(spans, span{faint, "  " + text.Clip(detail, room)})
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
		p.entry(follower, stem+branch, stem+below, text.Join(": ", string(follower.Verdict), paths))
	}
}

func summary(e outline.Entry) string {
	if before, after, ok := e.Edit(); ok {
		return outline.RootPaths(e.Change)[0] + " " + text.Literal(before) + " → " + text.Literal(after)
	}
	return e.Subject()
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
