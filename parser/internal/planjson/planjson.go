// Package planjson reads a plan in its two JSON forms: the document that `terraform show -json PLAN` prints,
// and the messages of `terraform plan -json`.
//
// It walks the text with gjson. Decoding into terraform-json's types would pass numbers through float64,
// and build planned_values and prior_state, which repeat the changes.
package planjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// Limits on a plan. Commas stand in for values, to refuse before decoding.
const (
	MaxSize      = 256 << 20
	maxCommas    = 6_000_000
	maxResources = 200_000
)

// Plan is what the JSON of one plan says. Package planfile fills one from a saved plan.
type Plan struct {
	// Source is evidence.PlanJSON or evidence.SavedPlan.
	Source evidence.Source
	// Lock is the lock file within a saved plan, or nil.
	Lock config.LockFile
	// State is the state that a saved plan was made from. A JSON does not name it.
	State evidence.StateID
	// Tool has no version where the JSON names none.
	Tool evidence.Tool
	// Resources holds the no-ops too.
	Resources []*evidence.Resource
	// Objects is as in evidence.Run.
	Objects []*evidence.Resource
	// StateChanges holds all drift, whatever the plan's mode.
	StateChanges []evidence.StateChange
	// RefreshOnly is set for a plan that has drift and no entry for any resource. A normal plan lists even the
	// unchanged.
	RefreshOnly bool
	// Destroy is set for a plan made with -destroy.
	Destroy bool
	// Targeted is set when the plan leaves objects out, as under -target.
	Targeted bool
	// Errored is set when the plan failed.
	Errored bool
	// Secrets are the values of sensitive variables and outputs, and the sensitive parts of data sources.
	Secrets []string
	// Variables are the root module's variables that hold a string.
	Variables map[string]string
	// LocalModules is as in evidence.Run.
	LocalModules map[address.Config]bool
	// Began is when the plan was made, to the second. It is zero before Terraform 1.5.
	Began    time.Time
	Warnings []string

	decoder       decoder
	configuration configuration
	priorState    gjson.Result
	deletions     deletions
	isRedacted    bool
	// stored holds the value of each object before the refresh changed it, and invokes the actions of each change.
	stored  map[evidence.Key]value.Value
	invokes map[address.Instance][]address.Config
	// references are those of a saved plan, whose configuration hides none.
	references map[address.Config][]address.Config
}

// object holds the members of a JSON object, so that a long one is passed through only once.
type object map[string]gjson.Result

var errManyResources = fmt.Errorf("it holds more than the limit of %d resources", maxResources)

// Mentions reports whether a JSON text, which may be cut off, is meant to be a plan.
func Mentions(text []byte) bool {
	return bytes.Contains(text, []byte(`"planned_values"`)) || bytes.Contains(text, []byte(`"resource_changes"`))
}

// Parse reads a plan. Its errors quote nothing of the text.
func Parse(text []byte) (*Plan, error) {
	top, err := decode(text)
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		Source:        evidence.PlanJSON,
		decoder:       decoder{JSONDecoder: value.JSONDecoder{Detach: true}, marks: map[string][]value.Path{}},
		Errored:       top["errored"].Bool(),
		configuration: readConfiguration(top["configuration"].Get("root_module")),
		priorState:    top["prior_state"],
	}
	plan.LocalModules = plan.configuration.localModules
	// A time that cannot be read is not known.
	plan.Began, _ = time.Parse(time.RFC3339, top["timestamp"].Str)
	if err := plan.readChanges(top); err != nil {
		return nil, err
	}
	plan.RefreshOnly = len(plan.Resources) == 0 && len(plan.StateChanges) > 0 && top["resource_drift"].Get("0").Exists()
	if plan.RefreshOnly {
		plan.readObjects()
	}
	plan.Targeted = plan.leavesObjectsOut(top["complete"])
	plan.readVariables(top["variables"])
	plan.readOutputs(top["output_changes"])
	plan.readUnlistedSecrets()
	plan.Tool = plan.toolOf(top)
	plan.Destroy = plan.deletions.destroyAll(plan.Tool)
	plan.WarnOfDeferred(int(top["deferred_changes"].Get("#").Int()))
	if top["plan_format_version"].Exists() {
		plan.distrustRedacted()
	}
	return plan, nil
}

