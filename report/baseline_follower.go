package report

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file tests that a knock-on change holds no edit of its own. Whatever the evidence cannot show counts as an edit.

// onlyFollows reports whether all that a change does comes from the changes that it depends on.
func onlyFollows(f diagnose.Finding) bool {
	if f.Verdict != diagnose.KnockOn || len(f.CausedBy) == 0 || f.Since == diagnose.SinceEdit {
		return false
	}
	if !hasOwnStates(f) || mayHideEdit(f) {
		return false
	}
	if f.Action == evidence.Read {
		return true
	}
	isEdit := func(d diagnose.Difference) bool { return mayBeOwnEdit(f, d) }
	return f.Action.Compares() && !slices.ContainsFunc(f.Differences, isEdit)
}

// needsOwnEntry reports whether a knock-on change rests on something that the state does not hold, so that only
// an entry can show it to be old: replace_triggered_by, an action, or the arguments of a deferred data source.
func needsOwnEntry(f diagnose.Finding) bool {
	readsKnownValue := f.Action == evidence.Read && hasOwnStates(f) && len(f.Detail.Planned.Scalars()) > 0
	return readsKnownValue || len(lifecycleAttributes(f)) > 0
}

// tookValuesFrom reports whether the state shows that each unknown value came from these resources before: it holds
// one of their old values. An argument that was a constant until this plan holds none.
func tookValuesFrom(f diagnose.Finding, sources []*evidence.Resource) bool {
	var oldValues []string
	for _, source := range sources {
		// The plan has no old value of a data source.
		if source.Action == evidence.Read {
			return true
		}
		for _, d := range value.Diff(source.Detail.Prior, source.Detail.Planned) {
			oldValues = append(oldValues, d.Before.Scalars()...)
		}
	}
	return !slices.ContainsFunc(f.Causing(), func(d diagnose.Difference) bool {
		prior := strings.Join(d.Prior.Scalars(), "\x00")
		isHeld := func(old string) bool { return old != "" && strings.Contains(prior, old) }
		return d.Planned.Contains(value.Unknown) && !slices.ContainsFunc(oldValues, isHeld)
	})
}

func mayBeOwnEdit(f diagnose.Finding, d diagnose.Difference) bool {
	switch {
	case d.Causing && d.Verdict != diagnose.KnockOn:
		return true
	case d.Planned.Contains(value.Unknown):
		return (d.Causing || isConfigured(d)) && !keepsKnownValues(d)
	case d.Causing:
		return d.Cause != diagnose.DependencyChange
	default:
		// A replacement resets what was computed, and just so an argument that was removed.
		return f.Action == evidence.Replace && d.Planned.Unset() && !d.Prior.Zero()
	}
}

func isConfigured(d diagnose.Difference) bool { return d.Config.Present() && !d.Config.Unset() }

// keepsKnownValues reports whether a value that is partly unknown is the state's in all other parts.
// SDKv2 plans a whole map or list as unknown if one element is, so only the configuration shows the others.
func keepsKnownValues(d diagnose.Difference) bool {
	if isConfigured(d) && matchesPrior(d.Config, d.Prior, anyValue) {
		return true
	}
	onlyConfigShows := isConfigured(d) && d.Planned.Kind == value.Unknown
	return !onlyConfigShows && matchesPrior(d.Planned, d.Prior, value.Value.Scalar)
}

func anyValue(value.Value) bool { return true }

// matchesPrior reports whether a value equals the prior but for its unknowns. Each of those must stand for a prior
// value that is set, since otherwise the argument is new, and that mayBeUnknown accepts.
func matchesPrior(v, prior value.Value, mayBeUnknown func(prior value.Value) bool) bool {
	matches := func(v, prior value.Value) bool { return matchesPrior(v, prior, mayBeUnknown) }
	switch {
	case v.Partial || prior.Partial || !v.Present() || !prior.Present():
		return false
	case v.Kind == value.Unknown:
		return !prior.Zero() && mayBeUnknown(prior)
	case v.Kind == value.Map && prior.Kind == value.Map:
		differs := func(key string) bool { return !matches(v.Field(key), prior.Field(key)) }
		return !slices.ContainsFunc(value.UnionKeys(v, prior), differs)
	case v.Kind == value.List && prior.Kind == value.List && (v.Form == value.Set || prior.Form == value.Set):
		return matchInAnyOrder(v.Items(), prior.Items(), matches)
	case v.Kind == value.List && prior.Kind == value.List:
		return slices.EqualFunc(v.Items(), prior.Items(), matches)
	default:
		// An SDK stores 0, false or "" for an argument of a block that is left out.
		return value.Equal(v, prior) || (v.Kind == value.Null && prior.Zero())
	}
}

// maxUnknownElements bounds the elements of a set that are compared each with each.
const maxUnknownElements = 500

// matchInAnyOrder reports whether each element has a prior element of its own.
func matchInAnyOrder(elements, priors []value.Value, matches func(v, prior value.Value) bool) bool {
	elements, priors = value.Unmatched(elements, priors, value.Equal)
	if len(elements) != len(priors) || len(elements) > maxUnknownElements {
		return false
	}
	priors = slices.Clone(priors)
	for _, element := range elements {
		at := slices.IndexFunc(priors, func(prior value.Value) bool { return matches(element, prior) })
		if at < 0 {
			return false
		}
		priors = slices.Delete(priors, at, at+1)
	}
	return true
}
