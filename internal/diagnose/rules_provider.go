package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes of a value that the provider's plan or apply makes up.
const (
	PlansUnknown Cause = "provider-plans-unknown"
	NotHonoured  Cause = "write-not-honoured"
	APIDefault   Cause = "api-default"
	NewDefault   Cause = "new-default"
)

var plansUnknown = Rule{
	Cause: PlansUnknown, Title: "known after apply, though nothing changed",
	FalsePositive: "a value that follows from a file or another input that did change",
	Advice: Advice{
		Text:   "No argument explains it, so try another version of the provider.",
		Report: true, NoEdit: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "set a `Computed` attribute in Create and in Read, even when it is empty, " +
			"and call `SetNewComputed` in `CustomizeDiff` only when an input has changed.",
		Framework: "add the `UseStateForUnknown` plan modifier, " +
			"and plan an unknown in `ModifyPlan` only when an input has changed.",
	},
	Remedy: Remedy{Patch: WriteEquivalent, Confirm: ByBisecting},
	matchAttribute: func(c change, d *Difference) Result {
		mayBeAnInput := d.configured == evidence.Unknown
		goesUnknown := d.Planned.Kind == value.Unknown || (mayBeAnInput && d.Planned.Contains(value.Unknown))
		switch {
		case !goesUnknown || configChangesValue(d):
			return noMatch
		case !mayBeAnInput && isMergedWithDefaults(d.Path) && !c.resource.NoProviderBlock:
			return suspect(AtPlan, "The map that holds the default tags is planned as unknown.").as(&unknownOrCall)
		case !mayBeAnInput:
			return suspect(AtPlan, "Nothing that the configuration sets has changed, "+
				"yet the provider plans a value as unknown.")
		case !c.dependenciesAreKnown() && !c.untouched:
			return unknownOfOpenSource("Either a resource that it depends on changes, or the provider plans it so.")
		case !c.dependenciesAreKnown():
			return suspect("", "If no dependency changes, the provider plans it as unknown.").as(&unknownOrCall)
		}
		j := suspect("", "A value is unknown although no dependency changes. "+
			"Either the provider plans it so, or the configuration calls `timestamp()` or `uuid()`.")
		j.Origin = ""
		return j.as(&unknownOrCall)
	},
}

// unknownOrCall applies where the evidence does not say whether the configuration sets the value.
var unknownOrCall = variant{
	Advice: Advice{
		Text: "If an argument or a default tag calls `timestamp()` or `uuid()`, write a fixed value. " +
			"If not, try another version of the provider.",
		Report: true, NoEdit: true,
	},
	Remedy: Remedy{Patch: WriteEquivalent, Confirm: ByBisecting},
}

// whyNoEdit says what rules an edit of a causing attribute out, or returns "".
func (c change) whyNoEdit(d *Difference) string {
	switch {
	case d.recurring:
		return "The same difference outlived an apply"
	case d.edited != evidence.No:
		return ""
	case c.onlyUpgradeBrings(d):
		return "The base revision's configuration plans it too"
	case c.editedSinceReferenceRun(d) == evidence.No:
		return "The configuration is the same here as in the earlier run"
	default:
		return assumedUnedited
	}
}

const assumedUnedited = "Nothing was edited, by `--unedited`"

// givenNoEdit puts what rules an edit out before a finding, unless the finding only assumes that there was none.
func (c change) givenNoEdit(d *Difference, finding string) string {
	if noEdit := c.whyNoEdit(d); !c.untouched || noEdit != assumedUnedited {
		return noEdit + ". " + finding
	}
	return finding
}

// stageThatStored returns the stage that stored another value than was configured, or "" if it may be the refresh.
func stageThatStored(d *Difference) Stage {
	if d.refreshed == evidence.No || d.recurring {
		return AtApply
	}
	return ""
}

