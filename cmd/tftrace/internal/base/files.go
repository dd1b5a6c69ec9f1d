package base

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// files tells whether the work tree's files are the revision's.
type files struct {
	*planner.Checkout
	// dir and dataDir are the user's own, with no link in their paths.
	dir, dataDir string
	// untracked remembers the answer for each path, which many changes ask for.
	untracked map[string]bool
}

func newFiles(work *terraform.WorkingDir, checkout *planner.Checkout) files {
	return files{checkout, fspath.Real(work.ConfigDir()), fspath.Real(work.DataDir), map[string]bool{}}
}

// read returns the files and directories whose content the inputs have.
func (f files) read(inputs config.Inputs) []string {
	paths := slices.Clone(inputs.Files)
	for _, path := range inputs.MaybeFiles {
		// "/bin/sh" and "." are no part of anybody's change.
		resolved := fspath.Real(path)
		if fspath.IsWithin(resolved, f.Repository) && !fspath.IsWithin(f.dir, resolved) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (f files) anyChanged(inputs config.Inputs) bool {
	return slices.ContainsFunc(f.read(inputs), func(path string) bool {
		resolved := fspath.Real(path)
		if own := f.installedByRevision(resolved); own != "" {
			return !sameContent(own, resolved)
		}
		return overlaps(path, f.Changed) || overlaps(resolved, f.Changed)
	})
}

// installedByRevision returns the revision's own version of a file that `init` or Terragrunt has put in place.
// It returns "" for any other.
func (f files) installedByRevision(path string) string {
	for _, dirs := range [][2]string{{f.dataDir, f.DataDir}, {f.Source, f.SourceCopy}} {
		if within, err := filepath.Rel(dirs[0], path); err == nil && filepath.IsLocal(within) {
			return filepath.Join(dirs[1], within)
		}
	}
	return ""
}

// unverifiable names each of the inputs that the revision was given as the work tree has it.
func (f files) unverifiable(inputs config.Inputs) []string {
	reasons := slices.Clone(inputs.Unverifiable)
	for _, path := range slices.Concat(inputs.Sources, f.read(inputs)) {
		switch relative, _ := filepath.Rel(f.dir, path); {
		case !f.isUntracked(path):
		case f.Source != "" && fspath.IsWithin(path, f.Source):
			reasons = append(reasons, filepath.Base(path)+" in Terragrunt's cache")
		default:
			reasons = append(reasons, filepath.ToSlash(relative))
		}
	}
	return reasons
}

func (f files) isUntracked(path string) bool {
	answer, isKnown := f.untracked[path]
	if !isKnown {
		resolved := fspath.Real(path)
		isInDataDir := fspath.IsWithin(resolved, f.dataDir)
		isOutside := !fspath.IsWithin(resolved, f.Repository) && f.installedByRevision(resolved) == ""
		answer = !isInDataDir && (isOutside || overlaps(resolved, f.Untracked))
		f.untracked[path] = answer
	}
	return answer
}

// overlaps reports whether a path is one of the others, holds one, or lies in one.
func overlaps(path string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		return fspath.IsWithin(path, other) || fspath.IsWithin(other, path)
	})
}

// sameContent is false for what cannot be read as a file.
func sameContent(a, b string) bool {
	first, firstErr := os.ReadFile(a)
	second, secondErr := os.ReadFile(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
