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

// This file compares a plan with a baseline: which changes are known, which entries are gone, and what an update
// writes.

type unitAddress struct {
	unit    string
	address address.Instance
}

// outcome is what a plan shows of an entry.
type outcome uint8

const (
	notCovered outcome = iota // the plan does not reach the object
	notSeen                   // the object changes, but the evidence lacks the values to compare
	gone
	matched
)

type oldEntry struct {
	document.BaselineEntry
	outcome outcome
	// reason says what the evidence lacks, for notSeen.
	reason skipReason
}

// baselineMatch is nil where no baseline is in use.
type baselineMatch struct {
	options  Options
	policy   *redact.Policy
	old      []oldEntry
	byObject map[unitAddress][]*oldEntry
	// changing holds the objects for which a plan has a change.
	changing map[unitAddress]bool
	added    []document.BaselineEntry
	leftOut  map[skipReason][]address.Instance
}

func newBaselineMatch(options Options, policy *redact.Policy) *baselineMatch {
	if options.Baseline == nil && !options.UpdateBaseline {
		return nil
	}
	entries := cmp.Or(options.Baseline, &Baseline{}).entries
	m := &baselineMatch{
		options: options, policy: policy, old: make([]oldEntry, len(entries)),
		byObject: map[unitAddress][]*oldEntry{}, leftOut: map[skipReason][]address.Instance{},
		changing: map[unitAddress]bool{},
	}
	for i, entry := range entries {
		m.old[i].BaselineEntry = entry
		object := unitAddress{entry.Unit, entry.Address}
		m.byObject[object] = append(m.byObject[object], &m.old[i])
	}
	return m
}

// known returns the known changes of a run. It takes the findings of every provider, since one may cause another's.
func (m *baselineMatch) known(
	run *evidence.Run, findings []diagnose.Finding, refreshes []diagnose.Refresh,
) map[*evidence.Resource]bool {
	if m == nil {
		return nil
	}
	m.presumeGone(run)
	known := map[*evidence.Resource]bool{}
	followers := map[unitAddress]follower{}
	current := map[unitAddress]*evidence.Resource{}
	digester := inputDigester{run: run, tree: sourcesOf(run), policy: m.policy, files: map[string]inputsDigest{}}
	refreshOf := map[evidence.Key]diagnose.Refresh{}
	for _, r := range refreshes {
		refreshOf[r.Key()] = r
	}
	for _, f := range findings {
		found := m.lookUp(f, cmp.Or(f.Unit, run.Unit), digester)
		m.changing[unitAddress{cmp.Or(f.Unit, run.Unit), f.Address}] = true
		if f.Deposed == "" {
			current[unitAddress{f.Unit, f.Address}] = f.Resource
		}
		switch {
		case run.Base != nil && run.Base.Rewritten[f.Key()]:
			// --base found an edit that no plan shows.
		case f.Verdict.Noise():
			known[f.Resource] = m.accept(f, found)
		case f.Verdict == diagnose.Drift:
			known[f.Resource] = m.acceptDrift(f, found, refreshOf[f.Key()])
		case onlyFollows(f):
			followers[unitAddress{f.Unit, f.Address}] = follower{f, found}
		}
	}
	if len(followers) == 0 {
		return known
	}
	inputs := diagnose.NewInputSources(run)
	var isKnown func(object unitAddress) bool
	isKnown = func(object unitAddress) bool {
		if f, undecided := followers[object]; undecided {
			delete(followers, object)
			sources, complete := inputs.Of(f.Finding)
			isNew := func(source address.Instance) bool { return !isKnown(unitAddress{f.Unit, source}) }
			if complete && !slices.ContainsFunc(sources, isNew) {
				var causes []*evidence.Resource
				for _, cause := range f.Dependencies() {
					causes = append(causes, current[unitAddress{f.Unit, cause}])
				}
				known[f.Resource] = m.acceptFollower(f, causes)
			}
		}
		return known[current[object]]
	}
	for _, f := range findings {
		isKnown(unitAddress{f.Unit, f.Address})
	}
	return known
}

// follower is a knock-on change that holds no edit of its own.
type follower struct {
	diagnose.Finding
	lookup lookup
}

