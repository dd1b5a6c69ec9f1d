package diagnose

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/alike"
	"github.com/tftrace/tftrace/report/internal/document"
)

// Rule is one explanation of a change: its name, its test of the evidence, what it could be mistaken for, and its advice.
type Rule struct {
	Cause document.Cause
	// Title says the cause in a few words.
	Title string
	// LookAlike is what else would leave the same evidence. It is empty where nothing would.
	LookAlike string
	Advice    Advice

	// root judges one root, and whole a change that has no states to compare. Either may be nil.
	root  func(change, *Difference) Judgement
	whole func(change) Judgement
}

// Advice is what to do about a cause. Its sentences may name {path}, {spelling}, {pin} and {tool}.
// Someone will follow it when the guess is wrong, so Text may lose them nothing that the next plan would not show.
type Advice struct {
	Text string
	// OrApply is offered only when applying destroys nothing and sets nothing off.
	OrApply string
	// Report asks for a bug report, and Ignore adds an ignore_changes block as the last resort.
	Report, Ignore bool
}

// The rules for a root. In each list the first that speaks wins.
var (
	// inputRules come before the proof gate: they explain a value before the provider has seen it.
	inputRules = []Rule{upstreamUnknown, unstableInput, upstreamChange}
	// editRules judge a root whose Config is not an earlier run's, however alike the two are.
	editRules = []Rule{dataValue, configEdit}
	// refreshRules judge a root whose prior is not what the state held.
	refreshRules = slices.Concat(shapeRules, []Rule{notReadBack, twoOwners, changedOutside, configEdit})
	// otherRules judge any other root.
	otherRules = slices.Concat(shapeRules, []Rule{
		upgradeGap, importGap, notHonoured, newDefault, inherited, editOrDrift, dataValue, configEdit,
	})
	// shapeRules go by the prior and the planned value alone.
	shapeRules = slices.Concat([]Rule{notCompared, plansUnknown, nullOrEmpty}, respellings, []Rule{emptyBlock})
)

// The rules for a whole change.
var (
	// actionRules judge a create, a read, a delete or a forget.
	actionRules = []Rule{
		added, editOrDrift, readSaysGone, deletedOutside,
		checkBlock, deferredRead, unstableInput, noValues,
		deposed, destroying, removed,
	}
	// reasonRules judge a replacement that no value forces.
	reasonRules = []Rule{tainted, requested, triggered}
	// invisibleRules judge an update whose states show no difference.
	invisibleRules = []Rule{sensitivityOnly, nullOrEmpty, invisibleUpdate, unexplained}
)

// Rules holds every rule by its cause.
var Rules = byCause(inputRules, refreshRules, otherRules, actionRules, reasonRules, invisibleRules,
	[]Rule{providerUpgrade, coreUpgrade, indexShift, ambiguousCall})

// Titles says each cause in a few words.
var Titles = func() map[document.Cause]string {
	titles := map[document.Cause]string{}
	for cause, rule := range Rules {
		titles[cause] = rule.Title
	}
	return titles
}()

// Advice returns what to do about the finding.
func (f Finding) Advice() Advice {
	if f.Cause == nullOrEmpty.Cause && f.Stage == document.AtPlan && f.Detail != nil && !f.Detail.Rendered {
		return plannedEmpty
	}
	return Rules[f.Cause].Advice
}

func byCause(lists ...[]Rule) map[document.Cause]Rule {
	rules := map[document.Cause]Rule{}
	for _, rule := range slices.Concat(lists...) {
		rules[rule.Cause] = rule
	}
	return rules
}

func (c change) judgeRoot(d *Difference) Judgement {
	d.recurring, d.edited = c.recurs(d), c.editedSinceWitness(d)
	if c.everyCharacterCounts(d) {
		d.Likeness = alike.Likeness{}
	}
	if j := c.firstToSpeak(inputRules, d); j.Verdict != "" {
		return j
	}
	if j := c.gate(rootProofs, d); j.Verdict != "" {
		return j
	}
	switch {
	case d.edited == evidence.Yes:
		return c.firstToSpeak(editRules, d)
	case d.refreshed == evidence.Yes:
		return c.firstToSpeak(refreshRules, d)
	default:
		return c.firstToSpeak(otherRules, d)
	}
}

func (c change) firstToSpeak(rules []Rule, d *Difference) Judgement {
	for _, rule := range rules {
		if j := rule.root(c, d); j.Verdict != "" {
			return rule.signed(j)
		}
	}
	return silent
}

func (c change) judgeWhole(rules []Rule) Judgement {
	for _, rule := range rules {
		if j := rule.whole(c); j.Verdict != "" {
			return rule.signed(j)
		}
	}
	return silent
}

// signed gives a judgement the rule's cause and, if it is a suspicion, the story in which it is wrong.
func (r Rule) signed(j Judgement) Judgement {
	j.Cause = cmp.Or(j.Cause, r.Cause)
	if j.Verdict == document.Suspect && r.LookAlike != "" {
		j.Why += " But " + r.LookAlike + " would look the same."
	}
	return j
}

// everyCharacterCounts reports whether a value is a secret, of which another case or spelling is another secret.
func (c change) everyCharacterCounts(d *Difference) bool {
	respelled := d.Likeness.Kind == alike.LetterCase || d.Likeness.Kind.Quantity()
	return respelled && c.marks().Overlaps(d.Path)
}
