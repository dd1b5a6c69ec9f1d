// Package evidence is what the parser found, in the form that diagnosis reads. Nothing in it is redacted.
package evidence

import (
	"fmt"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/value"
)

// Source is a kind of evidence, as the JSON report names it.
type Source string

// The kinds of evidence.
const (
	Log           Source = "log"
	PlanText      Source = "plan-text"
	ProtocolData  Source = "protocol-data"
	PlanJSON      Source = "plan-json"
	PlanStream    Source = "plan-stream"
	SavedPlan     Source = "saved-plan"
	StateFile     Source = "state"
	Configuration Source = "configuration"
	APIResponses  Source = "api-responses"
	Recording     Source = "recording"
	LockFile      Source = "lock-file"
	PreviousLock  Source = "previous-lock-file"
	History       Source = "history"
)

// Sources lists the kinds of evidence in the order that reports show them.
var Sources = []Source{
	Log, PlanText, ProtocolData, PlanJSON, PlanStream, SavedPlan, StateFile, Configuration, APIResponses, Recording,
	LockFile, PreviousLock, History,
}

// Tool is the program that made a run.
type Tool struct {
	Name    string // "terraform" or "opentofu"
	Version string
}

// Command returns what one types to run the tool.
func (t Tool) Command() string {
	if t.Name == "opentofu" {
		return "tofu"
	}
	return "terraform"
}

// Since reports whether the tool is known to have at least the version.
func (t Tool) Since(least string) bool {
	ran, err := version.NewVersion(t.Version)
	return err == nil && ran.Core().GreaterThanOrEqual(version.Must(version.NewVersion(least)))
}

// Title returns the tool's proper name.
func (t Tool) Title() string {
	if t.Name == "opentofu" {
		return "OpenTofu"
	}
	return "Terraform"
}

// Provider is one provider of a run. An empty version is not known.
type Provider struct {
	Address    address.Provider
	Ran        string
	Locked     string
	Previous   string
	Overridden bool
	// Several is set when interleaved runs started more than one version.
	Several bool
	// Schema is that of the provider's own block, where a recording has it.
	Schema *value.Schema
	// WritesDumps says whether its SDK can write usable files under TF_LOG_SDK_PROTO_DATA_DIR.
	WritesDumps Tristate
}

// Version is what ran, else what is locked, unless something else ran in its place.
func (p Provider) Version() string {
	if p.Ran != "" || p.Overridden || p.Several {
		return p.Ran
	}
	return p.Locked
}

// TargetingWarning is the summary of core's warning about a plan with -target or -exclude.
const TargetingWarning = "Resource targeting is in effect"

// StateID identifies the state that a run read. Only the local backend logs it.
type StateID struct{ Lineage, Serial string }

// VariableOption is one -var-file with its File, or one -var with the Name that it sets.
type VariableOption struct{ File, Name string }

// Applied is one ApplyResourceChange call.
type Applied struct {
	Type                   string
	Config, Sent, Answered value.Value
}

