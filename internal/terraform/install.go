package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
)

// Release is one version of a provider, and where to take it from.
type Release struct {
	Provider address.Provider
	Version  string
	// PluginDir is a local mirror. When it is empty, Terraform's own installation methods apply.
	PluginDir string
}

// requirement is a configuration that asks for the release and nothing else.
func (r Release) requirement() []byte {
	file := hclwrite.NewEmptyFile()
	providers := file.Body().AppendNewBlock("terraform", nil).Body().AppendNewBlock("required_providers", nil)
	providers.Body().SetAttributeValue("candidate", cty.ObjectVal(map[string]cty.Value{
		"source":  cty.StringVal(string(r.Provider)),
		"version": cty.StringVal(r.Version),
	}))
	return file.Bytes()
}

// Install has Terraform's own installer fetch a release into dir, an empty folder, so that
// the user's mirrors, credentials and signature checks apply. It returns the executable.
func (f *Folder) Install(ctx context.Context, release Release, dir string) (string, error) {
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), release.requirement(), 0o600); err != nil {
		return "", err
	}
	args := []string{"-chdir=" + dir, "init", "-input=false", "-no-color", "-backend=false"}
	if release.PluginDir != "" {
		args = append(args, "-plugin-dir="+release.PluginDir)
	}
	command := interruptibleCommand(ctx, f.Binary, args...)
	// These describe the user's own folder, or would send a log where the error is read from.
	command.Env = EnvWithout("TF_DATA_DIR", "TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_init",
		"TF_REATTACH_PROVIDERS", "TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER", "TF_LOG_PATH")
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
