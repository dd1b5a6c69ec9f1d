package planjson

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Messages is what one run of `plan -json` or `apply -json` prints: each address and action, and no value.
type Messages struct {
	Tool    evidence.Tool
	Changes []*evidence.Resource
	// StateChanges holds all drift, whatever the plan's mode.
	StateChanges []evidence.StateChange
	// Plans is set once a message shows a plan, since `init -json` prints messages too.
	Plans bool
	// Ended is set by the summary or the start of the apply, and Miscounted when the summary counts changes that are
	// not listed.
	Ended, Miscounted bool
	// Targeted is set by the warning that -target or -exclude is in effect.
	Targeted bool
	// Applies is set once the apply began.
	Applies bool
	// Errors are the summaries of the plan's errors, and ApplyErrors those of the apply's.
	Errors, ApplyErrors []string
	Warnings            []string

	byAddress map[address.Instance]*evidence.Resource
}

// maxErrors bounds the errors that are kept of each kind.
const maxErrors = 10

// IsMessage reports whether a line is a message of `plan -json`. A TF_LOG=json record has the same form.
func IsMessage(line []byte) bool {
	if !bytes.HasPrefix(line, []byte("{")) || !bytes.Contains(line, []byte(`.ui"`)) {
		return false
	}
	module := gjson.GetBytes(line, `\@module`).Str
	return module == "terraform.ui" || module == "tofu.ui"
}

// BeginsRun reports whether a message is the first that a command prints.
func BeginsRun(line []byte) bool { return gjson.GetBytes(line, "type").Str == "version" }

// Read takes the next message, and skips one that is cut off.
func (m *Messages) Read(line []byte) {
	if !shallow(line) || !gjson.ValidBytes(line) {
		return
	}
	message := object(gjson.ParseBytes(line).Map())
	switch message["type"].Str {
	case "version":
		m.Tool = evidence.Tool{Name: "terraform", Version: message["terraform"].Str}
		if tofu := message["tofu"]; tofu.Exists() {
			m.Tool = evidence.Tool{Name: "opentofu", Version: tofu.Str}
		}
	case "refresh_start":
		m.Plans = true
	case "resource_drift":
		m.Plans = true
		m.readDrift(message["change"].Map())
	case "planned_change":
		m.Plans = true
		m.readChange(message["change"].Map())
	case "planned_action_invocation":
		m.readInvocation(message["invocation"])
	case "change_summary":
		m.readSummary(message["changes"].Map())
	case "outputs":
		m.readOutputs(message["outputs"])
	case "apply_start":
		// A data source that is read during the plan is announced in the same way.
		if message["hook"].Get("action").Str != "read" {
			m.Ended, m.Applies = true, true
		}
	case "diagnostic":
		m.readDiagnostic(message["diagnostic"])
	}
}

func addressIn(change object) address.Instance {
	return address.Instance(change["resource"].Get("addr").Str)
}

func (m *Messages) addStateChange(kind evidence.StateChangeKind, addr, from address.Instance) {
	m.StateChanges = append(m.StateChanges, evidence.StateChange{Kind: kind, From: from,
		Resource: evidence.Resource{Address: addr}})
}

func (m *Messages) readDrift(change object) {
	switch addr := addressIn(change); change["action"].Str {
	case "move":
		m.addStateChange(evidence.Moved, addr, address.Instance(change["previous_resource"].Get("addr").Str))
	case "delete":
		m.addStateChange(evidence.Drifted, addr, "")
		m.StateChanges[len(m.StateChanges)-1].Details().Planned = value.Of(value.Null)
	default:
		m.addStateChange(evidence.Drifted, addr, "")
	}
}

func (m *Messages) readChange(change object) {
	resource := &evidence.Resource{Address: addressIn(change), Reason: reasonNamed(change["reason"].Str)}
	if resource.Address == "" {
		return
	}
	action, known := evidence.ActionNamed(change["action"].Str)
	if !known && !slices.Contains(m.Warnings, evidence.UnknownAction) {
		m.Warnings = append(m.Warnings, evidence.UnknownAction)
	}
	resource.Take(action)
	if previous := change["previous_resource"].Get("addr").Str; previous != "" {
		m.addStateChange(evidence.Moved, resource.Address, address.Instance(previous))
	}
	// Before its apply an import has no other sign, and one by identity has an empty object.
	if change["importing"].Exists() || change["action"].Str == "import" {
		resource.Imported = true
		m.addStateChange(evidence.Imported, resource.Address, "")
	}
	m.Changes = append(m.Changes, resource)
	m.numberDeposed(resource)
}

// numberDeposed numbers a deposed object, which has its resource's address and no key in a message. Such an object only
// ever leaves.
func (m *Messages) numberDeposed(resource *evidence.Resource) {
	if m.byAddress == nil {
		m.byAddress = map[address.Instance]*evidence.Resource{}
	}
	sameAddress := m.byAddress[resource.Address]
	key := fmt.Sprintf("number %d", len(m.Changes))
	switch {
	case sameAddress == nil:
		m.byAddress[resource.Address] = resource
	case resource.Action == evidence.Delete || resource.Action == evidence.Forget:
		resource.Deposed = key
	default:
		sameAddress.Deposed = key
		m.byAddress[resource.Address] = resource
	}
}

func (m *Messages) readInvocation(invocation gjson.Result) {
	action := address.Instance(invocation.Get("action_addr.addr").Str)
	trigger := address.Instance(invocation.Get("lifecycle_trigger.triggering_resource.addr").Str)
	if resource := m.byAddress[trigger]; resource != nil {
		resource.Invokes = append(resource.Invokes, action.Config())
	} else if trigger == "" && action != "" {
		m.addStateChange(evidence.Invoked, action, "")
	}
}

func (m *Messages) readSummary(counts object) {
	m.Ended = true
	if counts["operation"].Str != "plan" {
		m.Applies = true
		return
	}
	m.Plans = true
	unlisted := counts["add"].Int() + counts["change"].Int() + counts["remove"].Int()
	for _, change := range m.Changes {
		switch change.Action {
		case evidence.Create, evidence.Update, evidence.Delete:
			unlisted--
		case evidence.Replace:
			unlisted -= 2
		}
	}
	m.Miscounted = unlisted > 0
}

// readOutputs skips the values that follow an apply, which have no action.
func (m *Messages) readOutputs(outputs gjson.Result) {
	for name, output := range outputs.ForEach {
		if action := output.Get("action").Str; action != "" && action != "noop" {
			m.StateChanges = append(m.StateChanges, evidence.OutputChange(name.Str, value.Value{}, value.Value{}))
		}
	}
}

// readDiagnostic keeps only the summary: the detail may quote values.
func (m *Messages) readDiagnostic(diagnostic gjson.Result) {
	m.Targeted = m.Targeted || diagnostic.Get("summary").Str == evidence.TargetingWarning
	if diagnostic.Get("severity").Str != "error" {
		return
	}
	list := &m.Errors
	if m.Applies {
		list = &m.ApplyErrors
	} else {
		m.Plans = true
	}
	if summary := diagnostic.Get("summary").Str; len(*list) < maxErrors && !slices.Contains(*list, summary) {
		*list = append(*list, summary)
	}
}
