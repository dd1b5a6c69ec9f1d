package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// deed is how the first line tells of one kind of state change. Its sentence takes a count of the noun.
type deed struct {
	kind           evidence.StateChangeKind
	sentence, noun string
}

// deeds are in the order of a report: what can surprise comes first.
var deeds = []deed{
	{evidence.Drifted, "finds drift in %s", "object"},
	{evidence.Invoked, "invokes %s", "action"},
	{evidence.Imported, "imports %s", "object"},
	{evidence.Moved, "moves %s", "object"},
	{evidence.OutputChanged, "changes %s", "output"},
}

// StateChangesByKind returns a list for each kind that the plan has.
func (o *Outline) StateChangesByKind() [][]StateChange {
	position := func(changes []StateChange) int {
		return slices.IndexFunc(deeds, func(d deed) bool { return d.kind == changes[0].Kind })
	}
	listed := slices.DeleteFunc(slices.Clone(o.StateChanges), StateChange.isOldOrExplained)
	lists := groups(listed, func(c StateChange) evidence.StateChangeKind { return c.Kind })
	slices.SortFunc(lists, func(a, b []StateChange) int { return position(a) - position(b) })
	return lists
}

func (o *Outline) stateDeeds() string {
	counts := map[evidence.StateChangeKind]int{}
	for _, c := range o.StateChanges {
		if !c.isOldOrExplained() {
			counts[c.Kind]++
		}
	}
	var done []string
	for _, d := range deeds {
		if counts[d.kind] > 0 {
			done = append(done, fmt.Sprintf(d.sentence, text.Count(counts[d.kind], d.noun)))
		}
	}
	return cmp.Or(text.Series(done), "finds no new outside change")
}

// isOldOrExplained reports whether it is drift that a report only sums up.
func (c StateChange) isOldOrExplained() bool { return c.Kind == evidence.Drifted && !c.IsNewDrift() }

var explanationWords = map[diagnose.Explanation]string{
	diagnose.Normalised:       "normalised",
	diagnose.OnlyComputed:     "computed by the provider",
	diagnose.MaskedByAPI:      "masked by the API",
	diagnose.ManagedElsewhere: "set by another resource",
}

// uncountedDrift says what else the refresh changed, in at most one sentence for each mode of plan.
func (o *Outline) uncountedDrift() (sentences []string) {
	var reasons, names []string
	count := 0
	for _, c := range o.StateChanges {
		if !c.isOldOrExplained() {
			continue
		}
		count++
		if c.Known {
			reasons = append(reasons, "in the baseline")
		}
		for _, explanation := range c.Explanations {
			reasons = append(reasons, explanationWords[explanation])
		}
	}
	if count > 0 {
		slices.Sort(reasons)
		because := cmp.Or(strings.Join(slices.Compact(reasons), ", "), "no other value")
		sentences = append(sentences,
			fmt.Sprintf("Not counted: the refresh of %s (%s).", text.Count(count, "object"), because))
	}
	for _, c := range o.UnplannedDrift {
		names = append(names, InUnit("`"+c.Address+"`", c.Unit)+" (`"+c.Attributes[0].Path.String()+"`)")
	}
	if len(names) > 0 {
		sentences = append(sentences, "Changed outside Terraform, with nothing planned: "+text.Series(aFew(names))+".")
	}
	return sentences
}

// StateHeading stands above the state changes.
func (o *Outline) StateHeading() string {
	if len(o.Changes) == 0 {
		return "In the plan"
	}
	return "Also in the plan"
}

// Name says what a state change is about.
func (c StateChange) Name() string { return InUnit(text.Join(" → ", c.From, c.Address), c.Unit) }

// Detail lists the paths that differ, each with its values where they are short and may be shown.
func (c StateChange) Detail() string {
	var parts []string
	for _, a := range c.Attributes {
		if c.Kind == evidence.Drifted && len(a.Path) == 0 && a.Planned.Unset() {
			return "deleted"
		}
		values := ""
		if (a.Prior.Scalar() || a.Prior.Unset()) && (a.Planned.Scalar() || a.Planned.Unset()) {
			values = Difference{Attribute: a}.Transition(shortValue)
		}
		if part := text.Join(" ", a.Path.String(), values); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(atMost(parts, mostPaths), ", ")
}
