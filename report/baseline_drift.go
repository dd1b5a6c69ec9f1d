package report

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file compares drift with a baseline. What a refresh does to an attribute is known if an entry holds the plan
// that undoes it, so one file serves a plan of either mode.

const mayNotComeBack skipReason = "it is drift that is not known to come back. " +
	"If an apply does not end it, give the recording of that apply as history"

// acceptDrift reports whether a finding of drift has an entry. An update gives it one only if it comes back.
func (m *baselineMatch) acceptDrift(f diagnose.Finding, found lookup, refresh diagnose.Refresh) bool {
	if found.matched || f.ComesBack(refresh) {
		return m.accept(f, found)
	}
	if m.reports(f.Provider) {
		m.leftOut[mayNotComeBack] = append(m.leftOut[mayNotComeBack], m.policy.Address(f.Address))
	}
	return false
}

// knownRefreshes returns the objects of which the baseline holds each outside change. It must follow known, since it
// keeps the entries that only a refresh still matches.
func (m *baselineMatch) knownRefreshes(run *evidence.Run, refreshes []diagnose.Refresh) map[*evidence.StateChange]bool {
	if m == nil {
		return nil
	}
	known := map[*evidence.StateChange]bool{}
	var others []diagnose.Refresh
	for _, r := range refreshes {
		if r.Counts() && m.holdsRefresh(r, cmp.Or(r.Unit, run.Unit), run.RefreshOnly) {
			known[r.StateChange] = true
		} else if r.Counts() && m.reports(r.Provider) {
			others = append(others, r)
		}
	}
	if !run.RefreshOnly || !m.options.UpdateBaseline {
		return known
	}
	findings := map[evidence.Key]diagnose.Finding{}
	for _, f := range diagnose.Undoing(run, others) {
		findings[f.Key()] = f
	}
	for _, r := range others {
		known[r.StateChange] = m.addRefresh(r, findings[r.Key()], cmp.Or(r.Unit, run.Unit))
	}
	return known
}

// holdsRefresh also notes the entries that it matches. In an ordinary plan, a planned change has already matched its
// own.
func (m *baselineMatch) holdsRefresh(r diagnose.Refresh, unit string, isRefreshOnly bool) bool {
	entries := m.byObject[unitAddress{unit, r.Address}]
	keep := func(entry *oldEntry) {
		if isRefreshOnly || !m.changing[unitAddress{unit, r.Address}] {
			entry.outcome = matched
		}
	}
	if r.Deposed != "" {
		return false
	}
	if r.Vanished() {
		at := slices.IndexFunc(entries, func(entry *oldEntry) bool {
			return entry.Action == evidence.Create && !sameEntry(entry.BaselineEntry, refusalOf(entry.BaselineEntry))
		})
		if at >= 0 {
			keep(entries[at])
		}
		return at >= 0
	}
	holdsAll := !r.Opaque
	for _, d := range r.Outside {
		at := slices.IndexFunc(entries, func(entry *oldEntry) bool { return holdsUndoing(entry.BaselineEntry, d) })
		if at >= 0 {
			keep(entries[at])
		}
		holdsAll = holdsAll && at >= 0
	}
	return holdsAll
}

// emptyValues are what a plan may ask for where the state holds another of them.
var emptyValues = []value.Value{value.Of(value.Null), value.Str(""), value.ListOf(), value.MapOf(nil)}

func holdsUndoing(entry document.BaselineEntry, d diagnose.Difference) bool {
	path, planned := plainPath(d.Path), []value.Value{d.Planned}
	if d.Planned.Unset() || d.Planned.Empty() {
		planned = emptyValues
	}
	return slices.ContainsFunc(planned, func(v value.Value) bool {
		d.Planned = v
		attribute := document.BaselineAttribute{Path: path, Digest: digest(string(entry.Address), path, d)}
		return slices.Contains(entry.Attributes, attribute)
	})
}

// addRefresh gives an entry to what a refresh-only plan found, if the plan that undoes it would get one.
// f is that plan's finding, and has no Resource if there is none.
func (m *baselineMatch) addRefresh(r diagnose.Refresh, f diagnose.Finding, unit string) bool {
	if f.Resource == nil {
		reason := lacksValues
		if r.Vanished() {
			reason = mayNotComeBack
		}
		m.leftOut[reason] = append(m.leftOut[reason], m.policy.Address(r.Address))
		return false
	}
	var outside []diagnose.Difference
	for _, d := range r.Outside {
		// One that the finding took for a follower has no verdict, and so keeps the object out.
		isSame := func(own diagnose.Difference) bool { return own.Path.Same(d.Path) }
		if at := slices.IndexFunc(f.Differences, isSame); at >= 0 {
			d = f.Differences[at]
		}
		d.Causing = true
		outside = append(outside, d)
	}
	f.Differences = outside
	var found lookup
	found.entry, found.reason = entryOf(f, unit, m.policy)
	return m.acceptDrift(f, found, r)
}
