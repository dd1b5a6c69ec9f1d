package parser

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/planjson"
)

// This file is the part of the merge that takes in a plan JSON. merge.go states the precedence.

// attachPlanJSON gives a plan JSON to the run before or after it when both are of one plan. Any other is a run of its
// own.
func attachPlanJSON(runs []*merged) []*merged {
	var attached []*merged
	for i, run := range runs {
		parsed := run.log.JSON
		if parsed == nil {
			attached = append(attached, run)
			continue
		}
		neighbours := slices.Concat(attached[max(0, len(attached)-1):], runs[i+1:min(i+2, len(runs))])
		at := slices.IndexFunc(neighbours, func(other *merged) bool { return samePlan(other, parsed) })
		if at < 0 {
			run.addLonePlanJSON(parsed)
			attached = append(attached, run)
		} else {
			neighbours[at].addPlanJSON(parsed, possiblyStale(neighbours[at], parsed))
		}
	}
	return attached
}

// addLonePlanJSON makes a run of a plan JSON, with what a log would otherwise have told.
func (m *merged) addLonePlanJSON(parsed *planjson.Plan) {
	m.finished = true
	m.Variables, m.State = parsed.Variables, parsed.State
	m.addPlanJSON(parsed, nil)
}

// addNamedPlanJSON takes a plan JSON that has the run's actions. It returns the sign that it is another plan's all the
// same.
func (m *merged) addNamedPlanJSON(parsed *planjson.Plan) (mismatch string) {
	if addr := firstPrintedMismatch(m, parsed.Resources); addr != "" {
		return fmt.Sprintf("its values for %s are not those of the printed plan", addr.Config())
	}
	if madeOutsideRun(m, parsed.Began) {
		m.Warn("The plan JSON was made at another time than the log. " +
			"Its values may be another plan's, so they prove nothing.")
	}
	m.addPlanJSON(parsed, possiblyStale(m, parsed))
	return ""
}

func (m *merged) addPlanJSON(parsed *planjson.Plan, stale map[evidence.Key]bool) {
	m.Add(parsed.Source)
	m.Secrets = slices.Concat(m.Secrets, parsed.Secrets)
	m.LocalModules = parsed.LocalModules
	m.lock = parsed.Lock
	listsDrift := parsed.ListsDrift(m.log.Tool)
	var graph planjson.Graph
	if m.References == nil {
		graph = parsed.Graph()
		m.References = graph.References
	}
	for _, object := range m.adopt(parsed.Resources, true) {
		detail := object.Detail
		if stale[object.Key()] {
			detail.Fidelity = evidence.Mismatched
		}
		object.HiddenReferences = graph.Hidden[object.Address.Config()]
		switch {
		case !listsDrift || object.Imported:
		case object.Action == evidence.Create:
			object.InState = cmp.Or(object.InState, evidence.No)
		default:
			detail.Upgraded = detail.Upgraded.Or(detail.Prior)
		}
	}
	m.Tool = cmp.Or(m.Tool, parsed.Tool)
	m.failed = m.failed || parsed.Errored
	m.RefreshOnly = m.RefreshOnly || parsed.RefreshOnly
	m.Targeted = m.Targeted || parsed.Targeted
	m.Destroy = m.Destroy || parsed.Destroy
	for _, warning := range parsed.Warnings {
		m.Warn("%s", warning)
	}
	m.StateChanges, m.Drift, m.Objects = nil, nil, parsed.Objects
	m.addStateChanges(parsed.StateChanges)
}

// addStateChanges takes a source's list in place of a poorer source's. Its drift also tells which objects vanished.
func (m *merged) addStateChanges(list []evidence.StateChange) {
	if len(list) == 0 {
		return
	}
	m.StateChanges, m.Drift = nil, nil
	vanished := map[evidence.Key]bool{}
	for _, change := range list {
		if change.Vanished() {
			vanished[change.Key()] = true
		}
		change.Provider = cmp.Or(m.log.ProviderOf(change.Address), change.Provider)
		if change.Provider != "" {
			m.Provider(change.Provider)
		}
		// A normal plan shows what drift leads to, as changes.
		if change.Kind != evidence.Drifted || m.RefreshOnly {
			m.StateChanges = append(m.StateChanges, change)
		} else {
			m.Drift = append(m.Drift, change)
		}
	}
	for _, object := range m.objects {
		if vanished[object.Key()] {
			object.InState = evidence.Yes
		}
	}
}

// adopt takes a list's actions, reasons and values, and returns the objects that it names.
// A whole list also overrules the changes that it does not have.
func (m *merged) adopt(list []*evidence.Resource, whole bool) []*object {
	byKey := make(map[evidence.Key]*object, len(list))
	for _, object := range m.objects {
		byKey[object.Key()] = object
		if whole && object.Action.Changes() {
			object.Action = evidence.NoOp
		}
	}
	var named []*object
	for _, listed := range list {
		if dropsDataSource(listed) {
			continue
		}
		own := byKey[listed.Key()]
		if own == nil {
			own = &object{Resource: evidence.Resource{Address: listed.Address, Deposed: listed.Deposed}}
			own.Provider = m.log.ProviderOf(listed.Address)
			byKey[listed.Key()] = own
			m.objects = append(m.objects, own)
		}
		own.adopt(listed)
		if own.Provider != "" {
			m.Provider(own.Provider)
		}
		named = append(named, own)
	}
	return named
}

func (o *object) adopt(listed *evidence.Resource) {
	o.Action = listed.Action
	o.CreateFirst = o.CreateFirst || listed.CreateFirst
	o.Forgets = o.Forgets || listed.Forgets
	o.Imported = o.Imported || listed.Imported
	o.Reason = cmp.Or(listed.Reason, o.Reason)
	o.InState = cmp.Or(listed.InState, o.InState)
	o.Provider = cmp.Or(o.Provider, listed.Provider)
	if len(listed.Invokes) > 0 {
		o.Invokes = listed.Invokes
	}
	replaced := o.Detail
	o.Detail = nil
	if listed.Detail == nil {
		return
	}
	// A whole plan serves one run, so its many details need no copy.
	if o.Detail = listed.Detail; listed.Detail.FromPlanText() || !listed.Detail.Prior.Present() {
		o.Detail = new(*listed.Detail)
	}
	// The printed plan has the schema's marks, which a saved plan may lack.
	if replaced != nil && replaced.FromPlanText() && !o.Detail.MarksKnown {
		o.Detail.OtherMarks, o.Detail.Printed = replaced.Marks(), &replaced.States
	}
}