// acceptFollower decides on a follower whose causes are all known. Without an entry it goes by the state.
func (m *baselineMatch) acceptFollower(f follower, causes []*evidence.Resource) bool {
	if f.lookup.inputs.cannotBeDigested() {
		reason := f.lookup.inputs.reason
		m.leftOut[reason] = append(m.leftOut[reason], m.policy.Address(f.Address))
		m.addRefusal(f)
		return false
	}
	gainsEntry := m.options.UpdateBaseline && f.lookup.inputs.digest != ""
	goesByState := !f.lookup.hadEntry && !gainsEntry && !hasSecretName(f.lookup.entry, m.policy)
	if goesByState && !needsOwnEntry(f.Finding) && tookValuesFrom(f.Finding, causes) {
		return true
	}
	accepted := m.accept(f.Finding, f.lookup)
	if !accepted {
		m.addRefusal(f)
	}
	return accepted
}

// addRefusal has an update record that it left a follower out. With no entry at all, the follower would go by the
// state, and so be known as soon as somebody replaced the secret in its expression with another value.
func (m *baselineMatch) addRefusal(f follower) {
	mayBeAdded := !f.lookup.hadRefusal && !hasSecretName(f.lookup.entry, m.policy)
	if m.options.UpdateBaseline && m.reports(f.Provider) && mayBeAdded && f.lookup.reason != lacksConfiguration {
		m.added = append(m.added, refusalOf(f.lookup.entry))
	}
}

// refusalOf returns an entry for the same change that nothing matches.
func refusalOf(entry document.BaselineEntry) document.BaselineEntry {
	entry.Attributes = []document.BaselineAttribute{{Path: inputsPath, Digest: refusedInputs}}
	return entry
}

// presumeGone marks the entries whose change the run would show, until it does show it.
func (m *baselineMatch) presumeGone(run *evidence.Run) {
	if run.Incomplete || run.Excerpt || run.Destroy || run.RefreshOnly {
		return
	}
	units := map[string]bool{run.Unit: true}
	planned := map[address.Instance]bool{}
	for _, resource := range run.Resources {
		// Under -refresh=false, the noise that a refresh brings does not show.
		if resource.Refreshed == evidence.No {
			return
		}
		units[cmp.Or(resource.Unit, run.Unit)] = true
		planned[resource.Address] = resource.Action != evidence.Undecided
	}
	for i, entry := range m.old {
		covered := !run.Targeted || planned[entry.Address] || slices.ContainsFunc(run.Targets, entry.Address.Within)
		if entry.outcome == notCovered && units[entry.Unit] && covered && m.reports(entry.Provider) {
			m.old[i].outcome = gone
		}
	}
}

func (m *baselineMatch) reports(provider address.Provider) bool {
	return m.options.Provider == "" || provider.Named(m.options.Provider)
}

// lookup is a change's entry, and whether the baseline has it.
type lookup struct {
	entry  document.BaselineEntry
	reason skipReason
	inputs inputsDigest
	// matched is set when the baseline has this entry, and hadEntry when it has any for the address.
	matched, hadEntry bool
	// hadRefusal is set when the baseline records that it left the change out, and the reason still holds.
	hadRefusal bool
}

