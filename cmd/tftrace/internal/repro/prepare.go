package repro

import (
	"cmp"
	"context"
	"slices"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"

	tfjson "github.com/hashicorp/terraform-json"
)

// This file gathers what the trials need: the providers, the schema, the secrets and a provider block.

// coreVersion is what the state and the provider are told. No Terraform since 0.14 refuses a state for its version.
func (j *job) coreVersion() string { return cmp.Or(j.run.Tool.Version, "1.0.0") }

func (j *job) startProviders(ctx context.Context) (err error) {
	if j.current, err = j.startProvider(ctx, j.version); err != nil {
		return err
	}
	if j.olderVersion != "" {
		// Without it, the README says that it was not tried.
		j.older, _ = j.startProvider(ctx, j.olderVersion)
	}
	return nil
}

func (j *job) startProvider(ctx context.Context, version string) (*release, error) {
	j.options.Progress("Starting " + j.Provider.Short() + " " + version)
	r, err := j.programs.startProvider(ctx, version)
	if err != nil {
		return nil, err
	}
	r.version, r.sandbox, r.typeName, r.coreVersion = version, j.sandbox, j.typeName(), j.coreVersion()
	return r, nil
}

// learnSchema takes the best schema that there is, and learns the secrets with its help.
func (j *job) learnSchema() {
	var schemas []*value.Schema
	for _, r := range []*release{j.current, j.older} {
		if r != nil {
			schemas = append(schemas, r.schema)
		}
	}
	if j.Detail.Schema != nil {
		schemas = append(schemas, j.Detail.Schema)
	}
	j.schema = append(schemas, guessSchema(j.Detail.Config, j.Detail.Prior))[0]

	// What any version hides is a secret. The policy reads that from the marks of a copy of the resource.
	detail := *j.Detail
	detail.PriorMarks = slices.Clone(detail.PriorMarks)
	mark := func(path value.Path, attribute *tfjson.SchemaAttribute, v value.Value) value.Value {
		if attribute.Sensitive || attribute.WriteOnly {
			detail.PriorMarks = append(detail.PriorMarks, path)
		}
		return v
	}
	states := []value.Value{detail.Config, detail.Prior, j.storedState()}
	for _, call := range j.recordedCalls() {
		states = append(states, call.config, call.request, call.response)
	}
	for _, schema := range schemas {
		for _, state := range states {
			value.VisitAttributes(schema, state, mark)
		}
	}
	detail.Stored = j.storedState()
	marked := *j.Resource
	marked.Detail = &detail
	runs := append(slices.Clip(j.runs), &evidence.Run{Resources: []*evidence.Resource{&marked}})
	j.scope = redact.New(runs, true).Scope(&marked)
	j.wanted = j.signatureOf(j.usersDiff())
}

// settingsSchema is nil where neither a provider nor a recording gives it.
func (j *job) settingsSchema() *value.Schema {
	if j.current != nil {
		return j.current.settingsSchema
	}
	if recorded := j.run.Providers[j.Provider]; recorded != nil {
		return recorded.Schema
	}
	return nil
}

// chooseSettings takes the first provider block that the provider accepts.
func (j *job) chooseSettings(ctx context.Context) (err error) {
	if j.current == nil {
		j.settings = settingsFor(j.Provider, j.typeName(), j.settingsSchema(), j.sandbox.address())[0]
		return nil
	}
	for _, j.settings = range settingsFor(j.Provider, j.typeName(), j.current.settingsSchema, j.sandbox.address()) {
		if j.older != nil {
			j.settings = allowedBy(j.older.settingsSchema, j.settings)
		}
		if err = j.current.configure(ctx, j.settings); err == nil {
			break
		}
	}
	return err
}
