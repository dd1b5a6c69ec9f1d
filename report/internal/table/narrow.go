package table

import (
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// narrowed leaves out of a list that grows or shrinks the elements that read alike before and after,
// so that those which come or go are not cut off behind them.
func narrowed(d document.Difference) document.Difference {
	if d.Prior.Kind != value.List || d.Planned.Kind != value.List || len(d.Prior.Items) == len(d.Planned.Items) {
		return d
	}
	gone, _ := value.Unmatched(d.Prior.Items, d.Planned.Items, value.Roughly)
	staying, _ := value.Unmatched(d.Prior.Items, gone, value.Roughly)
	if len(staying) == 0 {
		return d
	}
	plannedAsConfigured := len(d.Config.Items) == len(d.Planned.Items)
	for _, side := range []*redact.Value{&d.Stored, &d.Prior, &d.Config, &d.Planned} {
		if side.Kind == value.List {
			side.Value = without(side.Value, staying)
		}
	}
	// The configuration lacks the provider's defaults, so an element of it that stays can look like one that comes.
	if plannedAsConfigured && len(d.Config.Items) != len(d.Planned.Items) {
		d.Config = redact.Value{}
	}
	return d
}

func without(list value.Value, staying []value.Value) value.Value {
	rest, _ := value.Unmatched(list.Items, staying, value.Roughly)
	for i, item := range rest {
		if item.Kind == value.Map {
			rest[i] = setFields(item)
		}
	}
	list.Partial = list.Partial || len(rest) < len(list.Items)
	list.Items = rest
	return list
}

// setFields leaves out a block's empty fields.
func setFields(block value.Value) value.Value {
	kept := block
	kept.Keys, kept.Items = nil, nil
	for i, field := range block.Items {
		if field.Empty() {
			kept.Partial = true
		} else {
			kept.Keys = append(kept.Keys, block.Keys[i])
			kept.Items = append(kept.Items, field)
		}
	}
	return kept
}
