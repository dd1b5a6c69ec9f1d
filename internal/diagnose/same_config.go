package diagnose

import (
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file compares what two runs made of a configuration, when the provider's schema may have changed between them.

type schemaChange bool

const (
	sameSchema      schemaChange = false
	schemaMayDiffer schemaChange = true
)

// sameConfigValue says whether the same configuration text could give both values. A new schema can add an attribute,
// or turn a block into one, with no edit: the former is Yes, the latter Unknown. isBlock is set for a value known not
// to be a map.
func sameConfigValue(then, now value.Value, change schemaChange, isBlock bool) evidence.Tristate {
	switch {
	case then.Kind == value.Map && now.Kind == value.Map:
		isBlock = (isBlock || now.Form == value.Object) && now.Form != value.Dictionary
		same := evidence.Yes
		for _, key := range value.UnionKeys(then, now) {
			same = both(same, sameMember(then.Field(key), now.Field(key), change, isBlock))
		}
		return same
	case then.Kind == value.List && now.Kind == value.List && len(then.Items()) == len(now.Items()):
		return sameElements(then, now, change)
	case !then.Present() || !now.Present() || then.Kind == value.Unknown || now.Kind == value.Unknown:
		return evidence.Unknown
	case value.Equal(then, now):
		return evidence.Yes
	case change == schemaMayDiffer && retyped(then, now):
		return evidence.Unknown
	default:
		return evidence.No
	}
}

// sameMember compares two attributes of a block, or two entries of a map.
func sameMember(then, now value.Value, change schemaChange, inBlock bool) evidence.Tristate {
	unwritten := func(v value.Value) bool { return v.Kind == value.Null || (v.Kind == value.List && v.Empty()) }
	inOneSchema := (then.Kind == value.Missing && unwritten(now)) || (now.Kind == value.Missing && unwritten(then))
	if change == schemaMayDiffer && inOneSchema {
		return yesIf(inBlock)
	}
	return sameConfigValue(then, now, change, false)
}

func sameElements(then, now value.Value, change schemaChange) evidence.Tristate {
	same := evidence.Yes
	for i := range then.Items() {
		same = both(same, sameConfigValue(then.Items()[i], now.Items()[i], change, true))
	}
	isSet := then.Form == value.Set || now.Form == value.Set
	switch {
	case same == evidence.Yes:
		return same
	case isSet && value.Equal(then, now) && !now.Contains(value.Unknown):
		return evidence.Yes
	case isSet && change == schemaMayDiffer && value.Roughly(then, now), isSet && then.Contains(value.Unknown):
		// A new attribute, or a value that became known, moves a block within its set.
		return evidence.Unknown
	default:
		return same
	}
}

// retyped reports whether one text could give both values: a block became an attribute, or a string a number.
func retyped(then, now value.Value) bool {
	if then.Scalar() && now.Scalar() {
		return then.Text == now.Text
	}
	noBlocks := func(v value.Value) bool { return v.Unset() || (v.Kind == value.List && v.Empty()) }
	oneBlock := func(list, object value.Value) bool {
		return list.Kind == value.List && len(list.Items()) == 1 && object.Kind == value.Map &&
			value.Roughly(list.Items()[0], object)
	}
	return (noBlocks(then) && noBlocks(now)) || oneBlock(then, now) || oneBlock(now, then)
}

// both is the logical and of two Tristates.
func both(a, b evidence.Tristate) evidence.Tristate {
	if a == evidence.No || b == evidence.No {
		return evidence.No
	}
	return yesIf(a == evidence.Yes && b == evidence.Yes)
}
