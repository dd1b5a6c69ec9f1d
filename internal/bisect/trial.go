package bisect

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/internal/recorder/child"
	"github.com/tftrace/tftrace/internal/recorder/proxy"
	"github.com/tftrace/tftrace/internal/recorder/workdir"
)

// planner plans the user's folder with one version of the provider after another.
type planner struct {
	Options
	folder   *workdir.Folder
	provider address.Provider
}

// try returns a trial whose Result is Error, or else is yet to be judged. Its own error ends the search.
func (p planner) try(ctx context.Context, version string) (Trial, error) {
	scratch, err := os.MkdirTemp("", "tftrace-bisect")
	if err != nil {
		return Trial{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	failed := func(reason string, run *evidence.Run) (Trial, error) {
		return Trial{Version: version, Result: Error, Reason: reason, Run: run}, ctx.Err()
	}
	executable, err := p.install(ctx, scratch, version)
	if err != nil {
		return failed("It could not be installed: "+err.Error(), nil)
	}
	log, err := os.Create(filepath.Join(scratch, "recording.log"))
	if err != nil {
		return Trial{}, err
	}
	defer log.Close()
	err = recorder.Record(ctx, recorder.Options{
		Binary: p.folder.Binary,
		Args:   append(slices.Clip(p.Args), "-lock=false", "-refresh=true"),
		Swap:   &recorder.Swap{Provider: p.provider, Version: version, Executable: executable},
		Stderr: p.Stderr, Logger: p.Logger,
	}, log)
	if unstarted, is := errors.AsType[*proxy.StartError](err); is && unstarted.Executable == executable {
		return failed("It would not start: "+unstarted.Cause.Error(), nil)
	} else if err != nil {
		return Trial{}, err
	}
	if _, err := log.Seek(0, io.SeekStart); err != nil {
		return Trial{}, err
	}
	run, err := p.Parse(log)
	switch {
	case err != nil:
		return failed(err.Error(), nil)
	case run.Incomplete || len(run.Errors) > 0:
		return failed(cmp.Or(append(slices.Clip(run.Errors), "The plan did not finish.")...), run)
	default:
		return Trial{Version: version, Run: run}, nil
	}
}

// install has Terraform's own installer fetch a version into an empty configuration, so that
// the user's mirrors, credentials and signature checks apply. It returns the executable.
func (p planner) install(ctx context.Context, dir, version string) (string, error) {
	configuration := fmt.Sprintf("terraform {\n  required_providers {\n    candidate = { source = %q, version = %q }\n  }\n}\n", p.provider, version)
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(configuration), 0o600); err != nil {
		return "", err
	}
	args := []string{"-chdir=" + dir, "init", "-input=false", "-no-color", "-backend=false"}
	if p.PluginDir != "" {
		args = append(args, "-plugin-dir="+p.PluginDir)
	}
	command := child.Command(ctx, p.folder.Binary, args...)
	// These describe the user's own folder, or would send a log where the error is read from.
	command.Env = child.EnvWithout("TF_DATA_DIR", "TF_WORKSPACE", "TF_CLI_ARGS", "TF_CLI_ARGS_init",
		"TF_REATTACH_PROVIDERS", "TF_LOG", "TF_LOG_CORE", "TF_LOG_PROVIDER", "TF_LOG_PATH")
	var stderr bytes.Buffer
	command.Stderr = &stderr
	if err := command.Run(); err != nil {
		_, said, _ := strings.Cut(stderr.String(), "Error: ")
		return "", errors.New(cmp.Or(strings.Join(strings.Fields(said), " "), err.Error()))
	}
	installed, err := workdir.Open(p.folder.Binary, []string{"-chdir=" + dir})
	if err != nil {
		return "", err
	}
	installed.DataDir = filepath.Join(installed.Dir, workdir.DefaultDataDir)
	return installed.Executable(p.provider)
}
