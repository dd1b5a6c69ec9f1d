package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

// standardStream names standard input as a FILE, and standard output as --output.
const standardStream = "-"

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// readLogs parses the named files, or standard input.
func (call *invocation) readLogs(paths []string) ([]parser.Run, error) {
	if len(paths) == 0 {
		if isTerminal(os.Stdin) {
			call.usage(os.Stderr)
			return nil, errors.New("no log to read: name a log or a plan, pipe one in, or run `tftrace plan`")
		}
		paths = []string{standardStream}
	}
	var logs []parser.Log
	total, sized := int64(0), true
	for _, path := range paths {
		file, log := os.Stdin, parser.Log{}
		if path != standardStream {
			var err error
			file, err = os.Open(path)
			if err != nil {
				return nil, fmt.Errorf("cannot read the log: %w", err)
			}
			defer file.Close()
			log.Path = path
		}
		info, err := file.Stat()
		if err != nil {
			return nil, fmt.Errorf("cannot read the log: %w", err)
		}
		if info.IsDir() {
			return nil, fmt.Errorf("%s is a directory, not a log; to plan in it, run `tftrace plan -- -chdir=%[1]s`",
				path)
		}
		log.Reader = file
		logs = append(logs, log)
		total += info.Size()
		sized = sized && info.Mode().IsRegular()
	}
	if !sized || total == 0 {
		total = unknownTotal
	}
	progress := startProgress("Reading", total)
	defer progress.finish()
	for i := range logs {
		logs[i].Reader = progress.counting(logs[i].Reader)
	}
	runs, err := call.parse(logs...)
	call.secrets = call.variableSecrets(runs)
	return runs, err
}

// variableSecrets returns the values of the sensitive variables that the logs name, by the declarations in each run's
// root module and in the working directory. Where a directory is not the log's, more is redacted, never less.
func (call *invocation) variableSecrets(runs []parser.Run) []string {
	var secrets []string
	for _, run := range runs {
		opened := evidence.Open(evidence.Handle(run))
		logged := call.terraform
		logged.Args.Vars = slices.Clone(logged.Args.Vars)
		for _, option := range opened.VariableOptions {
			// Opening a network path would contact whichever host the log names.
			isOnNetwork := strings.HasPrefix(strings.ReplaceAll(option.File, `\`, "/"), "//")
			if option.File != "" && !isOnNetwork {
				logged.Args.Vars = append(logged.Args.Vars, terraform.VarOption{File: option.File})
			}
		}
		for name, assigned := range opened.Variables {
			logged.Args.Vars = append(logged.Args.Vars, terraform.VarOption{Assignment: name + "=" + assigned})
		}
		secrets = append(secrets, logged.Secrets()...)
		if opened.Dir != "" && opened.Dir != "." {
			logged.Args.Chdir = opened.Dir
			secrets = append(secrets, logged.Secrets()...)
		}
	}
	slices.Sort(secrets)
	return slices.Compact(secrets)
}

func (call *invocation) parse(logs ...parser.Log) ([]parser.Run, error) {
	options := call.evidence
	options.Logger = call.logger
	runs, err := parser.Parse(options, logs...)
	if err != nil {
		return nil, redact.Unreadable(err)
	}
	return runs, nil
}

// withSecrets adds the secrets that only the directory and the environment show, before a report is made of the runs.
func (call *invocation) withSecrets(runs []parser.Run) []parser.Run {
	secrets := slices.Concat(call.secrets, redact.InEnvironment(call.terraform.Env))
	added := make([]parser.Run, len(runs))
	for i, run := range runs {
		added[i] = run.WithSecrets(secrets...)
	}
	return added
}
