package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/alike"
	"github.com/tftrace/tftrace/report/internal/document"
)

// The causes of a value that the provider's plan or apply makes up.
const (
	PlansUnknown document.Cause = "provider-plans-unknown"
	NotHonoured  document.Cause = "write-not-honoured"
	NewDefault   document.Cause = "new-default"
)

var plansUnknown = Rule{
	Cause: PlansUnknown, Title: "unknown with nothing behind it",
	LookAlike: "a value that follows from a file or another input that did change",
	Advice:    Advice{Text: "If the configuration calls no `timestamp()` or `uuid()` for `{path}`, only the provider can mend this.", Report: true},
	root: func(c change, d *Difference) Judgement {
		mayBeAnInput := d.configured == evidence.Unsure
		goesUnknown := d.Planned.Kind == value.Unknown || (mayBeAnInput && d.Planned.Contains(value.Unknown))
		switch {
		case !goesUnknown || asksForAnother(d):
			return silent
		case !mayBeAnInput:
			return suspect(document.AtPlan, "Nothing that the configuration sets has changed, yet the provider plans a value as unknown.")
		case c.References == nil:
			return unknown("A value is unknown, and without the graph nothing says whether it comes from upstream.").because(NoValues)
		}
		j := suspect("", "A value is unknown although nothing upstream changes. "+
			"Either the provider plans it so, or the configuration calls `timestamp()` or `uuid()`.")
		j.Origin = ""
		return j
	},
}

var notHonoured = Rule{
	Cause: NotHonoured, Title: "back after an apply",
	LookAlike: "a change that the API has yet to carry out",
	Advice:    Advice{Text: "The API does not keep this `{path}`: choose a value that it accepts.", Report: true, Ignore: true},
	root: func(_ change, d *Difference) Judgement {
		switch {
		case !d.recurring:
			return silent
		case d.Planned.Zero():
			why := "An earlier apply left this value out too, and the provider answered with it filled in."
			return suspect(document.AtApply, why).because(causeOf(alike.ServerAdded))
		default:
			return suspect(document.AtApply, "An earlier apply sent this very value without an error, and the state still holds another.")
		}
	},
}

var newDefault = Rule{
	Cause: NewDefault, Title: "a new attribute or default",
	LookAlike: "a new setting in the provider's block or the environment",
	Advice: Advice{
		Text:    "Check the provider's changelog for `{path}`. Set it to what the remote object has, or pin {pin}.",
		OrApply: "Or apply once, if the planned value suits you.",
	},
	root: func(c change, d *Difference) Judgement {
		isNew := d.Prior.Kind == value.Null && d.Planned.Scalar()
		clean, wasClean := c.cleanPlan()
		settingsEdited := wasClean && c.sameSettingsAs(clean) == evidence.No
		switch {
		case isNew && d.configured == evidence.Unsure && len(c.additions[additionAt(d.Path, d.Planned)]) >= manyTypes:
			return suspect("", "Resources of several types gain the same attribute with the same value, as they do from a new provider version.")
		case isNew && plansOwnValue(d) && !settingsEdited:
			return suspect(document.AtPlan, "The state and the configuration are both null, and the provider plans a value of its own.")
		default:
			return silent
		}
	},
}

// manyTypes is how many resource types must share an addition before it looks like a provider's doing.
const manyTypes = 3

// addition is a top-level attribute that goes from null to a constant.
type addition struct{ name, constant string }

func additionAt(path value.Path, planned value.Value) addition {
	if len(path) != 1 {
		return addition{}
	}
	return addition{path.Top(), planned.Text}
}

func countAdditions(run *evidence.Run) map[addition]map[string]bool {
	additions := map[addition]map[string]bool{}
	for _, resource := range run.Resources {
		if resource.Action != evidence.Update || resource.Detail == nil {
			continue
		}
		planned := resource.Detail.Planned
		for i, name := range planned.Keys {
			if !planned.Items[i].Scalar() || resource.Detail.Prior.Field(name).Kind != value.Null {
				continue
			}
			key := additionAt(value.Attr(name), planned.Items[i])
			if additions[key] == nil {
				additions[key] = map[string]bool{}
			}
			additions[key][resource.Address.Config().Type()] = true
		}
	}
	return additions
}
