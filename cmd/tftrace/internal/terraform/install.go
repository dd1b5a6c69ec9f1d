package terraform

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/value"
)

// Release is one version of a provider, and where to take it from.
type Release struct {
	Provider address.Provider
	// Version may be a constraint, of which the newest version is taken.
	Version string
	// Hashes are a lock file's, if the package must match one.
	Hashes []string
	// PluginDir is a local mirror. When it is empty, Terraform's own installation methods apply.
	PluginDir string
}

// requirement is a configuration that asks for the release and nothing else.
func (r Release) requirement() []byte {
	return []byte(value.RequiredProviders("candidate", string(r.Provider), cmp.Or(r.Version, ">= 0.0.0")))
}

// lock is a lock file that holds `init` to the release's hashes.
func (r Release) lock() []byte {
	file := hclwrite.NewEmptyFile()
	if len(r.Hashes) > 0 {
		block := file.Body().AppendNewBlock("provider", []string{string(r.Provider)}).Body()
		setString(block, "version", r.Version)
		setStrings(block, "hashes", r.Hashes)
	}
	return file.Bytes()
}

// Allows reports whether a version is the release's, or meets its constraint.
func (r Release) Allows(name string) bool {
	candidate, err := version.NewVersion(name)
	if err != nil {
		return false
	}
	constraints, err := version.NewConstraint(cmp.Or(r.Version, ">= 0"))
	return err == nil && constraints.Check(candidate)
}

func (r Release) liesIn(mirror string) bool {
	return slices.ContainsFunc(versionsInMirror(mirror, r.Provider), r.Allows)
}

// LocalMirrors returns the directories that hold the release and that the user's own `init` has used: the one that it
// installs in, where an upgrade leaves the earlier version, and those that it was given with -plugin-dir.
func (w *WorkingDir) LocalMirrors(release Release) []string {
	var given []string
	if list, err := os.ReadFile(filepath.Join(w.DataDir, "plugin_path")); err == nil {
		_ = json.Unmarshal(list, &given)
	}
	var mirrors []string
	for _, mirror := range slices.Concat([]string{filepath.Join(w.DataDir, "providers")}, given) {
		if mirror = absolute(w.Dir, mirror); release.liesIn(mirror) {
			mirrors = append(mirrors, mirror)
		}
	}
	return mirrors
}

// Install has Terraform's own installer fetch a release into dir, an empty and private directory, so that
// the user's mirrors, credentials and signature checks apply. It returns the executable.
func (w *WorkingDir) Install(ctx context.Context, release Release, dir string) (string, error) {
	err := cmp.Or(
		os.WriteFile(filepath.Join(dir, "main.tf"), release.requirement(), 0o600),
		os.WriteFile(filepath.Join(dir, config.LockFileName), release.lock(), 0o600),
	)
	if err != nil {
		return "", err
	}
	catalog := NewCatalog(w, release.PluginDir)
	args := []string{"-input=false", "-no-color", "-backend=false"}
	// In another directory, `init` would not find a mirror whose path is relative.
	if mirror := cmp.Or(release.PluginDir, catalog.localMirror(release)); mirror != "" {
		args = append(args, "-plugin-dir="+mirror)
	}
	// The program starts where the user's does, so that a version manager chooses the same version.
	installer := Invocation{Binary: w.Binary, Cwd: w.Cwd, Args: Args{Chdir: dir}, piped: w.piped}
	// These describe the user's own directory.
	installer.Env = w.Env.Without("TF_DATA_DIR", "TF_WORKSPACE", "TF_REATTACH_PROVIDERS")
	if catalog.settings.Overrides(release.Provider) {
		settings := filepath.Join(dir, "installation.tfrc")
		if err := os.WriteFile(settings, catalog.settings.withoutOverrides(), 0o600); err != nil {
			return "", err
		}
		installer.Env = installer.Env.With("TF_CLI_CONFIG_FILE=" + settings)
	}
	if _, err := installer.Run(ctx, "init", args...); err != nil {
		return "", err
	}
	installed, err := installer.Open()
	if err != nil {
		return "", err
	}
	return installed.Executable(release.Provider)
}
