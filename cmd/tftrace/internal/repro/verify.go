package repro

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// This file has Terraform itself plan the folder. It plans a copy,
// so that no lock file and no path of this machine gets into the folder.

// planCopy returns Terraform's plan of the specimen under a version of the provider.
func (j *job) planCopy(ctx context.Context, s specimen, r *release) (*evidence.Run, error) {
	j.options.Progress("Planning the folder with " + r.version)
	dir, err := os.MkdirTemp(j.sandbox.dir, "folder")
	if err != nil {
		return nil, err
	}
	mirror := filepath.Join(j.sandbox.dir, "mirror")
	files := map[string][]byte{configurationFile: j.configuration(s, r.version), stateFile: j.state(s)}
	if err := errors.Join(writeFiles(dir, files), r.addToMirror(mirror, j.Provider)); err != nil {
		return nil, err
	}
	planJSON, err := j.folder.PlanOffline(ctx, terraform.OfflinePlan{Dir: dir, PluginDir: mirror, Env: j.sandbox.env()})
	if err != nil {
		return nil, err
	}
	runs, err := parser.Parse(parser.Options{Dir: dir}, parser.Log{Reader: bytes.NewReader(planJSON)})
	if err != nil {
		return nil, err
	}
	return evidence.Open(evidence.Handle(runs[0])), nil
}

func changeIn(run *evidence.Run) *evidence.Resource {
	at := slices.IndexFunc(run.Resources, func(resource *evidence.Resource) bool { return resource.Action.Changes() })
	if at < 0 {
		return nil
	}
	return run.Resources[at]
}

// verify returns the report of the folder's own plan, if that has the wanted diff.
func (j *job) verify(ctx context.Context, s specimen) (*report.Report, error) {
	asked, err := j.current.plan(ctx, j.settings, s)
	if err != nil {
		return nil, err
	}
	run, err := j.planCopy(ctx, s, j.current)
	if err != nil {
		return nil, err
	}
	change := changeIn(run)
	if change == nil || change.Detail == nil {
		return nil, errOtherDiff
	}
	// A plan holds neither the configuration as a value nor the first answer for a replacement, so those are the what-if's.
	planned := diff{
		action: change.Action, config: asked.config, inPlace: asked.inPlace, replacePaths: change.Detail.ReplacePaths,
		prior: conform(j.schema, change.Detail.Prior), planned: conform(j.schema, change.Detail.Planned),
	}
	if !j.shapeOf(planned).equal(j.wanted) {
		return nil, errOtherDiff
	}
	shown := planned.run(j.typeName(), j.schema)
	shown.Tool = run.Tool
	shown.Provider(j.Provider).Ran = j.version
	resource := shown.Resources[0]
	resource.Provider = j.Provider
	resource.Detail.Stored = s.state
	resource.Detail.PriorMarks, resource.Detail.PlannedMarks = change.Detail.PriorMarks, change.Detail.PlannedMarks
	return buildReport(shown), nil
}

// tryOlder says in a sentence what the older version plans for the folder.
func (j *job) tryOlder(ctx context.Context, s specimen) string {
	if j.older == nil {
		return "could not be had, so it was not tried"
	}
	run, err := j.planCopy(ctx, s, j.older)
	if err != nil {
		j.options.Logger.Debug("the older version cannot plan", "error", j.scope.Error(err.Error()))
		return "cannot plan this state or this configuration"
	}
	change := changeIn(run)
	switch {
	case change == nil:
		return "plans no change"
	case change.Action == evidence.Update && change.Detail != nil && value.Equal(change.Detail.Prior, change.Detail.Planned):
		return "plans an update of sensitivity marks alone"
	default:
		return "plans to " + string(change.Action) + " the resource too"
	}
}
