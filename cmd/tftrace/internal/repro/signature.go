package repro

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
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

// signature is a diff's action, and for each causing attribute its cause and paths, such as
// "letter-case at .tags[*]: set to set, configured set". No string of the user's is in it.
type signature struct {
	action  evidence.Action
	causing map[string]string
}

func (s signature) equal(other signature) bool {
	return s.action == other.action && maps.Equal(s.causing, other.causing)
}

// resourceName is the name of the resource in the directory.
const resourceName = "example"

// resource is the diff as evidence. It has no refresh and no history, just as the directory has none.
func (d diff) resource(schema *value.Schema) *evidence.Resource {
	detail := &evidence.Detail{Schema: schema, ReplacePaths: d.replacePaths, MarksKnown: true}
	detail.States = evidence.States{
		Stored: d.prior, Upgraded: d.prior, Prior: d.prior, Config: d.config, Planned: d.planned, InPlace: d.inPlace,
		Proposed: proposed(schema, d.prior, d.config), Fidelity: evidence.Exact,
	}
	return &evidence.Resource{Action: d.action, InState: evidence.Yes, Detail: detail}
}

func (d diff) signature(schema *value.Schema) signature {
	result := signature{action: d.action, causing: map[string]string{}}
	if !d.action.Compares() || value.Equal(d.prior, d.planned) {
		return result
	}
	causing := map[string][]string{}
	for _, difference := range diagnose.Alone(d.resource(schema)).Causing() {
		if name := difference.Path.Top(); name != "" {
			causing[name] = append(causing[name], d.describe(difference.Path))
		}
	}
	for name, described := range causing {
		slices.Sort(described)
		result.causing[name] = d.causeAt(schema, name) + " at " + strings.Join(slices.Compact(described), ", ")
	}
	return result
}

// causeAt diagnoses one attribute alone, since a change has only one cause. It does so under a plain name
// and with no mark, because no rule says that two secrets are equivalent.
func (d diff) causeAt(schema *value.Schema, name string) string {
	const plainName = "argument"
	alone := func(object value.Value) value.Value {
		return value.Value{Form: value.Object}.SetField(plainName, object.Field(name))
	}
	m := value.MemberOf(schema, name)
	attribute := &tfjson.SchemaAttribute{Optional: true, Computed: m.Attribute != nil && m.Attribute.Computed}
	single := diff{
		action: evidence.Update, config: alone(d.config), prior: alone(d.prior),
		planned: alone(d.inPlace.Or(d.planned)),
	}
	if value.Equal(single.prior, single.planned) {
		single.planned = alone(d.planned)
	}
	unmarked := &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{plainName: attribute}}
	return string(diagnose.Alone(single.resource(unmarked)).Cause)
}

// describe writes a path without its keys and indexes, with what kind of value stands on each side.
// It ends at a set, whose elements change places when their strings do.
func (d diff) describe(causingPath value.Path) string {
	var path value.Path
	var written strings.Builder
	for _, step := range causingPath {
		container := d.prior.At(path)
		if container.Form == value.Set {
			break
		}
		path = append(path, step)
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
