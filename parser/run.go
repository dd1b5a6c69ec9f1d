package parser

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// Run is one plan with its history, ready for report.Build. It holds secrets in clear.
// Its methods return copies, so nothing that a caller does changes it.
type Run evidence.Handle

func (r Run) open() *evidence.Run { return evidence.Open(evidence.Handle(r)) }

// Complete reports whether the plan ran to its end. One that failed or is cut off holds only some of its changes.
func (r Run) Complete() bool { return !r.open().Incomplete }

// Unit returns the name of the Terragrunt unit that was planned, or "".
func (r Run) Unit() string { return r.open().Unit }

// Variables returns the -var arguments that the log shows, by name, or for a plan JSON alone the variables that hold a
// string. Their values may be secrets.
func (r Run) Variables() map[string]string { return maps.Clone(r.open().Variables) }

// WithSecrets returns a copy of the run whose report redacts these values too. It is for the secrets
// that the evidence does not mark, such as a sensitive variable that a provider quotes in an error.
func (r Run) WithSecrets(values ...string) Run {
	run := *r.open()
	run.Secrets = slices.Concat(run.Secrets, values)
	return Run(evidence.Seal(&run))
}

// Tool is the program that made a run. A field is empty where the evidence does not say.
type Tool struct {
	// Name is "terraform" or "opentofu".
	Name string
	// Version is written without a "v", as in 1.9.8.
	Version string
}

// Tool returns the program that made the run.
func (r Run) Tool() Tool {
	tool := r.open().Tool
	return Tool{Name: tool.Name, Version: tool.Version}
}

// Provider is one provider of a run. A version is empty where the evidence does not say.
type Provider struct {
	// Address is the whole source address: registry.terraform.io/hashicorp/aws.
	Address string
	// Version is what ran, else what is locked, unless something else ran in its place.
	Version string
	// LockedVersion is what the lock file has.
	LockedVersion string
}

// Providers returns the run's providers, ordered by address.
func (r Run) Providers() []Provider {
	run := r.open()
	var providers []Provider
	for _, source := range slices.Sorted(maps.Keys(run.Providers)) {
		provider := run.Providers[source]
		providers = append(providers, Provider{Address: string(source), Version: provider.Version(),
			LockedVersion: provider.Locked})
	}
	return providers
}

// Action is what a plan does to an object, as the JSON report names it. Later releases may add actions.
type Action string

// The actions.
const (
	ActionCreate  Action = "create"
	ActionUpdate  Action = "update"
	ActionReplace Action = "replace"
	ActionDelete  Action = "delete"
	ActionRead    Action = "read"   // a data source is read during apply
	ActionForget  Action = "forget" // the object leaves the state, and is not destroyed
)

// Change is what a plan does to one object. Its address and its states are not redacted.
//
// A state that the evidence does not hold is of KindAbsent. A plain trace log holds none:
// they come from a recording, dump files, the plan JSON or, in part, the printed plan.
type Change struct {
	// Address is the instance's: module.app["eu"].aws_vpc.main[0].
	Address string
	// Deposed is the key of a deposed object, and empty for the current one.
	Deposed string
	// Unit is the Terragrunt unit, if there is one.
	Unit string
	// Action is what will happen to the object.
	Action Action
	// Provider is the whole source address, and ProviderVersion the version that planned the change.
	// Each is empty where the evidence does not say.
	Provider, ProviderVersion string

	// Stored is the object before the refresh: as the state file has it or, where its schema is the same, as the
	// provider read it in.
	Stored Value
	// Prior is the object after the refresh.
	Prior Value
	// Config is what the configuration sets.
	Config Value
	// Planned is what the object will be.
	Planned Value
}

// Changes returns the objects that the plan changes, ordered by unit and address.
func (r Run) Changes() []Change {
	run := r.open()
	var changes []Change
	for _, resource := range run.Resources {
		if resource.Action.Changes() {
			changes = append(changes, changeOf(run, resource))
		}
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		byAddress := address.Compare(address.Instance(a.Address), address.Instance(b.Address))
		return cmp.Or(cmp.Compare(a.Unit, b.Unit), byAddress, cmp.Compare(a.Deposed, b.Deposed))
	})
	return changes
}

func changeOf(run *evidence.Run, resource *evidence.Resource) Change {
	states := cmp.Or(resource.Detail, &evidence.Detail{}).States
	return Change{
		Address:         string(resource.Address),
		Deposed:         resource.Deposed,
		Unit:            cmp.Or(resource.Unit, run.Unit),
		Action:          Action(resource.Action),
		Provider:        string(resource.Provider),
		ProviderVersion: run.VersionOf(resource),
		Stored:          Value{resource.StoredState()},
		Prior:           Value{states.Prior},
		Config:          Value{states.Config},
		Planned:         Value{states.Planned},
	}
}
