package experiment

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/mattn/go-shellwords"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// This file says how to plan in a mirror.

// Args returns the user's arguments as they apply to the mirror. The plan takes no lock, and writes no file of the user's.
func (m *Mirror) Args() []string {
	given := allArguments(m.folder)
	for _, name := range []string{"out", "generate-config-out"} {
		_, given = terraform.CutOption(given, name)
	}
	args := []string{"-chdir=" + m.Dir}
	for len(given) > 0 {
		file, width := terraform.Option(given, "var-file")
		if filepath.IsAbs(file) && isWithin(physical(file), repositoryOf(m.original)) {
			args = append(args, "-var-file="+m.path(physical(file)))
		} else {
			width = max(width, 1)
			args = append(args, given[:width]...)
		}
		given = given[width:]
	}
	// The recorder sees an -out in the user's environment, and leaves it to that to save the plan which it reads.
	if terraform.HasOption(nil, "out") && !m.folder.MayRunRemotely() {
		args = append(args, "-out="+filepath.Join(m.Root, "tftrace.tfplan"))
	}
	return append(args, "-lock=false")
}

// Env returns the variables that a plan with Args needs on top of the user's.
func (m *Mirror) Env() []string {
	env := []string{"TF_CLI_ARGS=", "TF_CLI_ARGS_plan="}
	// A relative one leads into the mirror as it is, and is part of each installed module's path.module.
	if filepath.IsAbs(os.Getenv("TF_DATA_DIR")) {
		env = append(env, "TF_DATA_DIR="+m.DataDir)
	}
	return env
}

// Place is Env with the mirror's counterpart of the working directory, so that path.cwd leads to the mirror's files.
func (m *Mirror) Place() terraform.Place {
	here := m.path(physical("."))
	if _, err := os.Stat(here); err != nil {
		here = ""
	}
	return terraform.Place{Dir: here, Env: m.Env()}
}

// allArguments returns the plan's arguments with those from the environment, in the order that Terraform joins them.
func allArguments(folder *terraform.Folder) []string {
	// Terraform splits them with the same library, and refuses to run if that fails.
	forPlan, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS_plan"))
	forAll, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS"))
	return slices.Concat(forPlan, forAll, folder.Args)
}
