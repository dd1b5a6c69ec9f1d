package experiment

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

// versionPlanner plans the user's folder with one version of the provider after another.
type versionPlanner struct {
	BisectOptions
	folder   *terraform.WorkingDir
	provider address.Provider
	// scratch is a private folder that keeps the recordings until the search ends.
	scratch string
}

// try returns a trial whose Result is TrialFailed, or else is yet to be judged. Its own error ends the search.
func (p versionPlanner) try(ctx context.Context, version string) (evidence.Trial, error) {
	// A provider can take a gigabyte, so only one version is on disk at a time.
	installation, err := os.MkdirTemp(p.scratch, "provider")
	if err != nil {
		return evidence.Trial{}, err
	}
	defer func() { _ = os.RemoveAll(installation) }()
	failed := func(reason string, run *evidence.Run) (evidence.Trial, error) {
		return evidence.Trial{Version: version, Result: evidence.TrialFailed, Reason: reason, Run: run}, ctx.Err()
	}
	release := terraform.Release{Provider: p.provider, Version: version, PluginDir: p.PluginDir}
	executable, err := p.folder.Install(ctx, release, installation)
	if err != nil {
		return failed("It could not be installed: "+err.Error(), nil)
	}
	err = p.record(ctx, version, executable)
	unstarted, isStartError := errors.AsType[*provider.StartError](err)
	if isStartError && unstarted.Executable == executable {
		return failed("It would not start: "+unstarted.Cause.Error(), nil)
	}
	if err != nil {
		return evidence.Trial{}, err
	}
	run, err := p.read(version)
	switch {
	case err != nil:
		return failed(err.Error(), nil)
	case len(run.Errors) > 0:
		return failed(run.Errors[0], run)
	case run.Incomplete:
		return failed("The plan did not finish.", run)
	default:
		return evidence.Trial{Version: version, Run: run}, nil
	}
}

func (p versionPlanner) recording(version string) string {
	return filepath.Join(p.scratch, version+".log")
}

func (p versionPlanner) record(ctx context.Context, version, executable string) error {
	log, err := os.Create(p.recording(version))
	if err != nil {
		return err
	}
	plan := p.folder.Invocation
	plan.Args = plan.Args.With("-lock=false", "-refresh=true")
	err = recorder.Record(ctx, recorder.Options{
		Invocation: plan,
		Swaps:      []recorder.Swap{{Provider: p.provider, Version: version, Executable: executable}},
		Stderr:     p.Stderr, Logger: p.Logger,
	}, log)
	return cmp.Or(err, log.Close())
}

// read returns the plan with the last of the versions. The plans with the others are its history.
func (p versionPlanner) read(versions ...string) (*evidence.Run, error) {
	var recordings []parser.Log
	for _, version := range versions {
		log, err := os.Open(p.recording(version))
		if err != nil {
			return nil, err
		}
		defer log.Close()
		recordings = append(recordings, parser.Log{Reader: log})
	}
	runs, err := parser.Parse(p.Evidence, recordings...)
	if err != nil {
		return nil, redact.Unreadable(err)
	}
	run := evidence.Open(evidence.Handle(runs[0]))
	// The recording leaves this out, or it would be read as a mismatch to warn of.
	run.Provider(p.provider).Locked = p.folder.Locks[p.provider].Version
	for _, earlier := range run.Earlier {
		earlier.SameEnvironment, earlier.SameConfiguration = true, true
	}
	// The user gave no logs to count runs in.
	run.Position, run.Total = 1, 1
	return run, nil
}

// addHistory reads each bad version's plan again, after the last clean one. Read alone,
// a clean plan keeps no values of its resources, and those are what proves that the version made a change.
func (p versionPlanner) addHistory(trials []evidence.Trial) error {
	var clean string
	for i, trial := range trials {
		switch trial.Result {
		case evidence.TrialClean:
			clean = trial.Version
		case evidence.TrialChanges:
			run, err := p.read(clean, trial.Version)
			if err != nil {
				return err
			}
			trials[i].Run = run
		}
	}
	return nil
}
