package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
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
	if w.Binary, err = i.findBinary(); err != nil {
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

// ConfigDir is where the user keeps the configuration and its lock file: the unit, or else the root module.
func (w *WorkingDir) ConfigDir() string { return cmp.Or(w.Unit, w.Dir) }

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
