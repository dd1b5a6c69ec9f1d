package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file finds blocks that trade their values: the API lists them in an order of its own, and the provider compares
// them by position. Pairing them by content would hide that, and leave only what the provider does not read back.

var tradedValues = Rule{
	Cause: causeOf(alike.Order), FalsePositive: "a new order that you meant",
	matchAttribute: func(c change, d *Difference) Result {
		at := slices.IndexFunc(c.traded, func(list value.Replacement) bool { return d.Path.Within(list.Path) })
		if at < 0 {
			return noMatch
		}
		list := &c.traded[at]
		j := suspect(stageOfRefresh(d), "Each block is planned to take the values that a sibling has in the state.")
		j.Reordered, j.variant = list, &variant{
			Title: "blocks trade their values",
			Advice: Advice{
				Text: "Put the `" + list.Path[len(list.Path)-1].Name + "` blocks in the state's order, " +
					"and apply what is left once.",
				Report: true,
			},
			Remedy: Remedy{Patch: Reorder},
		}
		return j
	},
}

// unpairTraded puts each list whose blocks trade values back in the prior's own order, and notes it.
func (c change) unpairTraded(at value.Path) {
	prior, paired, planned := c.Prior.At(at), c.paired.At(at), c.Planned.At(at)
	isBlocks := prior.Kind == value.List && len(prior.Items()) > 1 && prior.Items()[0].Kind == value.Map
	if isBlocks && !slices.EqualFunc(prior.Items(), paired.Items(), value.Roughly) {
		if planned.Form != value.Set && at[len(at)-1].Kind == value.Attribute && c.tradesValues(at) {
			places := value.Pair(prior.Items(), paired.Items()).Partners
			reordered := planned.MapItems(func(i int, _ value.Value) value.Value { return planned.Items()[places[i]] })
			c.paired = c.paired.With(at, prior)
			c.traded = append(c.traded, value.Replacement{Path: at, Value: reordered})
		}
		return
	}
	stepTo := prior.Steps(at)
	for i, item := range prior.Items() {
		if len(item.Items()) > 0 {
			c.unpairTraded(at.Child(stepTo(i)))
		}
	}
}

// tradesValues tells that from a set whose changed element moved, and from an edit that swaps one argument: once the
// blocks are paired, nothing that the user set may differ but a secret that stayed in its place.
func (c change) tradesValues(list value.Path) bool {
	prior, planned := c.Prior.At(list), c.Planned.At(list)
	stayed := false
	for _, d := range value.Diff(c.paired.At(list), planned) {
		path := slices.Concat(list, d.Path)
		isNotReadBack := c.marks().Overlaps(path) || c.Config.At(path).Kind == value.Null
		switch {
		case d.After.Kind == value.Unknown || (d.Before.Zero() && d.After.Zero()):
		case value.Equal(prior.At(d.Path), d.After) && isNotReadBack:
			stayed = true
		default:
			return false
		}
	}
	if c.resource.Action != evidence.Replace {
		return stayed
	}
	return slices.ContainsFunc(c.detail.ReplacePaths, func(path value.Path) bool {
		return len(path) > len(list)+1 && path.Within(list)
	})
}
