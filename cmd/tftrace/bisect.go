package main

import (
	"errors"
	"fmt"

	"github.com/tftrace/tftrace/internal/bisect"
	"github.com/tftrace/tftrace/internal/compose"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
)

var bisectCommand = command{
	name: "bisect",
	about: `Reruns the plan with several versions of a provider, and names the first that
brings a change. A list is tried whole; a range is searched by halves. It never
applies, takes no state lock, and leaves the folder as it is.

Usage:
  tftrace bisect PROVIDER --versions VERSIONS [flags] [-- PLAN ARGS]
`,
	examples: `  tftrace bisect hashicorp/tls --versions 4.1.0,4.2.0,4.2.1
  tftrace bisect aws --versions 5.80.0..6.2.0 -- -target=aws_db_instance.main
`,
	flags:    []string{"versions", "plugin-dir", "binary", "fail-on"},
	runsPlan: true,
	run:      searchVersions,
}

func searchVersions(call *invocation) error {
	if len(call.operands) != 1 || call.versions == "" {
		return errors.New("bisect needs one provider and its versions, as in `tftrace bisect hashicorp/tls --versions 4.1.0..4.2.1`")
	}
	runs, err := call.search()
	if err != nil {
		return err
	}
	report, err := compose.Bisection(evidence.Open(evidence.Handle(runs[0])).Bisection, call.report)
	if err != nil {
		return err
	}
	if err := call.writeReport(report); err != nil {
		return err
	}
	if !report.Bisection.Compared() {
		return errors.New("fewer than two versions could plan, so nothing was compared")
	}
	// What the baseline already plans counts against no version.
	var brought []document.Change
	for _, trial := range report.Bisection.Trials {
		if trial.Version == report.Bisection.FirstBad {
			brought = trial.Changes
		}
	}
	return call.checkFailOn(brought)
}

func (call *invocation) search() ([]parser.Run, error) {
	ctx, stop := interruptible()
	defer stop()
	progress := startProgress("Listing versions", unknownTotal)
	defer progress.finish()
	return bisect.Search(ctx, bisect.Options{
		Provider: call.operands[0], Versions: call.versions, PluginDir: call.pluginDir,
		Binary: call.binary, Args: call.planArgs, Stderr: progress, Logger: call.logger,
		Progress: func(version string, step, steps int) {
			progress.announce(fmt.Sprintf("Planning with %s (%d of %d)", version, step, steps))
		},
		Evidence: parser.Options{Logger: call.logger},
	})
}
