package report

import (
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

// maxIgnored is how many paths an ignore_changes list names. Past that it names their top-level attributes.
const maxIgnored = 20

// maxBlockLine is how wide a block on one line may be, to fit 80 columns when it is indented.
const maxBlockLine = 73

// ignoreChanges returns the lifecycle block that covers every causing attribute of a finding.
func ignoreChanges(f diagnose.Finding, scope redact.Scope) string {
	var paths []value.Path
	for _, d := range f.Differences {
		if d.Causing {
			paths = append(paths, ignorable(d.Path, scope.Path(d.Path), f))
		}
	}
	if paths = outermost(paths); len(paths) > maxIgnored {
		for i := range paths {
			paths[i] = paths[i][:1]
		}
		paths = outermost(paths)
	}
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = templateEscapes.Replace(path.String())
	}
	if line := "lifecycle { ignore_changes = [" + strings.Join(names, ", ") + "] }"; len(line) <= maxBlockLine {
		return line
	}
	return "lifecycle {\n  ignore_changes = [\n    " + strings.Join(names, ",\n    ") + ",\n  ]\n}"
}

// ignorable cuts a path before the first step that ignore_changes cannot name: a key that is redacted in the shown
// path, or an index that may be a set's.
func ignorable(path, shown value.Path, f diagnose.Finding) value.Path {
	hasSchema := f.Detail != nil && f.Detail.Schema != nil
	for i, step := range shown {
		mayBeInSet := !step.Named() && (!hasSchema || f.Detail.Prior.At(path[:i]).Form == value.Set)
		if mayBeInSet || step.Name != path[i].Name {
			return shown[:i]
		}
	}
	return shown
}

// outermost drops each path that repeats another, or lies within one.
func outermost(paths []value.Path) []value.Path {
	if len(paths) < 2 {
		return paths
	}
	slices.SortStableFunc(paths, func(a, b value.Path) int { return len(a) - len(b) })
	var covered value.PathSet
	var kept []value.Path
	for _, path := range paths {
		if !covered.Overlaps(path) {
			covered.Add(path)
			kept = append(kept, path)
		}
	}
	return kept
}
