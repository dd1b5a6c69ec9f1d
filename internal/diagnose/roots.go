package diagnose

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// markRoots tells the paths that cause a change from those that follow from it.
// It reports whether a follower was only guessed, in which case the change cannot be proved spurious.
func (c change) markRoots(differences []Difference, hasReason bool) (guessed bool) {
	var computed []*Difference
	for i := range differences {
		d := &differences[i]
		switch isReset, sure := c.resetByReplacement(d); {
		case isReset:
			guessed = guessed || !sure
		case c.isMirror(d, differences):
		case d.Planned.Kind == value.Unknown && !asksForAnother(d):
			computed = append(computed, d)
		default:
			d.Root = true
		}
	}
	hasRoots := hasReason || slices.ContainsFunc(differences, func(d Difference) bool { return d.Root && d.Likeness.Kind != compare.Emptiness })
	anyForces := slices.ContainsFunc(computed, func(d *Difference) bool { return d.Forces && d.Path.Top() != "id" })
	emptinessOnly := !hasRoots && slices.ContainsFunc(differences, func(d Difference) bool { return d.Root })
	for _, d := range computed {
		// A provider may add the id to what forces a replacement.
		forces := d.Forces && d.Path.Top() != "id"
		d.Root = forces && (d.configured == evidence.Unsure || !hasRoots) || !hasRoots && !anyForces && (!emptinessOnly || d.configured == evidence.Unsure && !c.Rendered)
		guessed = guessed || !d.Root && d.configured == evidence.Unsure
	}
	return guessed
}

// asksForAnother reports whether the configuration, and not only the provider, moves a value that is planned unknown.
func asksForAnother(d *Difference) bool {
	return d.configured == evidence.Yes && !value.Equal(d.Config, d.Prior)
}

// resetByReplacement reports whether a path differs only because the object is planned again from nothing.
func (c change) resetByReplacement(d *Difference) (isReset, sure bool) {
	if c.resource.Action != evidence.Replace {
		return false, false
	}
	if c.InPlace.Present() {
		prior, inPlace := c.Prior.Field(d.Path.Top()), c.InPlace.Field(d.Path.Top())
		if value.Equal(prior, inPlace) || value.Roughly(prior, inPlace) && !d.Forces && d.Likeness.Kind != compare.Order {
			return true, true
		}
		// A block that has a root holds resets too.
		return !d.Forces && d.Path[len(d.Path)-1].Named() && value.Equal(counterpart(c.InPlace, c.Prior, d.Path, anyElement), d.Prior), true
	}
	switch {
	case d.Forces && (!d.Prior.Zero() || !d.Planned.Unset() || slices.ContainsFunc(c.detail.ReplacePaths, d.Path.Same)), d.Planned.Kind == value.Unknown:
		return false, false
	case d.Prior.Zero() && d.Planned.Zero():
		return true, d.Prior.Empty() && d.Planned.Unset() || d.configured == evidence.No
	default:
		// The provider may have let such a difference pass in place, and the plan text withholds a secret even when it is unknown.
		return len(c.detail.ReplacePaths) > 0 && (d.Likeness.Kind != "" || d.Planned.Kind == value.Masked || d.Planned.Empty() && d.configured != evidence.Yes), false
	}
}

// isMirror reports whether a map only repeats the change of another, as tags_all does that of tags.
func (c change) isMirror(d *Difference, differences []Difference) bool {
	if d.configured == evidence.Yes || d.Forces || d.Prior.Kind != value.Map && len(d.Path) != 2 || len(d.Path) == 2 && !d.Path[1].Named() {
		return false
	}
	seen := ""
	for _, other := range differences {
		name := other.Path.Top()
		if name == seen || name == d.Path.Top() {
			continue
		}
		seen = name
		// Of two that the configuration may both set, the one with the longer name is the copy.
		if len(name) >= len(d.Path.Top()) && (d.configured != evidence.No || other.configured != evidence.Yes) {
			continue
		}
		// A withheld value could be anything, so only its name can make it the original.
		if c.Planned.Field(name).Kind == value.Masked && !strings.Contains(d.Path.Top(), name) {
			continue
		}
		prior, planned := c.Prior.Field(name).At(d.Path[1:]), c.Planned.Field(name).At(d.Path[1:])
		if repeats(d.Prior, prior) && repeats(d.Planned, planned) && !value.Equal(prior, planned) || len(d.Path) == 1 && d.Planned.Kind == value.Unknown && planned.Contains(value.Unknown) {
			return true
		}
	}
	return false
}

func repeats(duplicate, original value.Value) bool {
	return value.Equal(duplicate, original) || duplicate.Unset() && original.Unset() || original.Kind == value.Masked
}

// demoteEmptiness drops the null-against-empty roots that old SDKs scatter beside a true cause,
// unless they alone keep the change from being proved spurious.
func demoteEmptiness(differences []Difference) {
	incidental := func(d Difference) bool {
		return d.Root && !d.Forces && d.Likeness.Kind == compare.Emptiness && d.configured != evidence.Yes && d.Verdict.Noise()
	}
	var strongest verdict.Verdict
	for _, d := range differences {
		if d.Root && !incidental(d) && rank(d.Judgement) > rank(Judgement{Verdict: strongest}) {
			strongest = d.Verdict
		}
	}
	for i, d := range differences {
		if incidental(d) && rank(Judgement{Verdict: strongest}) >= rank(d.Judgement) {
			differences[i].Root, differences[i].Judgement = false, Judgement{}
		}
	}
}
