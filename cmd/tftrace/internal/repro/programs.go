package repro

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
)

// This file starts every process of a reproduction.

// programs are the provider and Terraform. Tests have their own, which return recorded plans.
type programs interface {
	// startProvider returns a running version of the provider, with its schemas.
	startProvider(ctx context.Context, version string) (*release, error)
	// planOffline returns the plan, without a refresh, of a directory that holds the files.
	planOffline(ctx context.Context, files map[string][]byte, r *release) (*evidence.Run, error)
}

// installed runs the real programs in a sandbox.
type installed struct {
	sandbox *sandbox
	// workingDir is the user's, or nil with the error that says why.
	workingDir    *terraform.WorkingDir
	workingDirErr error
	pluginDir     string
	provider      address.Provider
	typeName      string
}

func newInstalled(s subject, options Options, box *sandbox) *installed {
	p := &installed{sandbox: box, pluginDir: options.PluginDir, provider: s.Provider, typeName: s.typeName()}
	p.workingDir, p.workingDirErr = openWorkingDir(s, options.Invocation)
	return p
}

// openWorkingDir returns the first directory that has the provider installed: the user's, the one in which Terragrunt
// ran Terraform, or the plan's. Without any it returns the plan's, whose lock file says what may be installed.
// -chdir overrides them all.
func openWorkingDir(s subject, users terraform.Invocation) (work *terraform.WorkingDir, err error) {
	dirs := []string{users.Args.Chdir}
	for _, dir := range []string{s.run.Cache, s.run.Dir} {
		if _, err := os.Stat(dir); err == nil && users.Args.Chdir == "" {
			dirs = append(dirs, dir)
		}
	}
	for _, users.Args.Chdir = range dirs {
		work, err = users.Open()
		if err == nil && len(work.LocalMirrors(terraform.Release{Provider: s.Provider, Version: s.version})) > 0 {
			break
		}
	}
	return work, err
}

var errUntrusted = errors.New("only the evidence names this provider, so it was not installed and run. " +
	"If you trust it, run repro where the lock file lists it, or give --plugin-dir")

func (p *installed) startProvider(ctx context.Context, version string) (*release, error) {
	if p.workingDirErr != nil {
		return nil, p.workingDirErr
	}
	wanted := terraform.Release{Provider: p.provider, Version: version, PluginDir: p.pluginDir}
	if !p.workingDir.Trusts(wanted) {
		return nil, errUntrusted
	}
	found, err := planner.FindProvider(ctx, p.workingDir, wanted, p.sandbox.dir)
	if err != nil {
		return nil, err
	}
	config := provider.ClientConfig{Executable: found.Executable, Dir: p.sandbox.dir, Env: p.sandbox.env()}
	client, err := provider.StartClient(ctx, config)
	if err != nil {
		return nil, err
	}
	schemas := client.Schemas()
	r := &release{
		executable: found.Executable, schemaVersion: schemas.ResourceVersion(p.typeName), client: client,
		restart: func(ctx context.Context) (providerClient, error) { return provider.StartClient(ctx, config) },
	}
	if r.settingsSchema, err = schemas.Provider(); err == nil {
		r.schema, err = schemas.Resource(p.typeName)
	}
	if err != nil {
		r.stop()
		return nil, err
	}
	return r, nil
}

// planOffline plans a copy, so that no lock file and no path of this machine gets into the directory that is posted.
func (p *installed) planOffline(ctx context.Context, files map[string][]byte, r *release) (*evidence.Run, error) {
	dir, err := os.MkdirTemp(p.sandbox.dir, "plan")
	if err != nil {
		return nil, err
	}
	plan := terraform.OfflinePlan{Dir: dir, PluginDir: filepath.Join(p.sandbox.dir, "mirror"), Env: p.sandbox.env()}
	if err := errors.Join(writeFiles(dir, files), r.addToMirror(plan.PluginDir, p.provider)); err != nil {
		return nil, err
	}
	planJSON, err := p.workingDir.PlanOffline(ctx, plan)
	if err != nil {
		return nil, err
	}
	return planner.Parse(parser.Options{Dir: dir}, parser.Log{Reader: bytes.NewReader(planJSON)})
}

// addToMirror links the release into a local mirror, under the source that the directory names.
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
