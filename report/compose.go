package report

import (
	"maps"
	"slices"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file diagnoses runs and redacts the findings into a document.

// composeReport classifies each change of the runs. It fails for a provider that is not in them.
func composeReport(runs []*evidence.Run, options Options) (*document.Report, error) {
	if err := evidence.CheckProvider(runs, options.Provider); err != nil {
		return nil, err
	}
	return reportOf(runs, options, newPolicy(runs, options)), nil
}

func newPolicy(runs []*evidence.Run, options Options) *redact.Policy {
	policy := redact.New(runs, options.ShowValues)
	policy.ShowUnmarked = options.ShowUnmarked
	return policy
}

func reportOf(runs []*evidence.Run, options Options, policy *redact.Policy) *document.Report {
	report := &document.Report{Only: options.Provider, Unedited: options.Unedited}
	baseline := newBaselineMatch(options, policy)
	for _, run := range runs {
		addRun(report, run, policy)
		if run.Base != nil {
			report.Base = &document.Base{Ref: policy.Name(run.Base.Ref)}
		}
		report.Changes = slices.Grow(report.Changes, run.CountChanges())
		composer := newComposer(run, policy)
		composer.lineHistory = options.LineHistory
		report.Rejections = append(report.Rejections, composer.rejections(options.Provider)...)
		findings := diagnose.Run(run, diagnose.Options{Unedited: options.Unedited, Configuration: composer.sources})
		composer.addUpgrade(&report.Upgrade, findings)
		composer.addDeprecations(report)
		refreshes := diagnose.Refreshes(run)
		known := baseline.known(run, findings, refreshes)
		drift := refreshesOf(refreshes, baseline.knownRefreshes(run, refreshes))
		report.StateChanges = append(report.StateChanges, stateChanges(run, drift, options.Provider, policy)...)
		report.UnplannedDrift = append(report.UnplannedDrift, unplannedDrift(run, drift, options.Provider, policy)...)
		for i, finding := range findings {
			// A large plan's findings take as much memory as its report.
			findings[i] = diagnose.Finding{}
			if options.Provider != "" && !finding.Provider.Named(options.Provider) {
				report.Omitted++
				continue
			}
			change := composer.change(finding)
			change.Repro = composer.reproCommand(finding)
			// An entry for noise says nothing of drift beside it.
			change.Known = known[finding.Resource] && !change.AlsoDrifted()
			report.Changes = append(report.Changes, change)
			if report.Recipes == nil && lacksStates(run, finding) {
				report.Recipes = composer.commands.recipes(finding.Resource)
			}
		}
	}
	baseline.conclude(report)
	for _, source := range evidence.Sources {
		if slices.ContainsFunc(runs, func(run *evidence.Run) bool { return run.Has(source) }) {
			report.Evidence = append(report.Evidence, source)
		}
	}
	return report
}

func addRun(report *document.Report, run *evidence.Run, policy *redact.Policy) {
	unit := policy.Name(run.Unit)
	plan := document.Plan{
		Unit: unit, Tool: run.Tool, Platform: run.Platform, Command: run.Command,
		Position: run.Position, Total: run.Total,
	}
	for _, earlier := range run.Earlier {
		sameTool := earlier.Tool.Name == run.Tool.Name
		if version := earlier.Tool.Version; sameTool && version != "" && version != run.Tool.Version {
			plan.PreviousVersion = version
		}
	}
	report.Plans = append(report.Plans, plan)
	for _, file := range run.Used {
		report.Files = append(report.Files, evidence.UsedFile{Source: file.Source, Name: policy.Name(file.Name)})
	}
	report.Incomplete = report.Incomplete || run.Incomplete
	report.ApplyOnly = report.ApplyOnly || run.ApplyOnly
	report.Excerpt = report.Excerpt || run.Excerpt
	for _, source := range slices.Sorted(maps.Keys(run.Providers)) {
		provider := run.Providers[source]
		report.Providers = append(report.Providers, document.Provider{
			Address: source, Unit: unit, Version: provider.Version(), Locked: provider.Locked,
			Previous: run.PreviousVersion(provider.Address, provider.Version()), Overridden: provider.Overridden,
		})
	}
	label := ""
	if unit != "" {
		label = "[" + unit + "] "
	}
	for _, warning := range run.Warnings {
		report.Warnings = append(report.Warnings, label+policy.Warning(warning))
	}
	for _, text := range run.Errors {
		report.Errors = append(report.Errors, label+policy.Error(text))
	}
}
