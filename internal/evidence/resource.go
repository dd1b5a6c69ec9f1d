package evidence

import (
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/value"
)

// Action is what core planned, as the JSON report names it.
type Action string

// The actions. Undecided is a resource that the run began and never finished.
const (
	Undecided Action = ""
	NoOp      Action = "no-op"
	Create    Action = "create"
	Update    Action = "update"
	Replace   Action = "replace"
	Delete    Action = "delete"
	Read      Action = "read"
	Forget    Action = "forget"
)

// Changes reports whether the action does anything.
func (a Action) Changes() bool { return a != NoOp && a != Undecided }

// Compares reports whether the action has both a prior and a planned state.
func (a Action) Compares() bool { return a == Update || a == Replace }

// Reason is why core chose an action, where values do not say.
type Reason uint8

// The reasons.
const (
	NoReason Reason = iota
	Tainted
	Requested     // -replace
	Triggered     // replace_triggered_by
	ConfigUnknown // a read is deferred
	Pending       // a read is deferred behind a dependency
	CheckBlock    // a check block reads again during apply
	Unconfigured  // a delete, because the configuration no longer has the object
)

// Tristate is something that evidence may confirm, deny or leave open.
type Tristate uint8

// The answers.
const (
	Unknown Tristate = iota
	Yes
	No
)

// TristateOf returns Yes or No.
func TristateOf(truth bool) Tristate {
	if truth {
		return Yes
	}
	return No
}

// Resource is one object in a run, changing or not.
type Resource struct {
	Address  address.Instance
	Deposed  string
	Unit     string // set only where units shared one log
	Provider address.Provider
	// ProviderVersion is set only where several versions ran.
	ProviderVersion string
	// NoProviderBlock is set when core says that the provider instance which serves the object has no configuration at
	// all.
	NoProviderBlock bool

	Action      Action
	CreateFirst bool
	// Forgets is set for a replacement that leaves the old object in existence, outside the state.
	Forgets bool
	Reason  Reason
	Trigger address.Instance
	// Invokes names the actions that applying the change would run.
	Invokes []address.Config
	// Ignores is set when ignore_changes applied, and Ignored names the whole attributes that it covered.
	Ignores bool
	Ignored []string

	InState        Tristate
	Refreshed      Tristate
	Imported       bool
	SchemaUpgraded bool
	WasApplied     bool
	// ApplyRejected is set when core refused the provider's answer to the apply as inconsistent or invalid.
	ApplyRejected bool
	// FailedToApply is set when the apply logged an error for the object.
	FailedToApply bool
	// HiddenReferences is set when it may refer to resources that Run.References does not lead to: the plan JSON has no
	// locals.
	HiddenReferences bool

	// RefreshNotes and ApplyNotes come from core's warnings. When WarnsOfRefresh is set,
	// this version of core warns of every value that a refresh changes.
	RefreshNotes   []Note
	WarnsOfRefresh bool
	ApplyNotes     []Note
	// Defaulted are the paths that, by core's warning, are null in the configuration and not in the plan.
	Defaulted []value.Path
	// BlocksLeftOut are the nested blocks that, by the same warning, are in the configuration and not in the plan.
	BlocksLeftOut []value.Path

	// Detail is nil when nothing is known of the values.
	Detail *Detail
}

// Key identifies an object within one run.
type Key struct {
	Address address.Instance
	Deposed string
}

// Key returns the resource's key.
func (r *Resource) Key() Key { return Key{r.Address, r.Deposed} }

// Details returns the resource's Detail, adding it if need be.
func (r *Resource) Details() *Detail {
	if r.Detail == nil {
		r.Detail = &Detail{}
	}
	return r.Detail
}

// StoredState returns the object as the state file has it. What the provider made of it will do, unless the schema was
// upgraded.
func (r *Resource) StoredState() value.Value {
	switch {
	case r.Detail == nil:
		return value.Value{}
	case r.SchemaUpgraded:
		return r.Detail.Stored
	default:
		return r.Detail.Stored.Or(r.Detail.Upgraded).Or(r.Detail.StoredBeside())
	}
}

