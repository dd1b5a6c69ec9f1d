package markdown

import (
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

const (
	// valueWidth is how much of a value a cell shows, around the part that differs.
	valueWidth = 72
	// mostDepth bounds the nesting of the list of knock-on changes.
	mostDepth = 8
	mostCalls = 5
)

func (p *page) finding(level int, o *document.Outline, f document.Finding) {
	verdict := strings.ToUpper(string(f.Verdict[:1])) + string(f.Verdict[1:])
	p.heading(level, p.words(text.Join("; ", text.Join(": ", verdict, document.Heading(f.Change)), o.SinceLabel(f.Change))))
	if f.Brief() {
		p.entries(o, f.Cases[0])
		return
	}
	p.say(f.Why)
	effects, sharedEffect := f.Effects()
	cases, sayRest := first(p, f.Cases, "more group")
	for i, c := range cases {
		p.entries(o, c)
		p.values(c)
		p.say(effects[i])
	}
	sayRest()
	recurs := ""
	if f.Origin == diagnose.ByProvider && !f.Recurring {
		recurs = "the evidence does not show it coming back after an apply."
	}
	// Two lists that touched would render as one.
	p.paragraph(joined("\\\n",
		p.fact("Origin", document.OriginSentence(f.Change)),
		p.fact("Recurs", recurs),
		p.fact("Follows", document.DependencySentence(f.Change)),
		p.fact("Drawn in by `-target`", document.TargetSentence(f.Change)),
		p.fact("Effect", sharedEffect),
	))
}

func (p *page) fact(label inline, sentence string) inline {
	if sentence == "" {
		return ""
	}
	return strong(label+":") + " " + p.words(sentence)
}

// branch is an entry with its depth in the tree of knock-on changes.
type branch struct {
	document.Entry
	depth int
	// sinceAbove is what the change above it came with.
	sinceAbove diagnose.Since
}

func flatten(branches []branch, entries []document.Entry, depth int, sinceAbove diagnose.Since) []branch {
	for _, entry := range entries {
		branches = append(branches, branch{entry, depth, sinceAbove})
		branches = flatten(branches, entry.Followers, min(depth+1, mostDepth), entry.Since)
	}
	return branches
}

func (p *page) entries(o *document.Outline, c document.Case) {
	branches, sayRest := first(p, flatten(nil, c.Entries, 0, c.Since), "more line")
	namesPaths := !c.ShowsValues() || !c.SharesSources()
	lines := make([]inline, len(branches))
	for i, b := range branches {
		var flag, detail inline
		if b.Destroys() {
			flag = "(**destroys**)"
		}
		if b.depth > 0 {
			detail = joined(" ", "knock-on", p.name(b.Paths()))
		} else if namesPaths {
			detail = p.name(b.Paths())
		}
		if b.Since != b.sinceAbove {
			detail = joined("; ", detail, p.words(o.SinceLabel(b.Change)))
		}
		line := joined(" ", p.words(string(b.Action)), p.object(b.Entry), flag)
		lines[i] = inline(strings.Repeat("  ", b.depth)) + "- " + joined(": ", line, detail)
	}
	p.paragraph(joined("\n", lines...))
	sayRest()
}

// object names an entry's instances.
func (p *page) object(e document.Entry) inline {
	name := joined(" ", p.name(document.ObjectName(e.Change)), inline(e.Others()))
	return joined(" in unit ", name, p.name(e.Unit))
}

func (p *page) values(c document.Case) {
	if c.ShowsValues() {
		if !c.Uniform() {
			p.paragraph("The values of " + p.name(document.ObjectName(c.Change)) + "; the others have other values:")
		}
		p.differences(c.Differences())
	}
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
	p.table([]inline{"Attribute", "Stored", "Prior", "Config", "Planned", "Note", "Source"}, rows)
	sayRest()
}
