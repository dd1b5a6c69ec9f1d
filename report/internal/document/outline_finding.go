package document

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/text"
)

// This file has the words of a finding.

var origins = map[diagnose.Origin]string{
	diagnose.ByProvider:   "the provider",
	diagnose.ByCore:       "core, not the provider",
	diagnose.ByConfig:     "the configuration",
	diagnose.ByRemote:     "the remote object",
	diagnose.ByDependency: "a change of a dependency",
}

// callNames are the names of the stages in the plugin protocol.
var callNames = map[diagnose.Stage]string{
	diagnose.AtUpgrade: "UpgradeResourceState",
	diagnose.AtRead:    "ReadResource",
	diagnose.AtPlan:    "PlanResourceChange",
	diagnose.AtApply:   "ApplyResourceChange",
}

// VerdictLabel gives a change's verdict, with a caveat if it may be noise after all.
func VerdictLabel(c *Change) string {
	label := string(c.Verdict)
	if isGuess(c) {
		label += ", not proved"
	}
	if c.Recurring {
		label += ", came back after an apply"
	}
	return label
}

// isGuess reports whether a change is called meaningful without proof.
func isGuess(c *Change) bool {
	return !c.Proved && (c.Verdict == diagnose.Real || c.Verdict == diagnose.Drift)
}

// selfEvident are the causes that someone asked for, so that there is nothing to fix.
var selfEvident = []diagnose.Cause{
	diagnose.ConfigEdit, diagnose.BuiltInInput, diagnose.Added, diagnose.Removed, diagnose.Requested,
	diagnose.Destroying, diagnose.CheckBlock,
}

// Brief reports whether a change needs neither reasons nor a fix.
func (c *Change) Brief() bool {
	return c.Verdict == diagnose.Real && !c.Recurring && len(c.TargetPath) == 0 && slices.Contains(selfEvident, c.Cause)
}

// Heading names a finding's cause, and beside a base revision what it came with.
func (o *Outline) Heading(f Finding) string {
	return text.Join("; ", capitalised(f.Title), o.SinceLabel(f.Change))
}

func capitalised(words string) string {
	// A name from the configuration or the command line keeps its case.
	first, _, _ := strings.Cut(words, " ")
	if first == "" || strings.ContainsAny(first, "_.(") {
		return words
	}
	initial, size := utf8.DecodeRuneInString(words)
	return string(unicode.ToUpper(initial)) + words[size:]
}

// ProviderLabels names the providers that planned a finding's changes, each version once.
func (f Finding) ProviderLabels() string {
	var labels []string
	for _, same := range groups(f.Providers, ProviderLabel) {
		label := ProviderLabel(same[0])
		isOtherVersion := func(p Provider) bool { return p.Address == same[0].Address && p.Version != same[0].Version }
		if len(same) == 1 && slices.ContainsFunc(f.Providers, isOtherVersion) {
			label = InUnit(label, same[0].Unit)
		}
		labels = append(labels, label)
	}
	return strings.Join(aFew(labels), ", ")
}

// Culprit names whose doing a finding is. A provider that is not at fault is only named in passing.
func (o *Outline) Culprit(f Finding) string {
	isExpression := f.Proved && (f.SharedKey != "" || f.Cause == diagnose.UnstableInput)
	providers := f.ProviderLabels()
	if providers == ProviderLabel(Provider{}) {
		providers = "the provider"
	}
	switch {
	case f.Origin == diagnose.ByCore:
		return ToolLabel(o.PlanOf(f.Unit)) + " itself, not " + providers
	case f.Origin == diagnose.ByConfig && (f.Verdict.Noise() || isExpression):
		return "your configuration, not " + providers
	case f.Origin == "" && f.Verdict == diagnose.Suspect:
		return "your configuration or " + providers
	default:
		return f.ProviderLabels()
	}
}

// OriginSentence says whose doing a change is, since when, and whether it comes back. It is empty when none of that is
// known.
func OriginSentence(c *Change) string {
	var since, recurs string
	if came := c.CameWith; came != nil {
		since = fmt.Sprintf("came with %s %s", came.Of, came.To)
		if came.Of == diagnose.ByProvider && !c.Bisected {
			since = fmt.Sprintf("came between provider %s and %s", came.From, came.To)
		}
	}
	if c.Recurring {
		recurs = "came back after an apply"
	}
	who := origins[c.Origin]
	if c.Origin == "" && c.Verdict == diagnose.Suspect {
		who = "the provider or the configuration"
	}
	return text.Join("; ", text.Join(", in ", who, callNames[c.Stage]), since, recurs)
}

