package planner

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file puts a variant's files into the copy, and takes them out again.

// prepare readies the copy for one plan, with a variant's files. Even after an error, restore puts back what was there.
func (c *tempCopy) prepare(files map[string][]byte) (restore func() error, err error) {
	changed := &replacements{tempCopy: c}
	if config.RunsPrograms(c.moduleDirs(), c.work.OpenTofu()) {
		if err := c.copyAll("a data source"); err != nil {
			return changed.restore, err
		}
	}
	if err := changed.replaceAll(files); err != nil {
		return changed.restore, err
	}
	for place, content := range c.location().Rewrite(c.moduleDirs(), c.work.OpenTofu()) {
		if err := changed.replace(c.withoutRoot(place), content); err != nil {
			return changed.restore, err
		}
	}
	return changed.restore, nil
}

// replacements are files of the copy that have another content for a while.
type replacements struct {
	*tempCopy
	places []string
}

func (r *replacements) aside(i int) string { return filepath.Join(r.temp, strconv.Itoa(i)) }

func (r *replacements) replace(path string, content []byte) error {
	if err := r.open(filepath.Dir(path)); err != nil {
		return err
	}
	if err := renameIfThere(r.path(path), r.aside(len(r.places))); err != nil {
		return err
	}
	r.places = append(r.places, r.path(path))
	return os.WriteFile(r.path(path), content, 0o600)
}

// replaceAll takes the Files of a Variant.
func (r *replacements) replaceAll(files map[string][]byte) error {
	for path, content := range files {
		if err := r.replace(fspath.Real(fspath.From(r.configDir(), filepath.FromSlash(path))), content); err != nil {
			return err
		}
	}
	return nil
}

func (r *replacements) restore() (err error) {
	for i, place := range slices.Backward(r.places) {
		err = cmp.Or(err, os.RemoveAll(place), renameIfThere(r.aside(i), place))
	}
	return err
}

func renameIfThere(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
