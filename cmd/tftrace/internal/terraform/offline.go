package terraform

import (
	"cmp"
	"context"
)

// OfflinePlan is the plan of a directory of tftrace's own, which takes nothing from the user's environment.
type OfflinePlan struct {
	// Dir gets a .terraform, a lock file and a plan file.
	Dir string
	// PluginDir is the local mirror that holds the providers.
	PluginDir string
	// Env is the whole environment.
	Env []string
}

// PlanOffline runs `init` and `plan -refresh=false`, and returns the plan as `show -json` prints it.
func (w *WorkingDir) PlanOffline(ctx context.Context, plan OfflinePlan) ([]byte, error) {
	const planFile = "offline.tfplan"
	// A version manager cannot work without the user's environment.
	offline := Invocation{Binary: cmp.Or(w.identity().executable, w.Binary), Cwd: plan.Dir, Env: plan.Env}
	if _, err := offline.Run(ctx, "init", "-input=false", "-no-color", "-plugin-dir="+plan.PluginDir); err != nil {
		return nil, err
	}
	if _, err := offline.Run(ctx, "plan", "-input=false", "-no-color", "-refresh=false", "-out="+planFile); err != nil {
		return nil, err
	}
	return offline.ShowPlan(ctx, planFile)
}
