package terraform

import (
	"cmp"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/config"
)

// DefaultDataDir is where `init` installs providers unless TF_DATA_DIR is set.
const DefaultDataDir = ".terraform"

// WorkingDir is the directory that an invocation plans. Its paths, and Binary, are absolute.
type WorkingDir struct {
	Invocation
	Dir, DataDir string
	// Locks is empty when there is no lock file.
	Locks config.LockFile
}

// Open finds the program, and reads the working directory's lock file.
func (i Invocation) Open() (w *WorkingDir, err error) {
	w = &WorkingDir{Invocation: i, Dir: i.Dir()}
	if w.Binary, err = findBinary(i.Binary); err != nil {
		return nil, err
	}
	if _, err := os.Stat(w.Dir); err != nil {
		return nil, fmt.Errorf("cannot use -chdir: %w", err)
	}
	w.DataDir = absolute(w.Dir, cmp.Or(i.Env.Get("TF_DATA_DIR"), DefaultDataDir))
	w.Locks, err = config.ReadLockFile(filepath.Join(w.Dir, config.LockFileName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return w, nil
}

// CLIConfig reads the program's own configuration.
func (w *WorkingDir) CLIConfig() CLIConfig { return LoadCLIConfig(w.OpenTofu()) }

func findBinary(named string) (string, error) {
	if named != "" {
		program, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("cannot run --binary: %w", err)
		}
		return filepath.Abs(program)
	}
	for _, name := range programNames {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, or name it with --binary")
}

// OpenTofu reports whether the program is named like OpenTofu's.
func (w *WorkingDir) OpenTofu() bool { return namedLikeOpenTofu(w.Binary) }

func namedLikeOpenTofu(program string) bool { return strings.Contains(filepath.Base(program), "tofu") }

// IsWrapper reports whether the program is anything but Terraform's or OpenTofu's own executable.
func (w *WorkingDir) IsWrapper() bool {
	built, err := buildinfo.ReadFile(w.Binary)
	if err != nil {
		return true
	}
	return built.Main.Path != "github.com/hashicorp/terraform" && built.Main.Path != "github.com/opentofu/opentofu"
}

// Command is the program as the user would type it.
func (w *WorkingDir) Command() string { return strings.TrimSuffix(filepath.Base(w.Binary), ".exe") }

// MayRunRemotely reports whether the backend is one that can run the plan on another machine.
func (w *WorkingDir) MayRunRemotely() bool {
	backend := w.backend().Get("type").String()
	return backend == "remote" || backend == "cloud"
}

// backend is what `init` has noted of the backend.
func (w *WorkingDir) backend() gjson.Result {
	settings, _ := os.ReadFile(filepath.Join(w.DataDir, "terraform.tfstate"))
	return gjson.GetBytes(settings, "backend")
}

// Workspace returns the selected workspace, or "" for the default one.
func (w *WorkingDir) Workspace() string {
	selected, _ := os.ReadFile(filepath.Join(w.DataDir, "environment"))
	name := cmp.Or(w.Env.Get("TF_WORKSPACE"), strings.TrimSpace(string(selected)))
	if name == "default" {
		return ""
	}
	return name
}

// StateKey differs between two plans of one folder and workspace when they are sent to different states.
func (w *WorkingDir) StateKey() string {
	key := []string{w.backend().Get("type").String(), w.Args.State}
	// The backend's other settings include credentials, which may change between two plans of one state.
	for _, setting := range stateSettings {
		key = append(key, w.backend().Get("config."+setting).Raw)
	}
	return strings.Join(key, "\n")
}

// stateSettings are those by which the backends say where a state is.
var stateSettings = []string{
	"path", "bucket", "key", "prefix", "address", "storage_account_name", "container_name",
	"secret_suffix", "namespace", "schema_name", "organization", "workspaces",
}
