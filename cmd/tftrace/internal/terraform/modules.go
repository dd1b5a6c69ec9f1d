package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
)

// InstallModules brings the data directory's modules in line with the configuration. Unlike `init`, it leaves the backend alone.
func (f *Folder) InstallModules(ctx context.Context) error {
	var variables []string
	for i := range f.Args {
		for _, name := range []string{"var", "var-file"} {
			if value, width := Option(f.Args[i:], name); width > 0 {
				variables = append(variables, "-"+name+"="+value)
			}
		}
	}
	// A module's source may depend on a variable, but the versions that do not allow that refuse the arguments.
	stderr, err := f.get(ctx, variables)
	if err != nil && bytes.Contains(stderr, []byte("flag provided but not defined")) {
		stderr, err = f.get(ctx, nil)
	}
	if err != nil {
		return errors.New(cmp.Or(firstError(string(stderr)), err.Error()))
	}
	return nil
}

func (f *Folder) get(ctx context.Context, args []string) ([]byte, error) {
	command := f.Subcommand(ctx, slices.Concat([]string{"get", "-no-color"}, args)...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	err := command.Run()
	return stderr.Bytes(), err
}

// Registry is the host of a provider whose source names none.
func (f *Folder) Registry() string { return defaultRegistry(f.OpenTofu()) }

// NamedStates returns the files that the local backend's path and -state name, if they do.
func (f *Folder) NamedStates() []string {
	given, _ := CutOption(f.Args, "state")
	var paths []string
	for _, path := range []string{given, f.backend().Get("config.path").Str} {
		if path == "" {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(f.Dir, path)
		}
		paths = append(paths, path)
	}
	return paths
}
