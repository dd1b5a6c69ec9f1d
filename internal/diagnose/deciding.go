package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes that lie in an attribute whose prior and planned values are equal.
const (
	ForcedThoughEqual Cause = "forced-by-equal-value"
	PlannedOtherwise  Cause = "planned-against-config"
)

var forcedThoughEqual = Rule{
	Cause: ForcedThoughEqual, Title: "an unchanged value forces the replacement",
	Advice: Advice{
		Text: "Look up `{path}` in the resource's documentation, " +
			"and change the arguments that it is worked out from.",
		NoEdit: true,
	},
	Remedy: Remedy{Confirm: ByAdvice},
}

// equalButForcing returns the paths for which the provider asks for a replacement, if none of them differs.
func (c change) equalButForcing(differences []Difference) []Difference {
	forces := func(d Difference) bool { return d.Forces && d.Path.Top() != "id" }
	if c.resource.Action != evidence.Replace || slices.ContainsFunc(differences, forces) {
		return nil
	}
	var found []Difference
	for _, path := range c.detail.ReplacePaths {
		prior, planned := c.Prior.At(path), c.Planned.At(path)
		if len(path) == 0 || !prior.Present() || prior.Unset() || !value.Equal(prior, planned) {
			continue
		}
		d := c.difference(path, prior, planned, alike.Equivalence{})
		d.Causing, d.Forces = true, true
		d.Result = forcedThoughEqual.label(unknown("The provider asks for the replacement because of this value, " +
			"although it stays the same: it goes by something else, such as a date."))
		found = append(found, d)
	}
	return found
}

var plannedOtherwise = Rule{
	Cause: PlannedOtherwise, Title: "an argument is not planned as it is configured",
	FalsePositive: "a value that follows from a file or another input that did change",
	Advice:        Advice{Text: "Write `{path}` as the provider plans it{value}.", Report: true},
	ProviderFix:   plansUnknown.ProviderFix,
	Remedy:        Remedy{Patch: WriteAPIValue},
}

// overriddenArgument finds an argument that the provider plans as the state has it, against the configuration. It shows
// in no plan, yet a provider may take it for a change, and plan what it computes as unknown.
func (c change) overriddenArgument() (Difference, bool) {
	for i, name := range c.Config.Keys() {
		path, written := value.Attr(name), c.Config.Items()[i]
		prior, planned := c.Prior.Field(name), c.Planned.Field(name)
		isOverridden := written.Scalar() && planned.Scalar() && value.Equal(prior, planned) && hasContent(planned) &&
			!alike.SameMeaning(written, planned)
		// A provider may store a hash in place of a long or secret value.
		if !isOverridden || digest.MatchString(planned.Text) || c.marks().Overlaps(path) {
			continue
		}
		d := c.difference(path, prior, planned, alike.Equivalence{})
		d.Causing = true
		d.Result = plannedOtherwise.label(suspect(AtPlan, "The provider keeps the state's value against the "+
			"configured one, and plans what it computes as unknown."))
		return d, true
	}
	return Difference{}, false
}
