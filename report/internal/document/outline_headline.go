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

// Answers follow the tally: who made the noise, and what is left open.
func (o *Outline) Answers() []string {
	answers := o.otherDrift()
	if o.Base != nil && len(o.Changes) > 0 {
		answers = append(answers, "Verdicts: "+o.verdictShares()+".")
	}
	answers = append(answers, o.charges()...)
	if unclassified := o.verdicts()[diagnose.Unknown]; unclassified > 0 {
		answers = append(answers, "The evidence is too thin to judge "+text.Count(unclassified, "change")+".")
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
	return []string{"Applying also overwrites drift in " + text.Series(atMost(names, mostInstances)) + "."}
}

// charges name who made the noise, providers first. Noise that is known, or that the base plans too, is no news,
// and a version that came after it must not get the blame.
func (o *Outline) charges() []string {
	var noise []*Change
	for i := range o.Changes {
		c := &o.Changes[i]
		isNews := !c.Known && c.Since != diagnose.SinceBase
		if isNews && o.causes.sourceOf[c].Verdict.Noise() {
			noise = append(noise, c)
		}
	}
	culpritOf := func(c *Change) string { return o.culprit(o.causes.sourceOf[c]) }
	var ofProviders, ofOthers []string
	for _, changes := range groups(noise, culpritOf) {
		sentence := culpritOf(changes[0]) + " " + charge(changes) + "."
		if o.causes.sourceOf[changes[0]].Origin == diagnose.ByProvider {
			ofProviders = append(ofProviders, sentence)
		} else {
			ofOthers = append(ofOthers, sentence)
		}
	}
	return append(ofProviders, ofOthers...)
}

// AllProved reports whether every verdict rests on proof. Only then may a report clear anyone.
func (o *Outline) AllProved() bool {
	return !slices.ContainsFunc(o.Changes, func(c Change) bool { return !c.Proved })
}

func (o *Outline) rulesOutNoise() bool {
	// A knock-on change that is a causing attribute follows from one that is not in the report, which may be noise.
	mayBeNoise := func(attribute *Change) bool {
		return attribute.Verdict != diagnose.Real && attribute.Verdict != diagnose.Drift
	}
	whole := len(o.Changes) > 0 && !o.Incomplete
	return whole && o.AllProved() && !slices.ContainsFunc(o.causes.sources, mayBeNoise)
}

// Caveat says which verdicts of real and drift are guesses, and offers the flag that rules an edit out. It may be
// empty.
func (o *Outline) Caveat() string {
	guesses := map[diagnose.Verdict]int{}
	for i := range o.Changes {
		// What the base plans too is not attributed to this reader's edit.
		if c := &o.Changes[i]; isGuess(c) && c.Since != diagnose.SinceBase {
			guesses[c.Verdict]++
		}
	}
	var edits, drift, offer string
	switch n := guesses[diagnose.Real]; {
	case n == 1:
		edits = "1 change looks like an edit"
	case n > 1:
		edits = fmt.Sprintf("%d changes look like edits", n)
	}
	switch n := guesses[diagnose.Drift]; {
	case n > 0 && edits != "":
		drift = fmt.Sprintf("%d like drift", n)
	case n == 1:
		drift = "1 change looks like drift"
	case n > 1:
		drift = fmt.Sprintf("%d changes look like drift", n)
	}
	if edits == "" && drift == "" {
		return ""
	}
	if edits != "" && !o.Unedited {
		offer = " If you made none, add `--unedited`."
	}
	return text.Join(" and ", edits, drift) + " (not proved)." + offer
}

func (o *Outline) culprit(c *Change) string {
	switch c.Origin {
	case diagnose.ByProvider:
		return InUnit(ProviderLabel(o.providerOf(c)), c.Unit)
	case diagnose.ByCore:
		return InUnit(ToolLabel(o.PlanOf(c.Unit))+" itself", c.Unit)
	case diagnose.ByConfig:
		return InUnit("The configuration", c.Unit)
	case "":
		return InUnit("The "+eitherSide, c.Unit)
	default:
		return InUnit("Something other than the provider", c.Unit)
	}
}

// charge says what a culprit did, or is suspected of.
func charge(changes []*Change) string {
	counts := map[diagnose.Verdict]int{}
	for _, c := range changes {
		counts[c.Verdict]++
	}
	var proved, suspected, following string
	if n := counts[diagnose.Spurious]; n > 0 {
		proved = "causes " + text.Count(n, "spurious change")
	}
	switch n := counts[diagnose.Suspect]; {
	case n > 0 && proved != "":
		suspected = fmt.Sprintf("is suspected of %d more", n)
	case n > 0:
		suspected = "is suspected of " + text.Count(n, "needless change")
	}
	if n := counts[diagnose.KnockOn]; n > 0 {
		following = "with " + text.Count(n, "knock-on change")
	}
	return text.Join(", ", text.Join(" and ", proved, suspected), following)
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