// targetSentence says how -target drew a change in, or is empty.
func targetSentence(c *Change) string { return text.Join(" needs ", asCode(c.TargetPath)...) }

// dependencySentence names the changes that a change follows from, or is empty.
func dependencySentence(c *Change) string { return text.Series(aFew(asCode(c.CausedBy))) }

func asCode[Name ~string](names []Name) []string {
	marked := make([]string, len(names))
	for i, name := range names {
		marked[i] = "`" + string(name) + "`"
	}
	return marked
}

// Paragraph is a labelled part of a finding.
type Paragraph struct {
	Label string
	Advice
}

// Writer gives out the paragraphs of findings, and refers back to one that it has given before.
type Writer struct {
	// Verbose asks for all the reasoning, and every way to end a change.
	Verbose bool
	// given holds where each label and text first stood.
	given map[[2]string]givenParagraph
}

type givenParagraph struct {
	Advice
	number int
}

// Reasons returns what a finding's verdict rests on, and what applying it does.
func (w *Writer) Reasons(f Finding) []Paragraph {
	why, origin := f.Why, OriginSentence(f.Change)
	effectOf := func(c Case) string { return c.Caution }
	switch {
	case w.Verbose && !f.Brief():
		effectOf = func(c Case) string { return c.Effect }
	case f.Brief() || valuesShowCause(f.Change):
		why, origin = "", ""
	default:
		why, origin = falsePositive.ReplaceAllString(why, ""), ""
	}
	paragraphs := []Paragraph{
		{"Why", Advice{Text: why}},
		{"Note", Advice{Text: strings.Join(f.Notes, " ")}},
		{"Origin", Advice{Text: origin}},
		{"Follows", Advice{Text: dependencySentence(f.Change)}},
		{"Drawn in by `-target`", Advice{Text: targetSentence(f.Change)}},
	}
	for _, cases := range groups(f.Cases, effectOf) {
		effect := effectOf(cases[0])
		if effect != "" && len(cases) < len(f.Cases) {
			names := asCode([]string{ObjectName(cases[0].Change)})
			if count, _ := CountChanges(cases); count > 1 {
				names = append(names, fmt.Sprintf("%d more", count-1))
			}
			effect = "(" + text.Series(names) + ") " + effect
		}
		paragraphs = append(paragraphs, Paragraph{"Effect", Advice{Text: effect}})
	}
	return w.once(f, paragraphs...)
}

// falsePositive matches what else would leave the same evidence. In a short report the verdict says that much.
var falsePositive = regexp.MustCompile(` But .*? would look the same\.`)

// plainCauses have titles that say all that their reasons would.
var plainCauses = []diagnose.Cause{diagnose.EmptyBlock, diagnose.NotReadBack, diagnose.ChangedOutside}

// valuesShowCause reports whether the title and the two values are all the evidence that there is.
func valuesShowCause(c *Change) bool {
	isPlainGuess := !c.Proved && c.SharedKey == "" && c.CameWith == nil && !c.Recurring && len(c.Attributes) > 0
	return isPlainGuess && (slices.Contains(plainCauses, c.Cause) || (c.Verdict.Noise() && c.Attributes[0].Equivalent))
}

// Fixes returns the one thing that ends a finding, and what it is if its verdict is wrong.
func (w *Writer) Fixes(f Finding) []Paragraph {
	var fix, lastResort, otherwise Advice
	if !f.Brief() {
		fix = f.forAll(func(c *Change) Advice { return c.Next })
	}
	if w.Verbose {
		lastResort = f.forAll(func(c *Change) Advice { return c.LastResort })
	}
	if f.Otherwise != nil {
		otherwise = f.forAll(w.otherwise)
	}
	return w.once(f,
		Paragraph{"Fix", fix}, Paragraph{"Last resort", lastResort}, Paragraph{assumption(f.Change), otherwise})
}

func assumption(c *Change) string {
	if c.Verdict == diagnose.Drift {
		return "If nobody changed it"
	}
	return "If you did not edit it"
}

func (w *Writer) otherwise(c *Change) Advice {
	if c.Otherwise == nil {
		return Advice{}
	}
	advice := c.Otherwise.Next
	if !w.Verbose && c.Otherwise.Short != "" {
		advice = Advice{Text: c.Otherwise.Short}
	}
	advice.Text = text.Join(". ", c.Otherwise.Title, advice.Text)
	return advice
}

