package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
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
			return nil, fmt.Errorf("%s is a folder, not a log; to plan in it, run `tftrace plan -- -chdir=%[1]s`", path)
		}
		log.Reader = file
		log, err = call.decodeSavedPlan(log)
		if err != nil {
			return nil, err
		}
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
	call.secrets = call.folderSecrets(runs)
	return runs, err
}

// folderSecrets takes the working directory for the one that the logs were made in. If it is not, more is withheld, never less.
func (call *invocation) folderSecrets(runs []parser.Run) []string {
	logged := call.terraform
	for _, run := range runs {
		for name, assigned := range run.Variables() {
			logged.Args.Vars = append(slices.Clip(logged.Args.Vars), terraform.VarOption{Assignment: name + "=" + assigned})
		}
	}
	return logged.Secrets()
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

// withSecrets tells the runs of the secrets that only the folder shows, before a report is made of them.
func (call *invocation) withSecrets(runs []parser.Run) []parser.Run {
	told := make([]parser.Run, len(runs))
	for i, run := range runs {
		told[i] = run.WithSecrets(call.secrets...)
	}
	return told
}
