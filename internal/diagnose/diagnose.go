// Package diagnose gives each change of a run a verdict and a cause. Its findings are not redacted, and it reads no
// file but through the configuration that it is given.
//
// Rules go by the shape of the values and the stage that made them, never by resource type.
// Each stands in a rules_*.go file; rule.go gives their order. Only gate.go can call a change spurious.
package diagnose

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
)

// plan is a run with the indexes that rules share.
type plan struct {
	*evidence.Run
	graph
	Options
	history            []earlierRun
	movedFrom          map[address.Instance]address.Instance
	deletesForNoReason bool
	// additions counts the resource types in which an attribute goes from null to one constant.
	additions map[addition]map[string]bool
	// untouchedPlan is the same plan with Unedited and untouched set: nobody changed a remote object either.
	untouchedPlan *plan
	untouched     bool

	objects        *objectIndex
	instances      func() map[address.Config]map[string]*evidence.Resource
	providerBlocks func() config.Providers
	otherCheckouts map[string]otherCheckout
}

// Options are what the user adds to the evidence.
type Options struct {
	// Unedited is set by --unedited: the user states that the configuration is as it was last applied.
	Unedited bool
	// Configuration returns the configuration that the run planned, or nil. It may be nil itself.
	Configuration func() *config.Tree
}

// Run returns a finding for each change, ordered by unit and address.
func Run(run *evidence.Run, options Options) []Finding {
	p := &plan{
		Run: run, Options: options, graph: newGraph(run),
		history: indexHistory(run), movedFrom: indexMoves(run), additions: countAdditions(run),
		deletesForNoReason: deletesForNoReason(run),
		objects:            &objectIndex{resources: run.Resources}, otherCheckouts: map[string]otherCheckout{},
	}
	p.providerBlocks = sync.OnceValue(func() config.Providers { return p.configuration().Providers() })
	p.instances = sync.OnceValue(func() map[address.Config]map[string]*evidence.Resource { return indexInstances(run) })
	untouched := *p
	untouched.Unedited, untouched.untouched = true, true
	p.untouchedPlan = &untouched
	changing := slices.DeleteFunc(slices.Clone(run.Resources), func(r *evidence.Resource) bool {
		return !r.Action.Changes()
	})
	slices.SortStableFunc(changing, func(a, b *evidence.Resource) int {
		return cmp.Or(cmp.Compare(a.Unit, b.Unit), address.Compare(a.Address, b.Address),
			cmp.Compare(a.Deposed, b.Deposed))
	})
	findings := make([]Finding, len(changing))
	for i, resource := range changing {
		findings[i] = p.classify(resource)
	}
	findShifts(findings, run)
	p.findSideEffects(findings)
	return findings
}

func (p *plan) classify(resource *evidence.Resource) Finding {
	c := p.changeOf(resource)
	var finding Finding
	switch {
	case !resource.Action.Compares():
		finding.Result = c.classifyChange(actionRules)
	case len(c.detail.Candidates) > 0:
		finding = c.byConsensus()
	default:
		finding = c.byStates()
	}
	if j := c.classifyFragment(finding.Result); j.Verdict != "" {
		if finding.Verdict.Noise() {
			finding.Otherwise = &Finding{Result: finding.assumed(), Differences: finding.Causing()}
		}
		finding.Result = j
	}
	finding.Resource, finding.TargetPath = resource, p.pathFromTargets(resource.Address)
	finding.Recurring = finding.Recurring || finding.recurs
	finding.FailedApply = c.failedApply()
	finding.CameWith, finding.Since = c.cameWith(finding.Result), c.since()
	if finding.Since == SinceUpgrade {
		finding.CameWith = c.upgradeSince(c.objectInRun(c.Base.Plan))
	}
	c.explainUpgrade(&finding)
	finding.UpgradeEffect = c.upgradeEffect(finding)
	finding.Otherwise = c.otherwise(finding)
	c.explainUpgrade(finding.Otherwise)
	return finding
}
