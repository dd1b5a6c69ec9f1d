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
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

// This file makes the plans that Terragrunt starts, each as `tftrace plan` makes that of a directory.

// unitPlan is what came of one unit.
type unitPlan struct {
	name       string
	invocation terraform.Invocation
	run        *evidence.Run
	// recordings are kept only for --save, and to be read after the history.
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
	all, failure := call.planUnits(ctx)
	var plans []*unitPlan
	for _, name := range slices.Sorted(maps.Keys(all)) {
		plan := all[name]
		call.secrets = append(call.secrets, plan.invocation.Secrets()...)
		if plan.err != nil {
			failure = errors.Join(failure, fmt.Errorf("%s: %w", cmp.Or(name, "this unit"), plan.err))
			continue
		}
		// A lone plan is recorded without a name, so that the log of its apply is taken for its history.
		if plan.name = name; planFlags.all && plan.recordings.WorkTree != nil {
			plan.recordings = plan.recordings.OfUnit(name)
		}
		if err := plan.recordings.Write(saved); err != nil {
			return nil, fmt.Errorf("cannot save the recording: %w", err)
		}
		plans = append(plans, plan)
	}
	if ctx.Err() != nil || len(plans) == 0 {
		return nil, cmp.Or(ctx.Err(), failure, errNoUnit)
	}
	if err := cmp.Or(keepRecording(saved), call.addHistory(plans)); err != nil {
		return nil, err
	}
	var runs []parser.Run
	for _, plan := range plans {
		plan.run.Unit = plan.name
		planner.InUnit(plan.run, plan.invocation)
		runs = append(runs, planner.Runs(plan.run)...)
	}
	return runs, failure
}

var errNoUnit = errors.New("no unit was planned: Terragrunt found none, or excludes them all")

// addHistory reads the plans again, after the logs that the command line names. Those may hold other units too.
func (call *invocation) addHistory(plans []*unitPlan) error {
	if len(call.history) == 0 {
		return nil
	}
	logs := slices.Clone(call.history)
	for _, plan := range plans {
		logs = append(logs, parser.Log{Reader: bytes.NewReader(plan.recordings.WorkTree)})
	}
	runs, err := call.parse(logs...)
	if err != nil {
		return err
	}
	byUnit := map[string]*evidence.Run{}
	for _, run := range runs {
		opened := evidence.Open(evidence.Handle(run))
		if known := byUnit[opened.Unit]; known == nil || known.Position < opened.Position {
			byUnit[opened.Unit] = opened
		}
	}
	for _, plan := range plans {
		recordedAs := ""
		if planFlags.all {
			recordedAs = plan.name
		}
		plan.run = cmp.Or(byUnit[recordedAs], plan.run)
	}
	return nil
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
		locks, _ := config.ReadLockFile(filepath.Join(unit.Dir(), config.LockFileName)) // it only lends names
		policy := redact.Knowing(unit.Secrets(), slices.Collect(maps.Keys(locks))...)
		return errors.New(policy.Error(failure.Error()))
	})
	return plans, err
}

// inUnit returns the command line as if it had been given in a unit's working directory.
func (call *invocation) inUnit(unit terraform.Invocation) *invocation {
	moved := &invocation{
		options: call.options, logger: call.logger, history: call.history, terraform: unit, sharesTerminal: true,
	}
	for _, path := range []*string{&moved.pluginDir, &moved.evidence.Lock, &moved.evidence.PreviousLock} {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(call.terraform.Cwd, *path)
		}
	}
	moved.evidence.Dir, moved.evidence.Logger = unit.Dir(), call.logger
	return moved
}

func (call *invocation) planUnit(ctx context.Context, plan *unitPlan) (*evidence.Run, error) {
	keep := func(recordings recorder.Comparison) error {
		if planFlags.save != "" || len(call.history) > 0 {
			plan.recordings = recordings
		}
		return nil
	}
	if baseRef != "" {
		return call.planWithBase(ctx, keep)
	}
	var recording bytes.Buffer
	if err := call.recordTo(ctx, recorder.Options{}, &recording); err != nil {
		return nil, err
	}
	read, err := planner.Read(call.evidence, recording.Bytes())
	if err != nil {
		return nil, err
	}
	return read.Run, keep(recorder.Comparison{WorkTree: recording.Bytes()})
}

// startProgress draws nothing where Terragrunt, or other units' plans, write to the terminal too.
func (call *invocation) startProgress(description string) *progress {
	if call.sharesTerminal {
		return &progress{}
	}
	return startProgress(description, unknownTotal)
}
