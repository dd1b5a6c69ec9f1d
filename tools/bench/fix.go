//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

const fixes = 20

func init() {
	register(
		benchmark{name: "fix/alone", runs: 5, maxRatio: 4, prepare: twentyFixesAmong(0)},
		benchmark{name: "fix/among", runs: 3, maxRatio: 4, prepare: twentyFixesAmong(200)},
	)
}

const fixProviders = `terraform {
  required_providers {
    quirk = { source = "example.com/tftrace/quirk", version = "1.0.0" }
  }
}

provider "quirk" {
  folder = "remote"
}
`

// twentyFixesAmong has twenty literals that the API normalises, beside a number of instances that do not change.
func twentyFixesAmong(steady int) func(workspace) (pairing, error) {
	return func(space workspace) (pairing, error) {
		dir, err := space.cached(fmt.Sprintf("fix-%d", steady), func(dir string) error {
			return createNoise(space, dir, steady)
		})
		if err != nil {
			return pairing{}, err
		}
		if err := space.initialise(dir); err != nil {
			return pairing{}, err
		}
		baseline := space.terraform(dir, "plan")
		subject := baseline
		subject.args = []string{space.tftrace(), "fix", "--unedited", "--binary", baseline.args[0]}
		// A patch that lacks a fix may have come cheaply.
		var patch strings.Builder
		if _, err := subject.run(&patch); err != nil {
			return pairing{}, err
		}
		if made := strings.Count(patch.String(), "\n+  ttl"); made != fixes {
			return pairing{}, fmt.Errorf("the patch has %d fixes of %d", made, fixes)
		}
		return pairing{
			input:   fmt.Sprintf("%d fixes in %d instances", fixes, fixes+steady),
			subject: subject, baseline: baseline, baselineName: "terraform plan", changes: fixes,
		}, nil
	}
}

func createNoise(space workspace, dir string, steady int) error {
	text := fixProviders
	text += fmt.Sprintf("\nresource \"quirk_thing\" \"steady\" {\n  count = %d\n  name  = \"thing-${count.index}\"\n}\n", steady)
	for hours := 1; hours <= fixes; hours++ {
		text += fmt.Sprintf("\nresource \"quirk_setting\" \"s%[1]d\" {\n  name = \"s%[1]d\"\n  ttl  = \"%[1]dh\"\n}\n",
			hours)
	}
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o644); err != nil {
		return err
	}
	// fix copies the repository around its directory, which would otherwise be this one with all its tools.
	if _, err := (command{dir: dir, args: []string{"git", "init"}}).run(io.Discard); err != nil {
		return err
	}
	if err := space.initialise(dir); err != nil {
		return err
	}
	return space.runTerraform(dir, "apply", "-auto-approve")
}
