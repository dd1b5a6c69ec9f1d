package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Remedy says what ends a cause. The zero Remedy allows no patch and promises nothing.
type Remedy struct {
	Patch Patch
	// ApplyOnce is set when one apply ends the change, and Pin when going back to the earlier version does.
	ApplyOnce, Pin bool
	Confirm        Confirmation
}

// Patch says what `tftrace fix` may write to end a difference.
type Patch uint8

// The kinds of patch. Each but NoPatch also allows ignore_changes.
const (
	NoPatch Patch = iota
	// IgnoreOnly is for a prior that is not the true value: a read, an import or a state upgrade lost it.
	IgnoreOnly
	// WriteEquivalent writes the prior, which means what is configured: "86400" for "24h", or a default.
	WriteEquivalent
	// WriteAPIValue writes the prior, which the API keeps in place of what is configured. The user gives a value up.
	WriteAPIValue
	// Rename moves the argument's expression to the result's Sibling.
	Rename
	// Reorder puts whole blocks in the order of the prior.
	Reorder
)

// WritesPrior reports whether the prior value may be written into the configuration.
func (p Patch) WritesPrior() bool { return p == WriteEquivalent || p == WriteAPIValue }

// Confirmation is the step that best confirms a cause that is not proved.
type Confirmation uint8

// The confirmations.
const (
	ByAnyStep      Confirmation = iota // the report chooses by the stage and the action
	ByAdvice                           // the advice already names the step
	ByBisecting                        // plan with the earlier provider version
	ByRefreshing                       // compare the remote object with a refresh-only plan
	ByPlanningBase                     // plan the revision that was last applied
)

// Patch says what may be written at a difference. It is NoPatch unless the difference causes the change and is noise.
func (d Difference) Patch() Patch {
	if !d.Causing || !d.Verdict.Noise() {
		return NoPatch
	}
	patch := d.Rule().Remedy.Patch
	if d.blanked && patch.WritesPrior() {
		return IgnoreOnly
	}
	return patch
}

// Patchable reports whether a patch of the first causing attribute, other than ignore_changes, may end the change.
func (f Finding) Patchable() bool {
	if !f.Verdict.Noise() || !f.Action.Compares() || len(f.Differences) == 0 {
		return false
	}
	first := f.Differences[0]
	if patch := first.Patch(); patch == NoPatch || patch == IgnoreOnly {
		return false
	}
	normalisedByVersion := f.Cause == ProviderUpgrade && first.configured == evidence.Yes &&
		first.Planned.Kind != value.Unknown
	return !f.Advice().NoEdit || normalisedByVersion
}

// MarksOnly reports whether no value changes, but only a sensitivity mark.
func (f Finding) MarksOnly() bool { return f.Cause == SensitivityOnly }

// EndsWithApply reports whether one apply ends the change, and destroys and triggers nothing.
func (f Finding) EndsWithApply() bool {
	// A state upgrade that made a value up has lost nothing.
	madeUp := func(d Difference) bool { return d.Causing && d.Cause == UpgradeGap && d.Config.Unset() }
	endsOnce := f.Rule().Remedy.ApplyOnce || slices.ContainsFunc(f.Differences, madeUp)
	return endsOnce && f.ApplyIsContained() && !f.Recurring
}

// EndsWithPin reports whether going back to the earlier version ends the change.
func (f Finding) EndsWithPin() bool { return f.CameWith != nil || f.Rule().Remedy.Pin }
