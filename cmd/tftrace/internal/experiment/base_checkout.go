package experiment

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
)

// checkOut turns a mirror of the work tree into one of a commit, by undoing what differs.
// What git does not have stays, since it is the same for every revision: var files, ignored overrides, the state.
// It returns the other files that stay, which may be part of the user's change.
func (m *Mirror) checkOut(ctx context.Context, repo repository, commit string) (undecided []string, err error) {
	untracked, err := repo.untracked(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range untracked {
		switch path := repo.path(name); {
		case m.isShared(path) || isVariablesOrLock(name):
		case config.IsModuleFile(name):
			// A new file that is yet to be added is an edit like any other.
			if err := m.clear(path); err != nil {
				return nil, err
			}
		default:
			undecided = append(undecided, name)
		}
	}

	entries, err := repo.differing(ctx, commit)
	if err != nil {
		return nil, err
	}
	var restore []string
	// Backwards, a folder's files come before a file or link that the commit has in the folder's place.
	for _, entry := range slices.Backward(entries) {
		path := repo.path(entry.name)
		switch {
		case m.isShared(path):
		case entry.mode == modeSubmodule:
			err = m.checkOutSubmodule(ctx, repository(path), entry)
		case entry.mode == modeMissing && hasBelow(restore, entry.name):
			// The commit has a folder here, which has been opened.
		case entry.mode == modeMissing:
			err = m.clear(path)
		default:
			restore = append(restore, entry.name)
			err = m.clear(path)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(restore) == 0 {
		return undecided, nil
	}
	if err := repo.export(ctx, commit, restore, m.path(string(repo))); err != nil {
		return nil, err
	}
	for _, name := range restore {
		if err := m.redirect(repo.path(name)); err != nil {
			return nil, err
		}
	}
	return undecided, nil
}

func hasBelow(names []string, dir string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, dir+"/") })
}

// checkOutSubmodule passes over one that is not checked out. If the plan needs it, Terraform says so.
func (m *Mirror) checkOutSubmodule(ctx context.Context, submodule repository, entry treeEntry) error {
	if !isRepository(string(submodule)) {
		return nil
	}
	if _, err := submodule.commit(ctx, entry.id); err != nil {
		return fmt.Errorf("in the submodule %s, %w", entry.name, err)
	}
	_, err := m.checkOut(ctx, submodule, entry.id)
	return err
}

// isShared reports whether a file is the state's or the data directory's, which stay as they are even if someone committed them.
func (m *Mirror) isShared(path string) bool {
	return isStateFile(path) || slices.Contains(m.stateFiles, path) || isWithin(path, m.dataDir)
}

func isVariablesOrLock(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars") || filepath.Base(name) == config.LockFileName
}
