package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// rule judges a root, or returns no verdict to leave it to the next.
type rule func(change, *Difference) Judgement

// rules are tried in order: what explains a root for certain, then the proofs, then the likenesses.
var rules = []rule{
	change.unknownInput,
	change.takenFromUpstream,
	change.editedSinceCleanPlan,

	change.unaskedEmptiness,
	change.respelledByApply,
	change.broughtByVersion,

	change.plannedUnknown,
	change.changedByRefresh,
	change.respelled,
	change.emptyBlock,
	change.lostValue,
	change.notHonoured,
	change.providerDefault,
}

func (c change) judgeRoot(d *Difference) Judgement {
	d.recurring = c.recurs(d)
	if c.hidesLikeness(d) {
		d.Likeness = compare.Likeness{}
	}
	for _, judge := range rules {
		switch j := judge(c, d); {
		case j.Verdict == "":
		case c.Rendered:
			return unproved(j, "The printed plan may hide other differences, so it is no proof.")
		case c.Patched:
			return unproved(j, "A dump file of the call is lost, so this is no proof.")
		default:
			return j
		}
	}
	return c.edited(d)
}

// hidesLikeness reports whether a value is a secret, in which every character counts.
func (c change) hidesLikeness(d *Difference) bool {
	if d.Likeness.Kind != compare.LetterCase && !d.Likeness.Kind.Quantity() {
		return false
	}
	return slices.ContainsFunc(c.detail.Marks(), d.Path.Within)
}

// unaskedEmptiness is a proof. A block or a map key that comes or goes is never one.
func (c change) unaskedEmptiness(d *Difference) Judgement {
	switch {
	case !isEmptinessSwap(d.Prior, d.Planned):
		return Judgement{}
	case d.Stored.Present() && value.Equal(d.Stored, d.Planned):
		return spurious(causeOf(compare.Emptiness), verdict.Read, "The refresh swapped null and empty, and the plan only puts the stored value back.")
	case d.Prior.Kind == value.Null && d.configured == evidence.No:
		return spurious(causeOf(compare.Emptiness), verdict.Plan, "The state and the configuration are both null, and the provider plans an empty value.")
	default:
		return Judgement{}
	}
}

func (c change) plannedUnknown(d *Difference) Judgement {
	switch {
	case !d.Planned.Contains(value.Unknown) || d.Planned.Kind != value.Unknown && d.configured != evidence.Unsure || asksForAnother(d):
		return Judgement{}
	case d.configured != evidence.Unsure:
		return suspect(PlansUnknown, verdict.Plan, "Nothing that the configuration sets has changed, yet the provider plans a value as unknown.")
	case c.References == nil:
		return unknown(NoValues, "A value is unknown, and without the graph nothing says whether it comes from upstream.")
	default:
		return suspect(PlansUnknown, "", "A value is unknown although nothing upstream changes. Either the provider plans it so, or the configuration calls `timestamp()` or `uuid()`.")
	}
}

func (c change) respelled(d *Difference) Judgement {
	switch {
	case d.Likeness.Kind == "" && !onlyNullsDiffer(d.Prior, d.Planned):
		return Judgement{}
	case d.Likeness.Kind == compare.Emptiness || d.Likeness.Kind == "":
		return suspect(causeOf(compare.Emptiness), "", "The values differ only as null against empty, which an edit could also cause.")
	case d.Likeness.Kind == compare.ServerAdded:
		return suspect(causeOf(d.Likeness.Kind), "", "The prior value has fields that the configuration lacks. The API may have added them, or someone deleted them.")
	default:
		return suspect(causeOf(d.Likeness.Kind), "", "The prior and the planned value look like one value in two spellings, but an edit could look the same.")
	}
}

// onlyNullsDiffer reports whether a map gains or loses nothing but null entries, which old SDKs drop.
func onlyNullsDiffer(a, b value.Value) bool {
	isVoid := func(v value.Value) bool {
		return v.Unset() || v.Kind == value.Map && v.Form != value.Object && !slices.ContainsFunc(v.Items, func(item value.Value) bool { return !item.Unset() })
	}
	return isVoid(a) && isVoid(b)
}

func (c change) emptyBlock(d *Difference) Judgement {
	if !togglesEmptyBlock(d.Prior, d.Planned) {
		return Judgement{}
	}
	// In `block {}` to `allow {}`, the choice of block is the whole meaning.
	parent := d.Path[:len(d.Path)-1]
	prior, planned := c.Prior.At(parent), c.Planned.At(parent)
	for _, name := range value.UnionKeys(prior, planned) {
		before, after := prior.Field(name), planned.Field(name)
		if (before.Kind == value.List || after.Kind == value.List) && before.Empty() == d.Planned.Empty() && after.Empty() == d.Prior.Empty() {
			return Judgement{}
		}
	}
	stage := verdict.Stage("")
	if d.refreshed == evidence.Yes {
		stage = verdict.Read
	}
	return suspect(EmptyBlock, stage, "A block that sets nothing comes or goes. Providers often lose such a block, but its mere presence can have a meaning.")
}

func togglesEmptyBlock(a, b value.Value) bool {
	isEmptyBlock := func(v value.Value) bool {
		return v.Kind == value.List && len(v.Items) == 1 && v.Items[0].Kind == value.Map && setsNothing(v)
	}
	return a.Empty() && isEmptyBlock(b) || b.Empty() && isEmptyBlock(a)
}

func setsNothing(v value.Value) bool {
	return v.Zero() || (v.Kind == value.List || v.Kind == value.Map) && !slices.ContainsFunc(v.Items, func(item value.Value) bool { return !setsNothing(item) })
}

// edited is what remains when no rule has another explanation.
func (c change) edited(d *Difference) Judgement {
	switch {
	case d.refreshed == evidence.Unsure:
		return unknown(EditOrDrift, "The values really differ. Without the stored state, an edit cannot be told from a change outside Terraform.")
	case d.Planned.Unset():
		return asked(ConfigEdit, "The state has a value that the configuration does not set, and the plan removes it. If it was never set, the API filled it in, and it will be back after an apply.")
	case c.readsDataSource(d):
		return asked(DataValue, "The argument draws on a data source, and it or the configuration now gives another value. The provider only plans what it is given.")
	default:
		return asked(ConfigEdit, "The refresh left the value as it was, and the configuration asks for another. The provider only plans what it is given.")
	}
}
