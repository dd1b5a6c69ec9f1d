package repro

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report"
)

// This file writes the states of a read or an apply that changed a value. Such a call needs the provider's API, so the
// directory cannot make it again. A maintainer can write a unit test from its states.

// recordedCall is one call from the evidence. The names are those of the plugin protocol.
type recordedCall struct {
	name, requestField string
	// config is absent for a read.
	config, request, response value.Value
}

func (c recordedCall) file() string { return c.name + ".json" }

// recordedCalls returns the object's last apply and its refresh, as far as the evidence holds them.
func (s subject) recordedCalls() []recordedCall {
	read := recordedCall{
		name: "ReadResource", requestField: "CurrentState", request: s.Detail.Upgraded, response: s.Detail.Prior,
	}
	apply := recordedCall{name: "ApplyResourceChange", requestField: "PlannedState"}
	apply.config, apply.request, apply.response = s.lastApply()
	return slices.DeleteFunc([]recordedCall{apply, read}, func(c recordedCall) bool {
		return c.request.Kind != value.Map || c.response.Kind != value.Map
	})
}

func (s subject) lastApply() (config, sent, answered value.Value) {
	id := s.Detail.Prior.ID()
	for _, earlier := range slices.Backward(s.run.Earlier) {
		for _, resource := range earlier.Resources {
			if detail := resource.Detail; resource.Key() == s.Key() && detail != nil && detail.Left.Present() {
				return detail.Config, detail.Planned, detail.Left
			}
		}
		for _, call := range slices.Backward(earlier.ApplyCalls) {
			if call.Type == s.typeName() && id != "" && call.Answered.ID() == id {
				return call.Config, call.Sent, call.Answered
			}
		}
	}
	return config, sent, answered
}

func (j *job) isCausing(attribute string) bool { return j.wanted.causing[attribute] != "" }

// faultyCalls returns the calls that changed a causing attribute, anonymised as the test case is. They keep only the
// attributes that it has.
func (j *job) faultyCalls(s testCase, names *anonymiser) []recordedCall {
	var faulty []recordedCall
	for _, call := range j.recordedCalls() {
		call.request, call.response = conform(j.schema, call.request), conform(j.schema, call.response)
		call.config = conform(j.schema, call.config)
		changesCause := func(d value.Difference) bool {
			return d.Before.Kind != value.Unknown && j.isCausing(d.Path.Top())
		}
		if !slices.ContainsFunc(value.Diff(call.request, call.response), changesCause) {
			continue
		}
		states := []*value.Value{&call.config, &call.request, &call.response}
		for _, state := range states {
			*state = j.withAttributesOf(s, *state)
			names.learnObject(*state)
		}
		for _, state := range states {
			*state = names.applyToObject(*state)
		}
		faulty = append(faulty, call)
	}
	return faulty
}

func (j *job) withAttributesOf(s testCase, object value.Value) value.Value {
	return object.MapItems(func(i int, item value.Value) value.Value {
		name := object.Keys()[i]
		if j.isCausing(name) || !s.config.Field(name).Unset() || !s.state.Field(name).Unset() {
			return item
		}
		return value.Of(value.Missing)
	})
}

func (c recordedCall) marshal(typeName string) []byte {
	request := map[string]value.Value{"TypeName": value.Str(typeName), c.requestField: c.request}
	if c.config.Present() {
		request["Config"] = c.config
	}
	// JSON has no unknown value, so these paths hold null.
	var unknown []string
	c.request.Walk(func(path value.Path, v value.Value) bool {
		if v.Kind == value.Unknown {
			unknown = append(unknown, path.String())
		}
		return true
	})
	document, _ := json.MarshalIndent(struct { // each part is valid JSON
		Call              string
		Request, Response map[string]value.Value
		Unknown           []string `json:"UnknownInRequest,omitempty"`
	}{c.name, request, map[string]value.Value{"NewState": c.response}, unknown}, "", "  ")
	return append(document, '\n')
}

// limit says which call made the diff, where that is not the plan that the directory shows. It is "" otherwise.
func (j *job) limit(calls []recordedCall) string {
	const onlyThePlan = " That call needs the API, so the directory shows only the plan that follows, " +
		"which a correct provider would make too."
	var fault string
	switch stage := j.finding.Stage; {
	case j.finding.Verdict == report.Drift:
		fault = "The provider's read found another value than the state held, " +
			"which may be a change made outside Terraform."
	case stage == "read" || stage == "apply":
		fault = fmt.Sprintf("The value was changed by the provider's %s.", stage)
	case stage == "" && j.finding.Verdict != report.Real && j.plansAsConfigured():
		fault = "The value comes from an earlier apply or read of the provider's."
	default:
		return ""
	}
	if len(calls) == 0 {
		return fault + onlyThePlan +
			" The evidence lacks its states: give the log of the last apply too, with dump files."
	}
	files := make([]string, len(calls))
	for i, call := range calls {
		files[i] = "`" + call.file() + "`"
	}
	return fault + onlyThePlan + " Its recorded states, for a unit test, are in " + text.Series(files) + "."
}

// plansAsConfigured reports whether the plan only passes on what the configuration sets.
func (j *job) plansAsConfigured() bool {
	config, planned := conform(j.schema, j.Detail.Config), conform(j.schema, j.Detail.Planned)
	overrides := func(d value.Difference) bool { return j.isCausing(d.Path.Top()) }
	return len(j.wanted.causing) > 0 && !slices.ContainsFunc(value.Diff(config, planned), overrides)
}
