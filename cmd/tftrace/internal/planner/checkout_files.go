package planner

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file gives the copy a commit's files, by undoing what differs. What git does not have stays as it is.

// differences are paths in the user's work tree: see Checkout.
type differences struct{ changed, untracked []string }

func (c *tempCopy) undoChanges(ctx context.Context, repo repository, commit string) (differences, error) {
	found, err := c.undoUntracked(ctx, repo)
	if err != nil {
		return found, err
	}
	index, err := repo.index(ctx)
	if err != nil {
		return found, err
	}
	entries, err := repo.differing(ctx, commit)
	if err != nil {
		return found, err
	}
	var restore []string
	// Backwards, a directory's files come before a file or link that the commit has in the directory's place.
	for _, entry := range slices.Backward(entries) {
		path := repo.path(entry.name)
		isOpened := func(name string) bool { return strings.HasPrefix(name, entry.name+"/") }
		switch {
		case c.isShared(path) || index[entry.name].isSparse:
			continue
		case entry.mode == modeSubmodule:
			index[entry.name] = indexEntry{treeEntry: entry}
			continue
		case entry.mode != modeMissing:
			restore = append(restore, entry.name)
		case slices.ContainsFunc(restore, isOpened):
			continue
		default:
			delete(index, entry.name)
			found.changed = append(found.changed, path)
		}
		if err := c.clear(path); err != nil {
			return found, err
		}
	}
	changed, err := c.restore(ctx, repo, commit, restore)
	if err != nil {
		return found, err
	}
	found.changed = append(found.changed, changed...)
	for name, entry := range index {
		switch {
		case entry.mode == modeSubmodule:
			inner, err := c.undoSubmodule(ctx, repo.path(name), entry.id)
			if err != nil {
				return found, fmt.Errorf("in the submodule %s, %w", name, err)
			}
			found.changed = append(found.changed, inner.changed...)
			found.untracked = append(found.untracked, inner.untracked...)
		case entry.isUnchecked && !entry.isSparse:
			found.untracked = append(found.untracked, repo.path(name))
		}
	}
	return found, nil
}

// undoUntracked removes each module file that is yet to be added, which is an edit like any other.
func (c *tempCopy) undoUntracked(ctx context.Context, repo repository) (differences, error) {
	var found differences
	unignored, err := repo.others(ctx, "--exclude-standard", "--exclude="+terraform.DefaultDataDir)
	if err != nil {
		return found, err
	}
	for _, name := range unignored {
		isConfiguration := config.IsModuleFile(name) || (c.unit != "" && config.IsTerragruntFile(name))
		if path := repo.path(name); isConfiguration && !c.isShared(path) {
			found.changed = append(found.changed, path)
			if err := c.clear(path); err != nil {
				return found, err
			}
		}
	}
	all, err := repo.others(ctx, "--directory", "--no-empty-directory")
	for _, name := range all {
		if path := repo.path(name); !c.isShared(path) && !slices.Contains(found.changed, path) {
			found.untracked = append(found.untracked, path)
		}
	}
	return found, err
}

// undoSubmodule skips one that is not checked out. If the plan needs it, Terraform says so.
func (c *tempCopy) undoSubmodule(ctx context.Context, dir, commit string) (differences, error) {
	if !isRepository(dir) {
		return differences{}, nil
	}
	submodule := openRepository(ctx, dir)
	if _, err := submodule.commit(ctx, commit); err != nil {
		return differences{}, err
	}
	return c.undoChanges(ctx, submodule, commit)
}

// restore writes the commit's version of the files, and returns those that are not the work tree's after all:
// git also lists a file that was only touched.
func (c *tempCopy) restore(ctx context.Context, repo repository, commit string, names []string) ([]string, error) {
	if len(names) == 0 {
		return nil, nil
	}
	if err := repo.export(ctx, commit, names, c.path(repo.dir)); err != nil {
		return nil, err
	}
	var changed []string
	for _, name := range names {
		path := repo.path(name)
		if err := c.redirect(path); err != nil {
			return nil, err
		}
		if err := repo.resolveLFS(ctx, c.path(path)); err != nil {
			return nil, err
		}
		then, thenErr := os.ReadFile(c.path(path))
		now, nowErr := os.ReadFile(path)
		if thenErr != nil || nowErr != nil || !bytes.Equal(then, now) {
			changed = append(changed, path)
		}
	}
	return changed, nil
}

var lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\.github\.com/spec/v1\noid sha256:([0-9a-f]{64})\n`)

// resolveLFS replaces a pointer of Git LFS with its object, if the clone has that. It downloads nothing.
func (r repository) resolveLFS(ctx context.Context, place string) error {
	const maxPointer = 1024
	info, err := os.Lstat(place)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPointer {
		return err
	}
	content, err := os.ReadFile(place)
	match := lfsPointer.FindSubmatch(content)
	if match == nil {
		return err
	}
	gitDir, err := r.git(ctx, "rev-parse", "--git-common-dir")
	id := string(match[1])
	object, missing := os.Open(filepath.Join(fspath.From(r.dir, gitDir), "lfs", "objects", id[:2], id[2:4], id))
	if missing != nil {
		return err
	}
	defer object.Close()
	return replaceFile(place, object, info)
}

// isShared reports whether a file is the state's, the data directory's or a cache's, which stay as they are even if
// committed.
func (c *tempCopy) isShared(path string) bool {
	isNamedState := func(state string) bool { return fspath.Real(state) == path }
	if c.unit != "" && (config.IsInCache(path) || fspath.IsWithin(path, c.original)) {
		return true
	}
	return isStateFile(path) || fspath.IsWithin(path, c.dataDir) ||
		slices.ContainsFunc(c.work.NamedStates(), isNamedState)
}
