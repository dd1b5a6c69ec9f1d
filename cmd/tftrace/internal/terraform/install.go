package terraform

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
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
	file := hclwrite.NewEmptyFile()
	providers := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil)
	providers.Body().SetAttributeValue("candidate", cty.ObjectVal(map[string]cty.Value{
		"source":  cty.StringVal(string(r.Provider)),
		"version": cty.StringVal(cmp.Or(r.Version, ">= 0.0.0")),
	}))
	return file.Bytes()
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
	return slices.ContainsFunc(inFolder(mirror, r.Provider), r.Allows)
}

// LocalMirrors returns the folders that hold the release and that the user's own `init` has used: the one that it installs in,
// where an upgrade leaves the earlier version, and those that it was given with -plugin-dir.
func (f *Folder) LocalMirrors(release Release) []string {
	var given []string
	if list, err := os.ReadFile(filepath.Join(f.DataDir, "plugin_path")); err == nil {
		_ = json.Unmarshal(list, &given)
	}
	var mirrors []string
	for _, mirror := range slices.Concat([]string{filepath.Join(f.DataDir, "providers")}, given) {
		if !filepath.IsAbs(mirror) {
			mirror = filepath.Join(f.Dir, mirror)
		}
		if release.liesIn(mirror) {
			mirrors = append(mirrors, mirror)
		}
	}
	return mirrors
}

// Install has Terraform's own installer fetch a release into dir, an empty and private folder, so that
// the user's mirrors, credentials and signature checks apply. It returns the executable.
func (f *Folder) Install(ctx context.Context, release Release, dir string) (string, error) {
	err := cmp.Or(
		os.WriteFile(filepath.Join(dir, "main.tf"), release.requirement(), 0o600),
		os.WriteFile(filepath.Join(dir, config.LockFileName), release.lock(), 0o600),
	)
	if err != nil {
		return "", err
	}
	catalog := NewCatalog(f, release.PluginDir)
	args := []string{"-chdir=" + dir, "init", "-input=false", "-no-color", "-backend=false"}
	// In another folder, `init` would not find a mirror whose path is relative.
	if mirror := cmp.Or(release.PluginDir, catalog.localMirror(release)); mirror != "" {
		args = append(args, "-plugin-dir="+mirror)
	}
	command := interruptibleCommand(ctx, f.Binary, args...)
	// These describe the user's own folder, or would send a log where the error is read from.
	command.Env = EnvWithout("TF_DATA_DIR", "TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_init",
		"TF_REATTACH_PROVIDERS", "TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER", "TF_LOG_PATH")
	if catalog.settings.Overrides(release.Provider) {
		settings := filepath.Join(dir, "installation.tfrc")
		if err := os.WriteFile(settings, catalog.settings.withoutOverrides(), 0o600); err != nil {
			return "", err
		}
		command.Env = append(command.Env, "TF_CLI_CONFIG_FILE="+settings)
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	if err := command.Run(); err != nil {
		return "", errors.New(cmp.Or(firstError(stderr.String()), err.Error()))
	}
	installed, err := OpenFolder(f.Binary, []string{"-chdir=" + dir})
	if err != nil {
		return "", err
	}
	installed.DataDir = filepath.Join(installed.Dir, DefaultDataDir)
	return installed.Executable(release.Provider)
}

// firstError returns the summary and the cause of an `init` error, on one line.
// Its later paragraphs are advice on the configuration, which is not the user's.
func firstError(stderr string) string {
	_, said, _ := strings.Cut(stderr, "Error: ")
	paragraphs := strings.Split(strings.TrimSpace(said), "\n\n")
	summaryAndCause := strings.Join(paragraphs[:min(len(paragraphs), 2)], ": ")
	return strings.Join(strings.Fields(summaryAndCause), " ")
}
