//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const terragruntVersion = "1.0.6"

func init() { register(benchmark{name: "run", runs: 3, maxRatio: 1.2, prepare: againstTerragrunt}) }

func againstTerragrunt(space workspace) (pairing, error) {
	const units, instances = 20, 20
	dir, err := space.cached(fmt.Sprintf("units-%d-%d", units, instances), func(dir string) error {
		for i := range units {
			if err := space.createUnit(filepath.Join(dir, fmt.Sprint("unit-", i)), instances); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return pairing{}, err
	}
	terraform := space.terraform(dir)
	terragrunt := filepath.Join(space.tools, "terragrunt-"+terragruntVersion, "bin", "terragrunt")
	// Terragrunt would prefer a tofu that it found.
	path := strings.Join([]string{filepath.Dir(terraform.args[0]), "/usr/bin", "/bin"}, ":")
	env := append(terraform.env, "PATH="+path, "TF_CLI_ARGS_init=-plugin-dir="+filepath.Join(space.tools, "quirk", "plugins"))
	baseline := command{dir: dir, env: env, args: []string{terragrunt, "run", "--all", "--non-interactive", "plan"}}
	subject := baseline
	subject.args = slices.Concat([]string{space.tftrace(), "run", "--"}, baseline.args)

	// The lock files are stale once the providers are built again. The first plan initialises the units, and is not measured.
	for _, stale := range []string{lockFile, ".terragrunt-cache"} {
		paths, _ := filepath.Glob(filepath.Join(dir, "*", stale))
		for _, path := range paths {
			if err := os.RemoveAll(path); err != nil {
				return pairing{}, err
			}
		}
	}
	_, err = baseline.run(io.Discard)
	return pairing{
		input:   fmt.Sprintf("%d units of %d instances", units, instances),
		subject: subject, baseline: baseline, baselineName: "terragrunt run --all plan",
		changes: units * instances / changeEvery,
	}, err
}

// createUnit leaves the state beside the configuration, from where Terragrunt copies both.
func (w workspace) createUnit(dir string, instances int) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	if err := w.createProject(dir, instances/2); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "terragrunt.hcl"), nil, 0o644)
}
