package evidence

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// StateChangeKind says what a StateChange is, as the JSON report names it.
type StateChangeKind string

// The kinds of StateChange.
const (
	Imported      StateChangeKind = "import"
	Moved         StateChangeKind = "move"
	OutputChanged StateChangeKind = "output"
	Drifted       StateChangeKind = "drift"
	Invoked       StateChangeKind = "invoke"
)

// StateChange is something that a plan does besides changing objects.
type StateChange struct {
	Kind StateChangeKind
	// From is the address before a move.
	From address.Instance
	// Resource has the address and, for drift and outputs, the values before and after as Prior and Planned.
	// Planned is null for an object that is gone.
	Resource
	// EarlierSchema is that of the object's type under an earlier version of the provider, where history has it.
	EarlierSchema *value.Schema
}

// OutputChange returns the change of a root module's output. Either value may be absent.
// Each stands in a map under the output's name, so that it is redacted as an attribute of that name would be.
func OutputChange(name string, before, after value.Value) StateChange {
	named := func(v value.Value) value.Value { return value.MapOf(map[string]value.Value{name: v}) }
	return StateChange{Kind: OutputChanged, Resource: Resource{
		Address: address.Instance("output." + name),
		Detail:  &Detail{States: States{Prior: named(before), Planned: named(after)}},
	}}
}

// Vanished reports whether the refresh found the object gone.
func (c StateChange) Vanished() bool {
	return c.Kind == Drifted && c.Detail != nil && c.Detail.Planned.Kind == value.Null
}
