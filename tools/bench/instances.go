//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

func init() {
	register(
		benchmark{name: "text", runs: 7, maxRatio: 1.3, maxRSS: 64 * megabyte, prepare: againstGrep(textLog)},
		benchmark{name: "json", runs: 7, maxRatio: 1.5, prepare: againstGrep(jsonLog)},
		benchmark{name: "dumps", runs: 5, maxRatio: 2, prepare: againstCat},
		benchmark{name: "scaling", runs: 5, maxRatio: 11, prepare: againstATenth},
		benchmark{name: "plan", runs: 3, maxRatio: 1.3, prepare: againstTerraform},
	)
}

// readLog is the part of a pairing that has tftrace read a recorded log.
func readLog(space workspace, instances int, form logForm) (pairing, error) {
	dir, err := space.recording(instances, form)
	if err != nil {
		return pairing{}, err
	}
	info, err := os.Stat(filepath.Join(dir, logFile))
	if err != nil {
		return pairing{}, err
	}
	return pairing{
		input:   fmt.Sprintf("%d instances, %d MB %s", instances, info.Size()/megabyte, form.description),
		subject: command{dir: dir, stdin: logFile, args: []string{space.tftrace()}},
		changes: instances / changeEvery,
	}, nil
}

func againstGrep(form logForm) func(workspace) (pairing, error) {
	return func(space workspace) (pairing, error) {
		pair, err := readLog(space, 3000, form)
		pair.baselineName = "grep -c"
		pair.baseline = grepIn(pair.subject.dir)
		return pair, err
	}
}

func grepIn(dir string) command {
	return command{dir: dir, stdin: logFile, args: []string{"grep", "-c", "PlanResourceChange"}}
}

func againstCat(space workspace) (pairing, error) {
	pair, err := readLog(space, 3000, logWithDumps)
	pair.baselineName = "cat"
	// The names are too many for one command line.
	pair.baseline = command{dir: pair.subject.dir, stdin: fileList, args: []string{"xargs", "cat"}}
	return pair, err
}

// againstATenth uses dump files, because matching them to addresses is the step that could be quadratic.
func againstATenth(space workspace) (pairing, error) {
	pair, largeErr := readLog(space, 3000, logWithDumps)
	small, smallErr := readLog(space, 300, logWithDumps)
	pair.baselineName, pair.baseline = "tftrace on 300", small.subject
	return pair, errors.Join(largeErr, smallErr)
}

func againstTerraform(space workspace) (pairing, error) {
	const instances = 1000
	dir, err := space.project(instances)
	baseline := space.terraform(dir, "plan")
	subject := baseline
	subject.args = []string{space.tftrace(), "plan", "--binary", baseline.args[0]}
	return pairing{
		input:   fmt.Sprintf("%d instances", instances),
		subject: subject, baseline: baseline, baselineName: "terraform plan",
		changes: instances / changeEvery,
	}, err
}
