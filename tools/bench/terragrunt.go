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

func init() {
	register(
		benchmark{name: "run", runs: 3, maxRatio: 1.2, prepare: againstTerragrunt(20, "run", "--")},
		benchmark{name: "plan-all/alone", runs: 3, maxRatio: 1.2, prepare: againstTerragrunt(20, "plan", "--all")},
		benchmark{
			name: "plan-all/base", runs: 3, maxRatio: 2.4,
			prepare: againstTerragrunt(20, "plan", "--all", "--base", "HEAD"),
		},
	)
}

// againstTerragrunt takes the arguments of tftrace. If they end in --, Terragrunt's command follows.
func againstTerragrunt(units int, args ...string) func(workspace) (pairing, error) {
	return func(space workspace) (pairing, error) { return space.prepareUnits(units, args) }
}

func (w workspace) prepareUnits(units int, args []string) (pairing, error) {
	const instances = 20
	dir, err := w.cached(fmt.Sprintf("units-%d-%d", units, instances), func(dir string) error {
		for i := range units {
			if err := w.createUnit(filepath.Join(dir, fmt.Sprint("unit-", i)), instances); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return pairing{}, err
	}
	terraform := w.terraform(dir)
	terragrunt := filepath.Join(w.tools, "terragrunt-"+terragruntVersion, "bin", "terragrunt")
	// Terragrunt would prefer a tofu that it found.
	path := strings.Join([]string{filepath.Dir(terraform.args[0]), filepath.Dir(terragrunt), "/usr/bin", "/bin"}, ":")
	env := append(terraform.env, "PATH="+path,
		"TF_CLI_ARGS_init=-plugin-dir="+filepath.Join(w.tools, "quirk", "plugins"))
	baseline := command{dir: dir, env: env, args: []string{terragrunt, "run", "--all", "--non-interactive", "plan"}}
	subject := baseline
	subject.args = slices.Concat([]string{w.tftrace()}, args)
	if args[len(args)-1] == "--" {
		subject.args = append(subject.args, baseline.args...)
	}

	// The lock files are stale once the providers are built again. The first plan initialises the units, unmeasured.
	for _, stale := range []string{lockFile, ".terragrunt-cache"} {
		paths, _ := filepath.Glob(filepath.Join(dir, "*", stale))
		for _, path := range paths {
			if err := os.RemoveAll(path); err != nil {
				return pairing{}, err
			}
		}
	}
	if _, err = baseline.run(io.Discard); err == nil {
		err = commitUnits(dir)
	}
	return pairing{
		input:   fmt.Sprintf("%d units of %d instances", units, instances),
		subject: subject, baseline: baseline, baselineName: "terragrunt run --all plan",
		changes: units * instances / changeEvery,
	}, err
}

// commitUnits starts the repository anew, since the lock files in an old commit are stale too.
func commitUnits(dir string) error {
	if err := os.RemoveAll(filepath.Join(dir, ".git")); err != nil {
		return err
	}
	return commitPaths(dir, ":(glob)*/main.tf", ":(glob)*/terragrunt.hcl", ":(glob)*/"+lockFile)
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
