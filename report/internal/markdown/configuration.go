package markdown

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file writes the configuration of a bug report. One whose strings are hidden would help no maintainer, so the
// report names the command that writes a usable one in its place.

func hasConfig(c *document.Change) bool { return c.Config.Kind == value.Map }

// examplesOf returns one change of each resource, with its configuration if any has it.
func examplesOf(findings []document.Finding) []*document.Change {
	var examples []*document.Change
	seen := map[string]bool{}
	for _, alike := range casesOf(findings) {
		c := alike.Changes[max(0, slices.IndexFunc(alike.Changes, hasConfig))]
		if resource := c.Address.Config().Local(); !seen[resource] {
			seen[resource] = true
			examples = append(examples, c)
		}
	}
	return examples
}

func (p *page) configuration(provider document.Provider, examples []*document.Change) {
	examples, sayRest := first(p, examples, "more resource")
	var blocks []string
	var lacking []*document.Change
	for _, c := range examples {
		if !hasConfig(c) || holdsHidden(c.Config) || len(c.Config.Scalars()) > mostScalars {
			lacking = append(lacking, c)
			continue
		}
		if p.rebuilt[c] == "" {
			p.rebuilt[c] = resourceHCL(c, p.names.hideIn(c.Config))
		}
		blocks = append(blocks, p.rebuilt[c])
	}
	if len(blocks) > 0 {
		p.paragraph("Rebuilt from the values that the provider was sent, so references are resolved. " +
			"Fill in what stands in angle brackets.")
		// Values have their placeholders already; this is for the names of resources.
		p.fenced("hcl", p.names.hide(text.Join("\n", slices.Insert(blocks, 0, requirementHCL(provider))...)))
	}
	if len(lacking) > 0 {
		p.inPlaceOfConfiguration(lacking[0])
	}
	sayRest()
}

func holdsHidden(v value.Value) bool {
	return (v.Kind == value.Masked && v.Text == redact.Hidden) || slices.ContainsFunc(v.Items(), holdsHidden)
}

func (p *page) inPlaceOfConfiguration(c *document.Change) {
	name := "`" + c.Address.Config().Local() + "`"
	why := "The evidence does not hold the configuration of " + name + "."
	switch {
	case len(c.Config.Scalars()) > mostScalars:
		why = "The configuration of " + name + " is too large for this report."
	case hasConfig(c):
		why = "The configuration of " + name + " sets " + text.Series(argumentsOf(c.Config)) +
			". Its strings are hidden."
	}
	switch {
	case c.Repro != "":
		p.advise(document.Advice{
			Text: why + " This writes one that runs, with made-up strings and a state. " +
				"Attach it in place of this section:",
			Command: c.Repro,
		})
	case holdsHidden(c.Config):
		p.say(why + " `--show-values` writes it out: read it before you post it.")
	default:
		p.say(why + " Paste its block here.")
	}
}

// argumentsOf names the arguments and blocks that a configuration sets.
func argumentsOf(config value.Value) []string {
	var names []string
	for i, name := range config.Keys() {
		if item := config.Items()[i]; !item.Unset() && (item.Kind != value.List || !item.Empty()) {
			names = append(names, "`"+strings.ReplaceAll(name, "`", "")+"`")
		}
	}
	return names
}