var apiDefault = Rule{
	Cause: APIDefault, Title: "a value that the API fills in",
	FalsePositive: "an argument that was removed, or a value that someone set by hand,",
	Advice: Advice{
		Text: "If the value should stay, set `{path}` as the API does{value}.", Report: true, Ignore: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "make the attribute `Optional` and `Computed`, " +
			"so that the API's value stands where none is configured.",
		Framework: "make the attribute `Optional` and `Computed`, with the `UseStateForUnknown` plan modifier.",
	},
	Remedy: Remedy{Patch: WriteEquivalent},
	matchAttribute: func(c change, d *Difference) Result {
		backToZero := d.configured == evidence.No && d.Planned.Zero()
		if !drops(d.Prior, d.Planned) && !backToZero {
			return noMatch
		}
		if c.whyNoEdit(d) != "" {
			why := c.givenNoEdit(d, "The API or the provider filled in what the plan removes.")
			if dropsOnlyQualifiedKeys(d) && c.FromPlanText() {
				return suspect(stageThatStored(d), why).as(&addedByController)
			}
			return suspect(stageThatStored(d), why)
		}
		// A map of the provider's own may still take its entries from the provider's block.
		if d.computed && d.refreshed == evidence.No && len(d.Path) > 2 {
			return suspect(AtPlan, "The provider plans to remove a part of a value that only it computes.")
		}
		return noMatch
	},
}

// notHonoured is what remains where an edit is ruled out.
var notHonoured = Rule{
	Cause: NotHonoured, Title: "the API does not keep this value",
	FalsePositive: "an apply that is yet to finish, or a variable that has changed,",
	Advice: Advice{
		Text:   "If the state's value will do, write `{path}` as the provider stores it{value}.",
		Report: true, Ignore: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "send the attribute in Create and Update. If the API will not take the value, " +
			"refuse it in a `ValidateDiagFunc`.",
		Framework: "send the attribute in Create and Update. If the API will not take the value, " +
			"refuse it in `Validators`.",
	},
	Remedy: Remedy{Patch: WriteAPIValue},
	matchAttribute: func(c change, d *Difference) Result {
		if c.whyNoEdit(d) == "" {
			return noMatch
		}
		why := c.givenNoEdit(d, "The API does not keep the configured value, or the provider does not read it back.")
		j := suspect(stageThatStored(d), why)
		if lacksValue := c.FromPlanText() && d.blanked && d.Prior.Empty(); lacksValue && d.Planned.Scalar() {
			j = j.as(&unreadOrDefault)
		} else if lacksValue {
			j = j.as(&unread)
		}
		return j.unlessHash(d)
	},
}

var newDefault = Rule{
	Cause: NewDefault, Title: "a new attribute or default",
	FalsePositive: "a new setting in the provider's block, the environment or a file",
	Advice: Advice{
		Text: "Set `{path}` to what the remote object has, or pin {pin}.",
		Once: "If the planned `{path}` suits you, one apply ends it.",
	},
	ProviderFix: ProviderFix{
		SDKv2: "store the `Default` in existing states, in Read or in one of the `StateUpgraders`; " +
			"or make it `Computed` instead.",
		Framework: "store the `Default` in existing states, in Read or in `UpgradeState`.",
	},
	Remedy: Remedy{Patch: WriteEquivalent, ApplyOnce: true, Pin: true, Confirm: ByBisecting},
	matchAttribute: func(c change, d *Difference) Result {
		isNew := d.Prior.Kind == value.Null && d.Planned.Scalar()
		switch {
		case isNew && d.configured == evidence.Unknown && len(c.additions[additionAt(d.Path, d.Planned)]) >= manyTypes:
			return suspect("", "Resources of several types gain the same attribute with the same value, "+
				"as they do from a new provider version.")
		case !plansOwnValue(d) || d.recurring:
			return noMatch
		case isNew:
			return suspect(AtPlan, "The state and the configuration are both null, "+
				"and the provider plans a value of its own.")
		case d.edited == evidence.No && !d.Planned.Zero():
			return suspect(AtPlan, c.givenNoEdit(d, "The provider plans a value of its own in place of the state's."))
		default:
			return noMatch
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
		for i, name := range planned.Keys() {
			if !planned.Items()[i].Scalar() || resource.Detail.Prior.Field(name).Kind != value.Null {
				continue
			}
			key := additionAt(value.Attr(name), planned.Items()[i])
			if additions[key] == nil {
				additions[key] = map[string]bool{}
			}
			additions[key][resource.Address.Config().Type()] = true
		}
	}
	return additions
}
