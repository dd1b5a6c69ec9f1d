package planner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// Checkout is a revision in a temporary copy, which lasts until the planner is closed.
type Checkout struct {
	// Dir and DataDir are the copy's.
	Dir, DataDir string
	// Unit is the copy's too. Under Terragrunt, Source is the user's directory that holds what Terragrunt gathers for
	// the unit, and SourceCopy is the copy's.
	Unit, Source, SourceCopy string
	// Locks is the revision's lock file, and empty if git has none. The copy has the user's, which fits their packages.
	Locks config.LockFile
	// Repository is the top of the user's work tree. Changed holds the paths in it at which the revision differs.
	Repository string
	Changed    []string
	// Untracked holds the files and directories of which git cannot say what they were at the revision.
	// The copy has the work tree's.
	Untracked []string
	// RunsPrograms is set if a data source of either the revision or the work tree runs one.
	RunsPrograms bool
}

// Checkout prepares a revision, with its modules. A Variant of that revision is planned in it.
func (p *Planner) Checkout(ctx context.Context, revision string) (*Checkout, error) {
	if made := p.checkouts[revision]; made != nil {
		return made, nil
	}
	p.options.Progress("Preparing " + revision)
	repo, err := findRepository(ctx, p.work.ConfigDir())
	if err != nil {
		return nil, err
	}
	commit, err := repo.commit(ctx, revision)
	if err != nil {
		return nil, err
	}
	temp, err := p.newCopy(revision)
	if err != nil {
		return nil, err
	}
	made, err := temp.checkOut(ctx, repo, revision, commit)
	if err == nil {
		err = temp.installModules(ctx)
	}
	if err != nil {
		return nil, temp.asUsersError(err)
	}
	dirs := slices.Concat(temp.moduleDirs(), moduleDirs(p.work.Dir, p.work.DataDir))
	made.RunsPrograms = config.RunsPrograms(dirs, p.work.OpenTofu())
	p.checkouts[revision] = made
	return made, nil
}

// checkOut turns a copy of the work tree into one of a commit.
func (c *tempCopy) checkOut(ctx context.Context, repo repository, revision, commit string) (*Checkout, error) {
	c.isRevision = true
	made := &Checkout{Dir: c.dir(), DataDir: c.path(c.dataDir), Repository: repo.dir}
	undone, err := c.undoChanges(ctx, repo, commit)
	if err != nil && repo.isPartialClone(ctx) {
		return nil, fmt.Errorf("this partial clone lacks some of its files; get them with `git diff --stat %s`",
			revision)
	}
	if err != nil {
		return nil, err
	}
	made.Changed, made.Untracked = undone.changed, undone.untracked
	repo.dir = c.configDir()
	if _, err := repo.git(ctx, "rev-parse", "--verify", commit+":./"+config.LockFileName); err == nil {
		if made.Locks, err = config.ReadLockFile(c.path(filepath.Join(repo.dir, config.LockFileName))); err != nil {
			return nil, err
		}
	}
	if c.unit != "" {
		if err := c.evaluate(ctx, nil); err != nil {
			return nil, err
		}
		made.Source = fspath.Real(config.SourceDir(c.work.Unit, c.work.Dir))
		made.Unit, made.SourceCopy = c.path(c.unit), c.path(made.Source)
		isAround := func(path string) bool { return fspath.IsWithin(made.Source, path) }
		made.Untracked = append(slices.DeleteFunc(made.Untracked, isAround), c.leftovers...)
	}
	if err := c.keepLockFile(); err != nil {
		return nil, err
	}
	return made, c.keepBackend()
}

// keepLockFile also keeps a provider that only the work tree has, should the state already hold its resources.
func (c *tempCopy) keepLockFile() error {
	path := filepath.Join(c.original, config.LockFileName)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c.clear(path)
	}
	if err != nil {
		return err
	}
	return c.put(path, content)
}

// keepBackend gives the revision the work tree's backend, so that both read one state.
// The file that it adds also lets a root module be planned that the revision does not have yet.
func (c *tempCopy) keepBackend() error {
	own, users := config.Backends(c.dir(), c.work.OpenTofu()), config.Backends(c.original, c.work.OpenTofu())
	isSame := slices.EqualFunc(own, users, func(a, b config.Backend) bool { return bytes.Equal(a.Text, b.Text) })
	entries, _ := os.ReadDir(c.dir())
	isModuleFile := func(entry fs.DirEntry) bool { return config.IsModuleFile(entry.Name()) }
	if isSame && slices.ContainsFunc(entries, isModuleFile) {
		return nil
	}
	for _, backend := range own {
		if err := c.put(c.withoutRoot(backend.Path), backend.Rest); err != nil {
			return err
		}
	}
	var block []byte
	if len(users) > 0 {
		block = users[len(users)-1].Text
	}
	return c.put(filepath.Join(c.original, "tftrace_backend.tf"), fmt.Appendf(nil, "terraform {\n%s\n}\n", block))
}

func (c *tempCopy) installModules(ctx context.Context) error {
	if !config.CallsModules(c.dir(), c.work.OpenTofu()) {
		return nil
	}
	work, err := c.invocation().Open()
	if err != nil {
		return err
	}
	err = work.InstallModules(ctx)
	if failure, ok := errors.AsType[*terraform.RunError](err); ok {
		// The rest quotes the source line, which may be a secret's that no longer parses.
		return errors.New(failure.Summary())
	}
	return err
}
