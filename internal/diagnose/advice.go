package diagnose

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Advice is what to do about a cause. Its sentences may name {path}, {spelling}, {pin} and {tool}.
// Someone will follow it when the guess is wrong, so Text may lose them nothing that the next plan would not show.
type Advice struct {
	Text string
	// OrApply follows Text, and Once takes its place for a value that the provider alone plans, which one apply settles.
	// Either is offered only when applying destroys nothing, sets nothing off, and has not been tried.
	OrApply, Once string
	// Report asks for a bug report, and Ignore adds an ignore_changes block as the last resort.
	Report, Ignore bool
	// NoEdit is set when Text does not ask for an edit of the path.
	NoEdit bool
}

// Advice returns what to do about this very finding. All of it is in Text.
func (f Finding) Advice() Advice {
	var root Difference
	if len(f.Differences) > 0 && f.Differences[0].Root {
		root = f.Differences[0]
	}
	advice := Rules[f.Cause].Advice
	if f.Cause == nullOrEmpty.Cause && f.Stage == AtPlan {
		advice = plannedEmpty
	} else if f.Cause == causeOf(root.Likeness.Kind) {
		advice.Text = cmp.Or(root.Likeness.Advice, advice.Text)
	}
	if root.computed && !advice.NoEdit {
		advice.Text, advice.Ignore, advice.NoEdit = "The provider computes `{path}`, so no edit of it can help.", false, true
	}
	writtenAsStored := root.configured == evidence.Yes && value.Equal(root.Config, root.Prior)
	if writtenAsStored && f.Verdict.Noise() && !advice.NoEdit {
		advice.Text = "`{path}` is written as the state holds it, and the provider plans it otherwise. If that came with an upgrade, pin {pin}."
		advice.NoEdit = true
	}
	mayApply := f.Contained() && !f.Recurring
	switch {
	case mayApply && advice.Once != "" && root.configured != evidence.Yes:
		advice.Text, advice.NoEdit = advice.Once, true
	case mayApply && advice.OrApply != "":
		advice.Text += " " + advice.OrApply
	}
	return advice
}

// EditRuledOut reports whether history, the base revision or the user's word says that no root was edited.
func (f Finding) EditRuledOut() bool {
	mayBeEdited := func(d Difference) bool { return d.Root && d.edited != evidence.No && !d.recurring }
	return len(f.Differences) > 0 && !slices.ContainsFunc(f.Differences, mayBeEdited)
}

// Patchable reports whether writing a root as the state holds it is a way to end the change.
func (f Finding) Patchable() bool {
	if !f.Verdict.Noise() || !f.Action.Compares() || len(f.Differences) == 0 || f.Cause == NotReadBack || f.Cause == ImportGap {
		return false
	}
	root := f.Differences[0]
	respelledByVersion := f.Cause == ProviderUpgrade && root.configured == evidence.Yes && root.Planned.Kind != value.Unknown
	dropsWhatIsMeant := f.Cause == NotHonoured && !hasContent(root.Prior)
	return root.Root && !dropsWhatIsMeant && (!f.Advice().NoEdit || respelledByVersion)
}
