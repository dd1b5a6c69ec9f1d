package diagnose

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/verdict"
)

// The causes, beside each compare.Kind.
const (
	SensitivityOnly verdict.Cause = "sensitivity-only"
	InvisibleUpdate verdict.Cause = "invisible-update"
	EmptyBlock      verdict.Cause = "empty-block"
	PlansUnknown    verdict.Cause = "provider-plans-unknown"
	ProviderUpgrade verdict.Cause = "provider-upgrade"
	CoreUpgrade     verdict.Cause = "core-upgrade"
	NewDefault      verdict.Cause = "new-default"
	UpgradeGap      verdict.Cause = "upgrade-gap"
	ImportGap       verdict.Cause = "import-gap"
	NotReadBack     verdict.Cause = "not-read-back"
	NotHonoured     verdict.Cause = "write-not-honoured"
	ReadSaysGone    verdict.Cause = "read-says-gone"

	ChangedOutside verdict.Cause = "changed-outside"
	DeletedOutside verdict.Cause = "deleted-outside"
	TwoOwners      verdict.Cause = "two-owners"

	UpstreamUnknown verdict.Cause = "upstream-unknown"
	UpstreamChange  verdict.Cause = "upstream-change"
	DeferredRead    verdict.Cause = "deferred-read"
	Triggered       verdict.Cause = "replace-triggered-by"

	ConfigEdit    verdict.Cause = "config-edit"
	DataValue     verdict.Cause = "data-source-value"
	Inherited     verdict.Cause = "default-or-inherited"
	UnstableInput verdict.Cause = "unstable-input"
	IndexShift    verdict.Cause = "count-index-shift"
	Added         verdict.Cause = "added-to-config"
	Removed       verdict.Cause = "removed-from-config"
	Deposed       verdict.Cause = "deposed-object"
	Destroying    verdict.Cause = "destroy-requested"
	Tainted       verdict.Cause = "tainted"
	Requested     verdict.Cause = "replace-requested"
	CheckBlock    verdict.Cause = "check-block"

	NoValues    verdict.Cause = "no-values"
	EditOrDrift verdict.Cause = "edit-or-drift"
	Ambiguous   verdict.Cause = "ambiguous-call"
	Unexplained verdict.Cause = "unexplained"
)

// Titles says each cause in a few words.
var Titles = map[verdict.Cause]string{
	causeOf(compare.Emptiness):      "null against empty",
	causeOf(compare.JSONFormat):     "same JSON, written another way",
	causeOf(compare.YAMLFormat):     "same YAML, written another way",
	causeOf(compare.Order):          "same elements in another order",
	causeOf(compare.ServerAdded):    "fields that the API adds",
	causeOf(compare.LetterCase):     "letter case",
	causeOf(compare.Whitespace):     "whitespace or line ends",
	causeOf(compare.TrailingDot):    "trailing dot",
	causeOf(compare.NumberSpelling): "same number, spelled another way",
	causeOf(compare.NumberAsString): "number against string",
	causeOf(compare.Duration):       "same duration, spelled another way",
	causeOf(compare.Instant):        "same time, spelled another way",
	causeOf(compare.Size):           "same size in another unit",

	SensitivityOnly: "only the sensitivity marks differ",
	InvisibleUpdate: "an update with no changed line",
	EmptyBlock:      "an empty block comes or goes",
	PlansUnknown:    "unknown with nothing behind it",
	ProviderUpgrade: "came with the provider's version",
	CoreUpgrade:     "came with core's version",
	NewDefault:      "a new attribute or default",
	UpgradeGap:      "lost in a state upgrade",
	ImportGap:       "left out by the import",
	NotReadBack:     "the refresh loses the value",
	NotHonoured:     "back after an apply",
	ReadSaysGone:    "gone again after every apply",

	ChangedOutside: "changed outside Terraform",
	DeletedOutside: "deleted outside Terraform",
	TwoOwners:      "two resources own one setting",

	UpstreamUnknown: "unknown until a change upstream is applied",
	UpstreamChange:  "takes a new value from upstream",
	DeferredRead:    "read deferred until apply",
	Triggered:       "replace_triggered_by",

	ConfigEdit:    "the configuration asks for it",
	DataValue:     "a data source gives another value",
	Inherited:     "a default or an inherited value",
	UnstableInput: "an input that is new in every plan",
	IndexShift:    "a count list shifted",
	Added:         "new in the configuration",
	Removed:       "no longer in the configuration",
	Deposed:       "left over from a replacement",
	Destroying:    "a destroy plan",
	Tainted:       "tainted",
	Requested:     "asked for with -replace",
	CheckBlock:    "read again for a check block",

	NoValues:    "no values in the evidence",
	EditOrDrift: "an edit or an outside change",
	Ambiguous:   "its call cannot be told from its siblings'",
	Unexplained: "the values do not explain it",
}

func causeOf(kind compare.Kind) verdict.Cause { return verdict.Cause(kind) }

func spurious(cause verdict.Cause, stage verdict.Stage, why string) Judgement {
	return Judgement{Verdict: verdict.Spurious, Cause: cause, Origin: verdict.Provider, Stage: stage, Why: why}
}

func suspect(cause verdict.Cause, stage verdict.Stage, why string) Judgement {
	return Judgement{Verdict: verdict.Suspect, Cause: cause, Origin: verdict.Provider, Stage: stage, Why: why}
}

func asked(cause verdict.Cause, why string) Judgement {
	return Judgement{Verdict: verdict.Real, Cause: cause, Origin: verdict.Config, Why: why}
}

func drift(cause verdict.Cause, why string) Judgement {
	return Judgement{Verdict: verdict.Drift, Cause: cause, Origin: verdict.Remote, Why: why}
}

func knockOn(cause verdict.Cause, why string, upstream []address.Instance) Judgement {
	return Judgement{Verdict: verdict.KnockOn, Cause: cause, Origin: verdict.Upstream, Why: why, CausedBy: upstream}
}

func unknown(cause verdict.Cause, why string) Judgement {
	return Judgement{Verdict: verdict.Unknown, Cause: cause, Why: why}
}

func byCore(j Judgement) Judgement {
	j.Origin, j.Stage = verdict.Core, ""
	return j
}
