package main

import (
	"fmt"
	"os"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// openHistory opens the logs that are named before the --. The caller must call closeAll, even on an error.
func (call *invocation) openHistory() (history []parser.Log, closeAll func(), err error) {
	var files []*os.File
	closeAll = func() {
		for _, file := range files {
			file.Close()
		}
	}
	for _, path := range call.operands {
		if path == standardStream {
			history = append(history, parser.Log{Reader: os.Stdin})
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, closeAll, fmt.Errorf("cannot read the history: %w\nTerraform's own arguments go after --", err)
		}
		files = append(files, file)
		if info, err := file.Stat(); err == nil && info.IsDir() {
			return nil, closeAll,
				fmt.Errorf("%s is a directory, not a log; to plan in it, end with `-- -chdir=%[1]s`", path)
		}
		history = append(history, parser.Log{Reader: file, Path: path})
	}
	return history, closeAll, nil
}

// knownChanges returns the changes of a plan that the baseline has.
func (call *invocation) knownChanges(runs []parser.Run) (map[evidence.Key]bool, error) {
	if call.report.Baseline == nil {
		return nil, nil
	}
	built, err := report.Build(call.withSecrets(runs), call.report)
	if err != nil {
		return nil, err
	}
	known := map[evidence.Key]bool{}
	for _, finding := range built.Findings() {
		known[evidence.Key{Address: address.Instance(finding.Address), Deposed: finding.Deposed}] = finding.Known
	}
	return known, nil
}
