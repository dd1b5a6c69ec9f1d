package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/render/text"
)

// Provider names a provider with its version, old → new after an upgrade.
func Provider(p document.Provider) string {
	switch {
	case p.Address == "":
		return "An unnamed provider"
	case p.Address == address.BuiltIn:
		return "terraform (built in)"
	case p.Overridden:
		return text.Join(" ", p.Address.Short(), p.Version, "(overridden)")
	case p.Version == "":
		return p.Address.Short() + " (version unknown)"
	default:
		return p.Address.Short() + " " + text.Join(" → ", p.Previous, p.Version)
	}
}

// Tool names Terraform or OpenTofu with its version, old → new after an upgrade.
func Tool(plan document.Plan) string {
	return text.Join(" ", plan.Tool.Title(), text.Join(" → ", plan.PreviousVersion, plan.Tool.Version))
}

// InUnit adds the Terragrunt unit, if there is one, to a name.
func InUnit(name, unit string) string { return text.Join(" in unit ", name, unit) }

// Cautions are the report's warnings, after those about providers that are not the locked ones.
func Cautions(report *document.Report) []string {
	var cautions []string
	for _, p := range report.Providers {
		name := InUnit(p.Address.Short(), p.Unit)
		switch {
		case p.Overridden && p.Locked != "":
			cautions = append(cautions, fmt.Sprintf("%s is overridden: another build ran in place of the locked %s.", name, p.Locked))
		case p.Overridden:
			cautions = append(cautions, name+" is overridden: the build that ran may be no released version.")
		case p.Locked != "" && p.Version != "" && p.Version != p.Locked && report.Bisection == nil:
			cautions = append(cautions, fmt.Sprintf("%s ran as %s, but the lock file has %s.", name, p.Version, p.Locked))
		}
	}
	return slices.Concat(cautions, report.Warnings)
}

// Runs says, for each plan, what made it and which run of the input it is.
func (o *Outline) Runs() []string {
	var runs []string
	for _, plan := range o.Plans {
		run := InUnit(text.Join(" ", Tool(plan), plan.Command), plan.Unit)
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
			names = append(names, InUnit(Provider(p), p.Unit))
		}
	}
	return names
}

// Sources lists the evidence in words.
func (o *Outline) Sources() string {
	words := make([]string, len(o.Evidence))
	for i, source := range o.Evidence {
		if words[i] = strings.ReplaceAll(string(source), "-", " "); source == evidence.PlanJSON {
			words[i] = "plan JSON"
		}
	}
	return strings.Join(words, ", ")
}
