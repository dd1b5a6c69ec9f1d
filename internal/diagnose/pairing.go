package diagnose

import (
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose/alike"
	"github.com/tftrace/tftrace/internal/value"
)

// pairing moves each element of a prior state to the index of its planned partner. A set is sorted by content, so "TCP"
// in place of "tcp" can move an element, and comparing by index would then compare unrelated elements.
type pairing struct {
	// hidOrder is set once it has moved an element of something not known to be a set.
	hidOrder bool
}

// Bounds on the changed elements of one list that are compared each with each.
const (
	maxPairedBlocks  = 200
	maxPairedScalars = 30
)

// within returns the prior, paired at every depth, and whether anything moved.
func (p *pairing) within(prior, planned value.Value) (paired value.Value, moved bool) {
	sameLength := prior.Kind == value.List && planned.Kind == value.List && len(prior.Items()) == len(planned.Items())
	bothMaps := prior.Kind == value.Map && planned.Kind == value.Map
	if !sameLength && !bothMaps {
		return prior, false
	}
	if sameLength && len(prior.Items()) > 1 {
		if items := arrange(prior, planned); items != nil {
			prior, moved = prior.WithItems(items), true
			p.hidOrder = p.hidOrder || planned.Form != value.Set
		}
	}
	for i, item := range prior.Items() {
		if len(item.Items()) == 0 {
			continue
		}
		var partner value.Value
		if bothMaps {
			partner = planned.Field(prior.Keys()[i])
		} else {
			partner = planned.Items()[i]
		}
		inner, innerMoved := p.within(item, partner)
		if innerMoved && !moved {
			prior, moved = prior.WithItems(slices.Clone(prior.Items())), true
		}
		if innerMoved {
			prior.Items()[i] = inner
		}
	}
	return prior, moved
}

// arrange returns the prior's elements in the order of their partners, or nil to leave them as they are:
// when none moves, when nothing but their order differs, or when a changed one has no likely partner.
func arrange(prior, planned value.Value) []value.Value {
	pairs := value.Pair(planned.Items(), prior.Items())
	changed := pairs.Left()
	if changed == 0 || changed > maxPairedBlocks {
		return nil
	}
	pairs.ByScore(func(i, j int) int {
		return similarity(prior.Items()[j], planned.Items()[i], changed <= maxPairedScalars)
	})
	if pairs.Left() > 0 || slices.IsSorted(pairs.Partners) {
		return nil
	}
	return planned.MapItems(func(i int, _ value.Value) value.Value { return prior.Items()[pairs.Partners[i]] }).Items()
}

// similarity counts what two elements have in common: for blocks, the fields with an equal or equivalent value.
func similarity(a, b value.Value, mayCompare bool) int {
	if a.Kind == value.Map && b.Kind == value.Map {
		shared := 0
		for i, name := range b.Keys() {
			if hasContent(b.Items()[i]) {
				shared += min(1, similarity(a.Field(name), b.Items()[i], mayCompare))
			}
		}
		return shared
	}
	if value.Roughly(a, b) {
		return 1
	}
	if mayCompare {
		if _, equivalent := alike.Compare(a, b); equivalent {
			return 1
		}
	}
	return 0
}
