package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// EmptyBlock is the cause of a block that sets nothing, and comes or goes.
const EmptyBlock Cause = "empty-block"

var nullOrEmpty = Rule{
	Cause: causeOf(alike.Emptiness), Title: "null against empty",
	FalsePositive: "an edit from the one to the other",
	Advice: Advice{
		Text: "If empty and null mean the same here, set `{path}` to what the state holds{value}.", Report: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "store the same in Create and in Read: `d.Set` no empty value for an argument that is not set, " +
			"or make it `Optional` and `Computed`.",
		Framework: "in Read, keep the prior null or empty value where the API returns the other.",
	},
	Remedy: Remedy{Patch: WriteEquivalent},
	atPlan: &plannedEmpty,
	matchAttribute: func(_ change, d *Difference) Result {
		switch {
		case d.Equivalence.Kind == alike.Emptiness || (d.Equivalence.Kind == "" && onlyNullsDiffer(d.Prior, d.Planned)):
			return suspect(stageOfRefresh(d), "The values differ only as null against empty.")
		case isFiller(d):
			return suspect(stageOfRefresh(d), "The prior block holds only the zero that an SDK stores for an "+
				"argument which is not set.")
		default:
			return noMatch
		}
	},
	matchChange: func(c change) Result {
		if !c.FromPlanText() || len(c.detail.LoggedChanges) == 0 {
			return noMatch
		}
		return suspect(AtPlan, "The provider logs a change that the printed plan does not show, "+
			"as it does not show `\"\"` against null.")
	},
}

// plannedEmpty applies where the configuration is null like the state, so there is nothing to edit.
var plannedEmpty = variant{
	Advice: Advice{
		Text: "Pin the provider to {pin}.", Once: "Apply once, which stores the empty value.",
		Report: true, NoEdit: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "plan no empty value where state and configuration are null: look at the `Default`, " +
			"and at `CustomizeDiff`.",
		Framework: "drop the `Default` or plan modifier that turns null into an empty value, " +
			"or store that value in `UpgradeState`.",
	},
}

// isFiller reports whether a block's argument goes from an SDK's zero to not set, as it does when a set's element is
// planned anew.
func isFiller(d *Difference) bool {
	isArgument := len(d.Path) > 2 && d.Path[len(d.Path)-1].Named() && !d.Path[len(d.Path)-2].Named()
	return isArgument && d.Prior.Zero() && d.Planned.Unset()
}

func stageOfRefresh(d *Difference) Stage {
	if d.refreshed == evidence.Yes {
		return AtRead
	}
	return ""
}

// onlyNullsDiffer reports whether a map gains or loses nothing but null entries, which old SDKs drop.
func onlyNullsDiffer(a, b value.Value) bool {
	isVoid := func(v value.Value) bool {
		allUnset := !slices.ContainsFunc(v.Items(), func(item value.Value) bool { return !item.Unset() })
		return v.Unset() || (v.Kind == value.Map && v.Form != value.Object && allUnset)
	}
	return isVoid(a) && isVoid(b)
}

var emptyBlock = Rule{
	Cause: EmptyBlock, Title: "an empty block comes or goes",
	FalsePositive: "a block whose mere presence has a meaning",
	Advice: Advice{
		Text: "If the empty `{path}` block has no meaning, remove it, or set an argument in it.", Report: true,
	},
	ProviderFix: ProviderFix{
		SDKv2: "in Read, keep the block as it is stored where the API returns an empty one or none, " +
			"or make it `Computed`.",
		Framework: "in Read, keep the prior block where the API returns an empty one or none.",
	},
	Remedy: Remedy{Patch: WriteEquivalent},
	matchAttribute: func(c change, d *Difference) Result {
		if name := c.emptyBlockWithin(d); name != "" {
			fix := "If an empty `" + name + "` block has no meaning, add one inside `{path}`, as the state has it."
			return suspect(stageOfRefresh(d), "The provider returns a nested block that sets nothing.").
				as(&variant{Advice: Advice{Text: fix, Report: true}})
		}
		refreshEmptiedIt := d.refreshed == evidence.Yes && hasContent(d.Stored)
		if !togglesEmptyBlock(d.Prior, d.Planned) || refreshEmptiedIt || c.swapsBlocks(d) || c.upgraderChanged(d) {
			return noMatch
		}
		switch {
		case d.Prior.Empty():
			return suspect(stageOfRefresh(d), "The state lacks a block that sets nothing, as it often does.")
		case c.resource.Imported || mayBeSingleBlock(d.Prior):
			const why = "The state has a block that sets nothing, as after an import."
			return suspect(stageOfRefresh(d), why).as(&emptyBlockLeft)
		default:
			return suspect(stageOfRefresh(d), "The provider returns a block that sets nothing.").as(&emptyBlockRead)
		}
	},
}