// lookUp compares a change with the entries for its address, and notes the outcome of each.
func (m *baselineMatch) lookUp(f diagnose.Finding, unit string, digester inputDigester) lookup {
	entries := m.byObject[unitAddress{unit, f.Address}]
	found := lookup{hadEntry: len(entries) > 0}
	if f.Verdict.Noise() || f.Verdict == diagnose.KnockOn || f.Verdict == diagnose.Drift {
		found.entry, found.reason = entryOf(f, unit, m.policy)
		found.inputs = digester.of(f)
	}
	withoutInputs := found.entry
	found.entry = withInputs(withoutInputs, found.inputs.digest)
	hasNoConfiguration := found.inputs.reason == lacksConfiguration
	cannotCompare := found.reason == lacksValues || (f.Verdict == diagnose.Unknown && !hasOwnStates(f))
	isStillRefused := found.inputs.cannotBeDigested() || found.reason != ""
	for _, old := range entries {
		hasInputs := slices.ContainsFunc(old.Attributes, func(attribute document.BaselineAttribute) bool {
			return attribute.Path == inputsPath
		})
		switch {
		case isStillRefused && sameEntry(old.BaselineEntry, refusalOf(found.entry)):
			old.outcome, found.hadRefusal = matched, true
		case sameEntry(old.BaselineEntry, found.entry), sameEntry(old.BaselineEntry, withoutInputs):
			// An update gives the inputs to an entry that was written without the configuration.
			old.BaselineEntry, old.outcome = found.entry, matched
			found.matched = true
		case hasNoConfiguration && sameEntry(old.BaselineEntry, withInputs(withoutInputs, noInputs)):
			old.outcome, found.matched = matched, true
		case old.outcome == matched || !m.reports(f.Provider):
			// A deposed object shares its address with the current one, and another provider's entry stays as it is.
		case cannotCompare:
			old.outcome, old.reason = notSeen, lacksValues
		case hasInputs && hasNoConfiguration:
			old.outcome, old.reason = notSeen, lacksConfiguration
			found.reason = lacksConfiguration
		default:
			old.outcome = gone
		}
	}
	return found
}

func withInputs(entry document.BaselineEntry, digest string) document.BaselineEntry {
	if digest != "" && len(entry.Attributes) > 0 {
		entry.Attributes = append(slices.Clone(entry.Attributes),
			document.BaselineAttribute{Path: inputsPath, Digest: digest})
		slices.SortFunc(entry.Attributes, compareAttributes)
	}
	return entry
}

// accept reports whether a change has an entry. An update gives it one if it can.
func (m *baselineMatch) accept(f diagnose.Finding, found lookup) bool {
	if found.matched || !m.options.UpdateBaseline || !m.reports(f.Provider) {
		return found.matched
	}
	if found.reason != "" || len(found.entry.Attributes) == 0 {
		found.reason = cmp.Or(found.reason, lacksValues)
		m.leftOut[found.reason] = append(m.leftOut[found.reason], m.policy.Address(f.Address))
		return false
	}
	m.added = append(m.added, found.entry)
	return true
}

// conclude gives the report the entries that are gone and, for an update, the new baseline.
func (m *baselineMatch) conclude(report *document.Report) {
	if m == nil {
		return
	}
	kept := m.added
	var uncovered []address.Instance
	unchecked := map[skipReason][]address.Instance{}
	for _, entry := range m.old {
		if entry.outcome == gone {
			report.Gone = append(report.Gone, m.nameOf(entry.BaselineEntry))
			continue
		}
		kept = append(kept, entry.BaselineEntry)
		switch name := m.policy.Address(entry.Address); entry.outcome {
		case notCovered:
			uncovered = append(uncovered, name)
		case notSeen:
			unchecked[entry.reason] = append(unchecked[entry.reason], name)
		}
	}
	warn := func(addresses []address.Instance, format string) {
		if len(addresses) > 0 {
			report.Warnings = append(report.Warnings, fmt.Sprintf(format, address.FirstAndCount(addresses)))
		}
	}
	for _, reason := range []skipReason{lacksValues, lacksConfiguration} {
		warn(unchecked[reason], "The baseline's entry for %s cannot be checked: "+string(reason)+".")
	}
	if !m.options.UpdateBaseline {
		return
	}
	report.Baseline = sortedEntries(kept)
	warn(uncovered, "The baseline keeps %s, which this report does not cover.")
	for _, reason := range []skipReason{holdsASecret, lacksValues, lacksMarks, unverifiableInput, mayNotComeBack} {
		warn(m.leftOut[reason], "The baseline leaves out %s: "+string(reason)+".")
	}
}

func (m *baselineMatch) nameOf(entry document.BaselineEntry) string {
	var paths []string
	for _, attribute := range entry.Attributes {
		paths = append(paths, attribute.Path)
	}
	name := text.Join(": ", string(m.policy.Address(entry.Address)), m.policy.Message(text.Join(", ", paths...)))
	if entry.Unit != "" {
		return "[" + m.policy.Name(entry.Unit) + "] " + name
	}
	return name
}

// markBrought copies Known to the changes that `bisect` found a version to bring, which --fail-on counts.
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
