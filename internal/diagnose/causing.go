package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file tells the differences that cause a change from those that only follow from it. If `name` is edited and
// `arn` goes unknown, `name` is the causing attribute.

func (c change) markCausing(differences []Difference, hasReason bool) {
	attributes := differingAttributes(differences)
	var goingUnknown []*Difference
	for i := range differences {
		d := &differences[i]
		switch isReset, known := c.resetByReplacement(d); {
		case isReset && c.editedSinceReferenceRun(d) != evidence.Yes:
			c.followersGuessed = c.followersGuessed || !known
		case c.repeatsAnotherMap(d, attributes):
			c.followersGuessed = c.followersGuessed || d.configured == evidence.Unknown
		case d.Planned.Kind == value.Unknown && !configChangesValue(d) && c.editedSinceReferenceRun(d) != evidence.Yes:
			goingUnknown = append(goingUnknown, d)
		default:
			d.Causing = true
		}
	}
	c.markUnknownCausing(goingUnknown, differences, hasReason)
}

// markUnknownCausing marks a value that goes unknown as causing only if nothing else explains the change.
func (c change) markUnknownCausing(goingUnknown []*Difference, differences []Difference, hasReason bool) {
	hasCauseIn := map[string]bool{}
	for _, d := range differences {
		if d.Causing && d.Equivalence.Kind != alike.Emptiness {
			hasCauseIn[d.Path.Top()] = true
		}
	}
	// A provider may add the id to what forces a replacement, or name a whole block for one of its arguments.
	forces := func(d *Difference) bool {
		byItsBlock := hasCauseIn[d.Path.Top()] && !slices.ContainsFunc(c.detail.ReplacePaths, d.Path.Same)
		return d.Forces && d.Path.Top() != "id" && !byItsBlock
	}
	explained := hasReason || len(hasCauseIn) > 0
	hasEmptinessCause := slices.ContainsFunc(differences, func(d Difference) bool { return d.Causing })
	anyForces := slices.ContainsFunc(goingUnknown, forces)
	for _, d := range goingUnknown {
		mayBeAnInput := d.configured == evidence.Unknown
		switch {
		case forces(d):
			d.Causing = mayBeAnInput || !explained
		case !explained && !anyForces:
			d.Causing = !hasEmptinessCause || (mayBeAnInput && !c.FromPlanText())
		}
		c.followersGuessed = c.followersGuessed || (mayBeAnInput && !d.Causing)
	}
}

// configChangesValue reports whether the configuration, and not only the provider, moves a value that is planned
// unknown.
func configChangesValue(d *Difference) bool {
	return d.configured == evidence.Yes && !sameButForEmptiness(d.Config, d.Prior) &&
		!onlyNullsDiffer(d.Config, d.Prior)
}

// resetByReplacement reports whether a path differs only because the object is planned again from nothing.
func (c change) resetByReplacement(d *Difference) (isReset, known bool) {
	switch {
	case c.resource.Action != evidence.Replace:
		return false, false
	case c.InPlace.Present():
		return c.keptInPlace(d)
	}
	onlyClearsZero := d.Prior.Zero() && d.Planned.Unset() && !slices.ContainsFunc(c.detail.ReplacePaths, d.Path.Same)
	if (d.Forces && !onlyClearsZero) || d.Planned.Kind == value.Unknown {
		return false, false
	}
	if d.Prior.Zero() && d.Planned.Zero() {
		return true, (d.Prior.Empty() && d.Planned.Unset()) || d.configured == evidence.No
	}
	// The provider may have let such a difference pass in place, and the plan text redacts a secret even when it is
	// unknown.
	mayHavePassed := d.Equivalence.Kind != "" || d.Planned.Kind == value.Masked ||
		(d.Planned.Empty() && d.configured != evidence.Yes)
	return len(c.detail.ReplacePaths) > 0 && mayHavePassed, false
}

// keptInPlace reports whether the provider's first answer, before the replacement was decided, left a path as it was.
func (c change) keptInPlace(d *Difference) (kept, known bool) {
	attribute := d.Path[:1]
	same := c.once("kept in place", attribute, func() evidence.Tristate {
		prior, inPlace := c.Prior.At(attribute), c.InPlace.At(attribute)
		if value.Equal(prior, inPlace) {
			return evidence.Yes
		} else if value.Roughly(prior, inPlace) {
			return evidence.Unknown
		}
		return evidence.No
	})
	switch {
	case same == evidence.Yes:
		return true, true
	case d.Forces:
		return false, true
	case same == evidence.Unknown && d.Equivalence.Kind != alike.Order:
		return true, d.configured != evidence.Yes || value.Equal(d.Config, d.Prior)
	default:
		// A block that has a causing attribute holds resets too.
		return d.Path[len(d.Path)-1].Named() && value.Equal(c.counterpart(c.InPlace, c.paired, d.Path), d.Prior), true
	}
}

