package parser

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
)

// This file finds the folder that a run was made in.

// findRootModule returns "" where no place has a lock file or a configuration.
func findRootModule(run *merged, options Options) string {
	// Several units' plans have no one folder.
	if run.log.Interleaved {
		return ""
	}
	places := rootModulePlaces(run, options)
	for _, isRoot := range []func(string) bool{holdsLock, holdsConfiguration} {
		if at := slices.IndexFunc(places, isRoot); at >= 0 {
			return places[at]
		}
	}
	return ""
}

// rootModulePlaces lists where the root module may be, likeliest first: by the unit and -chdir,
// from the log's folder and from the working directory.
func rootModulePlaces(run *merged, options Options) []string {
	routes := routesTo(run.Unit)
	if chdir := run.log.Chdir; chdir != "" && run.Unit == "" {
		// The log may have been saved within the folder, or be read from there.
		routes = append(routesTo(chdir), ".")
	}
	var places []string
	for _, route := range routes {
		if filepath.IsAbs(route) {
			places = append(places, route)
			continue
		}
		for _, start := range []string{filepath.Dir(run.log.LogPath), "."} {
			places = append(places, filepath.Join(options.resolve(start), route))
		}
	}
	return places
}

// maxRouteSteps bounds how much of a logged path is looked for.
const maxRouteSteps = 16

// routesTo returns a relative path as it is. An absolute one may be another machine's, so each end of it follows, longest first.
func routesTo(logged string) []string {
	logged = strings.ReplaceAll(logged, `\`, "/")
	hasDrive := len(logged) > 2 && logged[1:3] == ":/"
	if !strings.HasPrefix(logged, "/") && !hasDrive {
		return []string{filepath.FromSlash(logged)}
	}
	var routes []string
	// Opening a network path would contact whichever host the log names.
	if whole := filepath.FromSlash(logged); filepath.IsAbs(whole) && !strings.HasPrefix(logged, "//") {
		routes = append(routes, whole)
	}
	steps := strings.FieldsFunc(logged, func(c rune) bool { return c == '/' })
	for first := max(0, len(steps)-maxRouteSteps); first < len(steps); first++ {
		routes = append(routes, filepath.Join(steps[first:]...))
	}
	return routes
}

func holdsLock(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, config.LockFileName))
	return err == nil && info.Mode().IsRegular()
}

func holdsConfiguration(dir string) bool {
	// An unreadable folder holds nothing that could be used.
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		extension := filepath.Ext(strings.TrimSuffix(entry.Name(), ".json"))
		return extension == ".tf" || extension == ".tofu"
	})
}
