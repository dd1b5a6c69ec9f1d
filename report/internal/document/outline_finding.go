package document

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
)

var origins = map[diagnose.Origin]string{
	diagnose.ByProvider:   "the provider",
	diagnose.ByCore:       "core, not the provider",
	diagnose.ByConfig:     "the configuration",
	diagnose.ByRemote:     "the remote object",
	diagnose.ByDependency: "a change upstream",
}

// callNames are the names of the stages in the plugin protocol.
var callNames = map[diagnose.Stage]string{
	diagnose.AtUpgrade: "UpgradeResourceState",
	diagnose.AtRead:    "ReadResource",
	diagnose.AtPlan:    "PlanResourceChange",
	diagnose.AtApply:   "ApplyResourceChange",
}

// eitherSide is who is suspected where the evidence cannot tell the provider's doing from the configuration's.
const eitherSide = "provider or the configuration"

// Heading follows a change's verdict: its cause in a few words, with a caveat if it may be noise after all.
func Heading(c *Change) string {
	if isGuess(c) {
		return text.Join(" ", c.Title, "(not proved)")
	}
	return c.Title
}

// isGuess reports whether a change is called meaningful without proof.
func isGuess(c *Change) bool {
	return !c.Proved && (c.Verdict == diagnose.Real || c.Verdict == diagnose.Drift)
}

// OriginSentence says whose doing a change is, since when, and whether it comes back. It is empty when none of that is
// known.
func OriginSentence(c *Change) string {
	var since, recurs string
	if came := c.CameWith; came != nil {
		since = fmt.Sprintf("came with %s %s", came.Of, came.To)
	}
	if c.Recurring {
		recurs = "came back after an apply"
	}
	who := origins[c.Origin]
	if c.Origin == "" && c.Verdict == diagnose.Suspect {
		who = "the " + eitherSide
	}
	return text.Join("; ", text.Join(", in ", who, callNames[c.Stage]), since, recurs)
}

// TargetSentence says how -target drew a change in, or is empty.
func TargetSentence(c *Change) string {
	steps := make([]string, len(c.TargetPath))
	for i, step := range c.TargetPath {
		steps[i] = "`" + string(step) + "`"
	}
	return text.Join(" needs ", steps...)
}

// ObjectName tells an object from the others of its unit.
func ObjectName(c *Change) string {
	if c.Deposed != "" {
		return fmt.Sprintf("%s (deposed %s)", c.Address, c.Deposed)
	}
	return string(c.Address)
}

// Others counts the instances that an entry stands for besides its own, or is empty.
func (e Entry) Others() string {
	if e.More == 0 {
		return ""
	}
	return "and " + text.Count(e.More, "more instance")
}

// Brief reports whether the finding needs no explanation: someone asked for it, and there is nothing to fix.
func (f Finding) Brief() bool { return brief(f.Change) }

func brief(c *Change) bool {
	return c.Verdict == diagnose.Real && !c.Recurring && c.Next.HCL == "" && c.Next.Command == "" && len(c.TargetPath) == 0
}

// ShowsValues reports whether the case gets its values spelled out. Otherwise each entry names its own paths.
func (c Case) ShowsValues() bool { return showsValues(c.Change) }

func showsValues(c *Change) bool {
	return !brief(c) && slices.ContainsFunc(causingAttributes(c.Attributes), func(attribute Attribute) bool {
		return slices.ContainsFunc(Differences([]Attribute{attribute}), Difference.HasValues)
	})
}

// effect is empty where it would only repeat the action.
func effect(c *Change) string {
	plainEdit := c.Verdict == diagnose.Real && !c.Recurring
	if plainEdit || c.Verdict == diagnose.Unknown {
		return ""
	}
	return c.Effect
}

// Effects returns what applying does: for each case where they differ, else once for all.
func (f Finding) Effects() (each []string, shared string) {
	each = make([]string, len(f.Cases))
	if !slices.ContainsFunc(f.Cases, func(c Case) bool { return effect(c.Change) != effect(f.Change) }) {
		return each, effect(f.Change)
	}
	for i, c := range f.Cases {
		each[i] = effect(c.Change)
	}
	return each, ""
}