// differingAttributes returns the first difference within each top-level attribute.
func differingAttributes(differences []Difference) []*Difference {
	var first []*Difference
	for i := range differences {
		if d := &differences[i]; len(first) == 0 || first[len(first)-1].Path.Top() != d.Path.Top() {
			first = append(first, d)
		}
	}
	return first
}

// repeatsAnotherMap reports whether a map only repeats the change of another, as tags_all does that of tags.
func (c change) repeatsAnotherMap(d *Difference, attributes []*Difference) bool {
	isMap, isEntry := d.Prior.Kind == value.Map && len(d.Path) != 2, len(d.Path) == 2 && d.Path[1].Named()
	if d.configured == evidence.Yes || d.Forces || (!isMap && !isEntry) {
		return false
	}
	own := d.Path.Top()
	return slices.ContainsFunc(attributes, func(other *Difference) bool {
		name := other.Path.Top()
		// Of two that the configuration may both set, the one with the longer name is the copy.
		mayBeOriginal := len(name) < len(own) || (d.configured == evidence.No && other.configured == evidence.Yes)
		// A redacted value could be anything, so only its name can make it the original.
		unrelatedSecret := c.Planned.Field(name).Kind == value.Masked && !strings.Contains(own, name)
		if name == own || !mayBeOriginal || unrelatedSecret {
			return false
		}
		prior, planned := c.Prior.Field(name).At(d.Path[1:]), c.Planned.Field(name).At(d.Path[1:])
		sameChange := repeats(d.Prior, prior) && repeats(d.Planned, planned) && !value.Equal(prior, planned)
		bothGoUnknown := len(d.Path) == 1 && d.Planned.Kind == value.Unknown && planned.Contains(value.Unknown)
		return sameChange || bothGoUnknown
	})
}

func repeats(duplicate, original value.Value) bool {
	return value.Equal(duplicate, original) || (duplicate.Unset() && original.Unset()) || original.Kind == value.Masked
}

// demoteFollowers clears Causing on the attributes that turn out, once all are classified, to follow from another. It
// never makes the verdict more harmless.
func (c change) demoteFollowers(differences []Difference) {
	// Old SDKs swap null and empty in unrelated attributes of any update. What a state upgrader leaves is a cause of
	// its own.
	isStrayEmptiness := func(d Difference) bool {
		leftByUpgrader := c.resource.SchemaUpgraded && len(d.Path) == 1 && c.resource.Action == evidence.Update &&
			value.Equal(d.Stored, d.Prior)
		isEmptiness := d.Equivalence.Kind == alike.Emptiness || isFiller(&d)
		return isEmptiness && !leftByUpgrader && !d.Forces && d.configured != evidence.Yes && d.Verdict.Noise()
	}
	// The provider works such a value out from the arguments.
	derived := func(d Difference) bool {
		unasked := d.configured == evidence.No && d.edited != evidence.Yes && d.refreshed != evidence.Yes
		return unasked && !d.Forces && !d.Verdict.Noise() && c.isComputed(d.Path.Top())
	}
	for _, follows := range []func(Difference) bool{isStrayEmptiness, derived} {
		strongest := rank(noMatch)
		for _, d := range differences {
			// An entry that a map inherits is no argument from which the provider works another value out.
			if d.Causing && !follows(d) && d.Cause != Inherited {
				strongest = max(strongest, rank(d.Result))
			}
		}
		for i, d := range differences {
			if d.Causing && follows(d) && strongest >= rank(d.Result) {
				differences[i].Causing, differences[i].Result = false, noMatch
			}
		}
	}
}

// isComputed reports whether the provider may set an attribute itself. For such a one, core proposes the prior in place
// of null.
func (c change) isComputed(name string) bool {
	if block := c.detail.Schema; block != nil {
		return block.Attributes[name] != nil && block.Attributes[name].Computed
	}
	return c.Config.Field(name).Kind == value.Null && hasContent(c.Proposed.Field(name))
}

// liesInComputed reports whether no configuration can set a path: the provider alone sets it, or the attribute around
// it.
func (c change) liesInComputed(d *Difference) bool {
	name := d.Path.Top()
	if d.configured != evidence.No || !c.isComputed(name) {
		return false
	}
	onlyComputed := c.detail.Schema != nil && !c.detail.Schema.Attributes[name].Optional
	return onlyComputed || (len(d.Path) > 1 && c.Config.Field(name).Kind == value.Null)
}
