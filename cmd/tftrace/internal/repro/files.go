package repro

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/mod/semver"

	"github.com/tftrace/tftrace/internal/value"
)

// This file writes a test case as a configuration and a state.

// The files of the directory.
const (
	configurationFile = "main.tf"
	stateFile         = "terraform.tfstate"
	readmeFile        = "README.md"
	issueFile         = "ISSUE.md"
)

// source leaves out the host where it is the tool's default, so that the directory serves the other tool too.
func (j *job) source() string {
	isOpenTofus := strings.HasPrefix(string(j.Provider), "registry.opentofu.org/")
	if isOpenTofus == (j.run.Tool.Name == "opentofu") {
		return j.Provider.Short()
	}
	return string(j.Provider)
}

// configuration pins a version of the provider, and holds the one resource.
func (j *job) configuration(s testCase, version string) []byte {
	// A resource finds its provider by the first word of its type, whatever the provider is called.
	localName, _, _ := strings.Cut(j.typeName(), "_")
	file := value.RequiredProviders(localName, j.source(), version)
	add := func(writer value.HCL, typeName string, labels []string, object value.Value, schema *value.Schema) {
		file += "\n" + writer.Block(typeName, labels, withoutUnset(schema, object), schema) + "\n"
	}
	if settings := withDefaultTags(j.settings, s.defaultTags); len(settings.Keys()) > 0 {
		add(value.HCL{}, "provider", []string{localName}, settings, cmp.Or(j.settingsSchema(), guessSchema(settings)))
	}
	add(value.HCL{Sensitive: s.marks.gained}, "resource", []string{j.typeName(), resourceName}, s.config, j.schema)
	return []byte(file)
}

// withoutUnset leaves the null members out of an object, and out of its nested blocks and nested attributes.
func withoutUnset(schema *value.Schema, object value.Value) value.Value {
	if object.Kind != value.Map {
		return object
	}
	entries := map[string]value.Value{}
	for name, m := range value.Members(schema) {
		if item := object.Field(name); !item.Unset() {
			within := func(inner value.Value) value.Value { return withoutUnset(m.Nested, inner) }
			entries[name] = m.MapObjects(item, within)
		}
	}
	return value.MapOf(entries)
}

// The parts of a state file, format 4.
type (
	stateDocument struct {
		Version          int             `json:"version"`
		TerraformVersion string          `json:"terraform_version"`
		Serial           int             `json:"serial"`
		Lineage          string          `json:"lineage"`
		Resources        []stateResource `json:"resources"`
	}
	stateResource struct {
		Mode      string          `json:"mode"`
		Type      string          `json:"type"`
		Name      string          `json:"name"`
		Provider  string          `json:"provider"`
		Instances []stateInstance `json:"instances"`
	}
	stateInstance struct {
		SchemaVersion int64           `json:"schema_version"`
		Attributes    json.RawMessage `json:"attributes"`
		Sensitive     [][]stateStep   `json:"sensitive_attributes"`
		Private       []byte          `json:"private,omitempty"`
	}
	stateStep struct {
		Type  string          `json:"type"`
		Value json.RawMessage `json:"value"`
	}
)

func (j *job) state(s testCase) []byte {
	source := string(j.Provider)
	if j.source() != source {
		// OpenTofu moves such a state to its own registry, and Terraform cannot do the reverse.
		source = "registry.terraform.io/" + j.Provider.Short()
	}
	instance := stateInstance{
		SchemaVersion: s.schemaVersion, Attributes: storedJSON(s.state),
		Sensitive: j.stateMarks(s), Private: s.private.bytes(),
	}
	document, _ := json.MarshalIndent(stateDocument{ // each part is valid JSON
		Version: 4, TerraformVersion: j.coreVersion(), Serial: 1, Lineage: "00000000-0000-0000-0000-000000000000",
		Resources: []stateResource{{
			Mode: "managed", Type: j.typeName(), Name: resourceName, Provider: fmt.Sprintf("provider[%q]", source),
			Instances: []stateInstance{instance},
		}},
	}, "", "  ")
	return append(document, '\n')
}

// stateMarks lists the marks that the change is about to lose, and those of the schema that wrote the state,
// without which core plans an update to add them. The user's other marks guard nothing any more, and would hide the
// diff.
func (j *job) stateMarks(s testCase) [][]stateStep {
	writer := j.schema
	if j.olderIsClean {
		writer = j.older.schema
	}
	state := value.Annotate(writer, s.state)
	marks := [][]stateStep{}
	visit := func(path value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		name := attributeAt(writer, path)
		isArgument := strings.HasSuffix("."+name, "."+path[len(path)-1].Name)
		isLost := isArgument && slices.Contains(s.marks.lost, name)
		isSchemas := attribute.Sensitive && storesSchemaMarks(j.coreVersion()) && !slices.Contains(s.marks.gained, name)
		if isLost || isSchemas {
			marks = append(marks, stateSteps(state, path))
		}
		return v
	}
	value.VisitAttributes(writer, state, visit)
	return marks
}

// storesSchemaMarks reports whether a version of core keeps a schema's marks in the state. An earlier one plans to
// remove them.
func storesSchemaMarks(coreVersion string) bool { return semver.Compare("v"+coreVersion, "v1.8") >= 0 }

// stateSteps ends a path at a set, which carries the marks of its elements.
func stateSteps(state value.Value, path value.Path) []stateStep {
	var steps []stateStep
	for i, step := range path {
		switch {
		case state.At(path[:i]).Form == value.Set:
			return steps
		case step.Kind == value.Attribute:
			steps = append(steps, stateStep{"get_attr", []byte(quote(step.Name))})
		case step.Kind == value.Key:
			key := fmt.Appendf(nil, `{"value":%s,"type":"string"}`, quote(step.Name))
			steps = append(steps, stateStep{"index", key})
		default:
			steps = append(steps, stateStep{"index", fmt.Appendf(nil, `{"value":%d,"type":"number"}`, step.Index)})
		}
	}
	return steps
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
