package recording

import "encoding/json"

// Version is the format that this release writes. It reads every version up to this one.
const Version = 3

// Logger is the go-hclog name under which the records are written.
const Logger = "tftrace"

// The messages of the records.
const (
	Start          = "recording starts"
	Provider       = "recorded provider"
	Schema         = "recorded schema"
	ProviderSchema = "recorded block schema"
	Call           = "recorded call"
	Value          = "recorded value"
	Tag            = "recorded address"
	Plan           = "recorded plan"
	Apply          = "recorded apply"
	Object         = "recorded object"
	Notice         = "recorded notice"
	Failure        = "recorded error"
	End            = "recording ends"
)

// The fields of the records. FieldData is always base64, so that no quoting can change it.
const (
	FieldFormat        = "format_version"
	FieldPlatform      = "platform"
	FieldAddress       = "address"
	FieldVersion       = "version"
	FieldLocked        = "locked_version"
	FieldType          = "type"
	FieldSchemaVersion = "schema_version"
	FieldSettings      = "settings"
	FieldCall          = "call"
	FieldRPC           = "rpc"
	FieldBegan         = "began"
	FieldEnded         = "ended"
	FieldName          = "name"
	FieldStatus        = "status"
	FieldConfirmed     = "confirmed"
	FieldData          = "data"
)

// AppliedObject is the data of an Object record: one object as the state held it after an apply.
type AppliedObject struct {
	Address    string          `json:"address"`
	Attributes json.RawMessage `json:"attributes"`
}

// RPC is a provider call, named as in the names of dump files.
type RPC string

// The calls that tftrace follows. Configure is only ever compared, and never recorded.
const (
	UpgradeState RPC = "UpgradeResourceState"
	ReadResource RPC = "ReadResource"
	PlanChange   RPC = "PlanResourceChange"
	ApplyChange  RPC = "ApplyResourceChange"
	Configure    RPC = "Configure"
)

// Part is one value of a call, named as in the names of dump files.
type Part string

// The values that tftrace follows. The last three are only in recordings: RawState and RequiresReplace are JSON,
// and PriorPrivate is bytes that only the provider can read.
const (
	Config          Part = "Config"
	PriorState      Part = "PriorState"
	ProposedState   Part = "ProposedNewState"
	PlannedState    Part = "PlannedState"
	CurrentState    Part = "CurrentState"
	NewState        Part = "NewState"
	UpgradedState   Part = "UpgradedState"
	RawState        Part = "RawState"
	RequiresReplace Part = "RequiresReplace"
	PriorPrivate    Part = "PriorPrivate"
)
