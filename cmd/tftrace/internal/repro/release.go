package repro

import (
	"context"
	"errors"
	"fmt"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file runs one version of the provider, and asks it what it would plan for a test case. No such call leaves the
// sandbox.

// release is one version of the provider.
type release struct {
	version, executable string
	sandbox             *sandbox
	typeName            string
	// coreVersion is the version of Terraform that the provider is told it serves.
	coreVersion string

	schema, settingsSchema *value.Schema
	schemaVersion          int64

	// client is nil after a crash, until restart gives another. configured is the provider block that it has.
	client     providerClient
	restart    func(context.Context) (providerClient, error)
	configured value.Value
}

// providerClient is the part of provider.Client that plans.
type providerClient interface {
	Configure(ctx context.Context, terraformVersion string, settings value.Value) error
	Validate(ctx context.Context, typeName string, config value.Value) error
	Upgrade(ctx context.Context, typeName string, schemaVersion int64, stored []byte) (value.Value, error)
	Plan(ctx context.Context, question provider.Question) (provider.Answer, error)
	Close()
}

func (r *release) stop() {
	if r != nil && r.client != nil {
		r.client.Close()
		r.client = nil
	}
}

// isPublic reports whether a provider comes from a default registry, either tool's.
func isPublic(source address.Provider) bool { return source.Short() != string(source) }

// ask runs some calls on a provider that has this block. A provider that crashed or hung is started anew for the next.
func (r *release) ask(ctx context.Context, settings value.Value, calls func(context.Context) error) error {
	if r.client == nil {
		client, err := r.restart(ctx)
		if err != nil {
			return err
		}
		r.client, r.configured = client, value.Value{}
	}
	var err error
	if !value.Equal(settings, r.configured) {
		r.configured = value.Value{}
		err = r.sandbox.watch(ctx, func(ctx context.Context) error {
			return r.client.Configure(ctx, r.coreVersion, conform(r.settingsSchema, settings))
		})
	}
	if err == nil {
		r.configured = settings
		err = r.sandbox.watch(ctx, calls)
	}
	if _, isRefusal := errors.AsType[*provider.Refusal](err); err != nil && !isRefusal {
		r.stop()
	}
	return err
}

func (r *release) configure(ctx context.Context, settings value.Value) error {
	return r.ask(ctx, settings, func(context.Context) error { return nil })
}

// plan returns what `terraform plan -refresh=false` would for the test case.
func (r *release) plan(ctx context.Context, settings value.Value, s testCase) (planned diff, err error) {
	if s.schemaVersion > r.schemaVersion {
		return diff{}, fmt.Errorf("a newer version than %s wrote the state", r.version)
	}
	err = r.ask(ctx, withDefaultTags(settings, s.defaultTags), func(ctx context.Context) error {
		planned, err = r.planSteps(ctx, s)
		return err
	})
	return planned, err
}

// planSteps makes the calls that core makes, in its order.
func (r *release) planSteps(ctx context.Context, s testCase) (diff, error) {
	d := diff{action: evidence.NoOp, config: conform(r.schema, s.config)}
	if err := r.client.Validate(ctx, r.typeName, d.config); err != nil {
		return diff{}, err
	}
	upgraded, err := r.client.Upgrade(ctx, r.typeName, s.schemaVersion, storedJSON(s.state))
	if err != nil {
		return diff{}, err
	}
	d.prior = conform(r.schema, upgraded)
	answer, err := r.client.Plan(ctx, provider.Question{
		TypeName: r.typeName, Prior: d.prior, Proposed: complete(r.schema, proposed(r.schema, d.prior, d.config)),
		Config: d.config, Private: s.private.bytes(),
	})
	if err != nil {
		return diff{}, err
	}
	d.planned = conform(r.schema, answer.Planned)
	for _, path := range answer.RequiresReplace {
		if !value.Equal(d.prior.At(path), d.planned.At(path)) {
			d.replacePaths = append(d.replacePaths, path)
		}
	}
	if !value.Equal(d.prior, d.planned) {
		d.action = evidence.Update
	}
	if len(d.replacePaths) == 0 {
		return d, nil
	}
	// Core plans a replacement again, from nothing.
	answer, err = r.client.Plan(ctx, provider.Question{
		TypeName: r.typeName, Prior: null, Proposed: d.config, Config: d.config, Private: answer.Private,
	})
	d.action = evidence.Replace
	d.inPlace = d.planned
	d.planned = conform(r.schema, answer.Planned)
	return d, err
}
