package diagnose

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
)

// Rule is all that is known of one cause. To add a cause, declare a Rule, put it in a list below,
// and give it a row in docs/causes.md.
type Rule struct {
	Cause Cause
	// Title names the cause in a few words. UnprovedTitle replaces it for a verdict of real that is not proved.
	Title, UnprovedTitle string
	// FalsePositive is what else would leave the same evidence, such as "an edit of a password" for letter case.
	// It is empty where nothing would.
	FalsePositive string
	// Advice is for the user, ProviderFix for the provider's maintainer, and Remedy for the commands.
	Advice      Advice
	ProviderFix ProviderFix
	Remedy      Remedy

	// atPlan replaces Advice and ProviderFix when the provider's plan made the value differ.
	atPlan *variant
	// matchAttribute tests one causing attribute, and matchChange a change that has no states to compare.
	// Either may be nil.
	matchAttribute func(change, *Difference) Result
	matchChange    func(change) Result
}

// variant is the part of a Rule that may depend on the stage, or on what the rule found. An empty Title or ProviderFix
// leaves the rule's own.
type variant struct {
	Title       string
	Advice      Advice
	ProviderFix ProviderFix
	Remedy      Remedy
}

// The rules for a causing attribute. In each list the first that matches wins.
var (
	// inputRules run before the proof gate: they explain a value that differed before the provider saw it.
	inputRules = []Rule{dependencyUnknown, unstableInput, dependencyChange, dependencyDrift}
	// editRules classify an attribute that an earlier run shows to be edited, even if the values are equivalent.
	editRules = []Rule{dataValue, inherited, fileHash, configEdit}
	// refreshRules classify a causing attribute whose prior is not what the state held.
	refreshRules = slices.Concat(shapeRules, []Rule{
		lostDefaults, expandedShorthand, twoOwners, removedByApply, readElsewhere, apiRewrites, providerDrops,
		notReadBack, importMismatch, recurringDrift, readOtherwise, changedOutside, addedOrDropped, configEdit,
	})
	// otherRules classify any other causing attribute. Where an edit is ruled out, none is left over after notHonoured.
	otherRules = slices.Concat([]Rule{builtInInput}, shapeRules, []Rule{
		upgradeGap, importGap, changedOutside, inherited, newDefault, importMismatch, providerUpgrade, sameObject,
		fileHash, movedTrigger, readElsewhere, apiRewrites, providerDrops, apiDefault, notHonoured,
		addedOrDropped, editOrDrift, dataValue, configEdit,
	})
	// shapeRules go by the prior and the planned value alone.
	shapeRules = slices.Concat([]Rule{notCompared, plansUnknown, nullOrEmpty, tradedValues, lineEnds},
		normalisationRules, []Rule{emptyBlock})
)

// The rules for a whole change.
var (
	// actionRules classify a create, a read, a delete or a forget.
	actionRules = []Rule{
		notInState, added, editOrDrift, twoOwners, removedByApply, readSaysGone, deletedOutside,
		checkBlock, deferredRead, unstableInput, noValues,
		deposed, destroying, removed,
	}
	// reasonRules classify a replacement that no value forces.
	reasonRules = []Rule{taintedAgain, tainted, requested, triggered}
	// invisibleRules classify an update whose states show no difference.
	invisibleRules = []Rule{sensitivityOnly, nullOrEmpty, invisibleUpdate, unexplained}
)

// Rules holds every rule by its cause.
var Rules = byCause(inputRules, editRules, refreshRules, otherRules, actionRules, reasonRules, invisibleRules,
	[]Rule{coreUpgrade, notRefreshed, indexShift, cutShort, ambiguousCall, forcedThoughEqual, plannedOtherwise})

// Rule returns the rule of the result's cause, as it applies at the result's stage.
func (r Result) Rule() Rule {
	rule := Rules[r.Cause]
	if r.Stage == AtPlan && rule.atPlan != nil {
		rule.Advice, rule.ProviderFix = rule.atPlan.Advice, rule.atPlan.ProviderFix
	}
	if v := r.variant; v != nil {
		rule.Title, rule.UnprovedTitle = cmp.Or(v.Title, rule.Title), ""
		rule.Advice, rule.ProviderFix, rule.Remedy = v.Advice, cmp.Or(v.ProviderFix, rule.ProviderFix), v.Remedy
	}
	return rule
}

// Title says the finding's cause in a few words.
func (f Finding) Title() string {
	rule := f.Rule()
	if f.Verdict == Real && !f.Proved {
		return cmp.Or(rule.UnprovedTitle, rule.Title)
	}
	return rule.Title
}

func byCause(lists ...[]Rule) map[Cause]Rule {
	rules := map[Cause]Rule{}
	for _, rule := range slices.Concat(lists...) {
		// A rule without a title is only another test for a cause.
		if rule.Title != "" {
			rules[rule.Cause] = rule
		}
	}
	return rules
}

func (c change) classifyAttribute(d *Difference) Result {
	d.recurring, d.computed = c.recurs(d), c.liesInComputed(d)
	d.edited, d.cameWithEdit = c.wasEdited(d), c.onlyHeadPlans(d)
	if c.everyCharacterCounts(d) {
		d.Equivalence = alike.Equivalence{}
	}
	d.blanked = c.priorMayBeBlanked(d)
	if j := c.firstMatch(inputRules, d); j.Verdict != "" {
		return j
	}
	if j := c.gate(attributeProofs, d); j.Verdict != "" {
		return j
	}
	switch {
	case d.edited == evidence.Yes || d.cameWithEdit:
		return c.firstMatch(editRules, d)
	case d.refreshed == evidence.Yes:
		return c.firstMatch(refreshRules, d)
	default:
		return c.firstMatch(otherRules, d)
	}
}

func (c change) firstMatch(rules []Rule, d *Difference) Result {
	for _, rule := range rules {
		if j := rule.matchAttribute(c, d); j.Verdict != "" {
			return rule.label(j)
		}
	}
	return noMatch
}

func (c change) classifyChange(rules []Rule) Result {
	for _, rule := range rules {
		if j := rule.matchChange(c); j.Verdict != "" {
			return rule.label(j)
		}
	}
	return noMatch
}

// label sets j.Cause. For an unproved verdict it also appends the rule's known false positive to j.Why.
func (r Rule) label(j Result) Result {
	j.Cause = cmp.Or(j.Cause, r.Cause)
	isGuess := !j.Proved && j.Verdict != Unknown && j.Verdict != KnockOn
	if isGuess && r.FalsePositive != "" {
		j.Why = text.Interned(j.Why + r.Caveat())
	}
	return j
}

// Caveat is the sentence that ends the Why of an unproved verdict, with the blank before it. It may be empty.
func (r Rule) Caveat() string {
	if r.FalsePositive == "" {
		return ""
	}
	return " But " + r.FalsePositive + " would look the same."
}

// everyCharacterCounts reports whether the value is sensitive and differs in a way that makes it another secret, as
// "Hunter2" and "hunter2" do.
func (c change) everyCharacterCounts(d *Difference) bool {
	normalised := slices.ContainsFunc(d.Equivalence.Kinds, alike.Kind.AltersSecret)
	return normalised && c.marks().Overlaps(d.Path)
}
