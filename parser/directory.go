package parser

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file finds the directory that a run was made in.

// findRootModule returns "" where no place has a lock file or a configuration.
func findRootModule(run *merged, options Options) string {
	// Several units' plans have no one directory.
	if run.log.Interleaved {
		return ""
	}
	places := rootModuleCandidates(run, options)
	for _, isRoot := range []func(string) bool{holdsLock, holdsConfiguration} {
		if at := slices.IndexFunc(places, isRoot); at >= 0 {
			return places[at]
		}
	}
	return ""
}

// locate notes the run's directory. One in Terragrunt's cache stands for its unit.
func (m *merged) locate(dir string) {
	m.Dir = dir
	if absolute, err := filepath.Abs(dir); dir != "" && err == nil {
		if unit := config.UnitOf(absolute); unit != "" {
			m.Dir, m.Cache = unit, absolute
		}
	}
	m.Terragrunt = m.log.Terragrunt || (m.Dir != "" && config.IsUnit(m.Dir))
}

// rootModuleCandidates lists where the root module may be, likeliest first: by the unit and -chdir,
// from the log's directory and from the working directory.
func rootModuleCandidates(run *merged, options Options) []string {
	paths := pathSuffixes(run.Unit)
	if dir, _ := run.SplitUnit(); dir != run.Unit {
		paths = append(paths, pathSuffixes(dir)...)
	}
	if chdir := run.log.Chdir; chdir != "" && run.Unit == "" {
		// The log may have been saved within the directory, or be read from there.
		paths = append(pathSuffixes(chdir), ".")
	}
	var places []string
	for _, relative := range paths {
		if filepath.IsAbs(relative) {
			places = append(places, relative)
			continue
		}
		for _, start := range []string{filepath.Dir(run.log.LogPath), "."} {
			places = append(places, filepath.Join(options.resolve(start), relative))
		}
	}
	return places
}

// maxSuffixSteps bounds how much of a logged path is looked for.
const maxSuffixSteps = 16

// pathSuffixes returns a relative path as it is. An absolute one may be another machine's, so each end of it follows,
// longest first.
func pathSuffixes(logged string) []string {
	logged = strings.ReplaceAll(logged, `\`, "/")
	hasDrive := len(logged) > 2 && logged[1:3] == ":/"
	if !strings.HasPrefix(logged, "/") && !hasDrive {
		return []string{filepath.FromSlash(logged)}
	}
	var paths []string
	// Opening a network path would contact whichever host the log names.
	if whole := filepath.FromSlash(logged); filepath.IsAbs(whole) && !strings.HasPrefix(logged, "//") {
		paths = append(paths, whole)
	}
	steps := strings.FieldsFunc(logged, func(c rune) bool { return c == '/' })
	for first := max(0, len(steps)-maxSuffixSteps); first < len(steps); first++ {
		paths = append(paths, filepath.Join(steps[first:]...))
	}
	return paths
}

func holdsLock(dir string) bool { return fspath.IsRegular(filepath.Join(dir, config.LockFileName)) }

func holdsConfiguration(dir string) bool {
	if config.IsUnit(dir) {
		return true
	}
	// An unreadable directory holds nothing that could be used.
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json"))
		return extension == ".tf" || extension == ".tofu"
	})
}
