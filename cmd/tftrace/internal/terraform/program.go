package terraform

import (
	"bytes"
	"context"
	"debug/buildinfo"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/text"
)

// This file finds the program to run, and learns what it is. Its name does not say: teams link tofu as terraform.

var programNames = []string{"terraform", "tofu"}

// lookPath is exec.LookPath under the invocation's directory and PATH. It returns an absolute path.
func (i Invocation) lookPath(name string) (string, error) {
	if filepath.Base(name) != name {
		return exec.LookPath(absolute(i.Cwd, name))
	}
	if program := firstIn(i.Cwd, filepath.SplitList(i.Env.Get("PATH")), name); program != "" {
		return program, nil
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// firstIn skips the shims of `tftrace run`. A relative entry counts for a shell, so it counts here.
func firstIn(cwd string, path []string, name string) string {
	for _, dir := range path {
		if program, err := exec.LookPath(filepath.Join(absolute(cwd, dir), name)); err == nil && !isShimDir(dir) {
			return program
		}
	}
	return ""
}

// findBinary takes Binary, or else the tool that the working directory is for, or else the other.
func (i Invocation) findBinary() (string, error) {
	if i.Binary != "" {
		program, err := i.lookPath(i.Binary)
		if err != nil {
			return "", fmt.Errorf("cannot run --binary: %w", err)
		}
		return program, nil
	}
	names := slices.Clone(programNames)
	if i.isForOpenTofu() {
		slices.Reverse(names)
	}
	for _, name := range names {
		if program, err := i.lookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, or name it with --binary")
}

// isForOpenTofu goes by the lock file or, without one, by files that only OpenTofu reads.
func (i Invocation) isForOpenTofu() bool {
	if lock, err := text.ReadFile(filepath.Join(i.Dir(), config.LockFileName), maxLockFile); err == nil {
		return isOpenTofuLock(lock)
	}
	entries, _ := os.ReadDir(i.Dir())
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return filepath.Ext(strings.TrimSuffix(entry.Name(), ".json")) == ".tofu"
	})
}

const maxLockFile = 16 << 20

// isOpenTofuLock knows OpenTofu's registry, and the first line of its lock files.
func isOpenTofuLock(lock []byte) bool {
	return bytes.Contains(lock, []byte(`provider "registry.opentofu.org/`)) ||
		bytes.Contains(lock, []byte(`maintained automatically by "tofu init"`))
}

// withoutMiseShim puts in place of a shim of mise's the program and the environment that it would give here.
// mise trusts its configuration by path, and so would refuse to run in a temporary copy.
func (i Invocation) withoutMiseShim() Invocation {
	mise, err := filepath.EvalSymlinks(i.Binary)
	if err != nil || filepath.Base(mise) != "mise" {
		return i
	}
	ask := func(args ...string) ([]byte, error) {
		command := exec.Command(mise, args...)
		command.Dir, command.Env = i.Cwd, i.Env
		return command.Output()
	}
	// Where mise fails, the shim stays, and will say why.
	program, err := ask("which", filepath.Base(i.Binary))
	if err != nil {
		return i
	}
	var variables map[string]string
	if encoded, err := ask("env", "--json"); err != nil || json.Unmarshal(encoded, &variables) != nil {
		return i
	}
	i.Binary = strings.TrimSpace(string(program))
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		i.Env = i.Env.With(name + "=" + variables[name])
	}
	return i
}

// identity is what a program is.
type identity struct {
	openTofu bool
	// executable is Terraform's or OpenTofu's own, which a wrapper runs. It is empty if that is not known.
	executable string
}

// identities holds the identity of each Binary that has been examined.
var identities sync.Map

func (i Invocation) identity() identity {
	if known, isKnown := identities.Load(i.Binary); isKnown {
		return known.(identity)
	}
	found := i.identify()
	identities.Store(i.Binary, found)
	return found
}

// identify asks a program whose build information does not say, such as a script or a packed executable.
func (i Invocation) identify() identity {
	if built, err := buildinfo.ReadFile(i.Binary); err == nil {
		switch built.Main.Path {
		case "github.com/hashicorp/terraform":
			return identity{executable: i.Binary}
		case "github.com/opentofu/opentofu":
			return identity{openTofu: true, executable: i.Binary}
		}
	}
	process := i.ownCall("version").process(context.Background(), &pipeServer{}, "version", nil)
	process.Env = append(process.Env, "TF_LOG=info")
	var output bytes.Buffer
	process.Stdout, process.Stderr = &output, &output
	if process.Run() != nil {
		return identity{openTofu: namedLikeOpenTofu(i.Binary)}
	}
	found := identity{openTofu: strings.Contains(output.String(), "OpenTofu v")}
	for line := range strings.Lines(output.String()) {
		if words := loggedCommandLine(line); len(words) > 0 && filepath.IsAbs(words[0]) {
			found.executable = words[0]
		}
	}
	return found
}

// loggedCommandLine reads the line `[INFO]  CLI args: []string{"/usr/bin/terraform", "plan"}`, and gives nil for any
// other.
func loggedCommandLine(line string) []string {
	_, list, found := strings.Cut(line, " CLI args: []string{")
	if !found {
		return nil
	}
	return text.QuotedList(list)
}

func namedLikeOpenTofu(program string) bool { return strings.Contains(filepath.Base(program), "tofu") }

// OpenTofu reports whether the program is OpenTofu, or a wrapper of it.
func (w *WorkingDir) OpenTofu() bool { return w.identity().openTofu }

// IsWrapper reports whether the program is anything but Terraform's or OpenTofu's own executable.
func (w *WorkingDir) IsWrapper() bool { return w.identity().executable != w.Binary }

// NeedsOpenTofu reports whether the directory is for OpenTofu, and the program is not that.
func (w *WorkingDir) NeedsOpenTofu() bool { return w.isForOpenTofu() && !w.OpenTofu() }

// Command is the program as the user would type it.
func (w *WorkingDir) Command() string {
	if w.Unit != "" {
		return "terragrunt"
	}
	return strings.TrimSuffix(filepath.Base(w.Binary), ".exe")
}

// stepOutputsVariable names the file to which the wrappers of setup-terraform, setup-opentofu and tenv append each
// call's output and exit code. The last call's become those of the workflow's step.
const stepOutputsVariable = "GITHUB_OUTPUT"

// WithoutStepOutputs keeps a call that tftrace makes for itself out of a GitHub step's outputs.
func (i Invocation) WithoutStepOutputs() Invocation {
	// Unset, it would make the wrappers print them.
	if i.Env.Get(stepOutputsVariable) != "" {
		i.Env = i.Env.With(stepOutputsVariable + "=" + os.DevNull)
	}
	return i
}

// MaySetStepOutputs reports whether a wrapper may pass on what the program prints, and its status, to a GitHub
// workflow.
func (w *WorkingDir) MaySetStepOutputs() bool {
	return w.Env.Get(stepOutputsVariable) != "" && w.IsWrapper()
}
