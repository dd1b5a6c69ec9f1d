package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

// This file makes the plans that Terragrunt starts, each as `tftrace plan` makes that of a directory.

// unitPlan is what came of one unit.
type unitPlan struct {
	invocation terraform.Invocation
	run        *evidence.Run
	// recordings are kept only for --save.
	recordings recorder.Comparison
	err        error
}

// recordUnits returns the plans by their units' names. With runs, an error means that some unit's plan is missing.
func (call *invocation) recordUnits() ([]parser.Run, error) {
	ctx, stop := interruptible()
	defer stop()
	saved, err := createPrivate(planFlags.save)
	if err != nil {
		return nil, fmt.Errorf("cannot save the recording: %w", err)
	}
	defer saved.discard()
	if baseRef != "" {
		if err := planner.CheckRevision(ctx, call.terraform.Dir(), baseRef); err != nil {
			return nil, err
		}
	}
	plans, failure := call.planUnits(ctx)
	var runs []parser.Run
	for _, name := range slices.Sorted(maps.Keys(plans)) {
		plan := plans[name]
		call.secrets = append(call.secrets, plan.invocation.Secrets()...)
		if plan.err != nil {
			failure = errors.Join(failure, fmt.Errorf("%s: %w", cmp.Or(name, "this unit"), plan.err))
			continue
		}
		plan.run.Unit = name
		runs = append(runs, planner.Runs(plan.run)...)
		if planFlags.save == "" {
			continue
		}
		// A lone plan keeps no name, so that the log of its apply is taken for its history.
		if planFlags.all {
			plan.recordings = plan.recordings.OfUnit(name)
		}
		if err := plan.recordings.Write(saved); err != nil {
			return nil, fmt.Errorf("cannot save the recording: %w", err)
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(runs) == 0:
		return nil, cmp.Or(failure, errors.New("no unit was planned: Terragrunt found none, or excludes them all"))
	default:
		return runs, errors.Join(keepRecording(saved), failure)
	}
}

// planUnits keeps the last plan of a unit that Terragrunt retries.
func (call *invocation) planUnits(ctx context.Context) (map[string]*unitPlan, error) {
	var mu sync.Mutex
	plans := map[string]*unitPlan{}
	// Terragrunt starts any number at once, and under --base each has a copy of the repository.
	copies := make(chan struct{}, max(8, 2*runtime.NumCPU()))
	err := call.terraform.Terragrunt.Plan(ctx, func(unit terraform.Invocation) error {
		if baseRef != "" {
			copies <- struct{}{}
			defer func() { <-copies }()
		}
		plan := &unitPlan{invocation: unit}
		plan.run, plan.err = call.inUnit(unit).planUnit(ctx, plan)
		mu.Lock()
		defer mu.Unlock()
		plans[recorder.UnitName(call.terraform.Cwd, unit.Unit)] = plan
		failure := plan.err
		if failure == nil {
			failure = planner.Failure(plan.run)
		}
		if failure == nil {
			return nil
		}
		// Terragrunt matches this against its retryable errors, and prints it.
		return errors.New(redact.Knowing(unit.Secrets()).Error(failure.Error()))
	})
	return plans, err
}

// inUnit returns the command line as if it had been given in a unit's working directory.
func (call *invocation) inUnit(unit terraform.Invocation) *invocation {
	moved := &invocation{options: call.options, logger: call.logger, terraform: unit, sharesTerminal: true}
	for _, path := range []*string{&moved.pluginDir, &moved.evidence.Lock, &moved.evidence.PreviousLock} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(call.terraform.Cwd, *path)
		}
	}
	moved.evidence.Dir, moved.evidence.Logger = unit.Dir(), call.logger
	return moved
}

func (call *invocation) planUnit(ctx context.Context, plan *unitPlan) (run *evidence.Run, err error) {
	keep := func(recordings recorder.Comparison) error {
		if planFlags.save != "" {
			plan.recordings = recordings
		}
		return nil
	}
	if baseRef != "" {
		run, err = call.planWithBase(ctx, keep)
	} else {
		run, err = call.planAlone(ctx, keep)
	}
	if err == nil {
		planner.InUnit(run, call.terraform)
		run.Secrets = append(run.Secrets, call.terraform.Secrets()...)
	}
	return run, err
}

func (call *invocation) planAlone(ctx context.Context, keep func(recorder.Comparison) error) (*evidence.Run, error) {
	var recording bytes.Buffer
	if err := call.recordTo(ctx, recorder.Options{}, &recording); err != nil {
		return nil, err
	}
	plan, err := planner.Read(call.evidence, recording.Bytes())
	if err != nil {
		return nil, err
	}
	return plan.Run, keep(recorder.Comparison{WorkTree: recording.Bytes()})
}

// startProgress draws nothing where Terragrunt, or other units' plans, write to the terminal too.
func (call *invocation) startProgress(description string) *progress {
	if call.sharesTerminal {
		return &progress{}
	}
	return startProgress(description, unknownTotal)
}
