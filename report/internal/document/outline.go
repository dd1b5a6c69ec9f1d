package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
)

// This file decides what a report for people says and in which order. The table and the Markdown lay it out.
//
// Its sentences are not escaped, and mark inline code with backticks.

// Outline is a report with its equal changes merged and its knock-on changes folded.
type Outline struct {
	*Report
	Sections []Section
	// Known are the changes that the baseline holds. They are in no section.
	Known  []*Change
	causes *causes
}

// Section holds the findings of one provider in one unit, the most harmless first.
type Section struct {
	Provider Provider
	Findings []Finding
}

// Finding is one explanation, with all the changes that it fits.
type Finding struct {
	// Change is the first of them, and stands for the rest.
	*Change
	Cases []Case
}

// Case is those changes of a finding that differ at the same paths, and to the same effect.
type Case struct {
	*Change
	Changes []*Change
	Entries []Entry
}

// Entry is one line of a list of changes: an object, or many instances of a resource.
type Entry struct {
	*Change
	// More counts the instances besides Change.
	More int
	// Followers are the knock-on changes.
	Followers []Entry
}

// mostInstances is how many instances of a resource are listed before they are merged into one entry.
const mostInstances = 5

// OutlineOf arranges a report. Each of its changes is known, or in exactly one entry.
func OutlineOf(report *Report) *Outline {
	o := &Outline{Report: report, causes: traceCauses(report.Changes)}
	for i := range report.Changes {
		if c := &report.Changes[i]; c.Known {
			o.Known = append(o.Known, c)
		}
	}
	open := slices.DeleteFunc(slices.Clone(o.causes.sources), func(c *Change) bool { return c.Known })
	for _, changes := range groups(open, sectionKeyOf) {
		o.Sections = append(o.Sections, Section{Provider: o.providerOf(changes[0]), Findings: o.findings(changes)})
	}
	slices.SortStableFunc(o.Sections, func(a, b Section) int {
		return cmp.Or(cmp.Compare(a.Provider.Unit, b.Provider.Unit), compareFindings(a.Findings[0], b.Findings[0]))
	})
	return o
}

func (o *Outline) findings(changes []*Change) []Finding {
	var findings []Finding
	for _, equal := range groups(changes, o.findingKeyOf) {
		finding := Finding{Change: equal[0]}
		for _, alike := range groups(equal, caseKeyOf) {
			finding.Cases = append(finding.Cases, Case{Change: alike[0], Changes: alike, Entries: o.entries(alike)})
		}
		findings = append(findings, finding)
	}
	slices.SortStableFunc(findings, compareFindings)
	return findings
}

// compareFindings puts what is new before what the base plans too, and what needs reading before what needs none.
func compareFindings(a, b Finding) int {
	rank := func(f Finding) int {
		if f.Brief() {
			return len(diagnose.Verdicts)
		}
		return harm(f.Verdict)
	}
	return cmp.Or(trueFirst(a.Since != diagnose.SinceBase, b.Since != diagnose.SinceBase), cmp.Compare(rank(a), rank(b)))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

func harm(v diagnose.Verdict) int { return slices.Index(diagnose.Verdicts, v) }

func (o *Outline) entries(changes []*Change) []Entry {
	var entries []Entry
	for _, instances := range groups(changes, entryKeyOf) {
		perEntry := 1
		if len(instances) > mostInstances {
			perEntry = len(instances)
		}
		for merged := range slices.Chunk(instances, perEntry) {
			var followers []*Change
			for _, change := range merged {
				followers = append(followers, o.causes.followers[change]...)
			}
			entries = append(entries, Entry{Change: merged[0], More: len(merged) - 1, Followers: o.entries(followers)})
		}
	}
	return entries
}

// providerOf returns a change's provider, at the version that planned it.
func (o *Outline) providerOf(c *Change) Provider {
	provider := Provider{Address: c.Provider, Unit: c.Unit}
	for _, listed := range o.Providers {
		if listed.Address == c.Provider && (listed.Unit == c.Unit || listed.Unit == "") {
			provider = listed
		}
	}
	provider.Unit = c.Unit
	provider.Version = c.ProviderVersion
	if came := c.CameWith; came != nil && came.Of == diagnose.ByProvider {
		provider.Previous = came.From
	}
	return provider
}

// PlanOf returns the plan of a unit, or else the first.
func (o *Outline) PlanOf(unit string) Plan {
	for _, plan := range o.Plans {
		if plan.Unit == unit {
			return plan
		}
	}
	return o.Plans[0]
}

type sectionKey struct {
	unit, version string
	provider      address.Provider
}

func sectionKeyOf(c *Change) sectionKey {
	return sectionKey{c.Unit, c.ProviderVersion, c.Provider}
}

type findingKey struct {
	heading, since, why, origin, dependencies string
	next                                      Advice
}

func (o *Outline) findingKeyOf(c *Change) findingKey {
	key := findingKey{heading: string(c.Verdict) + Heading(c), since: o.SinceLabel(c)}
	if !brief(c) {
		key.why = c.Why
		key.origin = OriginSentence(c)
		key.dependencies = DependencySentence(c) + TargetSentence(c)
		key.next = c.Next
	}
	return key
}

// caseKey leaves the values out, since instances with one cause seldom share them.
type caseKey struct{ effect, paths string }

func caseKeyOf(c *Change) caseKey {
	if !showsValues(c) {
		return caseKey{effect: effect(c)}
	}
	return caseKey{effect(c), strings.Join(CausingPaths(c), " ")}
}

type entryKey struct {
	resource    address.Config
	action      evidence.Action
	since       diagnose.Since
	unit, paths string
}

func entryKeyOf(c *Change) entryKey {
	return entryKey{c.Address.Config(), c.Action, c.Since, c.Unit, strings.Join(CausingPaths(c), " ")}
}

// groups gathers the items with equal keys, in the order of each key's first item.
func groups[Item any, Key comparable](items []Item, keyOf func(Item) Key) [][]Item {
	var grouped [][]Item
	positions := map[Key]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, seen := positions[key]; !seen {
			positions[key] = len(grouped)
			grouped = append(grouped, nil)
		}
		grouped[positions[key]] = append(grouped[positions[key]], item)
	}
	return grouped
}

func pointers(changes []Change) []*Change {
	all := make([]*Change, len(changes))
	for i := range changes {
		all[i] = &changes[i]
	}
	return all
}
