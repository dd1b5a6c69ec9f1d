package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/base"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser"
)

// baseRef is the value of --base.
var baseRef string

// setBase refuses an empty name, which is what an unset variable in a CI job gives.
func setBase(ref string) error {
	if ref == "" {
		return errors.New("name a git revision, such as origin/main")
	}
	baseRef = ref
	return nil
}

// recordPlan records the plan, and under --base those to compare it with.
func (call *invocation) recordPlan() ([]parser.Run, error) {
	switch {
	case baseRef == "" && call.pluginDir != "":
		return nil, errors.New("--plugin-dir holds the providers of another revision; name that with --base")
	case call.terraform.Terragrunt != nil:
		return call.recordUnits()
	case baseRef != "":
		return call.recordWithBase()
	default:
		return call.record(recorder.Options{})
	}
}

// recordWithBase is record for `plan --base`. --save keeps all of its plans.
func (call *invocation) recordWithBase() ([]parser.Run, error) {
	ctx, stop := interruptible()
	defer stop()
	saved, err := createPrivate(planFlags.save)
	if err != nil {
		return nil, fmt.Errorf("cannot save the recording: %w", err)
	}
	defer saved.discard()
	if err := planner.CheckRevision(ctx, call.terraform.Dir(), baseRef); err != nil {
		return nil, err
	}
	run, err := call.planWithBase(ctx, func(plans recorder.Comparison) error {
		if err := plans.Write(saved); err != nil {
			return fmt.Errorf("cannot save the recording: %w", err)
		}
		return keepRecording(saved)
	})
	if err != nil {
		return nil, err
	}
	return planner.Runs(run), nil
}

// planWithBase plans one directory and its revision, and gives their recordings to keep.
func (call *invocation) planWithBase(ctx context.Context, keep func(recorder.Comparison) error) (*evidence.Run, error) {
	// Each step has a progress line of its own, since the work tree's plan may come before or after the others.
	endStep := func() {}
	defer func() { endStep() }()
	progress := func(step string) {
		endStep()
		endStep = call.startProgress(text.Escape(step)).finish
	}
	reading := call.evidence
	reading.Logger = call.logger
	variants, err := planner.New(planner.Options{
		Invocation: call.terraform, PluginDir: call.pluginDir, Parse: reading, Progress: progress,
	})
	if err != nil {
		return nil, err
	}
	defer variants.Close()
	save := func(plans recorder.Comparison) error {
		endStep()
		endStep = func() {}
		return keep(plans)
	}
	return base.Run(ctx, base.Options{
		Ref: baseRef, Planner: variants, Work: variants.WorkingDir(), Progress: progress, Save: save,
		PlanWorkTree: func(ctx context.Context, shareReads bool) (*planner.Plan, error) {
			endStep()
			endStep = func() {}
			var options recorder.Options
			if shareReads {
				options.Answers = variants.Answers()
			}
			var recording bytes.Buffer
			if err := call.recordTo(ctx, options, &recording); err != nil {
				return nil, err
			}
			plan, err := planner.Read(reading, recording.Bytes())
			if err != nil {
				// A recording that cannot be parsed is still kept.
				return nil, cmp.Or(save(recorder.Comparison{WorkTree: recording.Bytes()}), err)
			}
			return plan, nil
		},
	})
}
