package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/text"
)

// ProviderLabel names a provider with its version, old → new after an upgrade.
func ProviderLabel(p Provider) string {
	name := p.Address.Short()
	switch {
	case p.Address == "":
		return "provider unknown"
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

// Runs says what made the plans, and which run of the input each is. Units that agree in both share a sentence.
func (o *Outline) Runs() []string {
	plans := slices.DeleteFunc(slices.Clone(o.Plans), func(plan Plan) bool { return plan == Plan{} })
	maker := func(plan Plan) string { return text.Join(" ", ToolLabel(plan), plan.Command) }
	var runs []string
	for _, same := range groups(plans, maker) {
		if len(same) > mostNames {
			runs = append(runs, maker(same[0])+" in "+text.Count(len(same), "unit"))
			continue
		}
		for _, plan := range same {
			run := InUnit(maker(plan), plan.Unit)
			if plan.Total > 1 {
				run += fmt.Sprintf(", run %d of %d in the input", plan.Position, plan.Total)
			}
			runs = append(runs, run)
		}
	}
	return runs
}

// OtherProviders names the providers, each version once, that no finding names.
func (o *Outline) OtherProviders() []string {
	named := map[string]bool{}
	for _, f := range o.Findings {
		for _, provider := range f.Providers {
			named[string(provider.Address)+provider.Version] = true
		}
	}
	var names []string
	for _, p := range o.Providers {
		if key := string(p.Address) + p.Version; p.Address != address.BuiltIn && !named[key] {
			named[key] = true
			names = append(names, ProviderLabel(p))
		}
	}
	return names
}

// MergedWarnings gives a warning that several Terragrunt units have once, with UNIT where it names each of them.
func (r *Report) MergedWarnings() []string {
	type warning struct{ whole, unit, general string }
	var warnings []warning
	for _, whole := range r.Warnings {
		w := warning{whole: whole, general: whole}
		if label, rest, _ := strings.Cut(whole, "] "); strings.HasPrefix(label, "[") && rest != "" {
			w.unit = label[1:]
			w.general = strings.ReplaceAll(rest, " "+w.unit+"/", " UNIT/")
		}
		warnings = append(warnings, w)
	}
	var merged []string
	for _, same := range groups(warnings, func(w warning) string { return w.general }) {
		var units []string
		for _, w := range same {
			if w.unit != "" {
				units = append(units, w.unit)
			}
		}
		if len(units) < 2 {
			merged = append(merged, same[0].whole)
		} else {
			merged = append(merged, "["+text.Series(aFew(units))+"] "+same[0].general)
		}
	}
	return merged
}

// Sources lists the evidence in words.
func (o *Outline) Sources() string {
	words := make([]string, len(o.Evidence))
	for i, source := range o.Evidence {
		words[i] = strings.ReplaceAll(string(source), "-", " ")
		words[i] = strings.NewReplacer("json", "JSON", "api ", "API ").Replace(words[i])
		var names []string
		for _, file := range o.Files {
			if file.Source == source && file.Name != "" && !slices.Contains(names, file.Name) {
				names = append(names, file.Name)
			}
		}
		if len(names) > 0 {
			words[i] += " (" + strings.Join(aFew(names), ", ") + ")"
		}
	}
	return strings.Join(words, ", ")
}
