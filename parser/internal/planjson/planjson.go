// Package planjson reads the output of `terraform show -json PLAN`.
package planjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Limits on a plan. Commas stand in for values, to refuse before decoding.
const (
	MaxSize      = 256 << 20
	maxCommas    = 6_000_000
	maxResources = 200_000
)

// Plan is what the JSON adds to a log.
type Plan struct {
	// Resources holds the no-ops too.
	Resources []*evidence.Resource
	Secrets   []string
	// LocalModules is as in evidence.Run.
	LocalModules map[address.Config]bool
	// Began is when the plan was made, to the second. It is zero before Terraform 1.5.
	Began time.Time
}

// document leaves the values raw: tfjson would decode them twice, and through float64.
type document struct {
	FormatVersion string          `json:"format_version"`
	PlannedValues *struct{}       `json:"planned_values"`
	Changes       resourceChanges `json:"resource_changes"`
	Drift         resourceChanges `json:"resource_drift"`
	Variables     map[string]struct{ Value json.RawMessage }
	Outputs       map[string]change `json:"output_changes"`
	Configuration struct {
		Root module `json:"root_module"`
	}
	Timestamp   string
	Invocations []struct {
		Address address.Instance
		Trigger struct {
			Resource address.Instance `json:"triggering_resource_address"`
		} `json:"lifecycle_action_trigger"`
	} `json:"action_invocations"`
}

var errManyResources = fmt.Errorf("it holds more than the limit of %d resources", maxResources)

type resourceChanges []resourceChange

// UnmarshalJSON counts first: the shortest entry takes hundreds of times its size in memory.
func (list *resourceChanges) UnmarshalJSON(text []byte) error {
	if gjson.GetBytes(text, "#").Int() > maxResources {
		return errManyResources
	}
	return json.Unmarshal(text, (*[]resourceChange)(list))
}

type resourceChange struct {
	Address  address.Instance
	Previous address.Instance `json:"previous_address"`
	Deposed  string
	Provider address.Provider `json:"provider_name"`
	Reason   string           `json:"action_reason"`
	Change   change
}

type change struct {
	Actions         tfjson.Actions
	Before, After   json.RawMessage
	Unknown         json.RawMessage `json:"after_unknown"`
	BeforeSensitive json.RawMessage `json:"before_sensitive"`
	AfterSensitive  json.RawMessage `json:"after_sensitive"`
	ReplacePaths    json.RawMessage `json:"replace_paths"`
	Importing       *struct{}
}

var reasons = map[string]evidence.Reason{
	"replace_because_tainted":         evidence.Tainted,
	"replace_by_request":              evidence.Requested,
	"replace_by_triggers":             evidence.Triggered,
	"read_because_config_unknown":     evidence.ConfigUnknown,
	"read_because_dependency_pending": evidence.Pending,
	"read_because_check_nested":       evidence.CheckBlock,
}

// Parse reads a plan. Its errors quote nothing of the text.
func Parse(text []byte) (*Plan, error) {
	decoded, err := decode(text)
	if err != nil {
		return nil, err
	}
	arguments := map[address.Config]map[string][]address.Config{}
	decoded.Configuration.Root.collectArguments("", arguments)
	stored := map[evidence.Key]json.RawMessage{}
	for _, drift := range decoded.Drift {
		stored[evidence.Key{Address: drift.Address, Deposed: drift.Deposed}] = drift.Change.Before
	}
	invokes := map[address.Instance][]address.Config{}
	for _, invocation := range decoded.Invocations {
		invokes[invocation.Trigger.Resource] = append(invokes[invocation.Trigger.Resource], invocation.Address.Config())
	}
	plan := &Plan{Secrets: decoded.secrets()}
	plan.LocalModules = map[address.Config]bool{}
	decoded.Configuration.Root.collectLocal("", true, plan.LocalModules)
	plan.Began, _ = time.Parse(time.RFC3339, decoded.Timestamp)
	for _, entry := range decoded.Changes {
		resource := entry.resource()
		detail := resource.Detail
		detail.Arguments = arguments[resource.Address.Config()]
		resource.Invokes = invokes[resource.Address]
		if before, drifted := stored[resource.Key()]; drifted {
			resource.InState = evidence.Yes
			detail.Upgraded = decodeValue(before)
		}
		plan.Resources = append(plan.Resources, resource)
	}
	return plan, nil
}

