package provider

import (
	"encoding/json"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tftrace/tftrace/internal/recording"
)

// Protocol is a major version of the plugin protocol: 5 or 6.
type Protocol int

// Service returns the prefix of the version's gRPC method names.
func (v Protocol) Service() string { return "/tfplugin" + strconv.Itoa(int(v)) + ".Provider/" }

// SchemaMethod returns the gRPC method that asks for the schemas.
func (v Protocol) SchemaMethod() string {
	if v == 5 {
		return v.Service() + "GetSchema"
	}
	return v.Service() + "GetProviderSchema"
}

// ConfigureMethod returns the gRPC method that carries the provider block.
func (v Protocol) ConfigureMethod() string {
	if v == 5 {
		return v.Service() + "Configure"
	}
	return v.Service() + "ConfigureProvider"
}

// Field numbers, which both versions share.
const (
	requestTypeName     = 1
	configureConfig     = 2
	readDiagnostics     = 2
	planPriorPrivate    = 5
	upgradeRawState     = 3
	rawStateJSON        = 1
	dynamicMsgpack      = 1
	planRequiresReplace = 2
	planDiagnostics     = 4
	pathSteps           = 1
	stepIndex           = 3
	diagnosticSeverity  = 1
	diagnosticSummary   = 2
	severityError       = 1
	severityWarning     = 2
)

// place says where in a call a state is.
type place struct {
	part       recording.Part
	inResponse bool
	number     protowire.Number
}

var places = map[recording.RPC][]place{
	recording.UpgradeState: {{recording.UpgradedState, true, 1}},
	recording.ReadResource: {{recording.CurrentState, false, 2}, {recording.NewState, true, 1}},
	recording.PlanChange: {
		{recording.Config, false, 4}, {recording.PriorState, false, 2},
		{recording.ProposedState, false, 3}, {recording.PlannedState, true, 1},
	},
}

// ReadData is the call that reads a data source. It is never recorded.
const ReadData recording.RPC = "ReadDataSource"

// Recorded reports whether calls of this name go into a recording.
func Recorded(rpc recording.RPC) bool { return places[rpc] != nil }

// Call is a request with its response.
type Call struct {
	RPC               recording.RPC
	Request, Response Message
	// Settings is the block of the provider instance that serves the call, in msgpack. It holds credentials.
	Settings []byte
}

// Value is one named value of a call.
type Value struct {
	Part recording.Part
	Data []byte
}

// TypeName returns the resource type that the call is about.
func (c Call) TypeName() string { return c.Request.text(requestTypeName) }

// States returns the call's msgpack values.
func (c Call) States() []Value {
	var states []Value
	for _, at := range places[c.RPC] {
		message := c.Request
		if at.inResponse {
			message = c.Response
		}
		if data := message.child(at.number).child(dynamicMsgpack); len(data) > 0 {
			states = append(states, Value{at.part, data})
		}
	}
	return states
}

// Documents returns the call's values that are not msgpack.
func (c Call) Documents() []Value {
	switch c.RPC {
	case recording.UpgradeState:
		if stored := c.Request.child(upgradeRawState).child(rawStateJSON); len(stored) > 0 {
			return []Value{{recording.RawState, stored}}
		}
	case recording.PlanChange:
		var documents []Value
		if paths := replacePaths(c.Response); paths != nil {
			documents = append(documents, Value{recording.RequiresReplace, paths})
		}
		if private := c.Request.child(planPriorPrivate); len(private) > 0 {
			documents = append(documents, Value{recording.PriorPrivate, private})
		}
		return documents
	}
	return nil
}

// ReadFailed reports whether the response to the read of a resource or a data source holds an error.
func ReadFailed(response Message) bool {
	for diagnostic := range response.each(readDiagnostics) {
		if diagnostic.find(diagnosticSeverity).integer == severityError {
			return true
		}
	}
	return false
}

// replacePaths writes the paths as the plan JSON does: [["rule",0,"port"]].
func replacePaths(response Message) []byte {
	var paths [][]json.RawMessage
	for path := range response.each(planRequiresReplace) {
		steps := []json.RawMessage{}
		for step := range path.each(pathSteps) {
			for selector := range step.fields() {
				encoded := strconv.AppendUint(nil, selector.integer, 10)
				if selector.number != stepIndex {
					encoded, _ = json.Marshal(string(selector.content))
				}
				steps = append(steps, encoded)
			}
		}
		paths = append(paths, steps)
	}
	if paths == nil {
		return nil
	}
	encoded, _ := json.Marshal(paths)
	return encoded
}

// WithWarning returns a PlanResourceChange response with one more warning.
func WithWarning(response Message, summary string) Message {
	warning := Message{}.withInteger(diagnosticSeverity, severityWarning).withChild(diagnosticSummary, []byte(summary))
	return response.withChild(planDiagnostics, warning)
}
