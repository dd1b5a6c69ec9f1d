package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
)

// This file says what the changes came with, and what the team knew before: the answers of --base and --baseline.

// SinceLabel says what a change came with, in words that follow a count. It is empty without a base revision.
func (o *Outline) SinceLabel(c *Change) string {
	if o.Base == nil {
		return ""
	}
	switch c.Since {
	case diagnose.SinceEdit:
		return "from your edit"
	case diagnose.SinceUpgrade:
		return "from " + o.upgradeLabel(c)
	case diagnose.SinceBase:
		return "already in " + o.Base.Ref
	default:
		return "of unknown origin"
	}
}

// upgradeLabel names the upgrade that brought a change. A knock-on change comes with its source's, which may be another
// provider's.
func (o *Outline) upgradeLabel(c *Change) string {
	if source := o.causes.sourceOf[c]; source != nil && source.CameWith != nil {
		c = source
	}
	came := c.CameWith
	if came == nil {
		return "an upgrade"
	}
	name := c.Provider.Type()
	if came.Of == diagnose.ByCore {
		name = o.PlanOf(c.Unit).Tool.Title()
	}
	return name + " " + text.Join(" → ", came.From, came.To)
}

var sinceOrder = []diagnose.Since{diagnose.SinceEdit, diagnose.SinceUpgrade, "", diagnose.SinceBase}

func (o *Outline) sinceShares() string {
	byLabel := groups(pointers(o.Changes), o.SinceLabel)
	slices.SortStableFunc(byLabel, func(a, b []*Change) int {
		return slices.Index(sinceOrder, a[0].Since) - slices.Index(sinceOrder, b[0].Since)
	})
	shares := make([]string, len(byLabel))
	for i, changes := range byLabel {
		shares[i] = fmt.Sprintf("%d %s", len(changes), o.SinceLabel(changes[0]))
	}
	return strings.Join(shares, ", ")
}

// KnownSentence folds the changes that the baseline holds into one line, or is empty.
func (o *Outline) KnownSentence() string {
	if len(o.Known) == 0 {
		return ""
	}
	destroyed := 0
	for _, c := range o.Known {
		if c.Destroys() {
			destroyed++
		}
	}
	sentence := "The baseline holds " + text.Count(len(o.Known), "change")
	if destroyed > 0 {
		sentence += ", which would destroy " + text.Count(destroyed, "object")
	}
	return sentence + "."
}

// mostGone is how many of the baseline's stale entries are named.
const mostGone = 20

// GoneSentence lists the entries of the baseline that match no change, or is empty.
func (o *Outline) GoneSentence() string {
	if len(o.Gone) == 0 {
		return ""
	}
	names := make([]string, len(o.Gone))
	for i, entry := range o.Gone {
		names[i] = "`" + entry + "`"
	}
	return "In the baseline, but not planned with those values: " + text.Series(atMost(names, mostGone)) +
		". `--update-baseline` rewrites it."
}
