package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// The causes that come with a new version, or with an import.
const (
	ProviderUpgrade document.Cause = "provider-upgrade"
	CoreUpgrade     document.Cause = "core-upgrade"
	UpgradeGap      document.Cause = "upgrade-gap"
	ImportGap       document.Cause = "import-gap"
)

// The test of these two is versionProof.
var (
	providerUpgrade = Rule{
		Cause: ProviderUpgrade, Title: "came with the provider's version",
		LookAlike: "an edit or an outside change made with the upgrade",
		Advice: Advice{
			Text:    "Pin the provider to {pin} until it is mended.",
			OrApply: "Or apply once, if the planned value suits you.", Report: true,
		},
	}
	coreUpgrade = Rule{
		Cause: CoreUpgrade, Title: "came with core's version",
		LookAlike: "an edit or an outside change made with the upgrade",
		Advice:    Advice{Text: "The provider is not at fault. Go back to {pin}.", OrApply: "Or apply once, if the planned value suits you."},
	}
)

var upgradeGap = Rule{
	Cause: UpgradeGap, Title: "lost in a state upgrade",
	LookAlike: "an argument that you added with the upgrade",
	Advice:    Advice{Text: "Do not apply yet: pin the provider to {pin}, whose state still has `{path}`.", Report: true},
	root: func(c change, d *Difference) Judgement {
		inFile := c.inStateFile(d)
		switch {
		case c.upgraderChanged(d) && value.Roughly(inFile, d.Planned):
			return suspect(document.AtUpgrade, "The state file has the configured value, and the provider's state upgrade changed it.")
		case lacksConfiguredValue(d) && c.resource.SchemaUpgraded && !inFile.Present() && !c.heldAnotherBefore(d):
			return suspect(document.AtUpgrade, "The provider upgraded this object's state, and left a zero value where the configuration has another.")
		default:
			return silent
		}
	},
}

// inStateFile returns a root's value before the state upgrade. Only a recording has it.
func (c change) inStateFile(d *Difference) value.Value {
	return c.counterpart(c.Stored, c.Prior, d.Path)
}

// upgraderChanged reports whether the state file held a value that the upgraded state lacks.
func (c change) upgraderChanged(d *Difference) bool {
	inFile := c.inStateFile(d)
	return hasContent(inFile) && d.Stored.Present() && !value.Roughly(inFile, d.Stored)
}

func lacksConfiguredValue(d *Difference) bool {
	return d.Prior.Zero() && d.Prior.Kind != value.Missing && d.configured != evidence.No
}

// heldAnotherBefore reports whether an earlier, clean plan shows that the planned value is not the one that was lost.
func (c change) heldAnotherBefore(d *Difference) bool {
	clean, found := c.cleanPlan()
	before := c.counterpart(clean.states().Prior, c.Prior, d.Path)
	return found && before.Present() && !value.Roughly(before, d.Planned)
}

var importGap = Rule{
	Cause: ImportGap, Title: "left out by the import",
	LookAlike: "a remote object that really lacks the value",
	Advice: Advice{
		Text:    "See whether the remote object has this `{path}`.",
		OrApply: "If it has, one apply fills in the state.", Report: true, Ignore: true,
	},
	root: func(c change, d *Difference) Judgement {
		imported := c.resource.Imported || slices.ContainsFunc(c.pasts(), func(p past) bool { return p.Imported })
		if !imported || !lacksConfiguredValue(d) {
			return silent
		}
		return suspect(document.AtRead, "The object was imported, and the provider's read left this value out.")
	},
}
