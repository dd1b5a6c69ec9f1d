package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes of a value that the configuration asks for.
const (
	ConfigEdit   Cause = "config-edit"
	DataValue    Cause = "data-source-value"
	BuiltInInput Cause = "built-in-input"
	Inherited    Cause = "default-or-inherited"
)

// configEdit is the last rule: one set value becomes another that is not equivalent.
var configEdit = Rule{
	Cause: ConfigEdit, Title: "the configuration was edited", UnprovedTitle: "looks like an edit",
	FalsePositive: "a value that the API does not keep as it was sent",
	Advice: Advice{
		Text: "Review it as an edit. If nobody made one, look at the variables, " +
			"files and data sources behind `{path}`.",
	},
	matchAttribute: func(c change, d *Difference) Result {
		switch {
		case d.edited == evidence.Yes:
			return realChange("The configuration has another value than in the earlier run.").provedIf(true)
		case d.cameWithEdit:
			return realChange("The base revision does not plan this, with the same state and providers.").provedIf(true)
		case c.appliedAsSent(d):
			return realChange("The last apply stored what it was sent, " +
				"and the configuration now asks for something else.")
		case d.refreshed == evidence.Yes:
			return realChange("The configuration asks for another value than the state held, " +
				"and the remote one has changed too.")
		default:
			return realChange("The refresh left the value as it was, and the configuration asks for another.")
		}
	},
}

// builtInInput classifies an argument of the built-in provider, which has no API, and stores and plans just what it is
// given.
var builtInInput = Rule{
	Cause: BuiltInInput, Title: "another input for the built-in provider",
	UnprovedTitle: "looks like an edit of the input or its type",
	FalsePositive: "a function or a data source that gives another result",
	Advice: Advice{
		Text: "Review it as an edit: the built-in provider keeps a value as it is given, with its type.",
	},
	Remedy: Remedy{Patch: WriteEquivalent},
	matchAttribute: func(c change, d *Difference) Result {
		switch {
		case c.resource.Provider != address.BuiltIn || d.edited == evidence.No:
			return noMatch
		case d.Planned.Kind == value.Unknown && d.configured != evidence.Yes && !c.FromPlanText():
			return realChange("The input differs only in what the evidence does not hold, its type.")
		case d.Equivalence.Kind != "" && lineEnds.matchAttribute(c, d).Verdict == "":
			return Result{Verdict: Suspect, Origin: ByConfig,
				Why: "The values are equivalent, but no provider normalised the stored one: " +
					"it is what the configuration gave then."}
		default:
			return noMatch
		}
	},
}

var dataValue = Rule{
	Cause: DataValue, Title: "a data source gives another value",
	UnprovedTitle: "looks like an edit, or a data source's new answer",
	FalsePositive: "a value that the API does not keep as it was sent",
	Advice:        Advice{Text: "See whether the data source behind `{path}` gives another value, and why."},
	matchAttribute: func(c change, d *Difference) Result {
		refersToAnything := len(c.detail.Arguments[d.Path.Top()]) > 0
		if d.Planned.Unset() || d.cameWithEdit || !refersToAnything ||
			!slices.ContainsFunc(c.sourcesOf(d), address.Config.IsData) {
			return noMatch
		}
		return realChange("The argument draws on a data source, " +
			"and it or the configuration now gives another value.").provedIf(d.edited == evidence.Yes)
	},
}

var inherited = Rule{
	Cause: Inherited, Title: "inherited from outside the resource's block",
	UnprovedTitle: "looks like an edit of the provider's block",
	FalsePositive: "a value that the API sets, and the provider does not expect,",
	Advice: Advice{
		Text:   "Review the provider's block, and the files that the resource reads. To keep the old value, set it.",
		NoEdit: true,
	},
	matchAttribute: func(c change, d *Difference) Result {
		if d.configured != evidence.No || d.edited == evidence.Yes || d.recurring {
			return noMatch
		}
		const unset = "The resource's block does not set the value"
		settings := c.settingsSinceCleanPlan()
		switch {
		case d.cameWithEdit:
			return realChange(unset + ", and the base revision does not plan it.").provedIf(true)
		case c.Unedited || d.refreshed != evidence.No || c.onlyUpgradeBrings(d):
			return noMatch
		case settings == evidence.No && (plansOwnValue(d) || isInheritedMap(d)):
			return realChange(unset + ", and the provider's settings are not those of the earlier, clean plan.")
		case settings == evidence.Unknown && isInheritedMap(d) && !onlyAddsOrDrops(d):
			return c.fromProviderBlock(realChange(unset+". Such a map's entries come from the provider's block, "+
				"as default tags do."), d)
		default:
			return noMatch
		}
	},
}

// plansOwnValue reports whether the provider plans a value that the resource's block does not set.
func plansOwnValue(d *Difference) bool {
	return d.configured == evidence.No && !d.Planned.Unset() && !d.Planned.Empty()
}