// Note is one line of a core warning: a value that a provider changed. Either side may be absent.
type Note struct {
	Path     value.Path
	Was, Now value.Value
	// Sensitive is set where core redacted the values.
	Sensitive bool
	// Resized is set where core gives only the lengths of a list or a set.
	Resized Lengths
	// OtherElements is set where core says only that a list gained or lost an element.
	OtherElements bool
}

// Lengths are those of a list before and after a provider's call.
type Lengths struct{ Was, Now int }

// States are a resource's values at each stage of a plan.
type States struct {
	Stored   value.Value // as in the state file; only recordings have it
	Upgraded value.Value // after UpgradeResourceState
	Prior    value.Value // after ReadResource
	Config   value.Value
	Proposed value.Value
	Planned  value.Value
	// InPlace is the provider's first answer for a replacement, before core planned it again from nothing.
	InPlace value.Value
	// Fidelity says how far Prior and Planned can be trusted.
	Fidelity Fidelity
}

// Stages returns the address of each value.
func (s *States) Stages() []*value.Value {
	return []*value.Value{&s.Stored, &s.Upgraded, &s.Prior, &s.Config, &s.Proposed, &s.Planned, &s.InPlace}
}

// Detail is what is known of a resource's values.
type Detail struct {
	States
	// Left is the object as the state file held it after this plan's apply. Only a recording has it, from format 3 on.
	Left value.Value
	// Candidates are the calls that may be this resource's, when more than one is left.
	Candidates []Candidate

	// MarksKnown is set when the plan JSON or the plan text gave the sensitivity marks.
	MarksKnown               bool
	PriorMarks, PlannedMarks []value.Path
	ReplacePaths             []value.Path
	// OtherMarks are sensitive paths from other sources than that of Prior and Planned. They serve only to redact.
	OtherMarks []value.Path
	// Directory is set where the files beside the log stand in for states that no source has whole.
	Directory *Directory
	// Printed holds the printed plan's states where a call's took their place. Its marks cover only what it shows.
	Printed *States
	// Fragment is set when the printed block is cut short or has a line that cannot be read, so the states may lack
	// changed attributes.
	Fragment bool
	// WhitespaceOnly are the strings that, by the plan text, differ in whitespace alone.
	WhitespaceOnly []value.Path
	// Arguments maps each argument in the resource's block to what it refers to; nil when not known.
	Arguments map[string][]address.Config
	// LoggedChanges are the attributes that the plugin framework logged as changed.
	LoggedChanges []string
	// LoggedReplacements are those of them whose plan modifier forces a replacement.
	LoggedReplacements []string
	Schema             *value.Schema
	// Settings is a recording's digest of the non-sensitive settings of the provider instance that planned the object.
	Settings string
	// SchemaVersion and Private are what a state file holds beside Prior. Only a recording has them, from format 2 on.
	SchemaVersion *int64
	Private       []byte
	// API is nil unless a logged request or response holds any of the attributes.
	API *API
}

// Candidate is one provider call that could not be matched to a single address.
type Candidate struct {
	Call string
	States
}

// AllMarksKnown reports whether the marks cover every value of the states.
func (d *Detail) AllMarksKnown() bool {
	// A call that may be a sibling's is not covered by this resource's marks.
	return d.MarksKnown && d.Printed == nil && d.Directory == nil && len(d.Candidates) == 0
}

// Marks returns every path that is sensitive before or after the change.
func (d *Detail) Marks() []value.Path {
	marks := append(append([]value.Path{}, d.PriorMarks...), d.PlannedMarks...)
	marks = append(marks, d.OtherMarks...)
	if d.Schema != nil {
		for _, state := range d.Stages() {
			marks = append(marks, value.SensitivePaths(d.Schema, *state)...)
		}
	}
	return marks
}