func decode(text []byte) (*document, error) {
	if bytes.HasPrefix(text, []byte("PK\x03\x04")) {
		return nil, errors.New("it is a saved plan, not its JSON")
	}
	if bytes.Count(text, []byte(",")) > maxCommas {
		return nil, fmt.Errorf("it holds more than the limit of %d values", maxCommas)
	}
	// CI wrappers print lines of their own before and after the plan.
	start := 0
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		start = bytes.Index(text, []byte("\n{")) + 1
	}
	var decoded document
	err := json.NewDecoder(bytes.NewReader(text[start:])).Decode(&decoded)
	switch syntax := (*json.SyntaxError)(nil); {
	case errors.Is(err, errManyResources):
		return nil, err
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("it is not one whole JSON text (byte %d of %d)", start+int(syntax.Offset), len(text))
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("it is not one whole JSON text, but empty or cut off")
	case decoded.FormatVersion == "" && holdsMessages(text):
		return nil, errors.New("it is the output of `plan -json`, which holds no values")
	case err != nil || decoded.FormatVersion == "" || (decoded.PlannedValues == nil && decoded.Changes == nil):
		return nil, errors.New("it is JSON, but no plan")
	}
	if !strings.HasPrefix(decoded.FormatVersion, "0.") && !strings.HasPrefix(decoded.FormatVersion, "1.") {
		return nil, errors.New("its format_version is newer than 1, the last that this tftrace reads")
	}
	return &decoded, nil
}

func holdsMessages(text []byte) bool {
	return bytes.Contains(text, []byte(`"@module":"terraform.ui"`)) || bytes.Contains(text, []byte(`"@module":"tofu.ui"`))
}

func (c resourceChange) resource() *evidence.Resource {
	detail := &evidence.Detail{MarksKnown: c.Change.AfterSensitive != nil || c.Change.BeforeSensitive != nil}
	detail.Prior = decodeValue(c.Change.Before)
	detail.Planned = withUnknowns(decodeValue(c.Change.After), decodeValue(c.Change.Unknown))
	detail.PriorMarks = truePaths(decodeValue(c.Change.BeforeSensitive))
	detail.PlannedMarks = truePaths(decodeValue(c.Change.AfterSensitive))
	detail.ReplacePaths = Paths(decodeValue(c.Change.ReplacePaths))
	return &evidence.Resource{
		Address: c.Address, Deposed: c.Deposed, Provider: c.Provider,
		Reason: reasons[c.Reason], Imported: c.Change.Importing != nil,
		Action: action(c.Change.Actions), CreateFirst: c.Change.Actions.CreateBeforeDestroy(), Detail: detail,
	}
}

func action(actions tfjson.Actions) evidence.Action {
	if len(actions) == 1 {
		return evidence.Action(actions[0])
	}
	return evidence.Replace
}

// secrets are the values of sensitive variables and outputs.
func (d *document) secrets() []string {
	var secrets []string
	for name, variable := range d.Configuration.Root.Variables {
		if variable.Sensitive {
			secrets = append(secrets, decodeValue(d.Variables[name].Value).Scalars()...)
		}
	}
	for _, output := range d.Outputs {
		if string(output.BeforeSensitive) == "true" {
			secrets = append(secrets, decodeValue(output.Before).Scalars()...)
		}
		if string(output.AfterSensitive) == "true" {
			secrets = append(secrets, decodeValue(output.After).Scalars()...)
		}
	}
	return secrets
}

func decodeValue(raw json.RawMessage) value.Value {
	if v, ok := value.FromJSON(raw); ok {
		return v
	}
	return value.Value{}
}
