package markdown

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// bugReport fills in what the providers' bug forms ask for, in their order.
func (p *page) bugReport(o *document.Outline, bug document.Bug) {
	findings, sayRest := first(p, bug.Findings, "more finding")

	// Each is filed by itself, so it cannot refer to another.
	p.writer = document.Writer{Verbose: true}
	p.heading(2, p.words(bugTitle(bug)))
	if bug.Findings[0].Verdict != diagnose.Spurious {
		p.paragraph("The provider is suspected, and the evidence does not prove it. " +
			"Take the step under “Workaround” before you file this.")
	}
	p.versions(o, bug.Provider)
	if searched(o, bug.Provider) {
		p.bisection(3, o.Bisection)
	}
	p.expected()
	for _, finding := range findings {
		p.finding(4, o, finding)
	}
	sayRest()
	p.providerFix(bug)
	p.heading(3, "Configuration")
	p.configuration(bug.Provider, examplesOf(findings))
	p.heading(3, "Steps to reproduce")
	p.steps(o.PlanOf(bug.Provider.Unit), bug)
	p.heading(3, "Workaround")
	for _, finding := range findings {
		if len(findings) > 1 {
			p.paragraph(strong("For " + p.name(document.ObjectName(finding.Change)) + ":"))
		}
		p.workaround(*finding.Change)
	}
	p.debugOutput()
}

func (p *page) debugOutput() {
	p.heading(3, "Debug output")
	p.paragraph("The trace log is not attached, because it can hold secrets. The values above come from that run.")
}

// bugTitle has the words that the next person with this diff will search for: the type, the attribute and the symptom.
func bugTitle(bug document.Bug) string {
	lead := bug.Findings[0]
	kind := "unexpected"
	if slices.ContainsFunc(bug.Findings, func(f document.Finding) bool { return f.Recurring }) {
		kind = "perpetual"
	}
	symptom := "diff"
	forces := slices.ContainsFunc(lead.Attributes, func(a document.Attribute) bool { return a.Forces })
	// Of a replacement's several bugs, only some force it.
	if lead.Action == evidence.Replace && (forces || bug.Attribute == "") {
		symptom = "replacement"
	}
	title := "`" + cmp.Or(bug.Type, "resource") + "`: " + kind + " " + symptom
	if bug.Attribute != "" {
		title += " on `" + bug.Attribute + "`"
	}
	if came := lead.CameWith; came != nil && came.Of == diagnose.ByProvider {
		if lead.Bisected {
			title += " since " + came.To
		} else {
			title += " between " + came.From + " and " + came.To
		}
	}
	if lead.Title != "" {
		title += " (" + lead.Title + ")"
	}
	return title
}

func (p *page) versions(o *document.Outline, provider document.Provider) {
	plan := o.PlanOf(provider.Unit)
	p.heading(3, "Versions")
	p.list(p.words(text.Join(" on ", document.ToolLabel(plan), plan.Platform)), p.words(providerVersion(provider)))
}

// expected opens the part that the values go in.
func (p *page) expected() {
	p.heading(3, "Expected behaviour")
	p.paragraph("With the configuration and the remote objects unchanged, the plan shows no changes.")
	p.heading(3, "Actual behaviour")
}

// providerFix tells the maintainer which call made the value, and what is usually done about it.
func (p *page) providerFix(bug document.Bug) {
	p.heading(3, "Where to look")
	var calls []string
	var sdk document.SDK
	for _, alike := range casesOf(bug.Findings) {
		for _, c := range alike.Changes {
			sdk = cmp.Or(sdk, c.SDK)
			if call := document.Call(c); call != "" && !slices.Contains(calls, "`"+call+"`") {
				calls = append(calls, "`"+call+"`")
			}
		}
	}
	where := "The evidence does not show which call made the value."
	switch {
	case len(calls) > 0:
		where = "The value comes from the provider's answer to " + text.Series(calls) + "."
	case document.StoredEarlier(bug.Findings[0].Change):
		where = "The state held the prior value before this plan, " +
			"so look at an earlier `ApplyResourceChange` or `ReadResource`."
	}
	p.usualFix(where, bug.Findings[0].ProviderFix, sdk)
}

// usualFix names both SDKs, unless it is known which serves the resource.
func (p *page) usualFix(where string, providerFix diagnose.ProviderFix, sdk document.SDK) {
	if providerFix == (diagnose.ProviderFix{}) {
		p.say(where)
		return
	}
	p.say(where + " Usual fix:")
	switch sdk {
	case document.SDKv2:
		providerFix.Framework = ""
	case document.Framework:
		providerFix.SDKv2 = ""
	}
	p.list(p.fact(inline(document.SDKv2), providerFix.SDKv2), p.fact(inline(document.Framework), providerFix.Framework))
}

func casesOf(findings []document.Finding) []document.Case {
	var cases []document.Case
	for _, finding := range findings {
		cases = append(cases, finding.Cases...)
	}
	return cases
}

func providerVersion(provider document.Provider) string {
	version := "`" + string(provider.Address) + "` " + cmp.Or(provider.Version, "(version unknown)")
	if provider.Previous != "" {
		version += ", before that " + provider.Previous
	}
	if provider.Overridden {
		version += ", overridden by a local build"
	}
	return version
}

func (p *page) steps(plan document.Plan, bug document.Bug) {
	command := func(name string) string { return "`" + plan.Tool.Command() + " " + name + "`" }
	provider := bug.Provider
	steps := []string{"Run " + command("apply") + " with this configuration."}
	mayNeedUpgrade := func(f document.Finding) bool {
		isOlder := f.Recurring || f.Since == diagnose.SinceBase
		return f.CameWith != nil || !isOlder
	}
	if provider.Previous != "" && slices.ContainsFunc(bug.Findings, mayNeedUpgrade) {
		steps = []string{
			fmt.Sprintf("Set the provider's version to %s, and run %s and %s.", provider.Previous, command("init"),
				command("apply")),
			fmt.Sprintf("Set it to %s, and run %s.", provider.Version, command("init -upgrade")),
		}
	}
	p.numbered(append(steps, "Run "+command("plan")+", changing nothing else."))
	if !slices.ContainsFunc(bug.Findings, func(f document.Finding) bool { return f.Recurring || f.CameWith != nil }) {
		p.paragraph("The evidence holds no earlier run that confirms these steps.")
	}
}
