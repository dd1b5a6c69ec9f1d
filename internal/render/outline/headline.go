package outline

import (
	"fmt"

	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/verdict"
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
	for _, v := range verdict.All {
		if counts[v] > 0 {
			shares = append(shares, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	return text.Join(": ", total, text.Join(", ", shares...)) + "."
}

func (o *Outline) verdicts() map[verdict.Verdict]int {
	counts := map[verdict.Verdict]int{}
	for _, c := range o.Changes {
		counts[c.Verdict]++
	}
	return counts
}

// Answers follow the tally: who made the noise, and what is left open.
func (o *Outline) Answers() []string {
	var noise []*document.Change
	for i := range o.Changes {
		if c := &o.Changes[i]; o.causes.rootOf[c].Verdict.Noise() {
			noise = append(noise, c)
		}
	}
	culpritOf := func(c *document.Change) string { return o.culprit(o.causes.rootOf[c]) }
	var answers, byOthers []string
	for _, changes := range groups(noise, culpritOf) {
		answer := culpritOf(changes[0]) + " " + charge(changes) + "."
		if o.causes.rootOf[changes[0]].Origin == verdict.Provider {
			answers = append(answers, answer)
		} else {
			byOthers = append(byOthers, answer)
		}
	}
	answers = append(answers, byOthers...)
	switch counts := o.verdicts(); {
	case counts[verdict.Unknown] > 0:
		answers = append(answers, "The evidence is too thin to judge "+text.Count(counts[verdict.Unknown], "change")+".")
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
		if root.Verdict == verdict.KnockOn {
			return true
		}
	}
	return false
}

func (o *Outline) culprit(c *document.Change) string {
	switch c.Origin {
	case verdict.Provider:
		return InUnit(Provider(o.providerOf(c)), c.Unit)
	case verdict.Core:
		return InUnit(Tool(o.PlanOf(c.Unit))+" itself", c.Unit)
	case verdict.Config:
		return InUnit("The configuration", c.Unit)
	default:
		return InUnit("Something other than the provider", c.Unit)
	}
}

func charge(changes []*document.Change) string {
	counts := map[verdict.Verdict]int{}
	for _, c := range changes {
		counts[c.Verdict]++
	}
	var proved, suspected, following string
	if n := counts[verdict.Spurious]; n > 0 {
		proved = "causes " + text.Count(n, "spurious change")
	}
	if n := counts[verdict.Suspect]; n > 0 && proved != "" {
		suspected = fmt.Sprintf("is suspected of %d more", n)
	} else if n > 0 {
		suspected = "is suspected of " + text.Count(n, "needless change")
	}
	if n := counts[verdict.KnockOn]; n > 0 {
		following = "with " + text.Count(n, "knock-on change")
	}
	return text.Join(", ", text.Join(" and ", proved, suspected), following)
}

// Danger says how much applying would destroy, or is empty.
func (o *Outline) Danger() string {
	destroyed, byNoise, noise := 0, 0, "noise"
	for i := range o.Changes {
		c := &o.Changes[i]
		if !c.Destroys() {
			continue
		}
		destroyed++
		switch o.causes.rootOf[c].Verdict {
		case verdict.Spurious:
			byNoise++
		case verdict.Suspect:
			byNoise, noise = byNoise+1, "what looks like noise"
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
