package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// evidence is how a round's plan is captured.
type evidence string

const (
	recordings evidence = "recorded"
	traces     evidence = "traced"
)

// A reportCommand is one way to give a round's evidence to tftrace. It runs in the round's directory.
type reportCommand struct {
	name string
	args []string
	// uses is what the report must list as its evidence. Without it the command would test less than it claims.
	uses        []string
	provesNoise bool
}

func earlier(file string) string { return filepath.Join("..", historyDir, file) }

var reportCommands = map[evidence][]reportCommand{
	recordings: {
		{
			name: "two recordings", args: []string{earlier(recordingFile), recordingFile},
			uses: []string{"recording", "history"}, provesNoise: true,
		},
		{
			name: "apply log, recording", args: []string{earlier(applyLog), recordingFile},
			uses: []string{"recording", "history"},
		},
	},
	traces: {
		{name: "two traces", args: []string{earlier(traceLog), traceLog}, uses: []string{"protocol-data", "history"}},
		{
			name: "two traces, --plan",
			args: []string{"--plan", planJSON, "--previous-lock", earlier(lockFile), earlier(traceLog), traceLog},
			uses: []string{"protocol-data", "plan-json", "history"},
		},
		{
			name: "apply log, trace", args: []string{earlier(applyLog), traceLog},
			uses: []string{"protocol-data", "history"},
		},
	},
}

func (r reportCommand) commandLine() string { return "tftrace " + strings.Join(r.args, " ") }

type verdict string

const spurious verdict = "spurious"

var verdicts = []verdict{"real", "drift", "unknown", "knock-on", "suspect", spurious}

// withoutHistory lets the report ignore the earlier run, as it should when that run had another state.
func (r reportCommand) withoutHistory() reportCommand {
	r.uses = slices.DeleteFunc(slices.Clone(r.uses), func(kind string) bool { return kind == "history" })
	return r
}

// findings runs tftrace in dir, and returns the findings of the last plan by address.
func (r reportCommand) findings(w workdir, dir string) (map[string]finding, error) {
	w.dir = dir
	printed, err := w.report(r.args...)
	if err != nil {
		return nil, err
	}
	for _, kind := range r.uses {
		if !slices.Contains(printed.Evidence, kind) {
			return nil, fmt.Errorf("%s did not use its %s, only %q", r.commandLine(), kind, printed.Evidence)
		}
	}
	printed.Changes = slices.DeleteFunc(printed.Changes, func(f finding) bool { return f.Unit != "" })
	return printed.byAddress(), nil
}
