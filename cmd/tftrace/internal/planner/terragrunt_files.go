package planner

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file moves the files that Terragrunt has gathered for a variant into the copy of the user's working directory.

// sourceVersionFile lies at the top of a fetched source. It holds a digest of the ref, or for a local source a longer
// one of the files' paths and times.
const sourceVersionFile = ".terragrunt-source-version"

var localSourceVersion = regexp.MustCompile(`^[0-9a-f]{64}$`)

var leavesModule = regexp.MustCompile(`\.\.[/\\]`)

// gathered is a working directory of Terragrunt's, within the source that was fetched for it.
type gathered struct{ source, dir string }

func (g gathered) version() []byte {
	version, _ := os.ReadFile(filepath.Join(g.source, sourceVersionFile))
	return version
}

func (g gathered) subdir() string { return strings.TrimPrefix(g.dir, g.source) }

// takeWorkingDir takes the directory in which Terragrunt would plan the variant.
func (c *tempCopy) takeWorkingDir(dir string, isPatched bool) error {
	variant := gathered{config.SourceDir(c.path(c.unit), dir), dir}
	users := gathered{config.SourceDir(c.work.Unit, c.work.Dir), c.original}
	if variant.source == "" || users.source == "" {
		return errors.New("tftrace does not know how this Terragrunt lays out its cache")
	}
	users.source = fspath.Real(users.source)
	// The directory is named by a digest of the source's absolute path.
	isSamePath := filepath.Base(variant.source) == filepath.Base(users.source)
	if c.isRevision && isSamePath && localSourceVersion.Match(variant.version()) {
		return errors.New("its `source` is an absolute path, which leads to the same files at every revision")
	}
	tree := config.OpenUnit(c.unit, c.work.Terragrunt.Env)
	if !c.isRevision && !isPatched {
		if err := checkCurrent(tree, variant, users); err != nil {
			return err
		}
	}
	c.leftovers = c.leftoversOf(tree, variant, users)
	top := users.source
	if variant.subdir() != users.subdir() {
		if config.Mentions(leavesModule, []string{dir}, c.work.OpenTofu()) {
			return errors.New("its module lies elsewhere within its `source`, and refers to files outside itself")
		}
		variant.source, users.source = variant.dir, users.dir
	}
	if err := cmp.Or(c.emptyWorkingDir(top), c.linkGathered(variant, users)); err != nil {
		return err
	}
	for _, file := range c.leftovers {
		if err := c.copyLeftover(file); err != nil {
			return err
		}
	}
	return c.keepLockFile()
}

// checkCurrent fails if the user's working directory, from which the providers and a fetched module are read, is not
// that of the unit as it is now. With hooks, it also fails if a plan without them would be of other files.
func checkCurrent(tree *config.Tree, variant, users gathered) error {
	differs := func(name string) bool {
		now, err := os.ReadFile(filepath.Join(variant.dir, name))
		then, _ := os.ReadFile(filepath.Join(users.dir, name))
		return err == nil && !bytes.Equal(now, then) && !bytes.Contains(now, []byte(config.GeneratedSignature))
	}
	isOtherRef := !localSourceVersion.Match(variant.version()) && !bytes.Equal(variant.version(), users.version())
	if isOtherRef || variant.subdir() != users.subdir() || differs(config.LockFileName) {
		return errors.New("the unit's source or lock file has changed since it was initialised; run `terragrunt init`")
	}
	if tree.Unit == nil || !tree.Unit.HasHooks() {
		return nil
	}
	entries, _ := os.ReadDir(variant.dir)
	for _, entry := range entries {
		if isConfigurationFile(entry.Name()) && differs(entry.Name()) {
			return fmt.Errorf("%s differs in Terragrunt's cache; run `terragrunt init`. If a hook rewrites that file, "+
				"there can be no extra plan, which runs no hook", entry.Name())
		}
	}
	return nil
}

func isConfigurationFile(name string) bool {
	return config.IsModuleFile(name) || config.IsVarFile(name)
}

// leftoversOf lists the files that hooks and earlier runs have left in the user's working directory. A variant gets
// them as it gets any file that git does not have.
func (c *tempCopy) leftoversOf(tree *config.Tree, variant, users gathered) []string {
	// Without the module's own files to compare with, any file may be one that the variant's version lacks.
	if tree.Unit == nil || tree.Root.Downloaded && !bytes.Equal(variant.version(), users.version()) {
		return nil
	}
	var files []string
	// What cannot be listed is missing from the variant, whose plan then says so.
	_ = filepath.WalkDir(users.dir, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(users.dir, path)
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && (c.isKept(path) || slices.Contains(neverCopied, entry.Name())):
			return filepath.SkipDir
		case !entry.Type().IsRegular() || c.isKept(path) || exists(filepath.Join(variant.dir, name)):
		case tree.Unit.Places(name), isConfigurationFile(name) && !tree.Unit.HasHooks():
		default:
			files = append(files, path)
		}
		return nil
	})
	return files
}

func (c *tempCopy) copyLeftover(file string) error {
	place := c.path(file)
	if err := cmp.Or(os.MkdirAll(filepath.Dir(place), 0o700), os.Symlink(file, place)); err != nil {
		return err
	}
	left := wholeBudget
	_, err := c.copyEntry(file, &left)
	return err
}

// isKept reports whether an entry of the user's working directory is, or holds, a state or the data directory.
func (c *tempCopy) isKept(path string) bool {
	holds := func(inner string) bool { return fspath.IsWithin(fspath.Real(inner), path) }
	return isStateFile(path) || filepath.Base(path) == "terraform.tfstate.d" || fspath.IsWithin(c.dataDir, path) ||
		slices.ContainsFunc(c.work.NamedStates(), holds)
}

// emptyWorkingDir removes all else from the copy's, and from each directory above it up to top.
func (c *tempCopy) emptyWorkingDir(top string) error {
	for dir := c.original; fspath.IsWithin(dir, top); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(c.path(dir))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); !c.isKept(path) && !fspath.IsWithin(c.original, path) {
				err = cmp.Or(err, c.clear(path))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// linkGathered leaves Terragrunt's own files in place, so that the next variant fetches nothing.
func (c *tempCopy) linkGathered(variant, users gathered) error {
	return filepath.WalkDir(variant.source, func(path string, entry fs.DirEntry, err error) error {
		original := filepath.Join(users.source, strings.TrimPrefix(path, variant.source))
		place := c.path(original)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && exists(place):
			return c.openLast(original)
		case entry.IsDir():
			return os.Mkdir(place, 0o700)
		case exists(place):
			return nil
		case filepath.Dir(path) == variant.dir && entry.Type().IsRegular():
			// A generated file may name the copy, as in "${get_terragrunt_dir()}/terraform.tfstate".
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(c.root)) {
				text := strings.ReplaceAll(string(content), variant.dir, c.work.Dir)
				return os.WriteFile(place, []byte(c.asUsersUnit(text)), 0o600)
			}
		}
		return os.Link(path, place)
	})
}