// NextStep is empty for a finding that only waits for the evidence that the report's recipes get.
func (o *Outline) NextStep(f Finding) Advice {
	isRecipe := func(recipe Advice) bool { return recipe.Command == f.Next.Command }
	waitsForRecipe := f.Verdict == diagnose.Unknown && slices.ContainsFunc(o.Recipes, isRecipe)
	if f.Brief() || waitsForRecipe {
		return Advice{}
	}
	return f.Next
}

// Uniform reports whether all of the case's changes show the same values.
func (c Case) Uniform() bool {
	if len(c.Changes) == 1 {
		return true
	}
	first := Differences(c.Attributes)
	return !slices.ContainsFunc(c.Changes[1:], func(other *Change) bool {
		return !slices.EqualFunc(first, Differences(other.Attributes), func(a, b Difference) bool {
			return Literal(a.Prior) == Literal(b.Prior) && Literal(a.Planned) == Literal(b.Planned)
		})
	})
}

// Calls returns the provider calls that belong to the case's changes, but to no one of them for certain.
func (c Case) Calls() []Candidate {
	var calls []Candidate
	seen := map[string]bool{}
	for _, change := range c.Changes {
		for _, candidate := range change.Candidates {
			if !seen[candidate.Call] && len(candidate.Attributes) > 0 {
				seen[candidate.Call] = true
				calls = append(calls, candidate)
			}
		}
	}
	return calls
}

// UnmatchedSentence introduces a case's Calls.
func UnmatchedSentence(calls int) string {
	return text.Count(calls, "provider call") + " that the evidence cannot tie to one address:"
}

// DependencySentence names the changes that a change follows from, or is empty.
func DependencySentence(c *Change) string {
	names := make([]string, len(c.CausedBy))
	for i, cause := range c.CausedBy {
		names[i] = "`" + string(cause) + "`"
	}
	return text.Series(atMost(names, mostInstances))
}

// atMost counts the names past a bound in place of listing them.
func atMost(names []string, bound int) []string {
	if len(names) <= bound {
		return names
	}
	return append(names[:bound:bound], fmt.Sprintf("%d more", len(names)-bound))
}

// SharesSources reports whether all of the case's changes have their values written in the same places.
func (c Case) SharesSources() bool {
	sameSource := func(a, b Attribute) bool { return a.Location() == b.Location() }
	return !slices.ContainsFunc(c.Changes[1:], func(other *Change) bool {
		return !slices.EqualFunc(causingAttributes(c.Attributes), causingAttributes(other.Attributes), sameSource)
	})
}

// Differences returns the values that stand for the case. They have a source only if it holds for every change.
func (c Case) Differences() []Difference {
	differences := Differences(c.Attributes)
	if !c.SharesSources() {
		for i := range differences {
			differences[i].Source = nil
		}
	}
	return differences
}

// Edit spells out an entry that changes one shown scalar of one object, and is otherwise empty.
func (e Entry) Edit() string {
	changed := causingAttributes(e.Attributes)
	if len(changed) != 1 || e.More > 0 || transition(changed[0]) == "" {
		return ""
	}
	return withSource(changed[0].Path.String()+" "+transition(changed[0]), changed[0].Source)
}

// transition gives an attribute's two values, if both are scalars that may be shown.
func transition(a Attribute) string {
	isShort := func(v redact.Value) bool { return v.Scalar() || v.Unset() }
	if !isShort(a.Prior) || !isShort(a.Planned) {
		return ""
	}
	return Literal(a.Prior) + " → " + Literal(a.Planned)
}

func withSource(name string, source *config.Source) string {
	if source == nil {
		return name
	}
	return name + " (" + source.String() + ")"
}

// mostPaths is how many paths an entry names.
const mostPaths = 6

// Paths lists the attributes that cause the entry's change, each with its source.
func (e Entry) Paths() string {
	var paths []string
	for _, attribute := range causingAttributes(e.Attributes) {
		paths = append(paths, withSource(attribute.Path.String(), attribute.Source))
	}
	return strings.Join(atMost(paths, mostPaths), ", ")
}
