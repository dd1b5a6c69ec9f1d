package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// ProviderLabel names a provider with its version, old → new after an upgrade.
func ProviderLabel(p Provider) string {
	name := p.Address.Short()
	switch {
	case p.Address == "":
		return "An unnamed provider"
	case p.Address == address.BuiltIn:
		return "terraform (built in)"
	case p.Overridden:
		return text.Join(" ", name, p.Version, "(overridden)")
	case p.Version == "":
		return name + " (version unknown)"
	case p.Locked != "" && p.Locked != p.Version:
		return fmt.Sprintf("%s %s (locked: %s)", name, text.Join(" → ", p.Previous, p.Version), p.Locked)
	default:
		return name + " " + text.Join(" → ", p.Previous, p.Version)
	}
}

// ToolLabel names Terraform or OpenTofu with its version, old → new after an upgrade.
func ToolLabel(plan Plan) string {
	return text.Join(" ", plan.Tool.Title(), text.Join(" → ", plan.PreviousVersion, plan.Tool.Version))
}

// InUnit adds the Terragrunt unit, if there is one, to a name.
func InUnit(name, unit string) string { return text.Join(" in unit ", name, unit) }

// Runs says, for each plan, what made it and which run of the input it is.
func (o *Outline) Runs() []string {
	var runs []string
	for _, plan := range o.Plans {
		if plan == (Plan{}) {
			continue
		}
		run := InUnit(text.Join(" ", ToolLabel(plan), plan.Command), plan.Unit)
		if plan.Total > 1 {
			run += fmt.Sprintf(", run %d of %d in the input", plan.Position, plan.Total)
		}
		runs = append(runs, run)
	}
	return runs
}

// OtherProviders names the providers that head no section.
func (o *Outline) OtherProviders() []string {
	var names []string
	for _, p := range o.Providers {
		heads := func(s Section) bool { return s.Provider.Address == p.Address && s.Provider.Unit == p.Unit }
		if p.Address != address.BuiltIn && !slices.ContainsFunc(o.Sections, heads) {
			names = append(names, InUnit(ProviderLabel(p), p.Unit))
		}
	}
	return names
}

// Sources lists the evidence in words.
func (o *Outline) Sources() string {
	words := make([]string, len(o.Evidence))
	for i, source := range o.Evidence {
		words[i] = strings.ReplaceAll(string(source), "-", " ")
		if source == evidence.PlanJSON {
			words[i] = "plan JSON"
		}
	}
	return strings.Join(words, ", ")
}
