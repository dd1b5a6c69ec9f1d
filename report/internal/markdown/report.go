package markdown

import (
	"io"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/report/internal/document"
)

// Report writes the answer, then a bug report for each provider at fault, then the changes that are no provider's fault.
func Report(w io.Writer, report *document.Report) error {
	o := document.OutlineOf(report)
	if o.Bisection != nil && o.Bisection.FirstBad == "" {
		// What the baseline already plans is not the search's subject.
		o.Sections = nil
	}
	var bugs, others []document.Section
	for _, section := range o.Sections {
		faults, rest := document.Section{Provider: section.Provider}, document.Section{Provider: section.Provider}
		for _, finding := range section.Findings {
			if finding.Origin == document.ByProvider {
				faults.Findings = append(faults.Findings, finding)
			} else {
				rest.Findings = append(rest.Findings, finding)
			}
		}
		bugs, others = append(bugs, faults), append(others, rest)
	}
	empty := func(s document.Section) bool { return len(s.Findings) == 0 }
	bugs, others = slices.DeleteFunc(bugs, empty), slices.DeleteFunc(others, empty)

	return fit(w, func(p *page) {
		p.summary(o)
		// A search's table belongs to its provider's bug report, where there is one.
		inBugReport := slices.ContainsFunc(bugs, func(s document.Section) bool { return searched(o, s) })
		if o.Bisection != nil && !inBugReport {
			p.bisection(2, o.Bisection)
		}
		kept, sayRest := first(p, bugs, "more bug report")
		for _, section := range kept {
			p.bugReport(o, section)
		}
		sayRest()
		kept, sayRest = first(p, others, "more provider")
		for _, section := range kept {
			p.otherChanges(o, section, bugs)
		}
		sayRest()
		p.provenance(o)
	}, report.Recipes)
}

func searched(o *document.Outline, section document.Section) bool {
	return o.Bisection != nil && o.Bisection.Provider == section.Provider.Address
}

func (p *page) summary(o *document.Outline) {
	if o.Bisection != nil {
		p.paragraph(strong(p.words(document.SearchAnswer(o.Bisection))))
	}
	if o.Bisection == nil || o.Bisection.FirstBad != "" {
		p.paragraph(strong(p.words(o.Tally())))
		p.sentences(o.Answers(), "more answer")
		p.paragraph(strong(p.words(o.Danger())))
	}
	failures, sayRest := first(p, o.Errors, "more error")
	for _, failure := range failures {
		p.fenced("text", p.names.hide(failure))
	}
	sayRest()
}

func (p *page) provenance(o *document.Outline) {
	p.heading(2, "About this report")
	facts := o.Runs()
	if others := o.OtherProviders(); len(others) > 0 {
		facts = append(facts, "Other providers: "+strings.Join(others, ", "))
	}
	if len(o.Evidence) > 0 {
		facts = append(facts, "Made by tftrace from: "+o.Sources())
	}
	p.sentences(facts, "more fact")
	if len(o.Warnings) > 0 {
		p.paragraph("Warnings:")
		p.sentences(o.Warnings, "more warning")
	}
}

// otherChanges says whether there is anything to file, since people blame the provider for every surprise.
func (p *page) otherChanges(o *document.Outline, section document.Section, bugs []document.Section) {
	provider := section.Provider
	name := p.words(document.InUnit(document.ProviderLabel(provider), provider.Unit))
	open := func(f document.Finding) bool { return f.Origin == "" }
	switch {
	case slices.ContainsFunc(section.Findings, open):
		p.heading(2, name+": not enough evidence")
		p.paragraph("The evidence does not show whether the provider is at fault for all of these changes. " +
			"Get more before you file a bug.")
	case searched(o, section) && o.Bisection.FirstBad != "":
		p.heading(2, name+": changes in the plan")
	case slices.ContainsFunc(bugs, func(s document.Section) bool { return s.Provider == provider }):
		p.heading(2, name+": other changes")
		p.paragraph("These are not the provider's fault. Leave them out of the bug report.")
	default:
		p.heading(2, name+" is not at fault")
		p.paragraph("**Do not file a bug against this provider** for these changes.")
	}
	findings, sayRest := first(p, section.Findings, "more finding")
	for _, finding := range findings {
		p.finding(3, finding)
		p.advise(o.NextStep(finding))
	}
	sayRest()
}
