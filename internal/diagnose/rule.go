package diagnose

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
)

// Rule is one explanation of a change: its name, its test of the evidence, what it could be mistaken for, and its advice.
type Rule struct {
	Cause Cause
	// Title says the cause in a few words, and Guess does so for a verdict of real that is not proved.
	Title, Guess string
	// LookAlike is what else would leave the same evidence. It is empty where nothing would.
	LookAlike string
	Advice    Advice

	// root judges one root, and whole a change that has no states to compare. Either may be nil.
	root  func(change, *Difference) Judgement
	whole func(change) Judgement
}

// The rules for a root. In each list the first that speaks wins.
var (
	// inputRules come before the proof gate: they explain a value before the provider has seen it.
	inputRules = []Rule{upstreamUnknown, unstableInput, upstreamChange, upstreamDrift}
	// editRules judge a root that an earlier run shows to be edited, however alike the two values are.
	editRules = []Rule{dataValue, inherited, configEdit}
	// refreshRules judge a root whose prior is not what the state held.
	refreshRules = slices.Concat(shapeRules, []Rule{
		expandedShorthand, notReadBack, twoOwners, recurringDrift, changedOutside, addedOrDropped, configEdit,
	})
	// otherRules judge any other root. Where an edit is ruled out, none is left over after notHonoured.
	otherRules = slices.Concat([]Rule{builtInInput}, shapeRules, []Rule{
		upgradeGap, importGap, changedOutside, inherited, newDefault, providerUpgrade, apiDefault, notHonoured,
		addedOrDropped, editOrDrift, dataValue, configEdit,
	})
	// shapeRules go by the prior and the planned value alone.
	shapeRules = slices.Concat([]Rule{notCompared, plansUnknown, nullOrEmpty}, respellings, []Rule{emptyBlock})
)

// The rules for a whole change.
var (
	// actionRules judge a create, a read, a delete or a forget.
	actionRules = []Rule{
		notInState, added, editOrDrift, twoOwners, readSaysGone, deletedOutside,
		checkBlock, deferredRead, unstableInput, noValues,
		deposed, destroying, removed,
	}
	// reasonRules judge a replacement that no value forces.
	reasonRules = []Rule{taintedAgain, tainted, requested, triggered}
	// invisibleRules judge an update whose states show no difference.
	invisibleRules = []Rule{sensitivityOnly, nullOrEmpty, invisibleUpdate, unexplained}
)

// Rules holds every rule by its cause.
var Rules = byCause(inputRules, refreshRules, otherRules, actionRules, reasonRules, invisibleRules,
	[]Rule{coreUpgrade, indexShift, cutShort, ambiguousCall})

// Title says the finding's cause in a few words.
func (f Finding) Title() string {
	rule := Rules[f.Cause]
	if f.Verdict == Real && !f.Proved {
		return cmp.Or(rule.Guess, rule.Title)
	}
	return rule.Title
}

func byCause(lists ...[]Rule) map[Cause]Rule {
	rules := map[Cause]Rule{}
	for _, rule := range slices.Concat(lists...) {
		rules[rule.Cause] = rule
	}
	return rules
}

func (c change) judgeRoot(d *Difference) Judgement {
	d.recurring, d.computed = c.recurs(d), c.liesInComputed(d)
	d.edited, d.cameWithEdit = c.wasEdited(d), c.onlyHeadPlans(d)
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
	case d.edited == evidence.Yes || d.cameWithEdit:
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

// signed gives a judgement the rule's cause and, if it is a guess, the story in which it is wrong.
func (r Rule) signed(j Judgement) Judgement {
	j.Cause = cmp.Or(j.Cause, r.Cause)
	isGuess := !j.Proved && j.Verdict != Unknown && j.Verdict != KnockOn
	if isGuess && r.LookAlike != "" {
		j.Why += " But " + r.LookAlike + " would look the same."
	}
	return j
}

// everyCharacterCounts reports whether a value is a secret, of which another case or spelling is another secret.
func (c change) everyCharacterCounts(d *Difference) bool {
	respelled := slices.ContainsFunc(d.Likeness.Kinds, alike.Kind.AltersSecret)
	return respelled && c.marks().Overlaps(d.Path)
}