// distrustRedacted is for the form that HCP Terraform serves. It has put something else in place of each sensitive
// value, so two that look equal may differ.
func (p *Plan) distrustRedacted() {
	p.isRedacted = true
	distrust := func(detail *evidence.Detail) {
		if detail != nil && len(detail.PriorMarks)+len(detail.PlannedMarks) > 0 {
			detail.Fidelity = evidence.Unverified
		}
	}
	for _, resource := range p.Resources {
		distrust(resource.Detail)
	}
	for _, change := range p.StateChanges {
		distrust(change.Detail)
	}
}

// ListsDrift reports whether every object that the refresh changed is listed, so that the others were stored as they
// are. ran is the tool of the log, which a JSON may not name.
func (p *Plan) ListsDrift(ran evidence.Tool) bool {
	if p.Source == evidence.SavedPlan {
		return p.Tool.Since("1.1")
	}
	return p.isRedacted || ran.Since("0.15.4") || p.Tool.Since("0.15.4")
}

// WarnOfDeferred notes the changes that the plan leaves to a later one.
func (p *Plan) WarnOfDeferred(count int) {
	if count > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("The plan defers %d changes to a later plan, and they are "+
			"not in this report.", count))
	}
}

// TakeConfiguration takes, for a saved plan, what the JSON would have under "configuration".
func (p *Plan) TakeConfiguration(outline config.Outline) {
	p.configuration.arguments, p.references = outline.Arguments, outline.References
	p.LocalModules, p.Secrets = outline.LocalModules, append(p.Secrets, outline.Secrets...)
}

// ErrEncrypted is the error for a file under OpenTofu's encryption.
var ErrEncrypted = errors.New("it is encrypted, so give the output of `tofu show -json PLANFILE`")

// IsEncrypted reports whether a file is a plan or a state under OpenTofu's encryption.
func IsEncrypted(content []byte) bool {
	return bytes.HasPrefix(content, []byte("{")) && gjson.GetBytes(content, "encrypted_data").Exists()
}

// leavesObjectsOut goes by "complete", which Terraform writes since 1.8. Elsewhere it looks for a stored object
// that has no entry among the changes, where even an unchanged one would be.
func (p *Plan) leavesObjectsOut(complete gjson.Result) bool {
	if complete.Exists() {
		return !complete.Bool()
	}
	if p.RefreshOnly {
		return false
	}
	planned := make(map[address.Config]bool, len(p.Resources))
	for _, resource := range p.Resources {
		planned[resource.Address.Config()] = true
	}
	leftOut := false
	eachStoredObject(p.priorState.Get("values.root_module"), 0, func(object gjson.Result) {
		resource := address.Instance(object.Get("address").Str).Config()
		leftOut = leftOut || (!planned[resource] && object.Get("mode").Str == "managed")
	})
	return leftOut
}

// eachStoredObject visits the objects of a module in the prior state, and those of the modules below it.
func eachStoredObject(module gjson.Result, depth int, visit func(object gjson.Result)) {
	for name, list := range module.ForEach {
		switch {
		case name.Str == "resources":
			for _, object := range list.ForEach {
				visit(object)
			}
		case name.Str == "child_modules" && depth < maxModuleDepth:
			for _, child := range list.ForEach {
				eachStoredObject(child, depth+1, visit)
			}
		}
	}
}

