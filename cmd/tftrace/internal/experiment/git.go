package experiment

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// repository is the top of a git work tree. Only plumbing runs in it, since even `git diff` may write the index.
type repository string

// readOnly keeps git from writing beside a temporary index, from running hooks, and from leaving files out.
var readOnly = []string{
	"-c", "core.splitIndex=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
	"-c", "core.sparseCheckout=false", "-c", "index.sparse=false",
}

func (r repository) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", slices.Concat([]string{"-C", string(r)}, readOnly, args)...)
	// A hook is given these, and they would be wrong in a submodule.
	command.Env = terraform.Env(os.Environ()).Without("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
	command.Env = append(command.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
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
	top, err := repository(dir).git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return "", fmt.Errorf("--base needs a git work tree: %w", err)
	}
	return repository(physical(top)), nil
}

func (r repository) path(name string) string {
	return filepath.Join(string(r), filepath.FromSlash(name))
}

// commit returns the commit that a revision names, or how to get it.
func (r repository) commit(ctx context.Context, ref string) (string, error) {
	if id := r.lookUp(ctx, ref); id != "" {
		return id, nil
	}
	if r.lookUp(ctx, "origin/"+ref) != "" {
		return "", fmt.Errorf("this clone has no revision %s; use --base origin/%[1]s", ref)
	}
	if shallow, _ := r.git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
		return "", fmt.Errorf("this shallow clone has no revision %s; get it with `%s`", ref, fetchFor(ref, true))
	}
	return "", fmt.Errorf("this clone has no revision %s; check the name, or get it with `%s`", ref, fetchFor(ref, false))
}

func (r repository) lookUp(ctx context.Context, ref string) string {
	if strings.HasPrefix(ref, "-") {
		return ""
	}
	id, _ := r.git(ctx, "rev-parse", "--verify", "--quiet", ref+"^{commit}")
	return id
}

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// needsHistory matches an ancestor, and a shortened id, which cannot be fetched by its name.
var needsHistory = regexp.MustCompile(`[~^]|^[0-9a-f]{7,39}$`)

// fetchFor spells out where a name goes, since a clone of one branch would leave it in FETCH_HEAD alone.
func fetchFor(ref string, shallow bool) string {
	fetch := "git fetch origin"
	switch {
	case needsHistory.MatchString(ref) && shallow:
		return "git fetch --unshallow"
	case needsHistory.MatchString(ref):
		return fetch
	case shallow:
		fetch = "git fetch --depth=1 origin"
	}
	if commitID.MatchString(ref) {
		return fetch + " " + ref
	}
	if branch, isRemote := strings.CutPrefix(ref, "origin/"); isRemote {
		return fmt.Sprintf("%s %s:refs/remotes/%s", fetch, branch, ref)
	}
	return fmt.Sprintf("%s %s:%[2]s", fetch, ref)
}

// treeEntry is what a commit holds at a path.
type treeEntry struct{ name, mode, id string }

// The modes that are no file or link.
const (
	modeMissing   = "000000"
	modeSubmodule = "160000"
)

// differing lists the commit's side of each path at which the work tree may differ from it.
func (r repository) differing(ctx context.Context, commit string) ([]treeEntry, error) {
	listed, err := r.git(ctx, "diff-index", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none", commit, "--")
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

// untracked lists the files that git neither has nor ignores.
func (r repository) untracked(ctx context.Context) ([]string, error) {
	listed, err := r.git(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--exclude="+terraform.DefaultDataDir)
	return splitAtNul(listed), err
}

func splitAtNul(listed string) []string {
	return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
}

// export writes some of a commit's files below dir, as a checkout would: with its filters and line endings.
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
		command.Env = append(command.Env, "GIT_INDEX_FILE="+filepath.Join(physical(scratch), "index"))
		if _, err := output(command); err != nil {
			return err
		}
	}
	return nil
}
