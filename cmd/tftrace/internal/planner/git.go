package planner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/fspath"
)

// repository is a directory in a git work tree, usually its top.
type repository struct {
	dir string
	// settings are the options that keep git from writing, and from starting other programs.
	settings []string
}

// readOnly keeps git from writing beside a temporary index, from running hooks, from fetching,
// and from leaving files out.
var readOnly = []string{
	"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
	"-c", "core.sparseCheckout=false", "-c", "index.sparse=false", "-c", "diff.autoRefreshIndex=false",
}

// openRepository also switches off every filter. That of Git LFS writes in .git/lfs and downloads.
func openRepository(ctx context.Context, dir string) repository {
	r := repository{dir: dir, settings: readOnly}
	// It fails if there are none.
	keys, _ := r.git(ctx, "config", "-z", "--name-only", "--get-regexp", `^filter\..*\.(clean|smudge|process)$`)
	for _, key := range splitAtNul(keys) {
		filter := key[:strings.LastIndex(key, ".")]
		r.settings = slices.Concat(r.settings, setEmpty(key), setEmpty(filter+".required"))
	}
	return r
}

// emptyVariable is an environment variable that every git command has, with no value.
const emptyVariable = "TFTRACE_EMPTY"

// setEmpty returns the option that empties a setting, which makes a boolean false. -c would end the key at a "=" in
// a filter's name. --config-env does not, but is new in git 2.31.
func setEmpty(key string) []string {
	if strings.Contains(key, "=") {
		return []string{"--config-env=" + key + "=" + emptyVariable}
	}
	return []string{"-c", key + "="}
}

// Git runs a command that only reads in dir, without hooks, filters, locks or fetches, and returns its output.
func Git(ctx context.Context, dir string, args ...string) (string, error) {
	return openRepository(ctx, dir).git(ctx, args...)
}

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", slices.Concat([]string{"-C", r.dir}, r.settings, args)...)
	// A hook is given these, and they would be wrong in a submodule.
	command.Env = terraform.Env(os.Environ()).Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
	// A git that does not know GIT_NO_LAZY_FETCH finds no protocol to fetch with.
	command.Env = append(command.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		emptyVariable+"=")
	return command
}

func output(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git: %s", cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), err.Error()))
	}
	return strings.TrimSuffix(string(printed), "\n"), nil
}

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	return output(r.command(ctx, args...))
}

func findRepository(ctx context.Context, dir string) (repository, error) {
	r := openRepository(ctx, dir)
	top, err := r.git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return repository{}, fmt.Errorf("--base needs a git work tree: %w", err)
	}
	r.dir = fspath.Real(top)
	return r, nil
}

// repositoryOf returns the top of the git work tree that holds dir, or else dir. It needs no git.
func repositoryOf(dir string) string { return cmp.Or(fspath.RepositoryOf(dir), dir) }

func isRepository(dir string) bool { return exists(filepath.Join(dir, ".git")) }

func (r repository) path(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

// treeEntry is what a commit holds at a path.
type treeEntry struct{ name, mode, id string }

// The modes that are no file or link.
const (
	modeMissing   = "000000"
	modeSubmodule = "160000"
)

// differing lists the commit's side of each path at which the work tree may differ from it.
func (r repository) differing(ctx context.Context, commit string) ([]treeEntry, error) {
	// To tell whether a submodule is dirty, git would run `git status` in it, with that submodule's filters.
	listed, err := r.git(ctx, "diff-index", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=dirty",
		commit, "--")
	var entries []treeEntry
	// Each is ":MODE MODE ID ID STATUS", the commit's first, and then the path.
	for record := range slices.Chunk(splitAtNul(listed), 2) {
		fields := strings.Fields(strings.TrimPrefix(record[0], ":"))
		if len(record) != 2 || len(fields) != 5 {
			return nil, errors.New("git listed the differences in an unknown form")
		}
		entries = append(entries, treeEntry{name: record[1], mode: fields[0], id: fields[2]})
	}
	return entries, err
}

// indexEntry is a path in the index.
type indexEntry struct {
	treeEntry
	// isSparse is set for one that a sparse checkout leaves out. Git does not look at one that isUnchecked.
	isSparse, isUnchecked bool
}

func (r repository) index(ctx context.Context) (map[string]indexEntry, error) {
	listed, err := r.git(ctx, "ls-files", "-z", "--stage", "-v")
	entries := map[string]indexEntry{}
	// Each is "TAG MODE ID STAGE", a tab, and the path.
	// The tag is S for skip-worktree, and lower case for assume-unchanged.
	for _, record := range splitAtNul(listed) {
		about, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(about); len(fields) == 4 {
			isUnchecked := fields[0] == "S" || fields[0] == strings.ToLower(fields[0])
			entries[name] = indexEntry{
				treeEntry:   treeEntry{name: name, mode: fields[1], id: fields[2]},
				isUnchecked: isUnchecked, isSparse: isUnchecked && !exists(r.path(name)),
			}
		}
	}
	return entries, err
}

// others lists what git does not track, as the options of `git ls-files --others` select it.
func (r repository) others(ctx context.Context, options ...string) ([]string, error) {
	listed, err := r.git(ctx, append([]string{"ls-files", "-z", "--others"}, options...)...)
	return splitAtNul(listed), err
}

func splitAtNul(listed string) []string {
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
}

// export writes some of a commit's files below dir, with the line endings of a checkout and without its filters.
// `git archive` would leave out those marked export-ignore.
func (r repository) export(ctx context.Context, commit string, names []string, dir string) error {
	scratch, err := os.MkdirTemp("", "tftrace-index")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	read := r.command(ctx, "read-tree", "--no-recurse-submodules", commit)
	write := r.command(ctx, "checkout-index", "-z", "--stdin", "--prefix="+filepath.ToSlash(dir)+"/")
	write.Stdin = strings.NewReader(strings.Join(names, "\x00"))
	for _, command := range []*exec.Cmd{read, write} {
		command.Env = append(command.Env, "GIT_INDEX_FILE="+filepath.Join(fspath.Real(scratch), "index"))
		if _, err := output(command); err != nil {
			return err
		}
	}
	return nil
}

// isPartialClone reports whether the clone fetches files only when they are needed, as after --filter=blob:none.
func (r repository) isPartialClone(ctx context.Context) bool {
	found, _ := r.git(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	return found != ""
}
