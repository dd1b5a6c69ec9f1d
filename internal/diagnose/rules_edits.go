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

// configEdit is what remains when no other rule has an explanation: one set value becomes another, unlike one.
var configEdit = Rule{
	Cause: ConfigEdit, Title: "the configuration was edited", Guess: "looks like an edit",
	LookAlike: "a value that the API does not keep as it was sent",
	Advice:    Advice{Text: "Review it as an edit. If nobody made one, look at the variables, files and data sources behind `{path}`."},
	root: func(c change, d *Difference) Judgement {
		switch {
		case d.edited == evidence.Yes:
			return asked("The configuration has another value than in the earlier run.").provedIf(true)
		case d.cameWithEdit:
			return asked("The base revision does not plan this, with the same state and providers.").provedIf(true)
		case c.appliedAsSent(d):
			return asked("The last apply stored what it was sent, and the configuration now asks for something else.")
		case d.refreshed == evidence.Yes:
			return asked("The configuration asks for another value than the state held, and the remote one has changed too.")
		default:
			return asked("The refresh left the value as it was, and the configuration asks for another.")
		}
	},
}

// builtInInput judges an argument of the built-in provider, which has no API, and stores and plans just what it is given.
var builtInInput = Rule{
	Cause: BuiltInInput, Title: "another input for the built-in provider", Guess: "looks like an edit of the input or its type",
	LookAlike: "a function or a data source that gives another result",
	Advice:    Advice{Text: "Review it as an edit: the built-in provider keeps a value as it is given, with its type."},
	root: func(c change, d *Difference) Judgement {
		switch {
		case c.resource.Provider != address.BuiltIn || d.edited == evidence.No:
			return silent
		case d.Planned.Kind == value.Unknown && d.configured != evidence.Yes && !c.FromPlanText():
			return asked("The input differs only in what the evidence does not hold, its type.")
		case d.Likeness.Kind != "":
			return Judgement{Verdict: Suspect, Origin: ByConfig,
				Why: "The values are alike, but no provider respelled the stored one: it is what the configuration gave then."}
		default:
			return silent
		}
	},
}

var dataValue = Rule{
	Cause: DataValue, Title: "a data source gives another value", Guess: "looks like an edit, or a data source's new answer",
	LookAlike: "a value that the API does not keep as it was sent",
	Advice:    Advice{Text: "See whether the data source behind `{path}` gives another value, and why."},
	root: func(c change, d *Difference) Judgement {
		refersToAnything := len(c.detail.Arguments[d.Path.Top()]) > 0
		if d.Planned.Unset() || d.cameWithEdit || !refersToAnything || !slices.ContainsFunc(c.sourcesOf(d), address.Config.IsData) {
			return silent
		}
		return asked("The argument draws on a data source, and it or the configuration now gives another value.").provedIf(d.edited == evidence.Yes)
	},
}

var inherited = Rule{
	Cause: Inherited, Title: "inherited from outside the resource's block", Guess: "looks like an edit of the provider's block",
	LookAlike: "a value that the API sets, and the provider does not expect,",
	Advice:    Advice{Text: "Review the provider's block, and the files that the resource reads. To keep the old value, set it.", NoEdit: true},
	root: func(c change, d *Difference) Judgement {
		if d.configured != evidence.No || d.edited == evidence.Yes || d.recurring {
			return silent
		}
		const unset = "The resource's block does not set the value"
		settings := c.settingsSinceCleanPlan()
		switch {
		case d.cameWithEdit:
			return asked(unset + ", and the base revision does not plan it.").provedIf(true)
		case c.Unedited || d.refreshed != evidence.No || c.onlyUpgradeBrings(d):
			return silent
		case settings == evidence.No && (plansOwnValue(d) || isInheritedMap(d)):
			return asked(unset + ", and the provider's settings are not those of the earlier, clean plan.")
		case settings == evidence.Unknown && isInheritedMap(d) && !onlyAddsOrDrops(d):
			return asked(unset + ". Such a map's entries come from the provider's block, as default tags do.")
		default:
			return silent
		}
	},
}

// plansOwnValue reports whether the provider plans a value that the resource's block does not set.
func plansOwnValue(d *Difference) bool {
	return d.configured == evidence.No && !d.Planned.Unset() && !d.Planned.Empty()
}
