package fix

import (
	"cmp"
	"context"
	"crypto/sha1"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/uses"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file asks git which lines of a configuration may not have been applied yet.

// changedLines are those of one file that share a reason.
type changedLines struct {
	file string
	// reason ends a sentence about a line: "is uncommitted".
	reason string
	spans  []uses.Span
}

// hold reports whether an edit lies in any of the lines.
func (c changedLines) hold(e edit.Edit) bool {
	return e.File == c.file && slices.ContainsFunc(c.spans, func(span uses.Span) bool {
		return e.ReplacesFile || (span.Start < e.End && e.Start < span.End)
	})
}

// revision is a commit with which the work tree is compared. Without an id, every line differs from it.
type revision struct{ id, reason string }

// editedLines returns the lines of the user's files that are uncommitted, differ from the default branch,
// or are outside git. The tree must have read its files.
func editedLines(ctx context.Context, tree *config.Tree) []changedLines {
	var found []changedLines
	revisions := map[string][]revision{}
	byDir := ownFiles(tree)
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		top := fspath.RepositoryOf(dir)
		if revisions[top] == nil {
			revisions[top] = revisionsOf(ctx, top)
		}
		for _, compared := range revisions[top] {
			blobs := blobsIn(ctx, dir, compared)
			for _, file := range byDir[dir] {
				name := filepath.Base(fspath.Real(tree.Abs(file)))
				if spans := differing(ctx, dir, name, blobs[name], tree.Content(file)); len(spans) > 0 {
					found = append(found, newChangedLines(file, compared.reason, spans))
				}
				delete(blobs, name)
			}
			if dir == fspath.Real(tree.Abs(".")) {
				found = append(found, deletedVarFiles(ctx, dir, blobs, compared)...)
			}
		}
	}
	return found
}

func newChangedLines(file, reason string, spans []uses.Span) changedLines {
	for i := range spans {
		spans[i].File = file
	}
	return changedLines{file, reason, spans}
}

// ownFiles returns the var files and the files of the local modules, by their real directories.
func ownFiles(tree *config.Tree) map[string][]string {
	tree.RootAssignments()
	if tree.Unit != nil {
		tree.Unit.Files()
	}
	downloaded := map[string]bool{}
	for modules := []*config.Instance{tree.Root}; len(modules) > 0; modules = modules[1:] {
		if in := modules[0]; in != nil {
			downloaded[in.Dir] = downloaded[in.Dir] || in.Downloaded
			modules = slices.AppendSeq(modules, maps.Values(in.Children))
		}
	}
	byDir := map[string][]string{}
	for _, file := range slices.Sorted(maps.Keys(tree.Files)) {
		if tree.Files[file] != nil && !downloaded[path.Dir(file)] {
			dir := filepath.Dir(fspath.Real(tree.Abs(file)))
			byDir[dir] = append(byDir[dir], file)
		}
	}
	return byDir
}

// defaultBranches are tried in order. Where a clone has both of a pair, either may be what was applied.
var defaultBranches = [][]string{
	{"refs/remotes/origin/HEAD"},
	{"refs/heads/main", "refs/remotes/origin/main"},
	{"refs/heads/master", "refs/remotes/origin/master"},
}

// revisionsOf returns HEAD and the default branch. top is "" outside git.
func revisionsOf(ctx context.Context, top string) []revision {
	if top == "" {
		return []revision{{reason: "is outside git"}}
	}
	// A name that is not found gives no id, and that makes every line differ.
	lookUp := func(name string) string {
		id, _ := planner.Git(ctx, top, "rev-parse", "--verify", "--quiet", name+"^{commit}")
		return id
	}
	revisions := []revision{{lookUp("HEAD"), "is uncommitted"}}
	for _, names := range defaultBranches {
		isFound := false
		for _, name := range names {
			id := lookUp(name)
			isFound = isFound || id != ""
			if id != "" && id != revisions[len(revisions)-1].id {
				_, short, _ := strings.Cut(strings.TrimPrefix(name, "refs/"), "/")
				revisions = append(revisions, revision{id, "differs from " + short})
			}
		}
		if isFound {
			return revisions
		}
	}
	return append(revisions, revision{reason: "cannot be compared, as this clone has no origin/HEAD, main or master"})
}

