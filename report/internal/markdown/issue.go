package markdown

import (
	"io"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Reproduction is a directory that shows one change with no account.
type Reproduction struct {
	Configuration, State string
	// Plan is the report of the directory's own plan, or nil if that did not show the change.
	Plan  *document.Report
	Notes []string
	// Calls are JSON texts, each with the states of a provider call.
	Calls []string
}

// Issue writes the bug report of one change, with its reproduction inline.
// Every address, key and value comes from the reproduction, in which the user's own are replaced.
func Issue(w io.Writer, report *document.Report, c *document.Change, reproduction Reproduction) error {
	o := document.OutlineOf(report)
	bugs := o.BugsOf(c)
	bug := bugs[0]
	return fit(w, func(p *page) {
		p.heading(2, p.words(bugTitle(bug)))
		switch {
		case c.Origin != diagnose.ByProvider:
			p.paragraph("The evidence does not put this change down to the provider.")
		case c.Verdict != diagnose.Spurious:
			p.paragraph("The provider is suspected, and the evidence does not prove it.")
		}
		p.versions(o, bug.Provider)
		p.expected()
		p.reproducedValues(reproduction.Plan)
		p.say(originSentence(c))
		p.providerFix(bug)
		for _, other := range bugs[1:] {
			p.say("The same plan shows another bug: " + bugTitle(other) + ".")
		}
		p.heading(3, "Configuration")
		p.fenced("hcl", reproduction.Configuration)
		p.heading(3, "State")
		p.fenced("json", reproduction.State)
		p.heading(3, "Steps to reproduce")
		tool := o.PlanOf(c.Unit).Tool.Command()
		p.numbered([]string{
			"Save the configuration as `main.tf` and the state as `terraform.tfstate`, in an empty directory.",
			"Run `" + tool + " init && " + tool + " plan -refresh=false`.",
		})
		verified := "tftrace planned these files and got the diff. " +
			"It takes no account: the state holds what the refresh returned."
		if reproduction.Plan == nil {
			verified = "These steps are not verified."
		}
		p.say(verified)
		p.sentences(reproduction.Notes, "more note")
		if len(reproduction.Calls) > 0 {
			p.heading(3, "Recorded states")
		}
		for _, call := range reproduction.Calls {
			p.fenced("json", call)
		}
		p.end(nil)
	})
}

func originSentence(c *document.Change) string {
	if origin := document.OriginSentence(c); origin != "" {
		return "Origin, in the plan that this was made from: " + origin + "."
	}
	return ""
}

func (p *page) reproducedValues(plan *document.Report) {
	if plan == nil {
		p.paragraph("The plan shows a change.")
		return
	}
	changes, sayRest := first(p, plan.Changes, "more change")
	for _, c := range changes {
		p.say(text.Join(" ", "The plan is to", string(c.Action), "`"+string(c.Address)+"`."))
		p.differences(document.Differences(c.Attributes))
	}
	sayRest()
}
