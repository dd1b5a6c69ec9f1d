package document

import (
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// shortValue is the width up to which a value is read at a glance.
const shortValue = 36

// abridged leaves out of long lists and blocks what says least: first what is empty and then, if they are still wider
// than the width, what is redacted. That leaves room for the numbers.
func (d Difference) abridged(width int) Difference {
	d = d.Narrowed()
	if text.Wider(Literal(d.Prior), width) || text.Wider(Literal(d.Planned), width) {
		d.Prior.Value, d.Planned.Value = differingFields(d.Prior.Value, d.Planned.Value)
	}
	isRedacted := func(v value.Value) bool {
		return v.Kind == value.Masked ||
			(v.Kind == value.List && v.Contains(value.Masked) && len(v.Items()[0].Items()) == 0)
	}
	for _, side := range []*redact.Value{&d.Prior, &d.Config, &d.Planned} {
		if text.Wider(Literal(*side), shortValue) {
			side.Value = withoutFields(side.Value, value.Value.Empty)
		}
		if text.Wider(Literal(*side), width) {
			side.Value = withoutFields(side.Value, isRedacted)
		}
	}
	return d
}

// Narrowed leaves out of a list that grows or shrinks the elements that read alike before and after,
// so that those which come or go are not cut off behind them.
func (d Difference) Narrowed() Difference {
	if !text.Wider(Literal(d.Prior), shortValue) && !text.Wider(Literal(d.Planned), shortValue) {
		return d
	}
	if d.Prior.Kind != value.List || d.Planned.Kind != value.List || len(d.Prior.Items()) == len(d.Planned.Items()) {
		return d
	}
	gone, _ := value.Unmatched(d.Prior.Items(), d.Planned.Items(), value.Roughly)
	staying, _ := value.Unmatched(d.Prior.Items(), gone, value.Roughly)
	if len(staying) == 0 {
		return d
	}
	plannedAsConfigured := len(d.Config.Items()) == len(d.Planned.Items())
	for _, side := range []*redact.Value{&d.Stored, &d.Prior, &d.Config, &d.Planned} {
		if side.Kind == value.List {
			side.Value = without(side.Value, staying)
		}
	}
	// The API's elements have only some of their fields, so those that stay cannot be told.
	d.API = nil
	// The configuration lacks the provider's defaults, so an element of it that stays can look like one that comes.
	if plannedAsConfigured && len(d.Config.Items()) != len(d.Planned.Items()) {
		d.Config = redact.Value{}
	}
	return d
}

func without(list value.Value, staying []value.Value) value.Value {
	rest, _ := value.Unmatched(list.Items(), staying, value.Roughly)
	for i, item := range rest {
		rest[i] = withoutFields(item, value.Value.Empty)
	}
	list.Partial = list.Partial || len(rest) < len(list.Items())
	return list.WithItems(rest)
}

// withoutFields leaves some fields out of every block within a value.
func withoutFields(v value.Value, unwanted func(value.Value) bool) value.Value {
	if v.Kind != value.Map && v.Kind != value.List {
		return v
	}
	var keys []string
	var items []value.Value
	for i, item := range v.Items() {
		if v.Kind == value.Map && unwanted(item) {
			v.Partial = true
			continue
		}
		if v.Kind == value.Map {
			keys = append(keys, v.Keys()[i])
		}
		items = append(items, withoutFields(item, unwanted))
	}
	return v.WithEntries(keys, items)
}
