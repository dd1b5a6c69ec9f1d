package main

import (
	"errors"
	"io"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/internal/evidence"
)

func init() { register(runCommand) }

var runCommand = command{
	name:     "run",
	synopsis: "tftrace run [flags] -- COMMAND...      record the plans that a command runs",
	position: 25,
	about: `Runs a command, such as Terragrunt, make or a script, and records each
'terraform plan' or 'tofu plan' that it starts. All else, apply included, runs
as it would without tftrace. An apply of a recorded plan is the history of the
next plan. The command's output goes to standard error, and one report covers
every plan.

Usage:
  tftrace run [flags] -- COMMAND...
`,
	examples: `  tftrace run -- terragrunt run --all plan
  tftrace run --fail-on spurious --save recording.log -- make plan
`,
	flags:       slices.Concat([]string{"binary", "save", "provider"}, reportFlags),
	writes:      []string{"save"},
	runsCommand: true,
	run:         runAndRecord,
}

func runAndRecord(call *invocation) error {
	if len(call.operands) > 0 || len(call.command) == 0 {
		return errors.New("run needs a command after --, as in `tftrace run -- terragrunt run --all plan`")
	}
	// The directory holds secrets, so a signal may not end tftrace before it is gone.
	ctx, stop := interruptible()
	defer stop()
	plans, err := recorder.NewCollection(call.terraform.Cwd)
	defer plans.Remove()
	if err != nil {
		return err
	}
	outcome, err := plans.Run(call.terraform, call.command)
	if err != nil {
		return err
	}
	call.secrets = outcome.Secrets
	failure := outcome.Failure
	if len(outcome.Recorded) == 0 {
		return failure
	}
	runs, err := call.parseRecording(ctx, func(log io.Writer) error { return recorder.Join(outcome.Recorded, log) })
	plans.Remove()
	stop()
	if planFlags.save != "" {
		for _, run := range runs {
			evidence.Open(evidence.Handle(run)).HistoryFiles = []string{planFlags.save}
		}
	}
	if err == nil {
		err = call.diagnose(runs, errIncomplete)
	}
	return withFailure(err, failure)
}
