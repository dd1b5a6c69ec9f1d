// Package terraform runs the Terraform or OpenTofu CLI, and knows its folder, its own configuration and its providers.
package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/configuration"
)

// DefaultDataDir is where `init` installs providers unless TF_DATA_DIR is set.
const DefaultDataDir = ".terraform"

// Folder is a Terraform working directory with the program to run in it. Its paths are absolute.
type Folder struct {
	Binary, Dir, DataDir string
	// Global are the arguments that go before the subcommand, and Args those that go after `plan`.
	Global, Args []string
	// Locks is empty when there is no lock file.
	Locks configuration.LockFile
}

// OpenFolder finds what `BINARY plan ARGS` would work on. An empty binary means terraform, else tofu.
func OpenFolder(binary string, args []string) (*Folder, error) {
	program, err := findBinary(binary)
	if err != nil {
		return nil, err
	}
	chdir, rest := CutOption(args, "chdir")
	folder := &Folder{Binary: program, Args: rest}
	if chdir != "" {
		folder.Global = []string{"-chdir=" + chdir}
	}
	folder.Dir, err = filepath.Abs(chdir)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(folder.Dir); err != nil {
		return nil, fmt.Errorf("cannot use -chdir: %w", err)
	}
	folder.DataDir = cmp.Or(os.Getenv("TF_DATA_DIR"), DefaultDataDir)
	if !filepath.IsAbs(folder.DataDir) {
		folder.DataDir = filepath.Join(folder.Dir, folder.DataDir)
	}
	folder.Locks, err = configuration.ReadLockFile(filepath.Join(folder.Dir, configuration.LockFileName))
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
	for _, name := range []string{"terraform", "tofu"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("neither terraform nor tofu is on PATH; install one, or name it with --binary")
}

// OpenTofu reports whether the program is named like OpenTofu's.
func (f *Folder) OpenTofu() bool { return strings.Contains(filepath.Base(f.Binary), "tofu") }

// Command is the program as the user would type it.
func (f *Folder) Command() string { return strings.TrimSuffix(filepath.Base(f.Binary), ".exe") }

// MayRunRemotely reports whether the backend is one that can run the plan on another machine.
func (f *Folder) MayRunRemotely() bool {
	settings, _ := os.ReadFile(filepath.Join(f.DataDir, "terraform.tfstate"))
	backend := gjson.GetBytes(settings, "backend.type").String()
	return backend == "remote" || backend == "cloud"
}
