package document

import (
	"fmt"

	"github.com/tftrace/tftrace/internal/text"
)

// Tally is a report's first line: how many changes there are of each verdict.
func (o *Outline) Tally() string {
	total := text.Count(len(o.Changes), "change")
	if len(o.Changes) == 0 {
		total = "No changes"
	}
	if o.Only != "" {
		total += " of provider " + o.Only
	}
	switch {
	case o.Incomplete && len(o.Changes) == 0:
		return "The plan is incomplete, so what it would change is not known."
	case o.Incomplete:
		total = "The plan is incomplete. It got as far as " + total
	}
	counts := o.verdicts()
	var shares []string
	for _, v := range Verdicts {
		if counts[v] > 0 {
			shares = append(shares, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	return text.Join(": ", total, text.Join(", ", shares...)) + "."
}

func (o *Outline) verdicts() map[Verdict]int {
	counts := map[Verdict]int{}
	for _, c := range o.Changes {
		counts[c.Verdict]++
	}
	return counts
}

// Answers follow the tally: who made the noise, and what is left open.
func (o *Outline) Answers() []string {
	var noise []*Change
	for i := range o.Changes {
		if c := &o.Changes[i]; o.causes.rootOf[c].Verdict.Noise() {
			noise = append(noise, c)
		}
	}
	culpritOf := func(c *Change) string { return o.culprit(o.causes.rootOf[c]) }
	var answers, byOthers []string
	for _, changes := range groups(noise, culpritOf) {
		answer := culpritOf(changes[0]) + " " + charge(changes) + "."
		if o.causes.rootOf[changes[0]].Origin == ByProvider {
			answers = append(answers, answer)
		} else {
			byOthers = append(byOthers, answer)
		}
	}
	answers = append(answers, byOthers...)
	switch counts := o.verdicts(); {
	case counts[Unknown] > 0:
		answers = append(answers, "The evidence is too thin to judge "+text.Count(counts[Unknown], "change")+".")
	case len(noise) == 0 && len(o.Changes) > 0 && !o.Incomplete && !o.hasLooseKnockOn():
		answers = append(answers, "Nothing here is noise.")
	}
	if o.Omitted > 0 {
		answers = append(answers, "`--provider` left out "+text.Count(o.Omitted, "change")+" of other providers.")
	}
	return answers
}

// hasLooseKnockOn reports whether a change follows from one that is not in the report, and so may follow from noise.
func (o *Outline) hasLooseKnockOn() bool {
	for _, root := range o.causes.roots {
		if root.Verdict == KnockOn {
			return true
		}
	}
	return false
}

func (o *Outline) culprit(c *Change) string {
	switch c.Origin {
	case ByProvider:
		return InUnit(ProviderLabel(o.providerOf(c)), c.Unit)
	case ByCore:
		return InUnit(ToolLabel(o.PlanOf(c.Unit))+" itself", c.Unit)
	case ByConfig:
		return InUnit("The configuration", c.Unit)
	default:
		return InUnit("Something other than the provider", c.Unit)
	}
}

// charge says what a culprit did, or is suspected of.
func charge(changes []*Change) string {
	counts := map[Verdict]int{}
	for _, c := range changes {
		counts[c.Verdict]++
	}
	var proved, suspected, following string
	if n := counts[Spurious]; n > 0 {
		proved = "causes " + text.Count(n, "spurious change")
	}
	switch n := counts[Suspect]; {
	case n > 0 && proved != "":
		suspected = fmt.Sprintf("is suspected of %d more", n)
	case n > 0:
		suspected = "is suspected of " + text.Count(n, "needless change")
	}
	if n := counts[KnockOn]; n > 0 {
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
		switch o.causes.rootOf[c].Verdict {
		case Spurious:
			byNoise++
		case Suspect:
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
