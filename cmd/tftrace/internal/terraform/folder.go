// Package terraform runs the Terraform or OpenTofu CLI, and knows its folder, its own configuration and its providers.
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
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/config"
)

// DefaultDataDir is where `init` installs providers unless TF_DATA_DIR is set.
const DefaultDataDir = ".terraform"

// Place is where a program is started. The zero Place is tftrace's own folder and environment.
type Place struct {
	Dir string
	// Env holds NAME=VALUE pairs on top of tftrace's own environment.
	Env []string
}

func (p Place) getenv(name string) string {
	for _, variable := range slices.Backward(p.Env) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return os.Getenv(name)
}

// Folder is a Terraform working directory with the program to run in it. Its paths are absolute.
type Folder struct {
	Binary, Dir, DataDir string
	Place                Place
	// Global are the arguments that go before the subcommand, and Args those that go after `plan`.
	Global, Args []string
	// Locks is empty when there is no lock file.
	Locks config.LockFile
}

// OpenFolder finds what `BINARY plan ARGS` would work on. An empty binary means terraform, else tofu.
func OpenFolder(binary string, args []string) (*Folder, error) {
	return OpenFolderAt(Place{}, binary, args)
}

// OpenFolderAt is OpenFolder for a program that is started in another place.
func OpenFolderAt(place Place, binary string, args []string) (*Folder, error) {
	program, err := findBinary(binary)
	if err != nil {
		return nil, err
	}
	chdir, rest := CutOption(args, "chdir")
	folder := &Folder{Binary: program, Place: place, Args: rest}
	if chdir != "" {
		folder.Global = []string{"-chdir=" + chdir}
	}
	if !filepath.IsAbs(chdir) {
		chdir = filepath.Join(place.Dir, chdir)
	}
	folder.Dir, err = filepath.Abs(chdir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(folder.Dir); err != nil {
		return nil, fmt.Errorf("cannot use -chdir: %w", err)
	}
	folder.DataDir = cmp.Or(place.getenv("TF_DATA_DIR"), DefaultDataDir)
	if !filepath.IsAbs(folder.DataDir) {
		folder.DataDir = filepath.Join(folder.Dir, folder.DataDir)
	}
	folder.Locks, err = config.ReadLockFile(filepath.Join(folder.Dir, config.LockFileName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return folder, nil
}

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
func (f *Folder) OpenTofu() bool { return namedLikeOpenTofu(f.Binary) }

func namedLikeOpenTofu(program string) bool { return strings.Contains(filepath.Base(program), "tofu") }

// IsWrapper reports whether the program is anything but Terraform's or OpenTofu's own executable.
func (f *Folder) IsWrapper() bool {
	built, err := buildinfo.ReadFile(f.Binary)
	if err != nil {
		return true
	}
	return built.Main.Path != "github.com/hashicorp/terraform" && built.Main.Path != "github.com/opentofu/opentofu"
}

// Command is the program as the user would type it.
func (f *Folder) Command() string { return strings.TrimSuffix(filepath.Base(f.Binary), ".exe") }

// MayRunRemotely reports whether the backend is one that can run the plan on another machine.
func (f *Folder) MayRunRemotely() bool {
	backend := f.backend().Get("type").String()
	return backend == "remote" || backend == "cloud"
}

// backend is what `init` has noted of the backend.
func (f *Folder) backend() gjson.Result {
	settings, _ := os.ReadFile(filepath.Join(f.DataDir, "terraform.tfstate"))
	return gjson.GetBytes(settings, "backend")
}

// Workspace returns the selected workspace, or "" for the default one.
func (f *Folder) Workspace() string {
	selected, _ := os.ReadFile(filepath.Join(f.DataDir, "environment"))
	name := cmp.Or(f.Place.getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)))
	if name == "default" {
		return ""
	}
	return name
}

// StateKey differs between two plans of one folder and workspace when they are sent to different states.
func (f *Folder) StateKey() string {
	stateFile, _ := CutOption(f.Args, "state")
	key := []string{f.backend().Get("type").String(), stateFile}
	// The backend's other settings include credentials, which may change between two plans of one state.
	for _, setting := range stateSettings {
		key = append(key, f.backend().Get("config."+setting).Raw)
	}
	return strings.Join(key, "\n")
}

// stateSettings are those by which the backends say where a state is.
var stateSettings = []string{
	"path", "bucket", "key", "prefix", "address", "storage_account_name", "container_name",
	"secret_suffix", "namespace", "schema_name", "organization", "workspaces",
}
