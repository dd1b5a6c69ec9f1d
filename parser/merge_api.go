package parser

import (
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser/internal/apilog"
)

// This file is the part of the merge that takes in the API's requests and responses. It comes last, since it takes an
// object's id and attributes from the other evidence. It changes no state.

// addAPI gives each update and replacement what the API answered to its refresh, and to its last apply.
func (p plan) addAPI() {
	if p.log.API == nil && !slices.ContainsFunc(p.history, (*merged).hasAPILog) {
		return
	}
	var objects []*object
	var wanted []apilog.Object
	for _, object := range p.objects {
		if object.Action.Compares() && object.Detail != nil && len(object.Detail.Candidates) == 0 {
			objects, wanted = append(objects, object), append(wanted, apiObject(object))
		}
	}
	if len(objects) == 0 {
		return
	}
	p.warnOfAPILimits()
	found := make([]evidence.API, len(objects))
	if p.hasAPILog() {
		for i, values := range p.log.API.Read(wanted) {
			found[i].Read = values.Answered
		}
	}
	for _, earlier := range p.history {
		if earlier.BeganApply {
			earlier.addApplied(found, objects, wanted)
		}
	}
	for i, object := range objects {
		if found[i].Sent.Present() || found[i].LastAnswer().Present() {
			object.Detail.API = &found[i]
			p.Add(evidence.APIResponses)
		}
	}
}

// hasAPILog is false for a log that several plans wrote at once, whose lines may be any unit's.
func (m *merged) hasAPILog() bool { return !m.log.API.Empty() && !m.log.Interleaved }

// addApplied replaces what earlier applies left, for each object that this one changed.
func (m *merged) addApplied(found []evidence.API, objects []*object, wanted []apilog.Object) {
	applied := make([]apilog.Values, len(objects))
	if m.CleanApply && m.hasAPILog() {
		applied = m.log.API.Applied(wanted)
	}
	for i, values := range applied {
		if values.Sent.Present() || m.inventory()[objects[i].Address].action.Changes() {
			found[i].Sent, found[i].Answered = values.Sent, values.Answered
		}
	}
}

func apiObject(o *object) apilog.Object {
	detail := o.Detail
	state := apilog.Shape(detail.Prior, detail.Upgraded, detail.StoredBeside())
	return apilog.Object{
		Type: o.Address.Config().Type(), Provider: o.Provider.Type(),
		State: state, Shape: apilog.Shape(detail.Planned, state),
	}
}

func (m *merged) warnOfAPILimits() {
	switch log := m.log.API; {
	case log == nil:
	case log.Dropped:
		m.Warn("The API's responses were left out: they pass the limit of %d MiB. Plan a part with -target to have "+
			"them read.", apilog.MaxKept>>20)
	case log.Oversized > 0:
		m.Warn("Skipped %d of the API's requests and responses that pass the limit of %d MiB.", log.Oversized,
			apilog.MaxBody>>20)
	}
}
