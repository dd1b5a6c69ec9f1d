package planjson

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file reads the lists of the plan JSON that are about single objects.

// reasons has the words of the plan JSON, and then those in which `plan -json` differs.
var reasons = map[string]evidence.Reason{
	"replace_because_tainted":         evidence.Tainted,
	"replace_by_request":              evidence.Requested,
	"replace_by_triggers":             evidence.Triggered,
	"read_because_config_unknown":     evidence.ConfigUnknown,
	"read_because_dependency_pending": evidence.Pending,
	"read_because_check_nested":       evidence.CheckBlock,

	"tainted":              evidence.Tainted,
	"requested":            evidence.Requested,
	"replace_triggered_by": evidence.Triggered,
}

func reasonNamed(name string) evidence.Reason {
	// Each names a way in which the configuration lacks the object, such as delete_because_count_index.
	if strings.HasPrefix(name, "delete_because_") {
		return evidence.Unconfigured
	}
	return reasons[name]
}

// entry is one element of resource_changes or resource_drift.
type entry struct {
	evidence.Key
	previous address.Instance
	provider address.Provider
	reason   string
	change
}

// change is the part that resources and outputs share.
type change struct {
	// actions are joined by commas.
	actions                         string
	before, after, unknown          gjson.Result
	beforeSensitive, afterSensitive gjson.Result
	replacePaths                    gjson.Result
	importing                       bool
}

func readEntry(node gjson.Result) (e entry) {
	for name, member := range node.ForEach {
		switch name.Str {
		case "address":
			e.Address = address.Instance(strings.Clone(member.Str))
		case "previous_address":
			e.previous = address.Instance(strings.Clone(member.Str))
		case "deposed":
			e.Deposed = strings.Clone(member.Str)
		case "provider_name":
			e.provider = ProviderNamed(strings.Clone(member.Str))
		case "action_reason":
			e.reason = member.Str
		case "change":
			e.change = readChange(member)
		}
	}
	return e
}

func readChange(node gjson.Result) (c change) {
	for name, member := range node.ForEach {
		switch name.Str {
		case "actions":
			c.actions = strings.Map(keepWords, member.Raw)
		case "before":
			c.before = member
		case "after":
			c.after = member
		case "after_unknown":
			c.unknown = member
		case "before_sensitive":
			c.beforeSensitive = member
		case "after_sensitive":
			c.afterSensitive = member
		case "replace_paths":
			c.replacePaths = member
		case "importing":
			c.importing = member.IsObject()
		}
	}
	return c
}

// keepWords makes `["delete", "create"]` into `delete,create`.
func keepWords(c rune) rune {
	if c == '[' || c == ']' || c == '"' || unicode.IsSpace(c) {
		return -1
	}
	return c
}

// ProviderNamed gives a provider of 0.12, which has only a name and perhaps an alias, the address that Terraform later
// gave it.
func ProviderNamed(name string) address.Provider {
	if name == "" || strings.Contains(name, "/") {
		return address.Provider(name)
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "provider."), ".")
	return address.Provider("registry.terraform.io/-/" + name)
}

func eachEntry(list gjson.Result, visit func(entry)) error {
	if !list.IsArray() {
		return nil
	}
	count, unnamed := 0, false
	for _, node := range list.ForEach {
		count++
		if count > maxResources {
			return errManyResources
		}
		if e := readEntry(node); e.Address == "" || e.actions == "" {
			unnamed = true
		} else {
			visit(e)
		}
	}
	if unnamed {
		return errors.New("one of its changes has no address or no actions, so it is not as `show -json` prints it")
	}
	return nil
}

// Entry is what a plan says of one object, among its changes or its drift.
type Entry struct {
	evidence.Key
	// Previous is the address before a move.
	Previous address.Instance
	Provider address.Provider
	// Actions are the plan JSON's, joined by commas.
	Actions   string
	Reason    evidence.Reason
	Importing bool
	Detail    *evidence.Detail
}

