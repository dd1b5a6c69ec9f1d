package markdown

import (
	"io"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Report writes the answer, then an issue for each bug, then the changes that are attributed to no provider.
func Report(w io.Writer, report *document.Report) error {
	o := document.OutlineOf(report)
	var bugs [][]document.Bug
	var others []document.Finding
	if hasPlan(o) {
		bugs = o.Bugs()
		others = slices.DeleteFunc(slices.Clone(o.Findings), func(f document.Finding) bool {
			return !slices.ContainsFunc(f.Cases, func(c document.Case) bool { return !c.MayBeBug() })
		})
	}
	isAtFault := func(provider address.Provider) bool {
		return slices.ContainsFunc(bugs, func(its []document.Bug) bool { return its[0].Provider.Address == provider })
	}

	return fit(w, func(p *page) {
		p.summary(o)
		// A search's table belongs to its provider's bug reports, where there are any.
		if o.Bisection != nil && !isAtFault(o.Bisection.Provider) {
			p.bisection(2, o.Bisection)
		}
		p.bugReports(o, bugs)
		kept, sayRest := first(p, document.ByProviders(others), "more provider")
		for _, findings := range kept {
			p.otherChanges(o, findings, isAtFault(findings[0].Provider))
		}
		sayRest()
		p.nextSteps(o, others)
		p.stateChanges(2, o)
		p.provenance(2, o)
		p.end(report.Recipes)
	})
}

// bugReports shortens each provider's list by itself, so that one with many bugs does not crowd out another.
func (p *page) bugReports(o *document.Outline, byProvider [][]document.Bug) {
	if count := len(slices.Concat(byProvider...)) + countRejectionBugs(o); count > 1 {
		p.say(text.Count(count, "bug report") + " follow. File each by itself, with its heading as the title.")
	}
	p.rejectionReports(o)
	providers, sayOtherProviders := first(p, byProvider, "more provider")
	for _, bugs := range providers {
		kept, sayRest := first(p, bugs, "more bug report")
		for _, bug := range kept {
			if p.overfull() {
				return
			}
			p.bugReport(o, bug)
		}
		sayRest()
	}
	sayOtherProviders()
}

func searched(o *document.Outline, provider document.Provider) bool {
	return o.Bisection != nil && o.Bisection.Provider == provider.Address
}

func (p *page) summary(o *document.Outline) {
	if o.Bisection != nil {
		p.paragraph(strong(p.words(document.SearchAnswer(o.Bisection))))
	}
	if hasPlan(o) {
		p.paragraph(strong(p.words(o.Tally())))
		p.sentences(o.Answers(), "more answer")
		p.say(o.UneditedOffer())
		p.paragraph(strong(p.words(o.Danger())))
		p.say(text.Join(" ", o.KnownSentence(), o.GoneSentence()))
	}
	p.errors(o)
}

func (p *page) errors(o *document.Outline) {
	failures, sayRest := first(p, o.Errors, "more error")
	for _, failure := range failures {
		p.fenced("text", p.names.hide(failure))
	}
	sayRest()
}

func (p *page) stateChanges(level int, o *document.Outline) {
	if len(o.StateChangesByKind()) > 0 {
		p.heading(level, inline(o.StateHeading()))
	}
	var lines []inline
	for _, changes := range o.StateChangesByKind() {
		kind := string(changes[0].Kind)
		kept, _ := first(p, changes, kind)
		for _, c := range kept {
			lines = append(lines, joined(": ", inline(kind)+" "+p.name(c.Name()), p.name(c.Detail())))
		}
		if rest := len(changes) - len(kept); rest > 0 {
			lines = append(lines, inline("Left out: "+text.Count(rest, "more "+kind)+"."))
		}
	}
	p.list(lines...)
}

func (p *page) provenance(level int, o *document.Outline) {
	p.heading(level, "About this report")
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
		p.sentences(o.MergedWarnings(), "more warning")
	}
}

// otherChanges says whether there is anything to file, since people blame the provider for every surprise.
func (p *page) otherChanges(o *document.Outline, findings []document.Finding, hasBugs bool) {
	provider, name := findings[0].Providers[0], p.words(findings[0].ProviderLabels())
	open := func(f document.Finding) bool { return f.Origin == "" }
	switch {
	case o.RejectedProvider(provider.Address):
		p.heading(2, name+": the planned changes")
	case slices.ContainsFunc(findings, open):
		p.heading(2, name+": not enough evidence")
		p.paragraph("The evidence does not show whether the provider is at fault for all of these changes. " +
			"Get more before you file a bug.")
	case searched(o, provider) && o.Bisection.FirstBad != "":
		p.heading(2, name+": changes in the plan")
	case hasBugs:
		p.heading(2, name+": other changes")
		p.paragraph("Nothing points at the provider for these. Leave them out of the bug report.")
	case o.AllProved():
		p.heading(2, name+" is not at fault")
		p.paragraph("**Do not file a bug against this provider** for these changes.")
	default:
		p.heading(2, name+": no sign of a bug")
		p.paragraph(appearance(findings) + " The evidence does not point at the provider, but it does not clear it.")
	}
	p.advised(3, o, findings)
}

// appearance says what changes look like that are not put down to their provider.
func appearance(findings []document.Finding) inline {
	isOther := func(f document.Finding) bool {
		isNoEdit := f.Cause == diagnose.ImportMismatch || f.Cause == diagnose.UnstableInput
		return isNoEdit || (f.Verdict != diagnose.Real && f.Verdict != diagnose.Drift)
	}
	if slices.ContainsFunc(findings, isOther) {
		return "These look like the doing of something else."
	}
	return "These look like edits or drift."
}
