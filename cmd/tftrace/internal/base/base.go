// Package base plans the work tree and a git revision against one state, to tell what each change came with.
package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

// Planner prepares and plans the revision.
type Planner interface {
	planner.Interface
	Checkout(ctx context.Context, revision string) (*planner.Checkout, error)
}

// Options say which plan to compare with which revision.
type Options struct {
	// Ref is a git revision.
	Ref     string
	Planner Planner
	Work    *terraform.WorkingDir
	// PlanWorkTree makes the user's own plan, in their directory. It lends the planner its reads only if told to.
	PlanWorkTree func(ctx context.Context, shareReads bool) (*planner.Plan, error)
	// Progress is told of each plan of the revision.
	Progress func(step string)
	// Save is given the recordings once the work tree's plan has been read. It may be nil.
	Save func(recorder.Comparison) error
}

// Run returns the work tree's plan, which carries the revision's plans to report.Build or, where those fail, a warning.
func Run(ctx context.Context, options Options) (*evidence.Run, error) {
	checkout, failure := options.Planner.Checkout(ctx, options.Ref)
	// A program may write a file outside the copy, which an apply then uploads. So the work tree's plan goes last if
	// one runs, or if the plan is saved. Otherwise it goes first, and lends its refresh to the others.
	goesLast := failure == nil && (options.Work.Args.Out != "" || checkout.RunsPrograms)
	var revision revisionPlans
	if goesLast {
		revision, failure = options.planRevision(ctx, checkout)
	}
	head, err := options.PlanWorkTree(ctx, !goesLast)
	if err != nil {
		return nil, err
	}
	run, ownWarnings := head.Run, slices.Clone(head.Run.Warnings)
	if !goesLast && failure == nil && planner.Failure(run) == nil {
		revision, failure = options.planRevision(ctx, checkout)
	}
	if failure == nil && planner.Failure(run) == nil {
		var compared *evidence.Run
		compared, failure = options.compare(head, revision, checkout)
		run = cmp.Or(compared, run)
	}
	if failure != nil {
		run.Warn("%s could not be planned, so the report does not say what each change came with: %s",
			options.Ref, explain(failure, revision.secrets))
	}
	run.Secrets = append(run.Secrets, revision.secrets...)
	if options.Save != nil {
		added := slices.DeleteFunc(slices.Clone(run.Warnings), func(warning string) bool {
			return slices.Contains(ownWarnings, warning)
		})
		err = options.Save(recorder.Comparison{
			WorkTree: head.Recording, Warnings: added, Base: run.Base, Revision: revision.recordings(),
		})
	}
	return run, cmp.Or(err, ctx.Err())
}

// revisionPlans are the revision's under its own providers and, if those differ and it can, under the work tree's.
type revisionPlans struct {
	own, upgraded *planner.Plan
	// secrets are the values of the revision's sensitive variables.
	secrets  []string
	warnings []string
}

func (r revisionPlans) recordings() (all [][]byte) {
	for _, plan := range []*planner.Plan{r.own, r.upgraded} {
		if plan != nil {
			all = append(all, plan.Recording)
		}
	}
	return all
}

func (o Options) planRevision(ctx context.Context, checkout *planner.Checkout) (made revisionPlans, err error) {
	plan := func(step string, providers []terraform.Release) (*planner.Plan, error) {
		o.Progress(step)
		planned, err := o.Planner.Plan(ctx, planner.Variant{Revision: o.Ref, Providers: providers})
		if err != nil {
			return nil, err
		}
		made.secrets = append(made.secrets, planned.Run.Secrets...)
		return planned, planner.Failure(planned.Run)
	}
	own := otherReleases(o.Work, checkout)
	if made.own, err = plan("Planning "+o.Ref, own); err != nil {
		return made, err
	}
	for _, release := range own {
		_, isLocked := checkout.Locks[release.Provider]
		if ran := made.own.Run.Providers[release.Provider]; !isLocked && ran != nil && ran.Ran != release.Version {
			made.warnings = append(made.warnings, fmt.Sprintf(
				"%s does not lock %s, so it was planned with %s, which its constraints allow.",
				o.Ref, release.Provider.Short(), ran.Ran))
		}
	}
	upgraded, isUpgrade := withWorkTreeVersions(o.Work, own)
	if !isUpgrade {
		return made, nil
	}
	if made.upgraded, err = plan("Planning "+o.Ref+" with the new providers", upgraded); err != nil {
		made.upgraded = nil
		made.warnings = append(made.warnings, fmt.Sprintf(
			"%s could not be planned with the new providers, so an edit may hide what the upgrade does: %s",
			o.Ref, explain(err, made.secrets)))
	}
	return made, nil
}

// compare reads the work tree's plan again, with the revision's as its history.
func (o Options) compare(
	head *planner.Plan, revision revisionPlans, checkout *planner.Checkout,
) (*evidence.Run, error) {
	history := []parser.Log{revision.own.Log()}
	if revision.upgraded != nil {
		history = append(history, revision.upgraded.Log())
	}
	run, err := head.After(history...)
	if err != nil {
		return nil, err
	}
	if len(run.Earlier) != len(history) {
		return nil, errors.New("its plan is not of the same state")
	}
	run.SetBase(o.Ref, run.Earlier)
	// The user gave no logs to count runs in.
	run.Position, run.Total = 1, 1
	run.Warnings = append(run.Warnings, revision.warnings...)

	found := findHiddenEdits(o.Work, checkout, run)
	run.Base.Rewritten, run.Base.Unverified = found.rewritten, found.unverified
	if len(found.reasons) > 0 {
		run.Warn("%s", found.warning(o.Ref))
	}
	return run, nil
}

// snippet starts the source lines that Terraform prints under an error.
var snippet = regexp.MustCompile(`(?s)(\bon \S[^\n]* line \d+)[^\n]*:\s*\n.*`)

// explain words a failure for the report, on one line. It quotes no source: a line that does not parse may hold a
// secret, and then nothing says that it does.
func explain(failure error, secrets []string) string {
	said := snippet.ReplaceAllString(failure.Error(), "$1")
	return strings.Join(strings.Fields(redact.Knowing(secrets).Known(said)), " ")
}