const addEmptyBlock = "If an empty `{path}` block has no meaning, add one to the configuration."

// The variants for a block that only the state has: because each read returns it, or because an import left it there.
var (
	emptyBlockRead = variant{Advice: Advice{Text: addEmptyBlock, Report: true}, Remedy: Remedy{Patch: WriteEquivalent}}
	emptyBlockLeft = variant{
		Advice: Advice{Text: addEmptyBlock, OrApply: "One apply may also end it.", Report: true},
		Remedy: Remedy{Patch: WriteEquivalent},
	}
)

// withoutNullElements returns the planned value less the block of nulls that an SDK adds to a set of blocks when
// another of them changes.
func withoutNullElements(d *Difference) value.Value {
	isSet := func(field value.Value) bool { return !field.Empty() }
	isNulls := func(block value.Value) bool {
		return block.Kind == value.Map && !slices.ContainsFunc(block.Items(), isSet)
	}
	planned := d.Planned
	if planned.Kind != value.List || !slices.ContainsFunc(planned.Items(), isNulls) ||
		slices.ContainsFunc(d.Config.Items(), isNulls) {
		return planned
	}
	planned = planned.WithItems(slices.DeleteFunc(slices.Clone(planned.Items()), isNulls))
	if len(planned.Items()) == 0 {
		return d.Planned
	}
	return planned
}

// emptyBlockWithin is for a set that withoutNullElements shortens. It returns the empty nested block that the prior
// has, if that is all that the other elements differ in.
func (c change) emptyBlockWithin(d *Difference) string {
	if d.Prior.Kind != value.List || len(d.Planned.Items()) <= len(d.Prior.Items()) || c.marks().Overlaps(d.Path) {
		return ""
	}
	planned := withoutNullElements(d)
	if len(planned.Items()) != len(d.Prior.Items()) {
		return ""
	}
	name := ""
	paired, _ := new(pairing).within(d.Prior, planned)
	for _, inner := range value.Diff(paired, planned) {
		switch isPlanned := !inner.After.Unset() && !inner.After.Empty(); {
		case len(inner.Path) < 2 || isPlanned:
			return ""
		case isListOfEmptyBlock(inner.Before):
			name = inner.Path[len(inner.Path)-1].Name
		case !inner.Before.Zero():
			return ""
		}
	}
	if !value.IsIdentifier(name) {
		return ""
	}
	return name
}

func isListOfEmptyBlock(v value.Value) bool {
	return v.Kind == value.List && len(v.Items()) == 1 && v.Items()[0].Kind == value.Map && setsNothing(v)
}

func togglesEmptyBlock(a, b value.Value) bool {
	isEmptyBlock := func(v value.Value) bool {
		// A single block, such as timeouts, is an object. A map that holds zeros is not one.
		single := len(v.Items()) > 0 && mayBeSingleBlock(v)
		return isListOfEmptyBlock(v) || (single && setsNothing(v))
	}
	return (a.Empty() && isEmptyBlock(b)) || (b.Empty() && isEmptyBlock(a))
}

// looksLikeObject goes by what a map cannot hold, values of several types, and what it seldom does, nulls.
func looksLikeObject(v value.Value) bool {
	return slices.ContainsFunc(v.Items(), func(item value.Value) bool {
		return item.Kind == value.Null || item.Kind != v.Items()[0].Kind
	})
}

// swapsBlocks reports whether a sibling block goes as this one comes, or comes as it goes.
// In `block {}` to `allow {}`, the choice of block is the whole meaning.
func (c change) swapsBlocks(d *Difference) bool {
	parent := d.Path[:len(d.Path)-1]
	prior, planned := c.paired.At(parent), c.Planned.At(parent)
	return slices.ContainsFunc(value.UnionKeys(prior, planned), func(name string) bool {
		before, after := prior.Field(name), planned.Field(name)
		mayBeBlock := !before.Scalar() && !after.Scalar() && before.Kind != value.Unknown && after.Kind != value.Unknown
		return mayBeBlock && before.Empty() == d.Planned.Empty() && after.Empty() == d.Prior.Empty()
	})
}
