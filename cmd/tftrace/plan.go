package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	"github.com/spf13/pflag"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser"
)

func init() { register(planCommand) }

// planFlags are the flags that only plan and run take.
var planFlags struct {
	save string
	all  bool
}

var planCommand = command{
	name:     "plan",
	synopsis: "tftrace plan [flags] [-- PLAN ARGS]    run the plan, record it and diagnose it",
	position: 20,
	about: `Runs the plan of an initialised directory with each provider behind a recorder,
and diagnoses it from the exact values. It leaves the state and files untouched.
A directory with terragrunt.hcl is planned through Terragrunt.

Usage:
  tftrace plan [flags] [LOG...] [-- PLAN ARGS]

A LOG is history, such as a recording of the last apply by tftrace run.
`,
	examples: `  tftrace plan
  tftrace plan --fail-on spurious -- -var-file=prod.tfvars -out=tfplan
  tftrace plan --base origin/main --fail-on real
  tftrace plan --save recording.log -- -chdir=stacks/db
  tftrace plan --all --base origin/main
`,
	flags: slices.Concat(
		[]string{"binary", "all", "base", "plugin-dir", "save", "lock", "previous-lock", "provider"}, reportFlags),
	declare: func(flags *pflag.FlagSet) {
		flags.StringVar(&planFlags.save, "save", "", "keep the recording, which holds secrets, in `FILE`")
		flags.BoolVar(&planFlags.all, "all", false, "plan every Terragrunt unit below the working directory")
		flags.Func("base", "also plan the git revision `REF`, and say what each change came with", setBase)
	},
	writes:   []string{"save"},
	runsPlan: true,
	run:      plan,
}

func plan(call *invocation) error {
	if len(call.operands) > 0 && baseRef != "" {
		return fmt.Errorf("with --base, the revision's plan is the history; leave out %s", call.operands[0])
	}
	history, closeHistory, err := call.openHistory()
	defer closeHistory()
	if err != nil {
		return err
	}
	call.history = history
	runs, err := call.recordPlan()
	if err != nil && len(runs) == 0 {
		return err
	}
	return withFailure(call.diagnose(runs, errIncomplete), err)
}

// withFailure joins a report's error and that of the command which planned. The latter outranks --fail-on, since the
// report may lack plans.
func withFailure(reported, failure error) error {
	if failure != nil && errors.Is(reported, errMatched) {
		return failure
	}
	return errors.Join(failure, reported)
}

// interruptible lets Terraform release its state lock before tftrace ends.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), terraform.StopSignals...)
}

func (call *invocation) record(options recorder.Options) ([]parser.Run, error) {
	ctx, stop := interruptible()
	defer stop()
	return call.parseRecording(ctx, func(log io.Writer) error { return call.recordTo(ctx, options, log) })
}

// parseRecording parses a recording as it is written, so that its secrets stay on the disk only under --save.
func (call *invocation) parseRecording(ctx context.Context, write func(io.Writer) error) ([]parser.Run, error) {
	saved, err := createPrivate(planFlags.save)
	if err != nil {
		return nil, fmt.Errorf("cannot save the recording: %w", err)
	}
	defer saved.discard()

	options := call.evidence
	options.Logger = call.logger
	var isRecorded bool
	runs, err := planner.Record(options, call.history, func(log io.Writer) error {
		err := write(io.MultiWriter(saved, log))
		isRecorded = err == nil
		return err
	})
	if !isRecorded {
		return nil, err
	}
	// A recording that cannot be parsed is still kept.
	if err := cmp.Or(keepRecording(saved), ctx.Err(), err); err != nil {
		return nil, err
	}
	return runs, nil
}

// recordTo records the plan that the command line asks for, and shows its progress.
func (call *invocation) recordTo(ctx context.Context, options recorder.Options, log io.Writer) error {
	progress := call.startProgress("Planning")
	defer progress.finish()
	options.Invocation = call.terraform
	options.Stderr, options.Logger = progress, call.logger
	options.Progress = func(done int) { progress.describe("Planning: " + text.Count(done, "resource")) }
	return recorder.Record(ctx, options, log)
}

func keepRecording(saved privateFile) error {
	if err := saved.keep(); err != nil {
		return fmt.Errorf("cannot save the recording: %w", err)
	}
	if planFlags.save != "" {
		fmt.Fprintf(os.Stderr, "Saved the recording in %s. It holds secrets in clear: share the report instead.\n",
			text.Escape(planFlags.save))
	}
	return nil
}
