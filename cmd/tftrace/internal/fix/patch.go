package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

// This file writes edits as a unified diff. No library does it here, since a hunk's context must stop short
// of a secret.

// contextLines is how many stand on each side of a change. `git apply` needs one after it, unless the file ends there.
const contextLines = 3

// secrecy asks a redaction policy what edit.SecretLines needs to know.
type secrecy struct{ policy *redact.Policy }

func (s secrecy) scope() redact.Scope { return s.policy.Scope(&evidence.Resource{}) }

func (s secrecy) IsSecretName(name string) bool {
	return s.scope().Document().IsSecret(value.Attr(name), value.Str("?"))
}

func (s secrecy) IsSecretArgument(name string) bool {
	return s.scope().IsSecret(value.Attr(name), value.Str("?"))
}

func (s secrecy) HoldsSecret(text string) bool { return s.scope().IsSecret(nil, value.Str(text)) }

type patcher struct {
	tree        *config.Tree
	secretLines *edit.SecretLines
	// here is the working directory.
	here string
	// base is where the paths of a diff start: the top of the repository, or above it for a file that lies there.
	base string
	// reachesOut is set once a patch has a file outside the working directory.
	reachesOut bool
}

// newPatcher takes the user's working directory.
func newPatcher(cwd string, tree *config.Tree, secretLines *edit.SecretLines) *patcher {
	here := fspath.Real(cwd)
	return &patcher{tree: tree, secretLines: secretLines, here: here, base: cmp.Or(fspath.RepositoryOf(here), here)}
}

// choosePaths sets where the paths of the whole patch start, and returns the command that applies it from the working
// directory. They have no links, since `git apply` patches nothing through one.
//
// Git patches no file outside the directory that it runs in. It skips one silently if the diff has git's own headers,
// so such a patch gets plain ones: in the wrong directory it then fails as a whole.
func (p *patcher) choosePaths(edits []edit.Edit) (command string) {
	for file := range editsByFile(edits) {
		path := fspath.Real(p.tree.Abs(file))
		p.reachesOut = p.reachesOut || !fspath.IsWithin(path, p.here)
		for !fspath.IsWithin(path, p.base) && p.base != filepath.Dir(p.base) {
			p.base = filepath.Dir(p.base)
		}
	}
	if !p.reachesOut {
		return "git apply"
	}
	up, _ := filepath.Rel(p.here, p.base)
	return "git -C " + filepath.ToSlash(up) + " apply"
}

func editsByFile(edits []edit.Edit) map[string][]edit.Edit {
	byFile := map[string][]edit.Edit{}
	for _, e := range edits {
		byFile[e.File] = append(byFile[e.File], e)
	}
	return byFile
}

// diff takes merged edits. It fails where a hunk cannot do without a line that may hold a secret.
func (p *patcher) diff(edits []edit.Edit) (string, error) {
	var out strings.Builder
	byFile := editsByFile(edits)
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		hunks, err := p.hunks(file, byFile[file])
		if err != nil {
			return "", err
		}
		path, _ := filepath.Rel(p.base, fspath.Real(p.tree.Abs(file)))
		old, patched := headerName("a/"+filepath.ToSlash(path)), headerName("b/"+filepath.ToSlash(path))
		if !p.reachesOut {
			fmt.Fprintf(&out, "diff --git %s %s\n", old, patched)
		}
		fmt.Fprintf(&out, "--- %s\n+++ %s\n%s", old, patched, hunks)
	}
	return out.String(), nil
}

// headerName quotes a name that git would not read as it is.
func headerName(name string) string {
	if !strings.ContainsFunc(name, func(char rune) bool { return char <= ' ' || char == '"' || char == '\\' }) {
		return name
	}
	return strconv.Quote(name)
}

// splice replaces the lines from start, counted from 0, up to end.
type splice struct {
	start, end int
	lines      []string
}

func linesOf(content []byte) []string { return slices.Collect(strings.Lines(string(content))) }

