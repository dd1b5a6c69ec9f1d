package diagnose

import (
	"cmp"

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
	// Report asks for a bug report, and Ignore adds an ignore_changes block as the last resort.
	Report, Ignore bool
	// NoEdit is set when Text does not ask for an edit of the path.
	NoEdit bool
}

// Advice returns what to do about this very finding. All of it is in Text.
func (f Finding) Advice() Advice {
	var first Difference
	if len(f.Differences) > 0 && f.Differences[0].Causing {
		first = f.Differences[0]
	}
	advice := f.Rule().Advice
	if f.Cause == causeOf(first.Equivalence.Kind) {
		advice.Text = cmp.Or(first.Equivalence.Advice, advice.Text)
	}
	if first.computed && !advice.NoEdit {
		advice.Text = "The provider computes `{path}`, so no edit of it can help."
		advice.Ignore, advice.NoEdit = false, true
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