func decode(text []byte) (object, error) {
	if bytes.HasPrefix(text, []byte("PK\x03\x04")) {
		return nil, errors.New("it is a saved plan, not its JSON")
	}
	if bytes.Count(text, []byte(",")) > maxCommas {
		return nil, fmt.Errorf("it holds more than the limit of %d values", maxCommas)
	}
	whole, err := firstJSON(text)
	if err != nil {
		return nil, err
	}
	top := object(gjson.ParseBytes(whole).Map())
	// Any string that is kept of a member would keep the whole text in memory. The long ones' readers copy their own.
	for name, member := range top {
		if !slices.Contains([]string{"planned_values", "prior_state", "resource_changes", "resource_drift"}, name) {
			top[name] = gjson.Parse(strings.Clone(member.Raw))
		}
	}
	format := cmp.Or(top["format_version"].String(), top["plan_format_version"].String())
	switch {
	case strings.HasSuffix(top["@module"].Str, ".ui"):
		return nil, errors.New("it is the output of `plan -json`, which holds no values")
	case top["planned_values"].IsObject() || top["resource_changes"].IsArray():
	case top["plan_format_version"].Exists():
	case top["encrypted_data"].Exists():
		return nil, ErrEncrypted
	case top["values"].IsObject() || top["lineage"].Exists():
		return nil, errors.New("it is a state, and no plan: " +
			"`show -json` prints the state when it is given no plan file")
	default:
		return nil, errors.New("it is JSON, but no plan")
	}
	if format != "" && !strings.HasPrefix(format, "0.") && !strings.HasPrefix(format, "1.") {
		return nil, errors.New("its format_version is newer than 1, the last that this tftrace reads")
	}
	return top, nil
}

// firstJSON checks the JSON, which gjson does not do as it reads, and takes off the lines that CI wrappers print before
// and after it.
func firstJSON(text []byte) ([]byte, error) {
	start := 0
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		start = bytes.Index(text, []byte("\n{")) + 1
	}
	if shallow(text[start:]) && gjson.ValidBytes(text[start:]) {
		return text[start:], nil
	}
	var first json.RawMessage
	var syntax *json.SyntaxError
	err := json.NewDecoder(bytes.NewReader(text[start:])).Decode(&first)
	if errors.As(err, &syntax) {
		return nil, fmt.Errorf("it is not one whole JSON text (byte %d of %d)", start+int(syntax.Offset), len(text))
	}
	if err != nil {
		return nil, errors.New("it is not one whole JSON text, but empty or cut off")
	}
	return first, nil
}

// shallow keeps gjson's check, which is quick but recursive, from a text that would exhaust the stack.
func shallow(text []byte) bool {
	const maxDepth = 1000
	depth := 0
	for i := 0; i < len(text) && depth < maxDepth; i++ {
		switch text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
	}
	return depth < maxDepth
}

// toolOf detects OpenTofu, which also writes "terraform_version", by its registry or by a member that only Terraform
// has.
func (p *Plan) toolOf(top object) evidence.Tool {
	tool := evidence.Tool{Name: "terraform", Version: top["terraform_version"].Str}
	lacksApplyable := tool.Since("1.8") && top["errored"].Exists() && !top["applyable"].Exists()
	usesItsRegistry := false
	for _, resource := range p.Resources {
		usesItsRegistry = usesItsRegistry || strings.HasPrefix(string(resource.Provider), "registry.opentofu.org/")
	}
	if lacksApplyable || (usesItsRegistry && !top["applyable"].Exists()) {
		tool.Name = "opentofu"
	}
	return tool
}

func (p *Plan) readVariables(variables gjson.Result) {
	p.Variables = map[string]string{}
	for name, variable := range variables.ForEach {
		assigned := variable.Get("value")
		if p.configuration.sensitiveVariables[name.Str] {
			p.Secrets = append(p.Secrets, p.decoder.Decode(assigned).Scalars()...)
		}
		if assigned.Type == gjson.String {
			p.Variables[name.Str] = assigned.Str
		}
	}
}

func (p *Plan) readOutputs(outputs gjson.Result) {
	for name, output := range outputs.ForEach {
		change := readChange(output)
		before, after := p.decoder.values(change)
		marked := marksAny(change.beforeSensitive) || marksAny(change.afterSensitive)
		if change.beforeSensitive.Type == gjson.True {
			p.Secrets = append(p.Secrets, before.Scalars()...)
		}
		if change.afterSensitive.Type == gjson.True {
			p.Secrets = append(p.Secrets, after.Scalars()...)
		}
		// Before 0.14 every output is listed as a create, and before 0.15 none is marked.
		marksKnown := change.afterSensitive.Exists()
		if change.actions == "no-op" || (!marksKnown && change.actions == "create") {
			continue
		}
		if marked || !marksKnown {
			before, after = value.Of(value.Masked), value.Of(value.Masked)
		}
		changed := evidence.OutputChange(name.Str, before, after)
		changed.Detail.MarksKnown = marksKnown
		p.StateChanges = append(p.StateChanges, changed)
	}
}