func (p *Plan) decodeEntry(e entry) Entry {
	return Entry{
		Key: e.Key, Previous: e.previous, Provider: e.provider, Actions: e.actions, Reason: reasonNamed(e.reason),
		Importing: e.importing, Detail: p.decoder.detail(e.change),
	}
}

// AddDrift takes an object that the refresh changed. All drift comes before the first change.
func (p *Plan) AddDrift(e Entry) {
	if p.stored == nil {
		p.stored = map[evidence.Key]value.Value{}
	}
	p.stored[e.Key] = e.Detail.Prior
	// A refresh-only plan lists its moves here, having no other list.
	if e.Actions == "no-op" {
		p.addMove(e)
		return
	}
	drifted := evidence.Resource{Address: e.Address, Deposed: e.Deposed, Provider: e.Provider, Detail: e.Detail}
	p.StateChanges = append(p.StateChanges, evidence.StateChange{Kind: evidence.Drifted, Resource: drifted})
}

func (p *Plan) addMove(e Entry) {
	if e.Previous != "" && e.Previous != e.Address && e.Deposed == "" {
		moved := evidence.Resource{Address: e.Address, Provider: e.Provider}
		p.StateChanges = append(p.StateChanges, evidence.StateChange{Kind: evidence.Moved, From: e.Previous,
			Resource: moved})
	}
}

// AddInvocation takes an action that a change triggers, before that change. One without a trigger is named by -invoke,
// and is all that its plan does.
func (p *Plan) AddInvocation(action, trigger address.Instance) {
	if p.invokes == nil {
		p.invokes = map[address.Instance][]address.Config{}
	}
	if trigger != "" {
		p.invokes[trigger] = append(p.invokes[trigger], action.Config())
	} else if action != "" {
		p.StateChanges = append(p.StateChanges,
			evidence.StateChange{Kind: evidence.Invoked, Resource: evidence.Resource{Address: action}})
	}
}

const damagedValues = "The values of some changes are damaged, and were left out."

// AddChange takes what is planned for an object.
func (p *Plan) AddChange(e Entry) {
	resource := &evidence.Resource{
		Address: e.Address, Deposed: e.Deposed, Provider: e.Provider,
		Reason: e.Reason, Imported: e.Importing, Invokes: p.invokes[e.Address], Detail: e.Detail,
	}
	action, known := evidence.ActionNamed(e.Actions)
	if !known && !slices.Contains(p.Warnings, evidence.UnknownAction) {
		p.Warnings = append(p.Warnings, evidence.UnknownAction)
	}
	resource.Take(action)
	isNoObject := func(state value.Value) bool { return state.Present() && state.Kind != value.Map }
	if resource.Action.Compares() && (isNoObject(e.Detail.Prior) || isNoObject(e.Detail.Planned)) {
		resource.Detail.States = evidence.States{}
		if !slices.Contains(p.Warnings, damagedValues) {
			p.Warnings = append(p.Warnings, damagedValues)
		}
	}
	resource.Detail.Arguments = p.configuration.arguments[e.Address.Config()]
	if before, drifted := p.stored[e.Key]; drifted {
		resource.InState = evidence.Yes
		resource.Detail.Upgraded = before
	}
	p.Resources = append(p.Resources, resource)
	p.addMove(e)
	if e.Importing {
		imported := evidence.Resource{Address: e.Address, Provider: e.Provider}
		p.StateChanges = append(p.StateChanges, evidence.StateChange{Kind: evidence.Imported, Resource: imported})
	}
}

func (p *Plan) readChanges(top object) error {
	if err := eachEntry(top["resource_drift"], func(e entry) { p.AddDrift(p.decodeEntry(e)) }); err != nil {
		return err
	}
	for _, invocation := range top["action_invocations"].ForEach {
		trigger := invocation.Get("lifecycle_action_trigger.triggering_resource_address").Str
		p.AddInvocation(address.Instance(invocation.Get("address").Str), address.Instance(trigger))
	}
	return eachEntry(top["resource_changes"], func(e entry) {
		p.AddChange(p.decodeEntry(e))
		if e.Deposed == "" {
			p.deletions.count(p.Resources[len(p.Resources)-1].Action, e.reason)
		}
	})
}
