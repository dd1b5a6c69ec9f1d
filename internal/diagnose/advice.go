package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Advice is what to do about a cause. Its sentences may hold the placeholders {path}, {value}, {pin} and {tool}. Users
// follow it even when the cause is wrong, so it must lose them nothing that the next plan would not show.
type Advice struct {
	Text string
	// OrApply is appended to Text. Once replaces Text for a value that only the provider plans, which one apply stores.
	// Both are used only when applying destroys nothing, triggers nothing, and has not been tried.
	OrApply, Once string
	// IfBlanked replaces Text where the prior may not be the true value. A Text that quotes {value} needs none:
	// it gives way to keepConfigured.
	IfBlanked string
	// Report asks for a bug report, and Ignore adds an ignore_changes block as the last resort.
	Report, Ignore bool
	// NoEdit is set when Text does not ask for an edit of the path.
	NoEdit bool
}

const keepConfigured = "If the remote object has the configured `{path}`, add it to `ignore_changes`."

// keepOrRemove is for a number that is read as 0, as a capacity is where the object's mode has none.
const keepOrRemove = "If the remote object has 0 too, the API does not keep `{path}` here: remove the argument. " +
	"If not, add it to `ignore_changes`."

// Advice returns what to do about this very finding. All of it is in Text.
func (f Finding) Advice() Advice {
	var first Difference
	if len(f.Differences) > 0 && f.Differences[0].Causing {
		first = f.Differences[0]
	}
	advice := f.Rule().Advice
	if f.Cause == causeOf(first.Equivalence.Kind) && f.variant == nil {
		advice.Text = cmp.Or(first.Equivalence.Advice, advice.Text)
		if differ, plansCRLF := differInLineEnds(&first); differ && plansCRLF {
			advice.Text, advice.Report = convertToLF, false
		}
	}
	if first.blanked && strings.Contains(advice.Text, "{value}") {
		advice.Text = keepConfigured
		isZero := first.Prior.Kind == value.Number && first.Prior.Zero()
		if isZero && !value.NewPathSet(f.Detail.Marks()).Overlaps(first.Path) {
			advice.Text = keepOrRemove
		}
	} else if first.blanked {
		advice.Text = cmp.Or(advice.IfBlanked, advice.Text)
	}
	advice.Ignore = advice.Ignore && !slices.ContainsFunc(f.Differences, mustNotBeIgnored)
	if first.computed && !advice.NoEdit {
		advice.Text = "The provider computes `{path}`, so no edit can help: try another version of the provider."
		advice.NoEdit = true
	}
	writtenAsStored := first.configured == evidence.Yes && value.Equal(first.Config, first.Prior)
	if writtenAsStored && f.Verdict.Noise() && !advice.NoEdit {
		advice.Text = "`{path}` is written as the state holds it, and the provider plans it otherwise. " +
			"If that came with an upgrade, pin {pin}."
		advice.NoEdit = true
	}
	mayApply := f.ApplyIsContained() && !f.Recurring
	switch {
	case mayApply && advice.Once != "" && first.configured != evidence.Yes:
		advice.Text, advice.NoEdit = advice.Once, true
	case mayApply && advice.OrApply != "":
		advice.Text += " " + advice.OrApply
	}
	return advice
}

// mustNotBeIgnored reports whether a causing attribute rules ignore_changes out. The list has to name them all to end
// the change, so none may be an edit or drift, which it would hide, or computed, on which it has no effect.
func mustNotBeIgnored(d Difference) bool {
	return d.Causing && (d.computed || d.Drifted || (!d.Verdict.Noise() && !d.Rule().Advice.Ignore))
}
