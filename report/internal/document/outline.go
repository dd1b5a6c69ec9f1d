package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
)

// This file decides what a report for people says and in which order. The table and the Markdown lay it out.
//
// Its sentences are not escaped, and mark inline code with backticks.

// Outline is a report arranged by cause.
type Outline struct {
	*Report
	// Findings are the report's entries, with what destroys first.
	Findings []Finding
	// Known are the changes that the baseline holds. They are in no finding.
	Known  []*Change
	causes *causes
}

// Finding is one cause, with all the changes that have it.
type Finding struct {
	// Change is one of them, and stands for the rest.
	*Change
	// Number counts the findings of a report from 1. It is 0 for one that is not among them.
	Number int
	// Cases hold the changes that have the cause, and Followers their knock-on changes. What destroys comes first.
	Cases, Followers []Case
	// Providers are those that planned the Cases.
	Providers []Provider
}

// OutlineOf arranges a report. Each of its changes is known, or in exactly one case.
func OutlineOf(report *Report) *Outline {
	o := &Outline{Report: report, causes: traceCauses(report.Changes)}
	o.Known = slices.DeleteFunc(pointers(report.Changes), func(c *Change) bool { return !c.Known })
	o.Findings = o.findings(slices.DeleteFunc(slices.Clone(o.causes.sources), func(c *Change) bool { return c.Known }))
	for i := range o.Findings {
		o.Findings[i].Number = i + 1
	}
	return o
}

func (o *Outline) findings(changes []*Change) []Finding {
	var findings []Finding
	for _, equal := range groups(changes, o.findingKeyOf) {
		cases := casesOf(equal)
		findings = append(findings, Finding{
			Change: leadOf(cases), Cases: cases, Followers: casesOf(o.causes.below(nil, equal)),
			Providers: o.providersOf(equal),
		})
	}
	slices.SortStableFunc(findings, compareFindings)
	return findings
}

// leadOf returns the change that stands for a finding. Where the verdicts of one cause differ, it has the least
// harmless, and no proof that another lacks.
func leadOf(cases []Case) *Change {
	lead := cases[0].Change
	for _, c := range cases {
		for _, change := range c.Changes {
			if cmp.Or(cmp.Compare(harm(lead.Verdict), harm(change.Verdict)), trueFirst(lead.Proved, change.Proved)) < 0 {
				lead = change
			}
		}
	}
	return lead
}

// findingKey has no unit, version, path or value, since one cause may span several of each.
type findingKey struct {
	since, shared                   string
	provider                        address.Provider
	verdict, title, reasons, advice string
}

func (o *Outline) findingKeyOf(c *Change) findingKey {
	key := findingKey{since: o.SinceLabel(c), shared: c.SharedKey}
	if c.Cause == diagnose.IndexShift {
		// The moved blocks name the list, and serve all of its instances.
		key.shared = c.Next.HCL
	}
	if key.shared != "" {
		return key
	}
	key.verdict, key.title, key.advice = VerdictLabel(c), c.Title, c.AdviceKey
	if c.Origin == diagnose.ByProvider {
		key.provider = c.Provider
	}
	key.reasons = strings.Join(c.Notes, " ")
	if !c.Brief() {
		key.reasons += c.Why + OriginSentence(c) + dependencySentence(c) + targetSentence(c)
	}
	return key
}

// compareFindings puts first what destroys, then what is new before what the base plans too, and then what needs
// reading before what needs none.
func compareFindings(a, b Finding) int {
	return cmp.Or(
		trueFirst(a.Destructive(), b.Destructive()),
		trueFirst(a.Since != diagnose.SinceBase, b.Since != diagnose.SinceBase),
		trueFirst(!a.Brief(), !b.Brief()),
		cmp.Compare(harm(a.Verdict), harm(b.Verdict)),
	)
}

// Destructive reports whether applying any of the finding's changes, knock-on changes included, destroys an object.
func (f Finding) Destructive() bool {
	return f.Cases[0].Destroys() || (len(f.Followers) > 0 && f.Followers[0].Destroys())
}

// Digest returns the findings that a reviewer must see. One that is known, or that the base plans too, is among them
// only if it destroys.
func (o *Outline) Digest() []Finding {
	known := o.findings(slices.DeleteFunc(slices.Clone(o.causes.sources), func(c *Change) bool { return !c.Known }))
	listed := slices.DeleteFunc(slices.Concat(o.Findings, known), func(f Finding) bool {
		isNew := func(c Case) bool { return !c.Known && c.Since != diagnose.SinceBase }
		return !f.Destructive() && !isNew(f.Cases[0]) && !slices.ContainsFunc(f.Followers, isNew)
	})
	slices.SortStableFunc(listed, func(a, b Finding) int { return trueFirst(a.Destructive(), b.Destructive()) })
	return listed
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

func (o *Outline) providersOf(changes []*Change) []Provider {
	planner := func(c *Change) Provider {
		return Provider{Address: c.Provider, Unit: c.Unit, Version: c.ProviderVersion}
	}
	var providers []Provider
	for _, its := range groups(changes, planner) {
		providers = append(providers, o.providerOf(its[0]))
	}
	return providers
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
	} else if c.PlannedUnder != "" {
		// Two versions would read as the cause.
		provider.Previous = ""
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

// ByProviders gathers the findings whose changes the same providers planned.
func ByProviders(findings []Finding) [][]Finding { return groups(findings, Finding.ProviderLabels) }
