//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func init() {
	register(
		benchmark{name: "base/edit", runs: 3, maxRatio: 2.2, prepare: pullRequest("1.0.0")},
		benchmark{name: "base/upgrade", runs: 3, maxRatio: 3.3, prepare: pullRequest("1.1.0")},
	)
}

// pullRequest commits the project, and then edits it and moves it to a release of the providers.
func pullRequest(release string) func(workspace) (pairing, error) {
	return func(space workspace) (pairing, error) {
		const instances = 1000
		// The lock file in its commit goes stale when the providers are built again.
		name := "pull-request-" + release
		if err := os.RemoveAll(space.path(name)); err != nil {
			return pairing{}, err
		}
		dir, err := space.cached(name, func(dir string) error {
			return space.createPullRequest(dir, instances, release)
		})
		baseline := space.terraform(dir, "plan")
		subject := baseline
		subject.args = []string{space.tftrace(), "plan", "--binary", baseline.args[0], "--base", "HEAD"}
		return pairing{
			input:   fmt.Sprintf("%d instances", instances),
			subject: subject, baseline: baseline, baselineName: "terraform plan",
			changes: instances / changeEvery,
		}, err
	}
}

func (w workspace) createPullRequest(dir string, instances int, release string) error {
	if err := w.createProject(dir, instances/2); err != nil {
		return err
	}
	if err := commit(dir); err != nil {
		return err
	}
	// Half of the changes become edits. The base plans the others too.
	edited := strings.NewReplacer("1.0.0", release, "? 4 :", "? 5 :").Replace(string(configuration))
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(edited), 0o644); err != nil {
		return err
	}
	return w.initialise(dir)
}
