package planfile

import (
	"errors"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/planjson"
)

// This file reads the lists of a saved plan: its changes, drift, variables and outputs.

// The fields of the message ResourceInstanceChange. Those up to 6 make up the address before Terraform 1.1.
const (
	resourceModule   = 1
	resourceIsData   = 2
	resourceType     = 3
	resourceName     = 4
	resourceKey      = 5
	resourceIndex    = 6
	resourceDeposed  = 7
	resourceProvider = 8
	resourceChange   = 9
	resourceReplace  = 11
	resourceReason   = 12
	resourceAddress  = 13
	resourcePrevious = 14
)

// The fields of the message Change.
const (
	changeAction      = 1
	changeValues      = 2
	changeBeforeMarks = 3
	changeAfterMarks  = 4
	changeImporting   = 5
)

// The fields of the smaller messages.
const (
	dynamicMsgpack = 1

	pathSteps     = 1
	stepAttribute = 1
	stepKey       = 2

	entryKey   = 1
	entryValue = 2

	outputName      = 1
	outputChange    = 2
	outputSensitive = 3

	invocationAddress = 1
	invocationTrigger = 6
	triggerResource   = 1
)

// actions has the plan JSON's word for each number. In OpenTofu, 9 opens an ephemeral resource.
var actions = map[uint64]string{
	0: "no-op", 1: "create", 2: "read", 3: "update", 5: "delete", 6: "delete,create", 7: "create,delete", 8: "forget",
	9: "create,forget",
}

var reasons = map[uint64]evidence.Reason{
	1: evidence.Tainted, 2: evidence.Requested, 9: evidence.Triggered,
	10: evidence.ConfigUnknown, 11: evidence.Pending, 13: evidence.CheckBlock,
	4: evidence.Unconfigured, 5: evidence.Unconfigured, 6: evidence.Unconfigured, 7: evidence.Unconfigured,
	8: evidence.Unconfigured, 12: evidence.Unconfigured, 14: evidence.Unconfigured,
}

// reader fills a plan, and counts the values that it has decoded.
type reader struct {
	plan   *planjson.Plan
	values int
}

func (r *reader) readChanges(top message) {
	for invocation := range top.each(planInvocations) {
		r.plan.AddInvocation(address.Instance(invocation.text(invocationAddress)),
			address.Instance(invocation.child(invocationTrigger).text(triggerResource)))
	}
	for drifted := range top.each(planDrift) {
		r.plan.AddDrift(r.entry(drifted))
	}
	for changed := range top.each(planChanges) {
		if entry := r.entry(changed); !strings.HasPrefix(entry.Address.Config().Local(), "ephemeral.") {
			r.plan.AddChange(entry)
		}
	}
}

func (r *reader) entry(m message) planjson.Entry {
	change := m.child(resourceChange)
	entry := planjson.Entry{
		Key:      evidence.Key{Address: addressOf(m), Deposed: m.text(resourceDeposed)},
		Previous: address.Instance(m.text(resourcePrevious)), Provider: providerOf(m.text(resourceProvider)),
		Actions: actions[change.numbers[changeAction]], Reason: reasons[m.numbers[resourceReason]],
		Importing: change.has(changeImporting), Detail: r.detail(change),
	}
	if entry.Actions == "create,forget" && r.plan.Tool.Name == "opentofu" {
		// Its later versions number their own actions.
		entry.Actions = ""
	}
	entry.Detail.ReplacePaths = r.paths(m, resourceReplace)
	return entry
}

func addressOf(m message) address.Instance {
	if m.has(resourceAddress) {
		return address.Instance(m.text(resourceAddress))
	}
	if !m.has(resourceType) {
		m.fail(errDamaged)
	}
	mode := ""
	if m.numbers[resourceIsData] != 0 {
		mode = "data"
	}
	block := address.Instance(text.Join(".", m.text(resourceModule), mode, m.text(resourceType), m.text(resourceName)))
	if index, counted := m.numbers[resourceIndex]; counted {
		return block.WithIndex(int(index))
	} else if m.has(resourceKey) {
		return block.WithKey(m.text(resourceKey))
	}
	return block
}

