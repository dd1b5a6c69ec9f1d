package planner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// tempCopy is a private copy of a repository, in which files can be changed and planned.
//
// It repeats the whole absolute path below root, so that every relative path leads where it does for the user:
// /src/infra is ROOT/src/infra. What lies around the repository is linked.
type tempCopy struct {
	work *terraform.WorkingDir
	// temp holds root, which stands for the root of the file system, and the files that a variant has set aside.
	temp, root string
	// original, dataDir and repository are the user's own, with no link in their paths.
	original, dataDir, repository string
	// unit is set under Terragrunt, and original is then in its cache. leftovers are the files there that neither
	// Terragrunt nor the variant has written.
	unit      string
	leftovers []string
	// isRevision is set once the copy holds another revision, and isWhole once it has no link in place of a file.
	isRevision, isWhole bool
	// mu guards the tree while a plan runs.
	mu sync.Mutex
}

func newTempCopy(work *terraform.WorkingDir) (*tempCopy, error) {
	temp, err := os.MkdirTemp("", "tftrace-copy")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary directory: %w", err)
	}
	c := &tempCopy{work: work, temp: fspath.Real(temp), original: fspath.Real(work.Dir)}
	c.root = filepath.Join(c.temp, "root")
	if work.Unit != "" {
		c.unit = fspath.Real(work.Unit)
	}
	c.repository = repositoryOf(c.configDir())
	// A data directory that is a link keeps its name, so that the copy has its own in that place.
	c.dataDir = filepath.Join(fspath.Real(filepath.Dir(work.DataDir)), filepath.Base(work.DataDir))
	if err := c.fill(); err != nil {
		c.remove()
		return nil, fmt.Errorf("cannot copy the configuration to a temporary directory: %w", err)
	}
	return c, nil
}

// remove deletes the copy, and nothing that it links to.
func (c *tempCopy) remove() {
	if c != nil {
		_ = os.RemoveAll(c.temp)
	}
}

// path returns the copy's counterpart of an absolute path.
func (c *tempCopy) path(original string) string {
	return filepath.Join(c.root, strings.TrimPrefix(original, filepath.VolumeName(original)))
}

// dir returns the copy's root module.
func (c *tempCopy) dir() string { return c.path(c.original) }

// configDir is the user's unit, or else their root module.
func (c *tempCopy) configDir() string { return cmp.Or(c.unit, c.original) }

// withoutRoot makes text that names the copy's files name the user's.
func (c *tempCopy) withoutRoot(text string) string { return withoutRoot(text, c.root, c.original) }

func withoutRoot(text, root, original string) string {
	volume := filepath.VolumeName(original)
	return strings.NewReplacer(root, volume, filepath.ToSlash(root), volume).Replace(text)
}

// asUsersError leaves an error that does not name the copy as it is, with its type.
func (c *tempCopy) asUsersError(err error) error {
	if text := c.withoutRoot(err.Error()); text != err.Error() {
		return renamedError{err, text}
	}
	return err
}

type renamedError struct {
	cause error
	text  string
}

func (e renamedError) Error() string { return e.text }
func (e renamedError) Unwrap() error { return e.cause }

// trees lists first what a plan is most likely to use, since a budget may run out.
func (c *tempCopy) trees() []string {
	trees := []string{c.original}
	for _, dir := range config.InstalledModules(c.work.DataDir) {
		trees = append(trees, fspath.Real(fspath.From(c.original, dir)))
	}
	if c.unit != "" {
		tree := config.OpenUnit(c.unit, c.work.Terragrunt.Env)
		trees = append(trees, c.unit, fspath.Real(tree.Abs(tree.Root.Dir)))
	}
	return append(trees, c.dataDir, c.repository)
}

func (c *tempCopy) fill() error {
	if err := os.Mkdir(c.root, 0o700); err != nil {
		return err
	}
	if err := c.linkEntries(filepath.VolumeName(c.original) + string(filepath.Separator)); err != nil {
		return err
	}
	if _, err := c.copyTrees(c.trees(), usualBudget); err != nil {
		return err
	}
	return cmp.Or(c.ownGitDir(), c.ownModuleList())
}

