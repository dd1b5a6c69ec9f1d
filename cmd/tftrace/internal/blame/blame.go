// Package blame says what git knows of a line of the configuration.
//
// The repository may be a stranger's, whose configuration names programs to run on a file of the work tree. So git
// reads only commits here, and the comparison with the work tree is our own.
package blame

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/text"
)

const (
	// mostFiles and mostTime keep a long history from holding a report up. Past them, nothing is said of a line.
	mostFiles = 40
	mostTime  = 3 * time.Second
	mostBytes = 4 << 20

	uncommitted = "uncommitted"
)

// Lines returns a function that describes a line: "uncommitted", "last changed 2025-03-01", or "" where git cannot say.
// It asks git once for each file.
func Lines(ctx context.Context) func(path string, line int) string {
	files := map[string][]string{}
	var spent time.Duration
	return func(path string, line int) string {
		if _, isAsked := files[path]; !isAsked && len(files) < mostFiles && spent < mostTime {
			start := time.Now()
			limited, cancel := context.WithTimeout(ctx, mostTime-spent)
			files[path] = describe(limited, fspath.Real(path))
			cancel()
			spent += time.Since(start)
		}
		if line < 1 || line > len(files[path]) {
			return ""
		}
		return files[path][line-1]
	}
}

// describe returns the words for each line of a file.
func describe(ctx context.Context, path string) []string {
	dir, name := filepath.Dir(path), filepath.Base(path)
	isDownloaded := slices.Contains(strings.Split(filepath.ToSlash(dir), "/"), ".terraform")
	if isDownloaded || fspath.RepositoryOf(dir) == "" {
		return nil
	}
	content, err := text.ReadFile(path, mostBytes)
	if err != nil {
		return nil
	}
	current := strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n"), "\n")
	listed, err := planner.Git(ctx, dir, "--literal-pathspecs", "ls-tree", "HEAD", "--", name)
	switch {
	case err != nil:
		return nil
	case listed == "":
		return slices.Repeat([]string{uncommitted}, len(current))
	}
	blamed, err := planner.Git(ctx, dir, "blame", "--line-porcelain", "--no-textconv", "--no-root", "HEAD", "--", name)
	// Git takes UTF-16 for binary, and its lines are not ours.
	if err != nil || strings.ContainsRune(blamed, 0) {
		return nil
	}
	isShallow := func() bool {
		answer, _ := planner.Git(ctx, dir, "rev-parse", "--is-shallow-repository")
		return answer != "false"
	}
	committed, dates := readBlame(blamed, strings.Contains(blamed, "\nboundary\n") && isShallow())
	return carryOver(committed, dates, current)
}

// readBlame returns each committed line, with its words. A shallow clone does not know when its oldest lines changed.
func readBlame(blamed string, isShallow bool) (lines, words []string) {
	var changed string
	for record := range strings.SplitSeq(blamed, "\n") {
		if line, isContent := strings.CutPrefix(record, "\t"); isContent {
			lines = append(lines, strings.TrimPrefix(strings.TrimSuffix(line, "\r"), "\ufeff"))
			words = append(words, changed)
		} else if stamp, isTime := strings.CutPrefix(record, "committer-time "); isTime {
			seconds, _ := strconv.ParseInt(stamp, 10, 64)
			changed = "last changed " + time.Unix(seconds, 0).UTC().Format(time.DateOnly)
		} else if record == "boundary" && isShallow {
			changed = ""
		}
	}
	return lines, words
}

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)`)

// carryOver gives each current line the words of the committed line that it still is.
func carryOver(committed, words, current []string) []string {
	file := func(lines []string) []byte { return fmt.Appendln(nil, strings.Join(lines, "\n")) }
	var carried []string
	// next is the index of the committed line that the diff has come to, once it has come to a hunk.
	next, inHunk := 0, false
	for line := range strings.Lines(string(diff.Diff("old", file(committed), "new", file(current)))) {
		switch header := hunkHeader.FindStringSubmatch(line); {
		case header != nil:
			start, _ := strconv.Atoi(header[1])
			start = min(max(start-1, next), len(words))
			carried, next, inHunk = append(carried, words[next:start]...), start, true
		case !inHunk:
		case line[0] == '+':
			carried = append(carried, uncommitted)
		case next == len(words):
		case line[0] == ' ':
			carried, next = append(carried, words[next]), next+1
		case line[0] == '-':
			next++
		}
	}
	return append(carried, words[next:]...)
}