// Run is one plan or apply.
type Run struct {
	// Where and by what it was made.

	// Unit names the Terragrunt unit, or the plan among several of one input. It is "" for a lone plan.
	Unit     string
	Tool     Tool
	Platform string
	// Dir is the root module's directory, or "" where it is not known.
	// Under Terragrunt it is the unit's, and Cache, if it is known, is the one in which Terraform ran.
	Dir, Cache string
	// Terragrunt is set for a run that Terragrunt started.
	Terragrunt bool
	State      StateID
	// Position counts all runs of the input, from 1 to Total.
	Position, Total int

	// What its command line asked for.

	// Command is plan, apply or destroy.
	Command              string
	Destroy, RefreshOnly bool
	// Targeted is set when the plan may leave objects out: under -target, -exclude, their -file forms or -invoke.
	// Targets has only what -target names.
	Targeted bool
	Targets  []address.Instance
	// Variables are the -var arguments or, for a plan JSON alone, the variables that hold a string.
	Variables map[string]string
	// VariableOptions are the -var and -var-file arguments in their order, of which the last wins.
	VariableOptions []VariableOption
	// UnitOptions are those of them that are known to be the unit's extra_arguments.
	UnitOptions []VariableOption
	// InAcceptanceTest is set for a run of a provider's own test, whose directory is gone with the test.
	InAcceptanceTest bool

	// What it planned.

	Providers map[address.Provider]*Provider
	Resources []*Resource
	// StateChanges holds drift only where the plan is for nothing else, as under -refresh-only.
	StateChanges []StateChange
	// Drift holds it for any other plan.
	Drift []StateChange
	// Objects are the values of all managed objects, for a refresh-only plan with drift. Its Resources have none.
	Objects []*Resource
	// LocalModules says, by module path with its final dot, whether a module and all above it have a local path as
	// their source. Only the plan JSON has it.
	LocalModules map[address.Config]bool
	// References are the graph's direct edges; nil when the log does not have them.
	References map[address.Config][]address.Config
	// ProviderSettings are the provider blocks' values, by provider type. They are compared and never shown.
	ProviderSettings map[string][]value.Value

	// How far it got.

	// PlanFinished is set when the run walked a plan to its end without an error.
	PlanFinished bool
	// BeganApply is set when the run began to apply, and CleanApply when it also logged no error.
	BeganApply, CleanApply bool
	// ApplyFailed is set for a recorded plan whose apply failed, perhaps before it began. ApplyUnconfirmed is set for
	// one that was only presumably applied: by an apply that planned anew, or through an unknown wrapper.
	ApplyFailed, ApplyUnconfirmed bool
	// ApplyCalls are those for the resource types that the reported plan changes.
	ApplyCalls []Applied
	// Rejections are of the plan's own apply, or of the last one before it.
	Rejections []*Rejection
	// ApplyOnly is set for a rejected apply whose plan is not in the input.
	ApplyOnly bool

	// The runs to compare it with, and what the commands that plan add.

	// Earlier holds the runs on the same state before this one, oldest first.
	Earlier []*Run
	// HistoryFiles are the files that hold them, as far as they have names.
	HistoryFiles []string
	// Base is set when a base revision was planned too.
	Base *Base
	// SameEnvironment is set on an earlier run that tftrace itself made beside the reported one,
	// and SameConfiguration if it also planned the very same files.
	SameEnvironment, SameConfiguration bool
	// Bisection is set on the run that `tftrace bisect` returns.
	Bisection *Bisection
	// Fixes is set on the run that `tftrace fix` returns.
	Fixes map[Key]Fix

	// What the report says of the evidence.

	Sources []Source
	// Used names the files that were read because the log names them.
	Used []UsedFile
	// Secrets are values known to be sensitive that may stand in no resource's marks.
	Secrets  []string
	Warnings []string
	// Errors are Terraform's own words.
	Errors []string
	// Deprecations are its warnings of what is deprecated. Only a recording has them.
	Deprecations []recording.Deprecation
	// Incomplete is set when the report cannot be taken for the whole of the last plan.
	Incomplete bool
	// Excerpt is set when the input was only a part of a plan, as pasted into an issue.
	Excerpt bool
}

// CountChanges counts the resources that the run changes.
func (r *Run) CountChanges() (count int) {
	for _, resource := range r.Resources {
		if resource.Action.Changes() {
			count++
		}
	}
	return count
}

// Has reports whether the run had this kind of evidence.
func (r *Run) Has(source Source) bool { return slices.Contains(r.Sources, source) }

// Add notes a kind of evidence.
func (r *Run) Add(source Source) {
	if !r.Has(source) {
		r.Sources = append(r.Sources, source)
	}
}

// UsedFile is a file that served as evidence. Its Name starts at the root module.
type UsedFile struct {
	Source Source
	Name   string
}

// Use notes a file, and the kind of evidence that it is.
func (r *Run) Use(source Source, name string) {
	r.Add(source)
	r.Used = append(r.Used, UsedFile{source, name})
}

// Warn adds a warning for the report.
func (r *Run) Warn(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, text) {
		r.Warnings = append(r.Warnings, text)
	}
}

// Provider returns the run's entry for a provider, adding it if need be.
func (r *Run) Provider(source address.Provider) *Provider {
	if r.Providers == nil {
		r.Providers = map[address.Provider]*Provider{}
	}
	if r.Providers[source] == nil {
		r.Providers[source] = &Provider{Address: source}
	}
	return r.Providers[source]
}

// VersionOf returns the version of the provider that planned a resource.
func (r *Run) VersionOf(resource *Resource) string {
	if provider := r.Providers[resource.Provider]; provider != nil && resource.ProviderVersion == "" {
		return provider.Version()
	}
	return resource.ProviderVersion
}

// Handle carries a Run through the public packages without making its fields public.
type Handle struct{ run *Run }

// Seal wraps a run.
func Seal(run *Run) Handle { return Handle{run} }

// Open unwraps a run.
func Open(handle Handle) *Run {
	if handle.run == nil {
		return &Run{}
	}
	return handle.run
}