// providerOf reads module.m.provider["h/n/a"].west, or 0.12's provider.a.west.
func providerOf(instance string) address.Provider {
	if _, quoted, hasSource := strings.Cut(instance, "provider["); hasSource {
		source, _, _ := text.CutQuoted(quoted)
		return address.Provider(source)
	}
	return planjson.ProviderNamed(instance[max(0, strings.LastIndex(instance, "provider.")):])
}

// detail leaves MarksKnown unset, since a saved plan may lack the marks of the schema.
func (r *reader) detail(change message) *evidence.Detail {
	detail := &evidence.Detail{
		PriorMarks: r.paths(change, changeBeforeMarks), PlannedMarks: r.paths(change, changeAfterMarks),
	}
	var sides []value.Value
	for side := range change.each(changeValues) {
		sides = append(sides, r.decode(side))
	}
	switch action := actions[change.numbers[changeAction]]; {
	case len(sides) == 2:
		detail.Prior, detail.Planned = sides[0], sides[1]
	case len(sides) != 1:
		change.fail(errDamaged)
	case action == "create":
		detail.Prior, detail.Planned = value.Of(value.Null), sides[0]
	case action == "no-op":
		detail.Prior, detail.Planned = sides[0], sides[0]
	default:
		detail.Prior, detail.Planned = sides[0], value.Of(value.Null)
	}
	detail.Fidelity = evidence.Exact
	return detail
}

// decode reads a DynamicValue. One that is past the limits on a single value is absent.
func (r *reader) decode(m message) value.Value {
	decoded, nodes, err := value.FromMsgpack(m.bytes(dynamicMsgpack))
	if errors.Is(err, value.ErrLimit) {
		nodes = value.MaxNodes
	} else if err != nil {
		m.fail(errDamaged)
	}
	if r.values += nodes; r.values > maxValues {
		m.fail(errTooManyValues)
	}
	return decoded
}

func (r *reader) paths(m message, field protowire.Number) []value.Path {
	var lists []value.Value
	for path := range m.each(field) {
		var steps []value.Value
		for step := range path.each(pathSteps) {
			if step.has(stepKey) {
				steps = append(steps, r.decode(step.child(stepKey)))
			} else {
				steps = append(steps, value.Str(step.text(stepAttribute)))
			}
		}
		if r.values += 1 + len(steps); r.values > maxValues {
			m.fail(errTooManyValues)
		}
		lists = append(lists, value.ListOf(steps...))
	}
	return planjson.Paths(value.ListOf(lists...))
}

func (r *reader) readVariables(top message, snapshot *config.Tree) {
	r.plan.Variables = map[string]string{}
	for variable := range top.each(planVariables) {
		name, assigned := variable.text(entryKey), r.decode(variable.child(entryValue))
		if snapshot.Root.MayBeSensitive(name) {
			r.plan.Secrets = append(r.plan.Secrets, assigned.Scalars()...)
		}
		if assigned.Kind == value.String {
			r.plan.Variables[name] = assigned.Text
		}
	}
}

func (r *reader) readOutputs(top message) {
	for output := range top.each(planOutputs) {
		change := output.child(outputChange)
		detail, action := r.detail(change), actions[change.numbers[changeAction]]
		before, after := detail.Prior, detail.Planned
		if output.numbers[outputSensitive] != 0 {
			r.plan.Secrets = append(append(r.plan.Secrets, before.Scalars()...), after.Scalars()...)
			before, after = value.Of(value.Masked), value.Of(value.Masked)
		}
		// Before 0.14 every output is listed as a create.
		if action != "no-op" && r.plan.Tool.Since("0.14") {
			changed := evidence.OutputChange(output.text(outputName), before, after)
			r.plan.StateChanges = append(r.plan.StateChanges, changed)
		}
	}
}
