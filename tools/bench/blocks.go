//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

func init() {
	register(
		benchmark{name: "blocks/plan", runs: 3, maxRatio: 1.3, prepare: manyBlocks()},
		benchmark{name: "blocks/base", runs: 3, maxRatio: 2.2, prepare: manyBlocks("--base", "HEAD")},
	)
}

// manyBlocks plans one file in which every block changes. Core parses the whole file again for each warning about it.
func manyBlocks(flags ...string) func(workspace) (pairing, error) {
	return func(space workspace) (pairing, error) {
		const blocks, name = 2000, "blocks"
		// The lock file in its commit goes stale when the providers are built again.
		if err := os.RemoveAll(space.path(name)); err != nil {
			return pairing{}, err
		}
		dir, err := space.cached(name, func(dir string) error { return space.createBlocks(dir, blocks) })
		baseline := space.terraform(dir, "plan")
		subject := baseline
		subject.args = append([]string{space.tftrace(), "plan", "--binary", baseline.args[0]}, flags...)
		return pairing{
			input:   fmt.Sprintf("%d new blocks in one file", blocks),
			subject: subject, baseline: baseline, baselineName: "terraform plan",
			changes: blocks,
		}, err
	}
}

func (w workspace) createBlocks(dir string, blocks int) error {
	providers, _, _ := bytes.Cut(configuration, []byte("variable "))
	file := bytes.Clone(providers)
	for i := range blocks {
		file = fmt.Appendf(file, "resource \"quirk_thing\" \"r%d\" {\n  name = %q\n}\n", i, thingName(i))
	}
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), file, 0o644); err != nil {
		return err
	}
	if err := w.initialise(dir); err != nil {
		return err
	}
	return commit(dir)
}

// commit makes a repository of a project.
func commit(dir string) error { return commitPaths(dir, "main.tf", lockFile) }

func commitPaths(dir string, paths ...string) error {
	for _, args := range [][]string{
		{"git", "init"},
		append([]string{"git", "add", "--force"}, paths...),
		{"git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "--message=base"},
	} {
		if _, err := (command{dir: dir, args: args}).run(io.Discard); err != nil {
			return err
		}
	}
	return nil
}
