package terraform

import (
	"context"
	"errors"
	"strings"
)

// InstallModules brings the data directory's modules in line with the configuration. Unlike `init`, it leaves the
// backend alone.
func (w *WorkingDir) InstallModules(ctx context.Context) error {
	// A module's source may depend on a variable, but the versions that do not allow that refuse the arguments.
	_, err := w.runWithVars(ctx, "get", "-no-color")
	failure, ran := errors.AsType[*RunError](err)
	if ran && strings.Contains(failure.Stderr, "flag provided but not defined") {
		_, err = w.Run(ctx, "get", "-no-color")
	}
	return err
}

// Registry is the host of a provider whose source names none.
func (w *WorkingDir) Registry() string { return defaultRegistry(w.OpenTofu()) }

// NamedStates returns the files that the local backend's path and -state name, if they do.
func (w *WorkingDir) NamedStates() []string {
	var paths []string
	for _, path := range []string{w.Args.State, w.backend().Get("config.path").Str} {
		if path != "" {
			paths = append(paths, absolute(w.Dir, path))
		}
	}
	return paths
}
