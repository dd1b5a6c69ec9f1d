package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file holds a plan against a baseline: which changes are known, which entries are gone, and what an update writes.

type unitAddress struct {
	unit    string
	address address.Instance
}

// outcome is what a plan shows of an entry.
type outcome uint8

const (
	notCovered outcome = iota // the plan does not reach the object
	notSeen                   // the object changes, but the evidence is too thin to compare
	gone
	matched
)

type oldEntry struct {
	document.BaselineEntry
	outcome outcome
}

// baselineMatch is nil where no baseline is in use.
type baselineMatch struct {
	options  Options
	policy   *redact.Policy
	old      []oldEntry
	byObject map[unitAddress][]*oldEntry
	added    []document.BaselineEntry
	leftOut  map[obstacle][]address.Instance
}

func newBaselineMatch(options Options, policy *redact.Policy) *baselineMatch {
	if options.Baseline == nil && !options.UpdateBaseline {
		return nil
	}
	entries := cmp.Or(options.Baseline, &Baseline{}).entries
	m := &baselineMatch{
		options: options, policy: policy, old: make([]oldEntry, len(entries)),
		byObject: map[unitAddress][]*oldEntry{}, leftOut: map[obstacle][]address.Instance{},
	}
	for i, entry := range entries {
		m.old[i].BaselineEntry = entry
		object := unitAddress{entry.Unit, entry.Address}
		m.byObject[object] = append(m.byObject[object], &m.old[i])
	}
	return m
}

// known returns the known changes of a run. It takes the findings of every provider, since one may cause another's.
func (m *baselineMatch) known(run *evidence.Run, findings []diagnose.Finding) map[*evidence.Resource]bool {
	if m == nil {
		return nil
	}
	m.presumeGone(run)
	known := map[*evidence.Resource]bool{}
	isRewritten := func(f diagnose.Finding) bool { return run.Base != nil && run.Base.Rewritten[f.Key()] }
	for _, f := range findings {
		known[f.Resource] = m.match(f, cmp.Or(f.Unit, run.Unit)) && !isRewritten(f)
	}
	addKnockOns(known, slices.DeleteFunc(slices.Clone(findings), isRewritten))
	return known
}

// presumeGone marks the entries whose change the run would show, until it does show it.
func (m *baselineMatch) presumeGone(run *evidence.Run) {
	if run.Incomplete || run.Excerpt || run.Destroy || run.RefreshOnly {
		return
	}
	units := map[string]bool{run.Unit: true}
	for _, resource := range run.Resources {
		units[cmp.Or(resource.Unit, run.Unit)] = true
	}
	for i, entry := range m.old {
		targeted := len(run.Targets) == 0 || slices.ContainsFunc(run.Targets, entry.Address.Within)
		if entry.outcome == notCovered && units[entry.Unit] && targeted && m.reports(entry.Provider) {
			m.old[i].outcome = gone
		}
	}
}

func (m *baselineMatch) reports(provider address.Provider) bool {
	return m.options.Provider == "" || provider.Named(m.options.Provider)
}

// match reports whether a change is known by an entry of its own, old or new.
func (m *baselineMatch) match(f diagnose.Finding, unit string) bool {
	var entry document.BaselineEntry
	var inTheWay obstacle
	if f.Verdict.Noise() {
		entry, inTheWay = entryOf(f, unit, m.policy)
	}
	tooThin := inTheWay == unseenRoot || (f.Verdict == diagnose.Unknown && !hasOwnStates(f))
	isKnown := false
	for _, old := range m.byObject[unitAddress{unit, f.Address}] {
		switch {
		case sameEntry(old.BaselineEntry, entry):
			old.outcome = matched
			isKnown = true
		case old.outcome == matched || !m.reports(f.Provider):
			// A deposed object shares its address with the current one, and another provider's entry stays as it is.
		case tooThin:
			old.outcome = notSeen
		default:
			old.outcome = gone
		}
	}
	if isKnown || !m.options.UpdateBaseline || !f.Verdict.Noise() || !m.reports(f.Provider) {
		return isKnown
	}
	if inTheWay != "" {
		m.leftOut[inTheWay] = append(m.leftOut[inTheWay], m.policy.Address(f.Address))
		return false
	}
	m.added = append(m.added, entry)
	return true
}