// forAll returns the advice of a finding's first change, which names that change's path and value.
func (f Finding) forAll(adviceOf func(*Change) Advice) Advice {
	advice := adviceOf(f.Change)
	differs := func(c Case) bool { return adviceOf(c.Change) != advice }
	if advice.Text != "" && f.SharedKey == "" && slices.ContainsFunc(f.Cases, differs) {
		advice.Text += " Likewise for the others."
	}
	return advice
}

// leastRepeated is the length from which a reference to a paragraph is easier to read than the paragraph again.
const leastRepeated = 40

func (w *Writer) once(f Finding, paragraphs ...Paragraph) []Paragraph {
	if w.given == nil {
		w.given = map[[2]string]givenParagraph{}
	}
	paragraphs = slices.DeleteFunc(paragraphs, func(p Paragraph) bool { return p.Advice == Advice{} })
	for i, paragraph := range paragraphs {
		key := [2]string{paragraph.Label, paragraph.Text}
		earlier, isGiven := w.given[key]
		if !isGiven || len(paragraph.Text) < leastRepeated {
			w.given[key] = givenParagraph{paragraph.Advice, f.Number}
			continue
		}
		reference := "as above"
		if earlier.number > 0 {
			reference = "as for " + strconv.Itoa(earlier.number)
		}
		if earlier.Advice == paragraph.Advice {
			paragraphs[i].Advice = Advice{Text: reference + "."}
		} else {
			paragraphs[i].Text = reference + ", with:"
		}
	}
	return paragraphs
}

// For completes a step's sentence, with the words for what it serves and the types of those resources.
func (s Step) For(subject string, types ...string) Advice {
	s.Links = linksFor(s.Provider, types)
	s.Text = string(s.Purpose) + " " + subject + ", " + s.Text
	return s.Advice
}

var purposes = []Purpose{ToPatch, ToConfirm, ToReport}

// Steps returns each step of the findings once, with the numbers of those that it serves.
// It leaves out one that the report's recipes give and, unless all are wanted, a bug report that is yet to be
// confirmed.
func (o *Outline) Steps(findings []Finding, all bool) []Advice {
	type use struct {
		Step
		number       int
		resourceType string
	}
	var uses []use
	for _, f := range findings {
		for _, step := range f.Steps {
			isRecipe := slices.ContainsFunc(o.Recipes, func(recipe Advice) bool {
				return recipe.Command == step.Command
			})
			isEarly := step.Purpose == ToReport && !f.Proved && !f.Recurring && f.CameWith == nil
			if !isRecipe && (all || !isEarly) {
				uses = append(uses, use{f.inEveryUnit(step), f.Number, f.Address.Config().Type()})
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int {
		return slices.Index(purposes, a.Purpose) - slices.Index(purposes, b.Purpose)
	})
	var steps []Advice
	for _, same := range groups(uses, func(u use) Step { return u.Step }) {
		numbers, types := make([]string, len(same)), make([]string, len(same))
		for i, u := range same {
			numbers[i], types[i] = strconv.Itoa(u.number), u.resourceType
		}
		if len(o.Findings) == 1 {
			numbers = []string{"it"}
		}
		steps = append(steps, same[0].For(text.Series(atMost(numbers, mostGone)), types...))
	}
	return steps
}

// inEveryUnit says so where other units need a step with a command of their own.
func (f Finding) inEveryUnit(step Step) Step {
	hasOwnCommand := func(other Step) bool { return other.Purpose == step.Purpose && other.Command != step.Command }
	units := map[string]bool{}
	for _, c := range f.Cases {
		for _, change := range c.Changes {
			if change.Unit != f.Unit && slices.ContainsFunc(change.Steps, hasOwnCommand) {
				units[change.Unit] = true
			}
		}
	}
	if words, leadsToCommand := strings.CutSuffix(step.Text, ":"); leadsToCommand && len(units) > 0 {
		step.Text = words + " (and likewise in " + text.Count(len(units), "more unit") + "):"
	}
	return step
}

// AllAdvice returns all that a change's reader may do, for a report of that change alone.
func (c *Change) AllAdvice() []Advice {
	all := []Advice{c.Next, c.LastResort}
	if c.LastResort.Text != "" {
		all[1].Text = "As a last resort, " + c.LastResort.Text
	}
	for _, step := range c.Steps {
		all = append(all, step.For("it", c.Address.Config().Type()))
	}
	return all
}
