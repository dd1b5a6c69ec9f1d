package planner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file has Terragrunt evaluate a variant of a unit. Terragrunt runs in the copy, without hooks, up to the point
// where it would start the plan. Its files, arguments and environment are then planned as any variant is: in the copy
// of the user's own working directory, which holds their providers and the settings of their backend.

// InUnit notes in a run that Terragrunt made it, if the invocation is a unit's.
func InUnit(run *evidence.Run, invocation terraform.Invocation) {
	if invocation.Unit == "" {
		return
	}
	run.Terragrunt, run.Dir, run.Cache = true, fspath.Real(invocation.Unit), fspath.Real(invocation.Dir())
	run.UnitOptions = slices.DeleteFunc(slices.Clone(run.VariableOptions), func(option evidence.VariableOption) bool {
		return slices.ContainsFunc(invocation.Terragrunt.Args().Vars, func(given terraform.VarOption) bool {
			return given.File == option.File && given.Name() == option.Name
		})
	})
}

// evaluate gives the copy's working directory and invocation what Terragrunt makes of the unit with these files.
func (c *tempCopy) evaluate(ctx context.Context, files map[string][]byte) error {
	if c.isRevision && !config.IsUnit(c.path(c.unit)) {
		// The revision does not have the unit yet.
		return c.emptyWorkingDir(c.original)
	}
	changed := &replacements{tempCopy: c}
	planned, err := c.evaluateWith(ctx, changed, files)
	if err := cmp.Or(err, changed.restore()); err != nil {
		return err
	}
	work := *c.work
	work.Invocation, c.work = planned, &work
	if c.isRevision || len(files) > 0 {
		return nil
	}
	// Terragrunt's own `init` would bring the modules in line.
	return c.installModules(ctx)
}

func (c *tempCopy) evaluateWith(
	ctx context.Context, changed *replacements, files map[string][]byte,
) (terraform.Invocation, error) {
	if err := cmp.Or(changed.replaceAll(files), c.confine(ctx, changed)); err != nil {
		return terraform.Invocation{}, err
	}
	return c.work.Evaluate(ctx, terraform.Evaluation{
		Dir: c.path(c.unit), MayInit: !c.isRevision, FromCopy: c.asUsersUnit,
		ToCopy: func(text string) string { return strings.ReplaceAll(text, c.repository, c.path(c.repository)) },
		Take:   func(dir string) error { return c.takeWorkingDir(dir, len(files) > 0) },
	})
}

// asUsersUnit is withoutRoot, but keeps any link by which the user came to the unit.
func (c *tempCopy) asUsersUnit(text string) string {
	return c.withoutRoot(strings.ReplaceAll(text, c.path(c.unit)+string(filepath.Separator),
		c.work.Unit+string(filepath.Separator)))
}

// confine keeps Terragrunt within the copy. It takes the hooks out of each file that Terragrunt may read, and leaves no
// link in a unit where Terragrunt writes.
func (c *tempCopy) confine(ctx context.Context, changed *replacements) error {
	files, err := c.terragruntFiles()
	if err != nil {
		return err
	}
	var namesRepoRoot bool
	for _, file := range files {
		content, unreadable := os.ReadFile(c.path(file))
		if unreadable != nil {
			continue
		}
		namesRepoRoot = namesRepoRoot || bytes.Contains(content, []byte("_repo_root"))
		if bytes.Contains(content, []byte("run_cmd")) {
			if err := c.copyAll("run_cmd()"); err != nil {
				return err
			}
		}
		confined, err := c.confined(file, content)
		// The links are resolved within the copy, since a revision may have others.
		dir := c.withoutRoot(fspath.Real(c.path(filepath.Dir(file))))
		if err == nil && !bytes.Equal(confined, content) {
			err = changed.replace(filepath.Join(dir, filepath.Base(file)), confined)
		}
		if err == nil && config.IsUnit(c.path(dir)) {
			err = c.ownUnit(dir)
		}
		if err != nil {
			return fmt.Errorf("cannot use %s in an extra plan: %w", file, err)
		}
	}
	if namesRepoRoot {
		return c.checkRepoRoot(ctx)
	}
	return nil
}

func (c *tempCopy) confined(file string, content []byte) ([]byte, error) {
	var failure error
	confined, err := config.WithoutEffects(file, content, func(text string) string {
		moved, err := c.ToCopy("external", "program", text)
		failure = cmp.Or(failure, err)
		return moved
	})
	// A path that is written out would lead to the work tree's files.
	inRepository := func(dir string) []byte { return []byte(`"` + filepath.ToSlash(dir) + "/") }
	confined = bytes.ReplaceAll(confined, inRepository(c.repository), inRepository(c.path(c.repository)))
	return confined, cmp.Or(err, failure)
}

// ownUnit gives a unit a cache and a lock file of the copy's own.
func (c *tempCopy) ownUnit(dir string) error {
	if err := c.open(filepath.Join(dir, config.CacheDirName)); err != nil {
		return err
	}
	lock := filepath.Join(dir, config.LockFileName)
	if _, notLink := os.Readlink(c.path(lock)); notLink != nil {
		return nil //nolint:nilerr // It is the copy's own, or there is none.
	}
	content, err := os.ReadFile(c.path(lock))
	return cmp.Or(err, c.put(lock, content))
}

// terragruntFiles lists those of the repository, and those around it that the unit or its dependencies read.
func (c *tempCopy) terragruntFiles() ([]string, error) {
	found := slices.Concat(
		config.TerragruntFilesBelow(c.repository), config.TerragruntFilesBelow(c.path(c.repository)))
	for units, i := []string{c.path(c.unit)}, 0; i < len(units); i++ {
		tree := config.OpenUnit(units[i], c.work.Terragrunt.Env)
		if tree.Unit == nil {
			continue
		}
		if at := tree.Unit.Unconfined(c.path(c.repository)); at.File != "" {
			at.File = tree.Abs(at.File)
			return nil, leavesCopy("the path at " + at.String())
		}
		for _, file := range tree.Unit.Files() {
			if file.Terragrunt.Path != "" {
				found = append(found, tree.Abs(file.Terragrunt.Path))
			}
		}
		dependencies, isComplete := tree.Unit.Dependencies()
		if !isComplete && !isRepository(c.repository) {
			return nil, leavesCopy("outside git, a computed config_path")
		}
		for _, dependency := range dependencies {
			if !slices.Contains(units, dependency) {
				units = append(units, dependency)
			}
		}
	}
	var files []string
	for _, file := range found {
		if !fspath.IsWithin(file, c.root) && !fspath.IsWithin(file, c.repository) {
			return nil, leavesCopy("the absolute path of " + file)
		}
		files = append(files, c.withoutRoot(file))
	}
	slices.Sort(files)
	return slices.Compact(files), nil
}

func leavesCopy(what string) error {
	return fmt.Errorf("%s may lead Terragrunt out of the temporary copy, so there can be no extra plan", what)
}

// checkRepoRoot fails where git, which get_repo_root() asks, takes the copy for the user's work tree. It does in a
// submodule, whose settings name that.
func (c *tempCopy) checkRepoRoot(ctx context.Context) error {
	if info, err := os.Stat(filepath.Join(c.repository, ".git")); err != nil || info.IsDir() {
		return nil //nolint:nilerr // There is no repository.
	}
	if top, err := findRepository(ctx, c.path(c.unit)); err == nil && !fspath.IsWithin(top.dir, c.root) {
		return leavesCopy("in a git submodule, get_repo_root()")
	}
	return nil
}
