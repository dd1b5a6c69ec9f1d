package document

import (
	"slices"

	"github.com/tftrace/tftrace/internal/value"
)

// mostPairedBlocks bounds the lists in which each block is compared with every other.
const mostPairedBlocks = 16

// differingFields leaves of each block in two lists only the fields in which it differs from the likest block of the
// other. A block that has none like it, or that differs only in what is redacted, stays whole.
func differingFields(prior, planned value.Value) (value.Value, value.Value) {
	isBlocks := func(list value.Value) bool {
		isOther := func(item value.Value) bool { return item.Kind != value.Map }
		return list.Kind == value.List && len(list.Items()) <= mostPairedBlocks &&
			!slices.ContainsFunc(list.Items(), isOther)
	}
	if !isBlocks(prior) || !isBlocks(planned) {
		return prior, planned
	}
	before, after := slices.Clone(prior.Items()), slices.Clone(planned.Items())
	taken := make([]bool, len(after))
	for i, block := range before {
		partner, mostShared := -1, 0
		for j, other := range after {
			if shared := sharedFields(block, other); !taken[j] && shared > mostShared {
				partner, mostShared = j, shared
			}
		}
		if partner < 0 {
			continue
		}
		taken[partner] = true
		if names := unlikeFields(block, after[partner]); len(names) > 0 {
			before[i], after[partner] = onlyFields(block, names), onlyFields(after[partner], names)
		}
	}
	return prior.WithItems(before), planned.WithItems(after)
}

func sharedFields(a, b value.Value) (count int) {
	for i, name := range a.Keys() {
		if field := a.Items()[i]; !field.Zero() && value.Roughly(field, b.Field(name)) {
			count++
		}
	}
	return count
}

// unlikeFields passes over false, 0 and null, which an SDK swaps in any block of a set that changes.
func unlikeFields(a, b value.Value) []string {
	return slices.DeleteFunc(slices.Clone(value.UnionKeys(a, b)), func(name string) bool {
		before, after := a.Field(name), b.Field(name)
		return value.Roughly(before, after) || (before.Zero() && after.Zero())
	})
}

func onlyFields(block value.Value, names []string) value.Value {
	var keys []string
	var items []value.Value
	for i, name := range block.Keys() {
		if slices.Contains(names, name) {
			keys, items = append(keys, name), append(items, block.Items()[i])
		}
	}
	block.Partial = block.Partial || len(keys) < len(block.Keys())
	return block.WithEntries(keys, items)
}
