package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
)

// Tally is a report's first line: how many changes there are of each verdict or, beside a base revision, what they came
// with.
func (o *Outline) Tally() string {
	if len(o.Changes) == 0 {
		return o.withoutChanges()
	}
	total := text.Count(len(o.Changes), "change") + o.ofProvider()
	if o.Excerpt {
		total += " in an excerpt of a plan"
	}
	if o.Incomplete {
		total = "The plan is incomplete. It got as far as " + total
	}
	if o.Base != nil {
		return total + ": " + o.sinceShares() + "."
	}
	return total + ": " + o.verdictShares() + "."
}

// withoutChanges says "No changes" only of a whole plan that does nothing at all.
func (o *Outline) withoutChanges() string {
	switch {
	case o.ApplyOnly:
		return "The input holds an apply without its plan, so the changes are not known."
	case o.Incomplete:
		return "The plan is incomplete, so what it would change is not known."
	case len(o.StateChanges) > 0 && o.Excerpt:
		return "This excerpt of a plan " + o.stateDeeds() + "."
	case len(o.StateChanges) > 0:
		return "The plan " + o.stateDeeds() + "."
	case o.Excerpt:
		return "This excerpt of a plan holds no change" + o.ofProvider() + "; the whole plan may."
	default:
		return "No changes" + o.ofProvider() + "."
	}
}

func (o *Outline) ofProvider() string {
	if o.Only == "" {
		return ""
	}
	return " of provider " + o.Only
}

func (o *Outline) verdictShares() string {
	counts := o.verdicts()
	var shares []string
	for _, v := range diagnose.Verdicts {
		if counts[v] > 0 {
			shares = append(shares, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	if len(o.Known) > 0 {
		shares = append(shares, fmt.Sprintf("%d known", len(o.Known)))
	}
	return strings.Join(shares, ", ")
}

// verdicts counts the changes that the baseline does not hold.
func (o *Outline) verdicts() map[diagnose.Verdict]int {
	counts := map[diagnose.Verdict]int{}
	for i := range o.Changes {
		if c := &o.Changes[i]; !c.Known {
			counts[c.Verdict]++
		}
	}
	return counts
}

// Answers follow the tally: what else applying does, and what is left open.
func (o *Outline) Answers() []string {
	answers := slices.Concat(o.rejectionSentences(), o.otherDrift(), o.uncountedDrift())
	if o.Base != nil && len(o.Changes) > 0 {
		answers = append(answers, "Verdicts: "+o.verdictShares()+".")
	}
	if o.rulesOutNoise() {
		answers = append(answers, "Nothing here is noise.")
	}
	if o.Omitted > 0 {
		answers = append(answers, "`--provider` left out "+text.Count(o.Omitted, "change")+" of other providers.")
	}
	return answers
}

// otherDrift names the drift in changes that have another verdict, in one sentence or none.
func (o *Outline) otherDrift() []string {
	var names []string
	for i := range o.Changes {
		if c := &o.Changes[i]; c.AlsoDrifted() {
			paths := strings.Join(atMost(c.Drifted, mostPaths), ", ")
			names = append(names, InUnit("`"+ObjectName(c)+"`", c.Unit)+" (`"+paths+"`)")
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{"Applying also overwrites drift in " + text.Series(aFew(names)) + "."}
}

// AllProved reports whether every verdict rests on proof. Only then may a report clear anyone.
func (o *Outline) AllProved() bool {
	return len(o.Rejections) == 0 && !slices.ContainsFunc(o.Changes, func(c Change) bool { return !c.Proved })
}

func (o *Outline) rulesOutNoise() bool {
	// A knock-on change at the top of a tree follows from one that is not in the report, which may be noise.
	// A shared cause, such as timestamp(), is real and comes back in every plan all the same.
	mayBeNoise := func(c *Change) bool {
		return (c.Verdict != diagnose.Real && c.Verdict != diagnose.Drift) || c.SharedKey != ""
	}
	whole := len(o.Changes) > 0 && !o.Incomplete
	return whole && o.AllProved() && !slices.ContainsFunc(o.causes.sources, mayBeNoise)
}

// UneditedOffer names the flag that rules an edit out, where that may change a verdict. Nothing else names it.
func (o *Outline) UneditedOffer() string {
	mayBeNoEdit := func(f Finding) bool {
		hasValues := f.Verdict == diagnose.Unknown && (f.Otherwise != nil || f.Cases[0].HasValues())
		looksEdited := f.Verdict == diagnose.Real && !f.Proved && f.SharedKey == "" &&
			f.Cause != diagnose.UnstableInput && f.Cause != diagnose.ImportMismatch
		// What the base plans too is not attributed to this reader's edit.
		return (hasValues || looksEdited) && f.Since != diagnose.SinceBase
	}
	if o.Unedited || !slices.ContainsFunc(o.Findings, mayBeNoEdit) {
		return ""
	}
	return "If nothing was edited since the last apply, add `--unedited`."
}

// Danger says how much applying would destroy, or is empty.
func (o *Outline) Danger() string {
	var destroyed, byNoise int
	noise := "noise"
	for i := range o.Changes {
		c := &o.Changes[i]
		if !c.Destroys() {
			continue
		}
		destroyed++
		switch o.causes.sourceOf[c].Verdict {
		case diagnose.Spurious:
			byNoise++
		case diagnose.Suspect:
			byNoise++
			noise = "what looks like noise"
		}
	}
	sentence := "Applying destroys " + text.Count(destroyed, "object")
	switch {
	case destroyed == 0:
		return ""
	case byNoise == 0:
		return sentence + "."
	case byNoise == destroyed:
		return fmt.Sprintf("%s because of %s.", sentence, noise)
	default:
		return fmt.Sprintf("%s, %d of them because of %s.", sentence, byNoise, noise)
	}
}
