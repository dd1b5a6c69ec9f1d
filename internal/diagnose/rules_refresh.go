package diagnose

import (
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes of what the refresh finds.
const (
	NotReadBack       Cause = "not-read-back"
	ExpandedShorthand Cause = "expanded-shorthand"
	RecurringDrift    Cause = "recurring-drift"
	ChangedOutside    Cause = "changed-outside"
	DeletedOutside    Cause = "deleted-outside"
	ReadSaysGone      Cause = "read-says-gone"
)

// undoesRefresh reports whether the plan only puts back what the state held. Otherwise the configuration has moved too.
func (c change) undoesRefresh(d *Difference) bool {
	if d.edited == evidence.No || !d.Stored.Present() || value.Roughly(d.Stored, d.Planned) ||
		value.Roughly(d.Stored, withoutNullElements(d)) || (c.FromPlanText() && !d.Planned.Scalar()) {
		return true
	}
	_, equivalent := alike.CompareAt(d.Path, d.Stored, d.Planned)
	return equivalent
}

var expandedShorthand = Rule{
	Cause: ExpandedShorthand, Title: "a shorthand is read back in full",
	FalsePositive: "a list that was narrowed outside Terraform",
	Advice: Advice{
		Text: "If the refreshed elements are all that the shorthand stands for, list them in `{path}`.", Report: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "in Read, keep the stored shorthand where the API returns all that it stands for.",
		Framework: "give the attribute a custom type whose semantic equality takes the shorthand for all that " +
			"it stands for.",
	},
	Remedy: Remedy{Patch: WriteEquivalent},
	matchAttribute: func(c change, d *Difference) Result {
		isShorthand := d.Planned.Kind == value.List && len(d.Planned.Items()) == 1 &&
			shorthands[strings.ToLower(d.Planned.Items()[0].Text)]
		if !isShorthand || len(d.Prior.Items()) < 2 || drops(d.Prior, d.Planned) || !c.undoesRefresh(d) {
			return noMatch
		}
		return suspect(AtRead, "The state held one word for everything, and the refresh brought a list in its place.")
	},
}

var shorthands = map[string]bool{"all": true, "all privileges": true, "any": true, "*": true}

var notReadBack = Rule{
	Cause: NotReadBack, Title: "the refresh loses the value",
	FalsePositive: "a value that was removed outside Terraform",
	Advice: Advice{
		Text:   keepConfigured,
		Report: true, Ignore: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "in Read, leave the stored value alone where the API does not return it, " +
			"rather than `d.Set` an empty one.",
		Framework: "in Read, keep the prior state's value where the API does not return it.",
	},
	Remedy: Remedy{Patch: IgnoreOnly},
	matchAttribute: func(c change, d *Difference) Result {
		losesFields := d.Prior.Scalar() && drops(d.Planned, d.Prior)
		if (!d.Prior.Empty() && !isMaskedByAPI(d.Prior) && !losesFields) || d.Planned.Zero() || !c.undoesRefresh(d) {
			return noMatch
		}
		return suspect(AtRead, "The refresh gave nothing for a value, or a field of it, "+
			"that the state held and the configuration still sets.")
	},
}

var recurringDrift = Rule{
	Cause: RecurringDrift, Title: "the refresh undoes every apply",
	FalsePositive: "a person or a controller that sets the value back",
	Advice: Advice{
		Text: "See whether anything else writes `{path}`. If nothing does and the refreshed value will do, " +
			"write that{value}.",
		Report: true, Ignore: true,
	},
	Remedy: Remedy{Patch: WriteAPIValue},
	matchAttribute: func(c change, d *Difference) Result {
		applied := c.lastApply()
		then := applied.states()
		stored, read, planned := then.Upgraded.At(d.Path), then.Prior.At(d.Path), then.Planned.At(d.Path)
		undidDrift := applied.Action.Compares() && stored.Present() && !value.Roughly(stored, read) &&
			!value.Roughly(read, planned)
		if (!undidDrift && !d.recurring) || !c.undoesRefresh(d) {
			return noMatch
		}
		d.recurring = true
		return suspect(AtRead, "The last apply put this very value right, and the refresh finds another again. "+
			"No other resource of this plan sets it.").unlessHash(d)
	},
}

var changedOutside = Rule{
	Cause: ChangedOutside, Title: "changed outside Terraform",
	FalsePositive: "a provider that reads the value back in another form",
	Advice: Advice{
		Text:      "Find who changed `{path}`, and why. To keep the new value, make the configuration ask for it.",
		IfBlanked: "Find out whether `{path}` really changed: credentials that may not read it give the same result.",
		OrApply:   "To undo it, apply.", NoEdit: true,
	},
	matchAttribute: func(c change, d *Difference) Result {
		readOtherwiseBefore := c.readByThisVersionBefore() && c.cleanPlanHadOtherThan(d.Prior, d)
		switch {
		case d.refreshed == evidence.Yes && c.undoesRefresh(d):
			return drift("The refresh found another value than the state held, " +
				"and the plan puts the configured one back.").provedIf(readOtherwiseBefore)
		case d.edited == evidence.No && readOtherwiseBefore:
			return drift("The earlier, clean plan read another value than this one does.").provedIf(true)
		default:
			return noMatch
		}
	},
}

// readByThisVersionBefore reports whether the same provider version read the object in a clean plan. If it reads
// another value now, the remote object changed.
func (c change) readByThisVersionBefore() bool {
	clean, found := c.cleanPlan()
	version := c.VersionOf(c.resource)
	return found && clean.Refreshed != evidence.No && version != "" && clean.run.VersionOf(clean.Resource) == version
}

// vanished reports whether the state has an object that the refresh did not find.
func (c change) vanished() bool {
	return c.resource.Action == evidence.Create && c.resource.InState == evidence.Yes
}

var deletedOutside = Rule{
	Cause: DeletedOutside, Title: "deleted outside Terraform",
	FalsePositive: "a plan with another account or region",
	Advice: Advice{Text: "Check that the plan ran with the right account and region, then find who deleted it. " +
		"If it should stay gone, remove it from the configuration."},
	matchChange: func(c change) Result {
		if !c.vanished() {
			return noMatch
		}
		return drift("The state has the object, but the refresh found none.")
	},
}

var readSaysGone = Rule{
	Cause: ReadSaysGone, Title: "gone again after every apply",
	FalsePositive: "an object that was deleted a second time",
	Advice: Advice{
		Text: "If the object exists, each apply may make another: write its name or id exactly as the API has it, " +
			"or try another version of the provider.",
		Report: true, NoEdit: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "check that Read looks for the id that Create stored, " +
			"and calls `d.SetId(\"\")` only when the object is gone.",
		Framework: "check that Read looks for the id that Create stored, " +
			"and calls `RemoveResource` only when the object is gone.",
	},
	matchChange: func(c change) Result {
		if applied := c.lastApply(); !c.vanished() || applied.Action != evidence.Create ||
			applied.InState != evidence.Yes {
			return noMatch
		}
		return suspect(AtRead, "The last apply created it again for the same reason, "+
			"and once more the refresh finds no object.").recurring()
	},
}
