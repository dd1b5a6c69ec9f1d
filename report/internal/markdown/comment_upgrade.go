package markdown

import (
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file opens the comment on a pull request that upgrades a provider: the decision, and then a line for each edit,
// each change of the upgrade, and each deprecation.

// How many of each stand in the open. The folded part has them all.
const (
	mostOpenCases        = 4
	mostOpenOldCases     = 2
	mostOpenDifferences  = 3
	mostOpenDeprecations = 3
)

func (p *page) upgradeLead(o *document.Outline, digest []document.Finding) {
	decision, tally := strong(p.words(o.Upgrade.Decision())), p.words(o.Tally())
	p.WriteString(string(joined("\\\n", decision, joined(" ", tally, strong(p.words(o.Danger()))))) + "\n")
	lines := slices.Concat(
		p.caseLines(digest, "Your edit", diagnose.SinceEdit, mostOpenCases),
		p.caseLines(digest, "The upgrade", diagnose.SinceUpgrade, mostOpenCases),
		p.caseLines(digest, "Not compared", "", mostOpenOldCases),
		p.caseLines(digest, "Already in "+o.Base.Ref, diagnose.SinceBase, mostOpenOldCases),
		p.deprecationLines(o, mostOpenDeprecations),
		[]inline{p.words(o.StateSentence())},
		p.openNotes(o),
	)
	if joined("", lines...) == "" {
		p.WriteString("\n")
	}
	p.list(lines...)
}

func (p *page) caseLines(digest []document.Finding, label string, since diagnose.Since, most int) []inline {
	cases := document.CasesSince(digest, since)
	shown := min(len(cases), most, p.most)
	heading := strong(p.words(label) + ":")
	var lines []inline
	for _, c := range cases[:shown] {
		lines = append(lines, heading+" "+joined(": ", p.subject(c), p.reasons(c)))
	}
	switch left, destroying := document.CountChanges(cases[shown:]); {
	case destroying > 0:
		lines = append(lines, heading+inline(fmt.Sprintf(" %d more, which would **destroy %s**", left,
			text.Count(destroying, "object"))))
	case left > 0:
		lines = append(lines, heading+inline(fmt.Sprintf(" %d more", left)))
	}
	return lines
}

// reasons gives a case's causing attributes with their values, and what else explains it.
func (p *page) reasons(c document.Case) inline {
	differences := c.Differences()
	var parts []inline
	for _, d := range differences[:min(len(differences), mostOpenDifferences)] {
		d.Attribute = p.names.hideAttribute(d.Attribute)
		var values string
		if !c.Mixed {
			values = d.Transition(valueWidth / 2)
		}
		part := p.name(text.Join(" ", d.Name, values))
		if note := p.words(d.Note()); note != "" {
			part += " (" + note + ")"
		}
		if c.Since == diagnose.SinceEdit && !c.Mixed && d.Location() != "" {
			part += " at " + p.name(d.Location())
		}
		parts = append(parts, part)
	}
	if rest := len(differences) - len(parts); rest > 0 {
		parts = append(parts, inline(fmt.Sprintf("and %d more", rest)))
	}
	// The line's label, or the note on the values, has said what the title would.
	isNormalisation := c.Verdict.Noise() && len(differences) > 0 && differences[0].Equivalent
	if c.Brief() || c.Cause == diagnose.ProviderUpgrade || isNormalisation {
		return joined(", ", parts...)
	}
	return joined("; ", joined(", ", parts...), p.words(document.VerdictLabel(c.Change)+", "+c.Title))
}

func (p *page) deprecationLines(o *document.Outline, most int) []inline {
	shown := min(len(o.Deprecations), most, p.most)
	var lines []inline
	for _, warning := range o.Deprecations[:shown] {
		var places []inline
		for _, place := range warning.Where() {
			places = append(places, p.name(place))
		}
		lines = append(lines, "**Deprecated:** "+joined(": ", joined(", ", places...), p.words(warning.Sentence())))
	}
	if rest := len(o.Deprecations) - shown; rest > 0 {
		lines = append(lines, inline(fmt.Sprintf("**Deprecated:** %d more", rest)))
	}
	return lines
}
