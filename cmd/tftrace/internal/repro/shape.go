package repro

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// This file says when two diffs are the same, though their strings differ.

// diff is what a plan does to the one resource.
type diff struct {
	action                 evidence.Action
	config, prior, planned value.Value
	// inPlace is the provider's first answer for a replacement.
	inPlace      value.Value
	replacePaths []value.Path
}

// shape is a diff's action, and for each attribute with a root, its cause and roots. No string of the user's is in it.
type shape struct {
	action evidence.Action
	roots  map[string]string
}

func (s shape) equal(other shape) bool {
	return s.action == other.action && maps.Equal(s.roots, other.roots)
}

// resourceName is the name of the resource in the folder.
const resourceName = "example"

// run is the diff as a plan of its own. It has no refresh and no history, just as the folder has none.
func (d diff) run(typeName string, schema *value.Schema) *evidence.Run {
	detail := &evidence.Detail{Schema: schema, ReplacePaths: d.replacePaths, MarksKnown: true}
	detail.States = evidence.States{
		Stored: d.prior, Upgraded: d.prior, Prior: d.prior, Config: d.config, Planned: d.planned, InPlace: d.inPlace,
		Proposed: proposed(schema, d.prior, d.config), Fidelity: evidence.Exact,
	}
	resource := &evidence.Resource{
		Address: address.Instance(typeName + "." + resourceName), Action: d.action, InState: evidence.Yes, Detail: detail,
	}
	return &evidence.Run{
		Command: "plan", Position: 1, Total: 1, Planned: true,
		Resources: []*evidence.Resource{resource}, Sources: []evidence.Source{evidence.Recording},
	}
}

func buildReport(run *evidence.Run) *report.Report {
	// Build fails only for no runs, or for a provider that is asked for by name.
	built, _ := report.Build([]parser.Run{parser.Run(evidence.Seal(run))}, report.Options{ShowValues: true})
	return built
}

func (d diff) shape(schema *value.Schema) shape {
	result := shape{action: d.action, roots: map[string]string{}}
	if !d.action.Compares() || value.Equal(d.prior, d.planned) {
		return result
	}
	roots := map[string][]string{}
	for _, root := range d.diagnose(schema).Roots {
		if len(root) > 0 {
			roots[root[0].Name] = append(roots[root[0].Name], d.describe(root))
		}
	}
	for name, described := range roots {
		slices.Sort(described)
		result.roots[name] = d.causeAt(schema, name) + " at " + strings.Join(slices.Compact(described), ", ")
	}
	return result
}

func (d diff) diagnose(schema *value.Schema) report.Finding {
	return buildReport(d.run("any_type", schema)).Findings()[0]
}

// causeAt diagnoses one attribute alone, since a change has the cause of only one root. It does so under a plain name
// and with no mark, because a report does not say how two secrets are alike.
func (d diff) causeAt(schema *value.Schema, name string) string {
	const plainName = "argument"
	alone := func(object value.Value) value.Value {
		return value.Value{Form: value.Object}.SetField(plainName, object.Field(name))
	}
	m := value.MemberOf(schema, name)
	attribute := &tfjson.SchemaAttribute{Optional: true, Computed: m.Attribute != nil && m.Attribute.Computed}
	single := diff{action: evidence.Update, config: alone(d.config), prior: alone(d.prior), planned: alone(d.inPlace.Or(d.planned))}
	if value.Equal(single.prior, single.planned) {
		single.planned = alone(d.planned)
	}
	return single.diagnose(&value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{plainName: attribute}}).Cause
}

// describe writes a root without its keys and indexes, with what kind of value stands on each side.
// It ends at a set, whose elements change places when their strings do.
func (d diff) describe(root parser.Path) string {
	var path value.Path
	var written strings.Builder
	for _, step := range root {
		container := d.prior.At(path)
		if container.Form == value.Set {
			break
		}
		if step.Kind == parser.StepIndex || step.Kind == parser.StepSomeIndex {
			path = append(path, value.Step{Kind: value.Index, Index: step.Index})
		} else {
			path = append(path, value.Step{Name: step.Name})
		}
		if container.Form == value.Object {
			written.WriteString("." + step.Name)
		} else {
			written.WriteString("[*]")
		}
	}
	prior, config, planned := d.prior.At(path), d.config.At(path), d.planned.At(path)
	return fmt.Sprintf("%s: %s to %s, configured %s", &written, kindOf(prior), kindOf(planned), kindOf(config))
}

func kindOf(v value.Value) string {
	switch {
	case v.Unset():
		return "null"
	case v.Kind == value.Unknown:
		return "unknown"
	case v.Empty():
		return "empty"
	default:
		return "set"
	}
}
