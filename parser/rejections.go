package parser

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/calls"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

// This file gives a plan the errors in which core blamed a provider during its apply. That apply may be the same run,
// a later run of the saved plan, or the last one before the plan.

// withApplies sets the rejected apply of each plan. One that belongs to no plan is reported by itself.
func withApplies(plans []plan, runs []*merged) []plan {
	for i, p := range plans {
		if len(p.log.Rejected) > 0 {
			plans[i].takeApply(p.merged)
		}
	}
	apply := lastApply(runs)
	if apply == nil || len(apply.log.Rejected) == 0 {
		return plans
	}
	for i, p := range plans {
		follows := apply.Position > p.Position && !apply.log.Plans() && !haveOtherLineages(apply.State, p.State)
		if p.merged == apply || follows || slices.Contains(p.history, apply) {
			plans[i].takeApply(apply)
			return plans
		}
	}
	// The apply graph has actions, but not what the plan knew of them.
	apply.Incomplete, apply.ApplyOnly, apply.Errors, apply.objects = true, true, nil, nil
	apply.Warnings = slices.DeleteFunc(slices.Clone(apply.log.Warnings), func(warning string) bool {
		return warning == tracelog.ApplyFailed
	})
	alone := plan{merged: apply, earlier: len(plans) > 0}
	alone.takeApply(apply)
	return append(plans, alone)
}

func lastApply(runs []*merged) *merged {
	for _, run := range slices.Backward(runs) {
		if run.BeganApply {
			return run
		}
	}
	return nil
}

func haveOtherLineages(a, b evidence.StateID) bool {
	return a.Lineage != "" && b.Lineage != "" && a.Lineage != b.Lineage
}

// takeApply comes before the lock file is read, which then gives a version to a provider that only an error names.
func (p *plan) takeApply(apply *merged) {
	p.apply = apply
	if apply.Position < p.Position {
		return
	}
	if apply.Has(evidence.Log) {
		saysNoLog := func(warning string) bool { return strings.HasPrefix(warning, "The input is only") }
		p.Warnings = slices.DeleteFunc(p.Warnings, saysNoLog)
	}
	p.Tool, p.Platform = cmp.Or(p.Tool, apply.Tool), cmp.Or(p.Platform, apply.Platform)
	for _, rejection := range apply.log.Rejected {
		if rejection.Provider != "" {
			provider := p.Provider(rejection.Provider)
			provider.Ran = cmp.Or(provider.Ran, apply.Provider(rejection.Provider).Ran)
		}
	}
}

// addRejections comes after the plan's own states, by which it tells the calls apart.
func (r *stateReader) addRejections(p plan) {
	if p.apply == nil {
		return
	}
	before := len(p.apply.Warnings)
	loader := r.open(p.apply)
	planned, isHistory := p.objectsByKey(), p.apply.Position < p.Position
	if isHistory {
		planned = p.apply.objectsByKey()
	}
	matched := calls.MatchRejected(p.apply.log, loader, func(addr address.Instance) value.Value {
		if object := planned[evidence.Key{Address: addr}]; object != nil && object.Detail != nil {
			return object.Detail.Config.Or(object.Detail.Planned)
		}
		return value.Value{}
	})
	for _, logged := range p.apply.log.Rejected {
		// An earlier error is over once its object no longer changes.
		if isHistory && !p.inventory()[logged.Address].action.Changes() {
			continue
		}
		rejection := logged.Rejection
		if object := planned[rejection.Key()]; object != nil {
			rejection.Action, rejection.Provider = object.Action, cmp.Or(rejection.Provider, object.Provider)
			if detail := object.Detail; detail != nil {
				rejection.Detail = &evidence.Detail{MarksKnown: detail.MarksKnown, OtherMarks: detail.Marks()}
			}
		}
		rejection.ProviderVersion = p.apply.VersionOf(&rejection.Resource)
		if !isHistory {
			rejection.ProviderVersion = cmp.Or(rejection.ProviderVersion, p.VersionOf(&rejection.Resource))
		}
		rejection.Calls = matched[rejection.Address]
		p.Rejections = append(p.Rejections, &rejection)
	}
	r.warn(p.apply, loader)
	for _, warning := range p.apply.Warnings[before:] {
		p.Warn("%s", warning)
	}
	for _, source := range p.apply.Sources {
		p.Add(source)
	}
}
