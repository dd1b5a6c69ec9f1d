package base

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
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
	return files{checkout, planner.RealPath(work.Dir), planner.RealPath(work.DataDir), map[string]bool{}}
}

// read returns the files and directories whose content the inputs have.
func (f files) read(inputs config.Inputs) []string {
	paths := slices.Clone(inputs.Files)
	for _, path := range inputs.MaybeFiles {
		// "/bin/sh" and "." are no part of anybody's change.
		resolved := planner.RealPath(path)
		if planner.IsWithin(resolved, f.Repository) && !planner.IsWithin(f.dir, resolved) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (f files) anyChanged(inputs config.Inputs) bool {
	return slices.ContainsFunc(f.read(inputs), func(path string) bool {
		resolved := planner.RealPath(path)
		if !planner.IsWithin(resolved, f.dataDir) {
			return overlaps(path, f.Changed) || overlaps(resolved, f.Changed)
		}
		// The revision has installed its own version of the module.
		inDataDir, _ := filepath.Rel(f.dataDir, resolved)
		return !sameContent(filepath.Join(f.DataDir, inDataDir), resolved)
	})
}

// unverifiable names each of the inputs that the revision was given as the work tree has it.
func (f files) unverifiable(inputs config.Inputs) []string {
	reasons := slices.Clone(inputs.Unverifiable)
	for _, path := range slices.Concat(inputs.Sources, f.read(inputs)) {
		if f.isUntracked(path) {
			relative, _ := filepath.Rel(f.dir, path)
			reasons = append(reasons, filepath.ToSlash(relative))
		}
	}
	return reasons
}

func (f files) isUntracked(path string) bool {
	answer, isKnown := f.untracked[path]
	if !isKnown {
		resolved := planner.RealPath(path)
		isInstalled := planner.IsWithin(resolved, f.dataDir)
		answer = !isInstalled && (!planner.IsWithin(resolved, f.Repository) || overlaps(resolved, f.Untracked))
		f.untracked[path] = answer
	}
	return answer
}

// overlaps reports whether a path is one of the others, holds one, or lies in one.
func overlaps(path string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool {
		return planner.IsWithin(path, other) || planner.IsWithin(other, path)
	})
}

// sameContent is false for what cannot be read as a file.
func sameContent(a, b string) bool {
	first, firstErr := os.ReadFile(a)
	second, secondErr := os.ReadFile(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
