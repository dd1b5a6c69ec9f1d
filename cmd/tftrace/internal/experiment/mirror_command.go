package experiment

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// This file says how to plan in a mirror.

// Invocation returns the user's plan as it applies to the mirror. It takes no lock, and writes no file of the user's.
func (m *Mirror) Invocation() terraform.Invocation {
	plan := m.folder.Invocation
	plan.Args = plan.Args.Without("generate-config-out").With("-lock=false")
	plan.Args.Chdir, plan.Args.Out = m.Dir, ""
	plan.Args.Vars = slices.Clone(plan.Args.Vars)
	for i, variable := range plan.Args.Vars {
		if file := variable.File; filepath.IsAbs(file) && isWithin(physical(file), repositoryOf(m.original)) {
			plan.Args.Vars[i].File = m.path(physical(file))
		}
	}
	// A relative one leads into the mirror as it is, and is part of each installed module's path.module.
	if filepath.IsAbs(plan.Env.Get("TF_DATA_DIR")) {
		plan.Env = plan.Env.With("TF_DATA_DIR=" + m.DataDir)
	}
	// path.cwd leads to the mirror's files.
	here := m.path(physical(plan.Cwd))
	if _, err := os.Stat(here); err == nil {
		plan.Cwd = here
	}
	return plan
}