// ownGitDir makes .git a directory, which an upload or an archive leaves out as it does the user's, where it would
// follow a link. A `git status` in the copy then writes an index of its own.
func (c *tempCopy) ownGitDir() error {
	gitDir := filepath.Join(c.repository, ".git")
	if info, err := os.Lstat(gitDir); err != nil || !info.IsDir() {
		return nil //nolint:nilerr // There is none to copy.
	}
	budget := wholeBudget
	_, err := c.copyDir(gitDir, &budget)
	return err
}

// ownModuleList lets `get` install modules in the copy without reaching the user's, whatever the budget allowed.
func (c *tempCopy) ownModuleList() error {
	list := config.ModuleManifest(c.dataDir)
	content, err := os.ReadFile(list)
	if errors.Is(err, fs.ErrNotExist) {
		return c.clear(list)
	}
	// A module's path is absolute if that of a link or of the data directory is. It would lead to the user's files.
	for _, dir := range gjson.GetBytes(content, "Modules.#.Dir").Array() {
		if path := filepath.FromSlash(dir.Str); filepath.IsAbs(path) {
			own, _ := json.Marshal(filepath.ToSlash(c.path(fspath.Real(path))))
			content = bytes.Replace(content, []byte(`"Dir":`+dir.Raw), append([]byte(`"Dir":`), own...), 1)
		}
	}
	return cmp.Or(err, c.put(list, content))
}

// put replaces or adds the counterpart of an absolute path, whose last part is replaced even if it is a link.
func (c *tempCopy) put(path string, content []byte) error {
	if err := c.clear(path); err != nil {
		return err
	}
	return os.WriteFile(c.path(path), content, 0o600)
}

// invocation returns the user's, moved to the copy. Its plan takes no lock, and saves nothing.
func (c *tempCopy) invocation() terraform.Invocation {
	moved := c.work.Invocation
	if cwd := c.path(fspath.Real(moved.Cwd)); exists(cwd) {
		moved.Cwd = cwd
	}
	// A relative one leads into the copy as it is, and is part of each installed module's path.module.
	if filepath.IsAbs(moved.Env.Get("TF_DATA_DIR")) {
		moved.Env = moved.Env.With("TF_DATA_DIR=" + c.path(c.dataDir))
	}
	// A program that a data source runs may ask git, which would refresh the index of a linked work tree.
	moved.Env = moved.Env.With("GIT_OPTIONAL_LOCKS=0")
	moved.Args = moved.Args.Without("generate-config-out", "json-into").With("-lock=false")
	moved.Args.Chdir, moved.Args.Out = c.dir(), ""
	if c.work.MayRunRemotely() {
		moved.Args = onlyLocally(moved.Args)
	}
	moved.Args.Vars = c.variables()
	return moved
}

// variables leaves out each -var that a revision does not declare, which would be an error.
func (c *tempCopy) variables() []terraform.VarOption {
	options := slices.Clone(c.work.Args.Vars)
	isAssignment := func(option terraform.VarOption) bool { return option.File == "" }
	if c.isRevision && slices.ContainsFunc(options, isAssignment) {
		declared := config.VariableNames(c.dir())
		options = slices.DeleteFunc(options, func(option terraform.VarOption) bool {
			return isAssignment(option) && !slices.Contains(declared, option.Name())
		})
	}
	for i, option := range options {
		if option.Piped != nil || !filepath.IsAbs(option.File) {
			continue
		}
		// A link in the repository may lead elsewhere at a revision.
		file := filepath.Join(fspath.Real(filepath.Dir(option.File)), filepath.Base(option.File))
		if !fspath.IsWithin(file, c.repository) {
			file = fspath.Real(file)
		}
		if fspath.IsWithin(file, c.repository) || exists(c.path(file)) {
			options[i].File = c.path(file)
		}
	}
	return options
}

// moduleDirs returns the copy's root module, and those that it has installed.
func (c *tempCopy) moduleDirs() []string { return moduleDirs(c.dir(), c.path(c.dataDir)) }

func moduleDirs(root, dataDir string) []string {
	dirs := []string{fspath.Real(root)}
	for _, dir := range config.InstalledModules(dataDir) {
		dirs = append(dirs, fspath.Real(fspath.From(root, dir)))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
