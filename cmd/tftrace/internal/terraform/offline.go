package terraform

import (
	"bytes"
	"cmp"
	"context"
	"errors"
)

// OfflinePlan is the plan of a folder of tftrace's own, which takes nothing from the user's environment.
type OfflinePlan struct {
	// Dir gets a .terraform, a lock file and a plan file.
	Dir string
	// PluginDir is the local mirror that holds the providers.
	PluginDir string
	// Env is the whole environment.
	Env []string
}

// PlanOffline runs `init` and `plan -refresh=false`, and returns the plan as `show -json` prints it.
func (f *Folder) PlanOffline(ctx context.Context, plan OfflinePlan) ([]byte, error) {
	const planFile = "offline.tfplan"
	var stdout, stderr bytes.Buffer
	for _, args := range [][]string{
		{"init", "-input=false", "-no-color", "-plugin-dir=" + plan.PluginDir},
		{"plan", "-input=false", "-no-color", "-refresh=false", "-out=" + planFile},
		{"show", "-json", "-no-color", planFile},
	} {
		stdout.Reset()
		stderr.Reset()
		command := interruptibleCommand(ctx, f.Binary, args...)
		command.Dir, command.Env = plan.Dir, plan.Env
		command.Stdout, command.Stderr = &stdout, &stderr
		if err := command.Run(); err != nil {
			return nil, errors.New(cmp.Or(firstError(stderr.String()), err.Error()))
		}
	}
	return stdout.Bytes(), nil
}