// blobsIn returns the ids of a directory's files in a revision, by name. If git fails there are none.
func blobsIn(ctx context.Context, dir string, in revision) map[string]string {
	blobs := map[string]string{}
	if in.id == "" {
		return blobs
	}
	listed, _ := planner.Git(ctx, dir, "ls-tree", "-z", in.id)
	// Each is "MODE TYPE ID", a tab, and the name.
	for entry := range strings.SplitSeq(listed, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && fields[1] == "blob" {
			blobs[name] = fields[2]
		}
	}
	return blobs
}

// differing returns where a file differs from a blob. It compares the file itself, whatever the index assumes of it.
func differing(ctx context.Context, dir, name, blob string, content []byte) []uses.Span {
	whole := []uses.Span{{End: len(content)}}
	switch blob {
	case "":
		return whole
	case fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))):
		return nil
	}
	diff, err := planner.Git(ctx, dir, "--literal-pathspecs", "diff", "--no-color", "--no-ext-diff", "--no-textconv",
		"--text", "--ignore-cr-at-eol", "--unified=0", blob, "--", name)
	if err != nil {
		return whole
	}
	return spansOf(diff, content)
}

// deletedVarFiles returns the variables that were set in the var files which Terraform read unasked, and
// which are gone.
func deletedVarFiles(ctx context.Context, dir string, unread map[string]string, in revision) []changedLines {
	var found []changedLines
	for _, name := range slices.Sorted(maps.Keys(unread)) {
		if !config.IsAutoVarFile(name) {
			continue
		}
		content, _ := planner.Git(ctx, dir, "cat-file", "blob", unread[name])
		var spans []uses.Span
		for line := range strings.Lines(content) {
			spans = append(spans, uses.Span{Names: namesIn(line)})
		}
		found = append(found, newChangedLines(name, in.reason, spans))
	}
	return found
}

var (
	hunkHeader = regexp.MustCompile(`^@@ -\S+ \+(\d+)(,0)?`)
	// setName matches an argument, an object's key or a block's type, in native syntax or JSON.
	setName = regexp.MustCompile(`^\s*(?:dynamic\s+)?(?:"([^"]*)"|([\w-]+))\s*[=:{]`)
	// noValue matches a line that holds a comment, a closing bracket or nothing.
	noValue = regexp.MustCompile(`^\s*($|#|//|[]})]+,?\s*$)`)
)

// namesIn returns what a removed line set. Without a name, it may have set anything.
func namesIn(line string) []string {
	if match := setName.FindStringSubmatch(line); match != nil {
		return []string{cmp.Or(match[1], match[2])}
	}
	if noValue.MatchString(line) {
		// No argument has this name.
		return []string{"#"}
	}
	return nil
}

// spansOf returns a span for each line that a unified diff adds to the content, and an empty one for each
// that it removes.
func spansOf(diff string, content []byte) []uses.Span {
	starts := []int{0}
	for _, line := range linesOf(content) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	startOf := func(line int) int { return starts[min(line, len(starts)-1)] }
	var spans []uses.Span
	next := -1
	for line := range strings.Lines(diff) {
		switch header := hunkHeader.FindStringSubmatch(line); {
		case header != nil:
			// A hunk that adds nothing names the line before it. Lines count from 1.
			if next, _ = strconv.Atoi(header[1]); header[2] == "" {
				next--
			}
		case next < 0 || line[0] == '\\':
		case line[0] == '-':
			spans = append(spans, uses.Span{Start: startOf(next), End: startOf(next), Names: namesIn(line[1:])})
		case line[0] == '+':
			spans = append(spans, uses.Span{Start: startOf(next), End: startOf(next + 1)})
			next++
		default:
			next++
		}
	}
	return spans
}
