package terraform

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// The variables that name the program that Terragrunt runs. 0.73 brought the first, and began to warn of the second.
const (
	terragruntVariable    = "TG_TF_PATH"
	oldTerragruntVariable = "TERRAGRUNT_TFPATH"
)

// UnitOf returns the unit for which a Terragrunt that was started in cwd runs Terraform in dir, or "".
func UnitOf(dir, cwd string) string {
	return config.UnitOf(dir, cwd, cmp.Or(fspath.RepositoryOf(cwd), filepath.Dir(cwd)))
}

// hasOldTerragrunt asks the command, if it is Terragrunt, or else the one on PATH, whether it is older than 0.73.
func (i Invocation) hasOldTerragrunt(command string) bool {
	if !strings.HasPrefix(filepath.Base(command), "terragrunt") {
		command = "terragrunt"
	}
	program, err := i.lookPath(command)
	if err != nil {
		return false
	}
	ask := exec.Command(program, "--version")
	ask.Dir, ask.Env = i.Cwd, i.WithoutStepOutputs().Env
	said, _ := ask.Output()
	_, rest, _ := strings.Cut(string(said), "terragrunt version ")
	name, _, _ := strings.Cut(rest, "\n")
	release, err := version.NewVersion(strings.TrimSpace(name))
	// A build without a version may be either, and a warning is the lesser harm.
	return err != nil || release.Core().LessThan(version.Must(version.NewVersion("0.73")))
}