// splices widens edits to whole lines, and joins those that share one.
func splices(content []byte, edits []edit.Edit) []splice {
	lineStart := func(offset int) int { return bytes.LastIndexByte(content[:offset], '\n') + 1 }
	nextLine := func(offset int) int {
		if width := bytes.IndexByte(content[offset:], '\n'); width >= 0 {
			return offset + width + 1
		}
		return len(content)
	}
	var found []splice
	for len(edits) > 0 {
		start, end := lineStart(edits[0].Start), nextLine(edits[0].End)
		var within []edit.Edit
		for len(edits) > 0 && (len(within) == 0 || lineStart(edits[0].Start) < end) {
			e := edits[0]
			end = nextLine(e.End)
			e.Start, e.End = e.Start-start, e.End-start
			within, edits = append(within, e), edits[1:]
		}
		first := bytes.Count(content[:start], []byte("\n"))
		old := content[start:end]
		found = append(found, trimmed(first, linesOf(old), linesOf(edit.Apply(old, within))))
	}
	return found
}

// trimmed leaves out the lines that both sides begin or end with.
func trimmed(first int, old, patched []string) splice {
	for len(old) > 0 && len(patched) > 0 && old[len(old)-1] == patched[len(patched)-1] {
		old, patched = old[:len(old)-1], patched[:len(patched)-1]
	}
	for len(old) > 0 && len(patched) > 0 && old[0] == patched[0] {
		old, patched, first = old[1:], patched[1:], first+1
	}
	return splice{first, first + len(old), patched}
}

func (p *patcher) hunks(file string, edits []edit.Edit) (string, error) {
	content := p.tree.Content(file)
	lines := linesOf(content)
	isHidden := func(line int) bool { return p.secretLines.Hides(file, line+1, lines[line]) }
	// shownUntil returns the first line from start on, and before limit, that may not be shown.
	shownUntil := func(start, limit int) int {
		for start < min(limit, len(lines)) && !isHidden(start) {
			start++
		}
		return start
	}
	all := splices(content, edits)
	for _, s := range all {
		needed := min(s.end+1, len(lines))
		if shownUntil(s.start, needed) < needed || slices.ContainsFunc(s.lines, p.secretLines.HoldsSecret) {
			return "", fmt.Errorf("a patch at %s would show a secret", config.Source{File: file, Line: s.start + 1})
		}
	}
	var out strings.Builder
	done, growth := 0, 0
	for len(all) > 0 {
		start, count := all[0].start, 1
		for start > max(done, all[0].start-contextLines) && !isHidden(start-1) {
			start--
		}
		for count < len(all) && shownUntil(all[count-1].end, all[count-1].end+2*contextLines) >= all[count].start {
			count++
		}
		done = shownUntil(all[count-1].end, all[count-1].end+contextLines)
		growth += writeHunk(&out, lines[:done], start, growth, all[:count])
		all = all[count:]
	}
	return out.String(), nil
}

// writeHunk writes the lines from start on, which earlier hunks have shifted by growth. It returns how many
// lines it adds.
func writeHunk(out *strings.Builder, lines []string, start, growth int, changes []splice) int {
	var body strings.Builder
	write := func(sign string, texts []string) {
		for _, text := range texts {
			if body.WriteString(sign + text); !strings.HasSuffix(text, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	at, added := start, 0
	for _, s := range changes {
		write(" ", lines[at:s.start])
		write("-", lines[s.start:s.end])
		write("+", s.lines)
		at = s.end
		added += len(s.lines) - (s.end - s.start)
	}
	write(" ", lines[at:])
	length := len(lines) - start
	fmt.Fprintf(out, "@@ -%d,%d +%d,%d @@\n%s", start+1, length, start+growth+1, length+added, &body)
	return added
}

// mayShow reports whether no line of a range may hold a secret.
func (p *patcher) mayShow(at hcl.Range) bool {
	for line := at.Start.Line; line <= at.End.Line; line++ {
		if p.secretLines.Hides(at.Filename, line, string(at.SliceBytes(p.tree.Content(at.Filename)))) {
			return false
		}
	}
	return true
}
