package repro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file runs one version of the provider, and asks it what it would plan for a specimen. No such call leaves the sandbox.

// release is one version of the provider.
type release struct {
	version, executable string
	sandbox             *sandbox
	typeName            string
	// coreVersion is the version of Terraform that the provider is told it serves.
	coreVersion string

	schema, settingsSchema *value.Schema
	schemaVersion          int64

	// client is nil after a crash, until the next question. configured is the provider block that it has.
	client     *provider.Client
	configured value.Value
}

// locate finds a version's executable: in the mirror that the user named, in their own folder, or through Terraform's installer.
func (j *job) locate(ctx context.Context, version string) (string, error) {
	wanted := terraform.Release{Provider: j.Provider, Version: version}
	var mirrors []string
	if j.options.PluginDir != "" {
		mirrors = append([]string{j.options.PluginDir}, j.folder.LocalMirrors(wanted)...)
	} else {
		if j.folder.Locks[j.Provider].Version == version {
			if executable, err := j.folder.Executable(j.Provider); err == nil {
				return executable, nil
			}
		}
		// No mirror means the user's own installation methods.
		mirrors = append(j.folder.LocalMirrors(wanted), "")
	}
	var firstErr error
	for _, wanted.PluginDir = range mirrors {
		dir, err := os.MkdirTemp(j.sandbox.dir, "install")
		if err != nil {
			return "", err
		}
		executable, err := j.folder.Install(ctx, wanted, dir)
		if err == nil {
			return executable, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return "", firstErr
}

// obtain starts a version of the provider and reads its schemas.
func (j *job) obtain(ctx context.Context, version string) (*release, error) {
	j.options.Progress("Starting " + j.Provider.Short() + " " + version)
	executable, err := j.locate(ctx, version)
	if err != nil {
		return nil, err
	}
	r := &release{version: version, executable: executable, sandbox: j.sandbox, typeName: j.typeName(), coreVersion: j.coreVersion()}
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	schemas := r.client.Schemas()
	r.schemaVersion = schemas.ResourceVersion(r.typeName)
	if r.settingsSchema, err = schemas.Provider(); err == nil {
		r.schema, err = schemas.Resource(r.typeName)
	}
	if err != nil {
		r.stop()
		return nil, err
	}
	return r, nil
}

func (r *release) start(ctx context.Context) (err error) {
	config := provider.ClientConfig{Executable: r.executable, Dir: r.sandbox.dir, Env: r.sandbox.env()}
	r.client, err = provider.StartClient(ctx, config)
	r.configured = value.Value{}
	return err
}

func (r *release) stop() {
	if r != nil && r.client != nil {
		r.client.Close()
		r.client = nil
	}
}

// addToMirror links the release into a local mirror, under the source that the folder names.
func (r *release) addToMirror(mirror string, source address.Provider) error {
	sources := []string{string(source)}
	if isPublic(source) {
		sources = []string{"registry.terraform.io/" + source.Short(), "registry.opentofu.org/" + source.Short()}
	}
	installed := filepath.Dir(r.executable)
	target, err := filepath.EvalSymlinks(installed)
	if err != nil {
		return err
	}
	for _, each := range sources {
		link := filepath.Join(mirror, filepath.FromSlash(each), r.version, filepath.Base(installed))
		if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
			return err
		}
		if err := os.Symlink(target, link); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}

// isPublic reports whether a provider comes from a default registry, either tool's.
func isPublic(source address.Provider) bool { return source.Short() != string(source) }

// ask runs some calls on a provider that has this block. A provider that crashed or hung is started anew for the next.
func (r *release) ask(ctx context.Context, settings value.Value, calls func(context.Context) error) error {
	if r.client == nil {
		if err := r.start(ctx); err != nil {
			return err
		}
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

// plan returns what `terraform plan -refresh=false` would for the specimen.
func (r *release) plan(ctx context.Context, settings value.Value, s specimen) (planned diff, err error) {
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
func (r *release) planSteps(ctx context.Context, s specimen) (diff, error) {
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
