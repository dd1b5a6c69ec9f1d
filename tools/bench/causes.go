//go:build unix

package main

import (
	"fmt"
	"path/filepath"
)

// Ten times the changes may take little more than ten times as long to group and to lay out.
func init() {
	for _, format := range []string{"table", "comment"} {
		register(benchmark{name: "causes/" + format, runs: 3, maxRatio: 13, prepare: againstFewerChanges(format)})
	}
}

func againstFewerChanges(format string) func(workspace) (pairing, error) {
	const fewer = planChanges / 10
	return func(space workspace) (pairing, error) {
		var commands []command
		for _, changes := range []int{planChanges, fewer} {
			dir, err := space.planJSON(changes)
			if err != nil {
				return pairing{}, err
			}
			args := []string{space.tftrace(), "--format", format, filepath.Join(dir, planFile)}
			commands = append(commands, command{dir: dir, args: args})
		}
		return pairing{
			input:        fmt.Sprintf("%d changes, as a %s", planChanges, format),
			subject:      commands[0],
			baseline:     commands[1],
			baselineName: fmt.Sprintf("tftrace on %d changes", fewer),
			changes:      planChanges,
		}, nil
	}
}
