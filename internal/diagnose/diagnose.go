// Package diagnose judges each change of a run. It does no I/O, and its findings are not redacted.
//
// Rules go by the shape of the values and the stage that made them, never by resource type.
package diagnose

import (
	"cmp"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/compare"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/verdict"
)

// Judgement is what a rule says of a path or of a whole change.
type Judgement struct {
	Verdict verdict.Verdict
	Cause   verdict.Cause
	Origin  verdict.Origin
	Stage   verdict.Stage
	// Why gives the evidence. It quotes no value.
	Why string
	// CausedBy holds the nearest changing resources upstream.
	CausedBy []address.Instance
}

// Finding is one change with its judgement.
type Finding struct {
	*evidence.Resource
	Judgement
	Recurring bool
	// Unmarks is set when applying removes a sensitivity mark.
	Unmarks bool
	// CameWith is the change of version since which the change is planned.
	CameWith *Upgrade
	// TargetPath leads from a -target to a change outside the targets.
	TargetPath []address.Config
	// Differences holds the roots first.
	Differences []Difference
	// Candidates are the calls of which one is this change's.
	Candidates []Candidate
	Shift      *Shift
}

// Difference is one path at which a change's states differ.
type Difference struct {
	Path                           value.Path
	Stored, Prior, Config, Planned value.Value
	Root, Forces                   bool
	// Unanswered is set when the provider's answer is lost, and Planned is only what was asked of it.
	Unanswered bool
	// Judgement is set for a root.
	Judgement
	// Likeness has no Kind unless prior and planned are alike.
	Likeness compare.Likeness

	// refreshed says whether the refresh changed the value, and configured whether the configuration sets it.
	refreshed, configured evidence.Fact
	recurring             bool
}

// Upgrade is a change of version: the provider's, or else core's.
type Upgrade struct {
	Of       verdict.Origin
	From, To string
}

// Candidate is a call that may be any of several changes'.
type Candidate struct {
	Call        string
	Differences []Difference
}

// plan is a run with the indexes that rules share.
type plan struct {
	*evidence.Run
	graph
	history
	// additions counts the resource types in which an attribute goes from null to one constant.
	additions map[addition]map[string]bool
}

// change is one resource under one set of states, of which an untied resource has several.
type change struct {
	*plan
	resource *evidence.Resource
	detail   *evidence.Detail
	evidence.States
}

// Run returns a finding for each change, ordered by unit and address.
func Run(run *evidence.Run) []Finding {
	p := &plan{Run: run, graph: newGraph(run), history: newHistory(run), additions: countAdditions(run)}
	var findings []Finding
	for _, resource := range run.Resources {
		if resource.Action.Changes() {
			findings = append(findings, p.judge(resource))
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Unit, b.Unit), address.Compare(a.Address, b.Address), cmp.Compare(a.Deposed, b.Deposed))
	})
	findShifts(findings, run)
	return findings
}

func (p *plan) judge(resource *evidence.Resource) Finding {
	c := change{plan: p, resource: resource, detail: cmp.Or(resource.Detail, &evidence.Detail{})}
	c.States = c.detail.States
	var finding Finding
	switch {
	case !resource.Action.Compares():
		finding = c.byAction()
	case len(c.detail.Candidates) > 0:
		finding = c.byConsensus()
	default:
		finding = c.byStates()
	}
	finding.Resource, finding.TargetPath = resource, p.pathFromTargets(resource.Address)
	finding.CameWith = c.cameWith(finding.Judgement)
	return finding
}

// byStates judges an update or a replacement.
func (c change) byStates() Finding {
	var finding Finding
	reason, hasReason := c.byReason()
	switch {
	case !c.Prior.Present() || !c.Planned.Present():
		if finding = c.byRequest(hasReason); finding.Verdict == "" {
			finding = c.withoutValues()
		}
	case c.resource.Action == evidence.Update && len(c.differences()) == 0:
		finding = c.invisible()
	default:
		finding = c.byRoots(hasReason)
	}
	if hasReason && (finding.Cause == NoValues || finding.Cause == Unexplained || rank(reason) >= rank(finding.Judgement)) {
		finding.Judgement = reason
	}
	finding.Unmarks = len(marksOnlyIn(c.detail.PriorMarks, c.detail.PlannedMarks, c.Planned)) > 0 && c.resource.Action == evidence.Update
	return finding
}

// byRoots gives the change the least harmless judgement of its roots.
func (c change) byRoots(hasReason bool) Finding {
	finding := Finding{Differences: c.differences()}
	guessed := c.markRoots(finding.Differences, hasReason)
	for i := range finding.Differences {
		if d := &finding.Differences[i]; d.Root {
			d.Judgement = c.judgeRoot(d)
		}
	}
	demoteEmptiness(finding.Differences)
	slices.SortStableFunc(finding.Differences, func(a, b Difference) int { return weight(b) - weight(a) })
	if len(finding.Differences) == 0 || !finding.Differences[0].Root {
		finding.Judgement = unexplainedReplacement
		return finding
	}
	finding.Judgement = finding.Differences[0].Judgement
	for _, d := range finding.Differences {
		finding.Recurring = finding.Recurring || d.recurring
		finding.CausedBy = append(slices.Clip(finding.CausedBy), d.CausedBy...)
	}
	slices.SortFunc(finding.CausedBy, address.Compare)
	finding.CausedBy = slices.Compact(finding.CausedBy)
	if guessed {
		finding.Judgement = unproved(finding.Judgement, "Other attributes differ too, and nothing shows that they only follow.")
	}
	return finding
}

func rank(j Judgement) int { return slices.Index(verdict.All, j.Verdict) }

// weight puts the deciding root first, and among equals the one that forces a replacement.
func weight(d Difference) int {
	switch {
	case !d.Root:
		return 0
	case d.Forces:
		return 2*rank(d.Judgement) + 2
	default:
		return 2*rank(d.Judgement) + 1
	}
}

// unproved takes a proof back to a suspicion.
func unproved(j Judgement, because string) Judgement {
	if j.Verdict == verdict.Spurious {
		j.Verdict, j.Why = verdict.Suspect, j.Why+" "+because
	}
	return j
}
