package markdown

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// mostTitleTypes is how many resource types a title names.
const mostTitleTypes = 2

// bugReport fills in what the providers' bug forms ask for, in their order.
func (p *page) bugReport(o *document.Outline, section document.Section) {
	plan := o.PlanOf(section.Provider.Unit)
	types := resourceTypes(section)
	findings, sayRest := first(p, section.Findings, "more finding")

	p.heading(2, p.words(bugTitle(section, types)))
	if section.Findings[0].Verdict != document.Spurious {
		p.paragraph("The provider is suspected, and the evidence does not prove it. " +
			"Take the step under “Workaround” before you file this.")
	}
	p.heading(3, "Versions")
	p.list(p.words(text.Join(" on ", document.ToolLabel(plan), plan.Platform)), p.words(providerVersion(section.Provider)))
	if searched(o, section) {
		p.bisection(3, o.Bisection)
	}
	p.heading(3, "Affected resources")
	p.sentences(types, "more resource type")
	p.heading(3, "Expected behaviour")
	p.paragraph("With the configuration and the remote objects unchanged, the plan shows no changes.")
	p.heading(3, "Actual behaviour")
	for _, finding := range findings {
		p.finding(4, o, finding)
	}
	sayRest()
	p.heading(3, "Configuration")
	p.configuration(section.Provider, findings)
	p.heading(3, "Steps to reproduce")
	p.steps(plan, section)
	p.heading(3, "Workaround")
	for _, finding := range findings {
		if len(findings) > 1 {
			p.paragraph(strong("For " + p.name(document.ObjectName(finding.Change)) + ":"))
		}
		p.advise(finding.Next)
	}
	p.heading(3, "Debug output")
	p.paragraph("The trace log is not attached, because it can hold secrets. The values above come from that run.")
}

func casesOf(findings []document.Finding) []document.Case {
	var cases []document.Case
	for _, finding := range findings {
		cases = append(cases, finding.Cases...)
	}
	return cases
}

func resourceTypes(section document.Section) []string {
	var types []string
	for _, alike := range casesOf(section.Findings) {
		for _, c := range alike.Changes {
			types = append(types, "`"+c.Address.Config().Type()+"`")
		}
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func bugTitle(section document.Section, types []string) string {
	if rest := len(types) - mostTitleTypes; rest > 0 {
		types = append(slices.Clone(types[:mostTitleTypes]), text.Count(rest, "more type"))
	}
	lead := section.Findings[0]
	symptom := "changes"
	if len(casesOf(section.Findings)) == 1 {
		symptom = string(lead.Action)
		if paths := document.RootPaths(lead.Change); len(paths) == 1 {
			symptom += " for `" + paths[0] + "`"
		}
	}
	kind := "needless"
	if !slices.ContainsFunc(section.Findings, func(f document.Finding) bool { return !f.Recurring }) {
		kind = "perpetual"
	}
	provider := document.InUnit(document.ProviderLabel(section.Provider), section.Provider.Unit)
	return fmt.Sprintf("%s: %s %s on %s", provider, kind, symptom, text.Series(types))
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

// configuration gives one block for each case, since its changes are alike.
func (p *page) configuration(provider document.Provider, findings []document.Finding) {
	blocks := []string{requirementHCL(provider)}
	seen := map[address.Config]bool{}
	rebuilt := false
	hasConfig := func(c *document.Change) bool { return c.Config.Kind == value.Map }
	cases, sayRest := first(p, casesOf(findings), "more resource")
	for _, alike := range cases {
		c := alike.Changes[max(0, slices.IndexFunc(alike.Changes, hasConfig))]
		resource := address.Config(c.Address.Config().Local())
		name := text.Escape(string(resource))
		switch {
		case seen[resource]:
		case len(c.Config.Scalars()) > mostScalars:
			blocks = append(blocks, "# FILL IN: the configuration of "+name+" is too large for this report.\n")
		case hasConfig(c):
			if p.rebuilt[c] == "" {
				p.rebuilt[c] = resourceHCL(c, p.names.hideIn(c.Config))
			}
			blocks = append(blocks, p.rebuilt[c])
			rebuilt = true
		default:
			blocks = append(blocks, "# FILL IN: the evidence does not hold the configuration of "+name+".\n")
		}
		seen[resource] = true
	}
	if rebuilt {
		p.paragraph("Rebuilt from the values that the provider was sent, so references are resolved. " +
			"Fill in what stands in angle brackets.")
	}
	// Values have their placeholders already; this is for the names of resources.
	p.fenced("hcl", p.names.hide(text.Join("\n", blocks...)))
	sayRest()
}

func (p *page) steps(plan document.Plan, section document.Section) {
	command := func(name string) string { return "`" + plan.Tool.Command() + " " + name + "`" }
	provider := section.Provider
	steps := []string{"Run " + command("apply") + " with the configuration above."}
	mayNeedUpgrade := func(f document.Finding) bool { return f.CameWith != nil || !f.Recurring }
	if provider.Previous != "" && slices.ContainsFunc(section.Findings, mayNeedUpgrade) {
		steps = []string{
			fmt.Sprintf("Set the provider's version to %s, and run %s and %s.", provider.Previous, command("init"), command("apply")),
			fmt.Sprintf("Set it to %s, and run %s.", provider.Version, command("init -upgrade")),
		}
	}
	steps = append(steps, "Run "+command("plan")+", changing nothing else.")
	lines := make([]inline, len(steps))
	for i, step := range steps {
		lines[i] = inline(fmt.Sprintf("%d. ", i+1)) + p.words(step)
	}
	p.paragraph(joined("\n", lines...))
	if !slices.ContainsFunc(section.Findings, func(f document.Finding) bool { return f.Recurring || f.CameWith != nil }) {
		p.paragraph("The evidence holds no earlier run that confirms these steps.")
	}
}
