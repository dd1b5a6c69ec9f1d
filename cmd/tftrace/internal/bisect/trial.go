package bisect

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/provider"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
)

// trials plans with one version of the provider after another.
type trials struct {
	planner  planner.Interface
	work     *terraform.WorkingDir
	provider address.Provider
	// plans holds, by version, those that succeeded.
	plans map[string]*planner.Plan
}

// try returns a trial whose Result is TrialFailed, or else is yet to be classified. Its own error ends the search.
func (t trials) try(ctx context.Context, version string) (evidence.Trial, error) {
	failed := func(reason string, run *evidence.Run) (evidence.Trial, error) {
		return evidence.Trial{Version: version, Result: evidence.TrialFailed, Reason: reason, Run: run}, ctx.Err()
	}
	release := terraform.Release{Provider: t.provider, Version: version}
	plan, err := t.planner.Plan(ctx, planner.Variant{Providers: []terraform.Release{release}})
	if missing, ok := errors.AsType[*planner.InstallError](err); ok {
		return failed("It could not be installed: "+missing.Cause.Error(), nil)
	}
	if unstarted, ok := errors.AsType[*provider.StartError](err); ok && !t.isOtherProvider(unstarted.Executable) {
		return failed("It would not start: "+unstarted.Cause.Error(), nil)
	}
	if err != nil {
		return evidence.Trial{}, err
	}
	run := t.labelled(plan.Run)
	switch {
	case len(run.Errors) > 0:
		return failed(run.Errors[0], run)
	case run.Incomplete:
		return failed("The plan did not finish.", run)
	default:
		t.plans[version] = plan
		return evidence.Trial{Version: version, Run: run}, nil
	}
}

// isOtherProvider goes by the name that Terraform demands of an executable: terraform-provider-aws_v5.0.0.
func (t trials) isOtherProvider(executable string) bool {
	name := strings.TrimPrefix(filepath.Base(executable), "terraform-provider-")
	name, _, _ = strings.Cut(strings.TrimSuffix(name, ".exe"), "_")
	return name != t.provider.Type()
}

// labelled adds to a run, which has just been read, what its recording cannot say.
func (t trials) labelled(run *evidence.Run) *evidence.Run {
	// The recording leaves this out, or it would be read as a mismatch to warn of.
	run.Provider(t.provider).Locked = t.work.Locks[t.provider].Version
	for _, earlier := range run.Earlier {
		earlier.SameEnvironment, earlier.SameConfiguration = true, true
	}
	// The user gave no logs to count runs in.
	run.Position, run.Total = 1, 1
	return run
}

// withHistory reads each bad version's plan again, after the last clean one, whose values prove that the version
// brought the change.
func (t trials) withHistory(tried []evidence.Trial) ([]evidence.Trial, error) {
	tried = slices.Clone(tried)
	var clean *planner.Plan
	for i, trial := range tried {
		switch trial.Result {
		case evidence.TrialClean:
			clean = t.plans[trial.Version]
		case evidence.TrialChanges:
			run, err := t.plans[trial.Version].After(clean.Log())
			if err != nil {
				return nil, err
			}
			tried[i].Run = t.labelled(run)
		}
	}
	return tried, nil
}
