package markdown

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file writes the errors in which core blames a provider during an apply.

// mostInTitle bounds the attributes that a bug report's title names.
const mostInTitle = 3

// rejectionReports writes a bug report for each of them that is surely a bug, and names the others.
func (p *page) rejectionReports(o *document.Outline) {
	bugs, sayRest := first(p, o.RejectionsByBug(), "more error")
	for _, same := range bugs {
		switch {
		case p.overfull():
			return
		case same[0].IsBug():
			p.rejectionReport(o, same)
		default:
			p.rejectionEntry(2, o, same)
		}
	}
	sayRest()
}

func countRejectionBugs(o *document.Outline) int {
	return len(slices.DeleteFunc(o.RejectionsByBug(), func(same []document.Rejection) bool { return !same[0].IsBug() }))
}

// rejectionEntries is the short form, for a comment.
func (p *page) rejectionEntries(level int, o *document.Outline) {
	entries, sayRest := first(p, o.RejectionsByFix(), "more error")
	for _, same := range entries {
		p.rejectionEntry(level, o, same)
	}
	sayRest()
}

func (p *page) rejectionEntry(level int, o *document.Outline, same []document.Rejection) {
	provider := document.ProviderLabel(o.ProviderOfRejection(same[0]))
	p.heading(level, p.words(provider+": "+same[0].Summary()))
	p.rejectedObjects(same)
	p.paragraph(p.fact("Fix", same[0].Fix))
}

func (p *page) rejectionReport(o *document.Outline, same []document.Rejection) {
	lead, provider := same[0], o.ProviderOfRejection(same[0])
	p.heading(2, p.words(rejectionTitle(lead)))
	p.versions(o, provider)
	p.heading(3, "Expected behaviour")
	p.paragraph("The apply succeeds: the provider returns the object, with each value as it planned it.")
	p.heading(3, "Actual behaviour")
	p.fenced("text", p.names.hide(strings.Join(append([]string{"Error: " + lead.Summary()}, lead.Problems...), "\n")))
	p.rejectedObjects(same)
	p.heading(3, "Where to look")
	p.usualFix("Compare `PlannedState` in the request of `ApplyResourceChange` with `NewState` in its response.",
		lead.ProviderFix, "")
	p.heading(3, "Configuration")
	p.configuration(provider, []*document.Change{{Address: lead.Address, Config: lead.Config}})
	p.heading(3, "Steps to reproduce")
	apply := "`" + o.PlanOf(lead.Unit).Tool.Command() + " apply`"
	if lead.Action == evidence.Update {
		p.numbered([]string{"Create the resource with other values.", "Run " + apply + " with this configuration."})
	} else {
		p.say("Run " + apply + " with this configuration.")
	}
	p.heading(3, "Workaround")
	p.say(lead.Fix)
	p.debugOutput()
}

// rejectionTitle has the words of the error, which the next person will search for.
func rejectionTitle(r document.Rejection) string {
	title := "`" + cmp.Or(r.Address.Config().Type(), "resource") + "`: " + r.Summary()
	names := r.Attributes()
	switch {
	case r.Vanished:
		return title + " (the object was present, but now absent)"
	case len(names) == 0:
		return title
	default:
		return title + " (`" + strings.Join(names[:min(len(names), mostInTitle)], "`, `") + "`)"
	}
}

func (p *page) rejectedObjects(same []document.Rejection) {
	kept, sayRest := first(p, same, "more object")
	var rows [][]inline
	cell := func(v redact.Value, other redact.Value) inline {
		if !v.Present() {
			return ""
		}
		return code(bounded(document.Contrast(v, other, valueWidth).String(), mostCode))
	}
	for _, r := range kept {
		name := p.name(r.Name())
		if remark := r.Remark(); remark != "" {
			rows = append(rows, []inline{name, "", "", "", p.words(remark)})
		}
		mismatches, _ := first(p, r.Mismatches, "")
		for _, m := range mismatches {
			sides := p.names.hideAttribute(document.Attribute{Prior: m.Planned, Planned: m.Returned})
			planned, returned := cell(sides.Prior, sides.Planned), cell(sides.Planned, sides.Prior)
			rows = append(rows, []inline{name, p.name(m.Path.String()), planned, returned, p.words(m.Description)})
		}
		if rest := len(r.Mismatches) - len(mismatches); rest > 0 {
			rows = append(rows, []inline{name, "", "", "", inline("Left out: " + text.Count(rest, "more attribute"))})
		}
	}
	p.table([]inline{"Address", "Attribute", "Planned", "Returned", "Note"}, rows)
	sayRest()
}
