//go:build unix

package main

import (
	"embed"
	"io"
	"log"
	"os"
	"path/filepath"
)

//go:embed large/*.tf
var largeConfigurations embed.FS

// largeValue is a configuration in large/ whose variable "edited" changes values that are costly to compare.
type largeValue struct {
	name, description string
	changes           int
}

func init() {
	for _, input := range []largeValue{
		{name: "json-strings", description: "10 JSON strings of 36 KB", changes: 10},
		{name: "map", description: "map of 20,000 keys, 4,000 edited", changes: 1},
		{name: "yaml", description: "1.2 MB of YAML, indented anew", changes: 1},
	} {
		for _, format := range []string{"table", "markdown", "json"} {
			register(benchmark{
				name: "large/" + input.name + "/" + format, runs: 3, maxRatio: 10, prepare: input.againstGzip(format),
			})
		}
	}
}

// againstGzip takes the best compression as the measure of work that is about linear in the size of a file.
func (input largeValue) againstGzip(format string) func(workspace) (pairing, error) {
	return func(space workspace) (pairing, error) {
		dir, err := space.cached("large-"+input.name, func(dir string) error { return input.record(space, dir) })
		return pairing{
			input:        input.description,
			subject:      command{dir: dir, stdin: logFile, args: []string{space.tftrace(), "--format", format}},
			baseline:     command{dir: dir, stdin: logFile, args: []string{"gzip", "-9"}},
			baselineName: "gzip -9",
			changes:      input.changes,
		}, err
	}
}

// record applies the configuration, and keeps a recording of the plan that edits it.
func (input largeValue) record(space workspace, dir string) error {
	log.Printf("recording a plan: %s", input.description)
	source, err := largeConfigurations.ReadFile("large/" + input.name + ".tf")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), source, 0o644); err != nil {
		return err
	}
	if err := space.initialise(dir); err != nil {
		return err
	}
	if err := space.runTerraform(dir, "apply", "-auto-approve"); err != nil {
		return err
	}
	plan := space.terraform(dir)
	plan.args = []string{
		space.tftrace(), "plan", "--binary", plan.args[0], "--save", logFile, "--", "-var", "edited=true",
	}
	_, err = plan.run(io.Discard)
	return err
}