// addKnockOns adds each change that only follows from known ones, at any remove.
func addKnockOns(known map[*evidence.Resource]bool, findings []diagnose.Finding) {
	current := map[unitAddress]*diagnose.Finding{}
	for i, f := range findings {
		if f.Deposed == "" {
			current[unitAddress{f.Unit, f.Address}] = &findings[i]
		}
	}
	visited := map[*diagnose.Finding]bool{}
	var isKnown func(f *diagnose.Finding) bool
	isKnown = func(f *diagnose.Finding) bool {
		if f == nil {
			return false
		}
		if !visited[f] && onlyFollows(*f) {
			visited[f] = true
			isNews := func(cause address.Instance) bool { return !isKnown(current[unitAddress{f.Unit, cause}]) }
			known[f.Resource] = !slices.ContainsFunc(f.CausedBy, isNews)
		}
		return known[f.Resource]
	}
	for i := range findings {
		isKnown(&findings[i])
	}
}

// onlyFollows reports whether the evidence shows that a change has causes upstream and no root of its own.
func onlyFollows(f diagnose.Finding) bool {
	if f.Verdict != diagnose.KnockOn || len(f.CausedBy) == 0 {
		return false
	}
	if f.Action == evidence.Read {
		return true
	}
	isOwnRoot := func(d diagnose.Difference) bool { return d.Causing && d.Verdict != diagnose.KnockOn }
	return f.Action.Compares() && hasOwnStates(f) && !slices.ContainsFunc(f.Differences, isOwnRoot) && !mayHideEdit(f)
}

// conclude gives the report the entries that are gone and, for an update, the new baseline.
func (m *baselineMatch) conclude(report *document.Report) {
	if m == nil {
		return
	}
	kept := m.added
	named := map[outcome][]address.Instance{}
	for _, entry := range m.old {
		if entry.outcome == gone {
			report.Gone = append(report.Gone, m.nameOf(entry.BaselineEntry))
			continue
		}
		kept = append(kept, entry.BaselineEntry)
		named[entry.outcome] = append(named[entry.outcome], m.policy.Address(entry.Address))
	}
	warn := func(addresses []address.Instance, format string) {
		if len(addresses) > 0 {
			report.Warnings = append(report.Warnings, fmt.Sprintf(format, firstAndCount(addresses)))
		}
	}
	warn(named[notSeen], "The baseline's entry for %s cannot be checked: "+string(unseenRoot)+".")
	if !m.options.UpdateBaseline {
		return
	}
	report.Baseline = sortedEntries(kept)
	warn(named[notCovered], "The baseline keeps %s, which this report does not cover.")
	for _, inTheWay := range []obstacle{secretRoot, unseenRoot, unknownMark} {
		warn(m.leftOut[inTheWay], "The baseline leaves out %s: "+string(inTheWay)+".")
	}
}

func (m *baselineMatch) nameOf(entry document.BaselineEntry) string {
	var paths []string
	for _, root := range entry.Roots {
		paths = append(paths, root.Path)
	}
	name := text.Join(": ", string(m.policy.Address(entry.Address)), m.policy.Message(text.Join(", ", paths...)))
	if entry.Unit != "" {
		return "[" + m.policy.Name(entry.Unit) + "] " + name
	}
	return name
}

func firstAndCount(addresses []address.Instance) string {
	if len(addresses) == 1 {
		return string(addresses[0])
	}
	return fmt.Sprintf("%s and %d more", addresses[0], len(addresses)-1)
}

// markBrought passes on what is known to the changes that a version brings, which --fail-on counts.
func markBrought(report *document.Report) {
	known := map[address.Instance]bool{}
	for _, change := range report.Changes {
		known[change.Address] = known[change.Address] || change.Known
	}
	brought := report.Bisection.Brought()
	for i, change := range brought {
		brought[i].Known = change.Deposed == "" && known[change.Address]
	}
}
