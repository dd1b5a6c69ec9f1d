package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// The causes that come with a new version, or with an import.
const (
	ProviderUpgrade Cause = "provider-upgrade"
	CoreUpgrade     Cause = "core-upgrade"
	UpgradeGap      Cause = "upgrade-gap"
	ImportGap       Cause = "import-gap"
)

// The main test of these two is versionProof.
var (
	providerUpgrade = Rule{
		Cause: ProviderUpgrade, Title: "came with the provider's version",
		FalsePositive: "an edit or an outside change made with the upgrade",
		Advice: Advice{
			Text:    "Try a newer version of the provider, or pin it to {pin}.",
			OrApply: "Or apply once, if the planned value suits you.",
			Once:    "Try a newer version first. Or apply once, if the planned value suits you.",
			Report:  true, NoEdit: true,
		},
		Remedy: Remedy{Patch: WriteEquivalent, ApplyOnce: true},
		matchAttribute: func(c change, d *Difference) Result {
			upgrade := c.upgradeSince(c.clean())
			cleanBefore := c.clean().wasClean() && d.edited == evidence.No
			if !cleanBefore || upgrade == nil || upgrade.Of != ByProvider {
				return noMatch
			}
			return suspect("", c.givenNoEdit(d, "The earlier version planned no change."))
		},
	}
	coreUpgrade = Rule{
		Cause: CoreUpgrade, Title: "came with core's version",
		FalsePositive: "an edit or an outside change made with the upgrade",
		Advice: Advice{
			Text:    "The provider is not at fault. Go back to {pin}.",
			OrApply: "Or apply once, if the planned value suits you.", NoEdit: true,
		},
		Remedy: Remedy{Patch: WriteEquivalent, ApplyOnce: true},
	}
)

var upgradeGap = Rule{
	Cause: UpgradeGap, Title: "lost or made up in a state upgrade",
	FalsePositive: "an argument that you added or removed with the upgrade",
	Advice: Advice{
		Text:   "Do not apply yet: pin the provider to {pin}, whose state has the right `{path}`.",
		Once:   "If the planned value suits you, one apply ends it.",
		Report: true, NoEdit: true,
	},
	Remedy: Remedy{Patch: IgnoreOnly, Pin: true, Confirm: ByBisecting},
	matchAttribute: func(c change, d *Difference) Result {
		seenBefore := c.Stored.Present()
		switch {
		case c.upgraderChanged(d) && (value.Roughly(d.InStateFile, d.Planned) || d.edited == evidence.No):
			return suspect(AtUpgrade, "The provider's state upgrade changed the value that the state file holds.")
		case seenBefore || !c.resource.SchemaUpgraded:
			return noMatch
		case lacksConfiguredValue(d) && !c.cleanPlanHadOtherThan(d.Planned, d):
			return suspect(AtUpgrade, "The provider upgraded this object's state, "+
				"and left a zero value where the configuration has another.")
		case d.configured == evidence.No && d.Planned.Unset() && !c.cleanPlanHadOtherThan(d.Planned, d):
			return suspect(AtUpgrade, "The provider upgraded this object's state, "+
				"and left a value that the configuration does not set.")
		default:
			return noMatch
		}
	},
}

// upgraderChanged reports whether the state upgrade lost, changed or made up a causing attribute's value. Only a
// recording shows that.
func (c change) upgraderChanged(d *Difference) bool {
	return c.Stored.Present() && d.InStateFile.Present() && d.Stored.Present() &&
		!value.Roughly(d.InStateFile, d.Stored)
}

func lacksConfiguredValue(d *Difference) bool {
	return d.Prior.Zero() && d.Prior.Kind != value.Missing && d.configured != evidence.No
}

// cleanPlanHadOtherThan reports whether an earlier, clean plan began from another value of a causing attribute than the
// one given.
func (c change) cleanPlanHadOtherThan(v value.Value, d *Difference) bool {
	clean, found := c.cleanPlan()
	before := c.counterpart(clean.states().Prior, c.paired, d.Path)
	return found && before.Present() && !value.Roughly(before, v)
}

var importGap = Rule{
	Cause: ImportGap, Title: "left out by the import",
	FalsePositive: "a remote object that really lacks the value",
	Advice: Advice{
		Text:    "If the remote object has this `{path}`, add it to `ignore_changes`.",
		OrApply: "Or apply once, which fills in the state.", Report: true, Ignore: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "set the attribute in Read or in the `Importer`; if the API cannot tell it, " +
			"add a `DiffSuppressFunc` for that case.",
		Framework: "set the attribute in Read or in `ImportState`; if the API cannot tell it, " +
			"use `RequiresReplaceIf` for that case.",
	},
	Remedy: Remedy{Patch: IgnoreOnly, ApplyOnce: true},
	matchAttribute: func(c change, d *Difference) Result {
		imported := c.resource.Imported || slices.ContainsFunc(c.earlierObjects(), func(p earlierObject) bool {
			return p.Imported
		})
		if !imported || !lacksConfiguredValue(d) || d.recurring {
			return noMatch
		}
		return suspect(AtRead, "The object was imported, and the provider's read left this value out.")
	},
}
