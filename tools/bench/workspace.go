//go:build unix

package main

import (
	"io"
	"os"
	"path/filepath"
)

const terraformVersion = "1.15.5"

// workspace is the directory that scripts/tools fills. The inputs are cached in its bench/.
type workspace struct{ tools string }

func (w workspace) path(name string) string { return filepath.Join(w.tools, "bench", name) }

func (w workspace) tftrace() string { return w.path("tftrace") }

func (w workspace) terraform(dir string, args ...string) command {
	binary := filepath.Join(w.tools, "terraform-"+terraformVersion, "bin", "terraform")
	return command{dir: dir, args: append([]string{binary}, args...), env: []string{"CHECKPOINT_DISABLE=1"}}
}

func (w workspace) jq() string { return filepath.Join(w.tools, "jq-1.8.1", "bin", "jq") }

func (w workspace) runTerraform(dir string, args ...string) error {
	_, err := w.terraform(dir, args...).run(io.Discard)
	return err
}

// cached returns a directory that fill has completed, now or in an earlier run.
func (w workspace) cached(name string, fill func(dir string) error) (string, error) {
	dir := w.path(name)
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	partial := dir + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := os.MkdirAll(partial, 0o755); err != nil {
		return "", err
	}
	if err := fill(partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}
