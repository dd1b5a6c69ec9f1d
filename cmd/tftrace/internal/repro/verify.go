package repro

import (
	"context"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report"
)

// This file has Terraform itself plan the test case. Only that makes a reproduction verified.

// planWith returns Terraform's plan of the test case under a version of the provider.
func (j *job) planWith(ctx context.Context, s testCase, r *release) (*evidence.Run, error) {
	j.options.Progress("Planning the directory with " + r.version)
	files := map[string][]byte{configurationFile: j.configuration(s, r.version), stateFile: j.state(s)}
	return j.programs.planOffline(ctx, files, r)
}

func changeIn(run *evidence.Run) *evidence.Resource {
	at := slices.IndexFunc(run.Resources, func(resource *evidence.Resource) bool { return resource.Action.Changes() })
	if at < 0 {
		return nil
	}
	return run.Resources[at]
}

// verify returns the report of the directory's own plan, if that has the wanted diff.
func (j *job) verify(ctx context.Context, s testCase) (*report.Report, error) {
	asked, err := j.current.plan(ctx, j.settings, s)
	if err != nil {
		return nil, err
	}
	run, err := j.planWith(ctx, s, j.current)
	if err != nil {
		return nil, err
	}
	change := changeIn(run)
	if change == nil || change.Detail == nil {
		return nil, errOtherDiff
	}
	// A plan holds neither the configuration as a value nor the first answer for a replacement, so those are the
	// provider's own.
	planned := diff{
		action: change.Action, config: asked.config, inPlace: asked.inPlace, replacePaths: change.Detail.ReplacePaths,
		prior: conform(j.schema, change.Detail.Prior), planned: conform(j.schema, change.Detail.Planned),
	}
	if !j.signatureOf(planned).equal(j.wanted) {
		return nil, errOtherDiff
	}
	// The bug report shows this plan, with the states and the schema that a plan JSON lacks.
	change.Detail.Schema, change.Detail.States = j.schema, planned.resource(j.schema).Detail.States
	change.Detail.Stored, run.Dir = s.state, ""
	return report.Build(planner.Runs(run), report.Options{ShowValues: true})
}

// tryOlder says in a sentence what the older version plans for the directory.
func (j *job) tryOlder(ctx context.Context, s testCase) string {
	if j.older == nil {
		return "is not available, so it was not tried"
	}
	run, err := j.planWith(ctx, s, j.older)
	if err != nil {
		j.options.Logger.Debug("the older version cannot plan", "error", j.scope.Error(err.Error()))
		return "cannot plan this state or this configuration"
	}
	change := changeIn(run)
	switch {
	case change == nil:
		return "plans no change"
	case change.Action == evidence.Update && change.Detail != nil &&
		value.Equal(change.Detail.Prior, change.Detail.Planned):
		return "plans an update of sensitivity marks alone"
	default:
		return "plans to " + string(change.Action) + " the resource too"
	}
}
