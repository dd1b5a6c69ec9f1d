package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/tftrace/tftrace/internal/value"
)

// This file works out, without a schema, what a provider would plan from a prior and what is written. Wherever the
// schema could make the two the same, as for a set in another order, the prior stays.

// expectedPlan returns the prior with what is written.
func expectedPlan(prior, written value.Value) value.Value {
	switch {
	case prior.Type() != "":
		return expectedAsGiven(prior, written)
	case !written.Present() || written.Kind == value.Null || (written.Zero() && prior.Zero()):
		return prior
	case written.Scalar():
		return expectedScalar(prior, written)
	case written.Kind == value.Map && prior.Kind == value.List:
		// JSON writes a lone nested block without the list around it.
		return expectedList(prior, value.ListOf(written))
	case written.Kind == value.Map:
		return expectedMap(prior, written)
	case written.Kind == value.List && prior.Kind == value.Map && len(written.Items()) == 1:
		// A single block, such as timeouts, stands in no list.
		return expectedPlan(prior, written.Items()[0])
	case written.Kind == value.List:
		return expectedList(prior, written)
	default:
		return written
	}
}

// expectedAsGiven is for an attribute of a dynamic type, which Terraform does not convert.
func expectedAsGiven(prior, written value.Value) value.Value {
	sameShape := written.Kind == prior.Kind && (written.Kind == value.Map || len(written.Items()) == len(prior.Items()))
	switch {
	case !sameShape && written.Contains(value.Absent):
		return prior
	case !sameShape:
		return written
	}
	stepTo := written.Steps(nil)
	return written.MapItems(func(i int, item value.Value) value.Value {
		return expectedAsGiven(prior.At(value.Path{stepTo(i)}), item)
	})
}

// hexDigest matches an MD5, SHA-1 or SHA-256 sum, which some providers store in place of a long string.
var hexDigest = regexp.MustCompile(`^([0-9a-f]{32}|[0-9a-f]{40}|[0-9a-f]{64})$`)

// expectedScalar converts what is written to the prior's type.
func expectedScalar(prior, written value.Value) value.Value {
	number, isNumber := value.Num(written.Text)
	switch {
	case prior.Scalar() && prior.Text == written.Text:
		return prior
	case prior.Kind == value.Number && isNumber:
		return number
	case prior.Kind == value.String && hexDigest.MatchString(prior.Text) && len(written.Text) != len(prior.Text):
		return prior
	case prior.Kind == value.String:
		return value.Str(written.Text)
	default:
		return written
	}
}

// expectedMap keeps the attributes that a block leaves out, since the provider may compute them. A map's keys go.
func expectedMap(prior, written value.Value) value.Value {
	entries := map[string]value.Value{}
	if written.Form == value.Object || looksLikeObject(prior) {
		for i, key := range prior.Keys() {
			entries[key] = prior.Items()[i]
		}
	}
	for i, key := range written.Keys() {
		if item := expectedPlan(prior.Field(key), written.Items()[i]); item.Kind != value.Missing {
			entries[key] = item
		}
	}
	if len(entries) == 0 && prior.Zero() {
		return prior
	}
	planned := value.MapOf(entries)
	planned.Form = written.Form
	return planned
}

// maxPairing bounds the work of pairing the elements of two lists, as the product of their sizes.
const maxPairing = 1_000_000

// expectedList puts the elements in the prior's order wherever the prior may be a set.
func expectedList(prior, written value.Value) value.Value {
	isUnordered := mayBeSet(prior)
	hasGap := slices.ContainsFunc(written.Items(), func(item value.Value) bool { return !item.Present() })
	if hasGap || (isUnordered && prior.Nodes()*written.Nodes() > maxPairing) {
		return prior
	}
	partners := pairElements(prior.Items(), written.Items(), isUnordered)
	planned := value.ListOf()
	for i, stored := range prior.Items() {
		if at := slices.Index(partners, i); at >= 0 {
			planned = planned.Append(expectedPlan(stored, written.Items()[at]))
			// An index into the result would name another element than the one that is written there.
			planned.Partial = planned.Partial || at != i
		}
	}
	for at, item := range written.Items() {
		if partners[at] != value.Unpaired {
			continue
		}
		if item.Contains(value.Absent) {
			return prior
		}
		planned = planned.Append(item)
	}
	if value.Equal(planned, prior) {
		return prior
	}
	return planned
}

// pairElements returns, for each written element, the index of its own among the stored. Without an order that is one
// from which it does not differ, else the one from which it differs least.
func pairElements(stored, written []value.Value, isUnordered bool) []int {
	partners := slices.Repeat([]int{value.Unpaired}, len(written))
	if !isUnordered {
		for i := range min(len(stored), len(written)) {
			partners[i] = i
		}
		return partners
	}
	type match struct{ written, stored, differences int }
	var matches []match
	for i, item := range written {
		for j, candidate := range stored {
			matches = append(matches, match{i, j, len(value.Diff(candidate, expectedPlan(candidate, item)))})
		}
	}
	distance := func(m match) int { return max(m.written-m.stored, m.stored-m.written) }
	slices.SortStableFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.differences, b.differences), cmp.Compare(distance(a), distance(b)))
	})
	taken := make([]bool, len(stored))
	for _, m := range matches {
		if partners[m.written] == value.Unpaired && !taken[m.stored] {
			partners[m.written], taken[m.stored] = m.stored, true
		}
	}
	return partners
}

// mayBeSet goes by the order in which a state holds a set's strings and numbers. That of its objects says nothing.
func mayBeSet(stored value.Value) bool {
	return slices.IsSortedFunc(stored.Items(), func(a, b value.Value) int {
		if a.Kind == value.Number && b.Kind == value.Number {
			// A state's numbers are well formed.
			x, _ := strconv.ParseFloat(a.Text, 64)
			y, _ := strconv.ParseFloat(b.Text, 64)
			return cmp.Compare(x, y)
		}
		return cmp.Compare(a.Text, b.Text)
	})
}
