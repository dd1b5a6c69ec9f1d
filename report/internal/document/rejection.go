package document

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// Rejection is an object for which core refused what its provider returned during an apply.
type Rejection struct {
	Kind    evidence.RejectionKind
	Address address.Instance
	Unit    string
	// Action is empty where the plan is not in the evidence.
	Action          evidence.Action
	Provider        address.Provider
	ProviderVersion string
	// Vanished is set when the provider returned no object at all.
	Vanished   bool
	Mismatches []Mismatch
	// Possible are the paths that differ in calls of which one is this object's.
	Possible []string
	// Problems are core's own words, without their values.
	Problems []string
	// Config is the resource's configuration, or absent.
	Config      value.Value
	Fix         string
	ProviderFix diagnose.ProviderFix
}

// Mismatch is one path at which the provider returned another value than it planned.
type Mismatch struct {
	Path              value.Path
	Planned, Returned redact.Value
	Description       string
}

// Transition gives both values, each cut to a width around what differs.
func (m Mismatch) Transition(width int) string {
	return Difference{Attribute: Attribute{Prior: m.Planned, Planned: m.Returned}}.Transition(width)
}

// Summary is the first line of core's error.
func (r Rejection) Summary() string { return evidence.RejectionSummaries[r.Kind] }

// Name is the address, with its unit.
func (r Rejection) Name() string { return InUnit(string(r.Address), r.Unit) }

// IsBug is false for a final plan, which a changed file or another provider's value can make inconsistent too.
func (r Rejection) IsBug() bool { return r.Kind != evidence.InconsistentFinalPlan }

// Remark says what is known where no path is.
func (r Rejection) Remark() string {
	switch {
	case r.Vanished:
		return "The provider returned no object."
	case len(r.Mismatches) > 0:
		return ""
	case len(r.Problems) > 0:
		return strings.Join(aFew(r.Problems), "; ")
	case len(r.Possible) > 0:
		return "Its call cannot be told from others, which differ at " + text.Series(aFew(asCode(r.Possible))) + "."
	default:
		return "The log does not say what differs. Add a file with the errors that the apply printed."
	}
}

// Attributes names the paths as the provider's schema has them.
func (r Rejection) Attributes() []string {
	var names []string
	for _, m := range r.Mismatches {
		names = append(names, schemaPath(m.Path))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ProviderOfRejection returns the provider at the version that was rejected.
func (o *Outline) ProviderOfRejection(r Rejection) Provider {
	return o.providerOf(&Change{Provider: r.Provider, Unit: r.Unit, ProviderVersion: r.ProviderVersion})
}

// RejectionsByFix gathers the objects that have one error, one provider and one fix.
func (o *Outline) RejectionsByFix() [][]Rejection {
	return groups(o.Rejections, func(r Rejection) [4]string {
		return [...]string{string(r.Kind), string(r.Provider), r.ProviderVersion, r.Fix}
	})
}

// RejectionsByBug also parts them by resource type and attributes, so that each bug can be filed by itself.
func (o *Outline) RejectionsByBug() [][]Rejection {
	var bugs [][]Rejection
	for _, same := range o.RejectionsByFix() {
		bugs = append(bugs, groups(same, func(r Rejection) [2]string {
			return [...]string{r.Address.Config().Type(), strings.Join(r.Attributes(), " ")}
		})...)
	}
	return bugs
}

// RejectedProvider reports whether any error blames the provider.
func (o *Outline) RejectedProvider(provider address.Provider) bool {
	return slices.ContainsFunc(o.Rejections, func(r Rejection) bool { return r.Provider == provider })
}

// rejectionSentences returns one sentence, or none.
func (o *Outline) rejectionSentences() []string {
	if len(o.Rejections) == 0 {
		return nil
	}
	var providers []string
	for _, r := range o.Rejections {
		providers = append(providers, ProviderLabel(o.ProviderOfRejection(r)))
	}
	slices.Sort(providers)
	return []string{"The apply failed: " + o.Plans[0].Tool.Title() + " rejected the answer of " +
		text.Series(aFew(slices.Compact(providers))) + " for " + text.Count(len(o.Rejections), "object") + "."}
}
