package diagnose

import (
	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds drift that a verdict does not show. If `port` is edited from 80 to 443 while someone sets it to 22
// by hand, the verdict is real, and applying still overwrites the 22.

// drifted reports whether a classified attribute was changed outside Terraform, whatever else changes it too.
func (c change) drifted(d Difference) bool {
	switch {
	case d.Verdict == Drift:
		return true
	case d.Verdict.Noise() || d.computed || c.resource.Imported:
		return false
	case d.Stored.Present():
		return d.refreshed == evidence.Yes && c.isDriftByItself(d)
	case c.Upgraded.Present() && !c.FromPlanText():
		// The element has no partner in the stored list, so compare the lists.
		d.Path = c.stablePrefix(d.Path)
		return c.once("drifted", d.Path, func() evidence.Tristate {
			d.Stored, d.Prior, d.refreshed = c.Upgraded.At(d.Path), c.Prior.At(d.Path), evidence.Yes
			differ := d.Stored.Present() && d.Prior.Present() && !sameButForEmptiness(d.Stored, d.Prior)
			return evidence.TristateOf(differ && c.isDriftByItself(d))
		}) == evidence.Yes
	default:
		return d.refreshed == evidence.Yes && !d.Planned.Contains(value.Unknown) && c.isDriftByItself(d)
	}
}

// isDriftByItself reports whether the verdict would be drift if the plan only undid the refresh.
// A value that the refresh normalised or blanked is thus no more drift beside an edit than without one.
func (c change) isDriftByItself(d Difference) bool {
	d.Planned, d.edited = d.Stored.Or(d.Planned), evidence.No
	d.Equivalence, _ = alike.CompareAt(d.Path, d.Prior, d.Planned)
	if c.everyCharacterCounts(&d) {
		d.Equivalence = alike.Equivalence{}
	}
	return c.firstMatch(refreshRules, &d).Verdict == Drift
}
