package experiment

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

// BaseOptions say which plan to compare with which revision.
type BaseOptions struct {
	// Ref is a git revision.
	Ref string
	// PluginDir is a local mirror for the base's providers. When it is empty, Terraform's own installation methods apply.
	PluginDir  string
	Invocation terraform.Invocation
	// Record makes the work tree's plan, which is the one reported.
	Record func(ctx context.Context, options recorder.Options, log io.Writer) error
	// Evidence says how the recordings are parsed.
	Evidence parser.Options
	// Progress is told each step for the base revision.
	Progress func(step string)
}

// Base plans the work tree and a git revision against one state. It returns the work tree's run, which carries the
// revision's plans to report.Build or, where those fail, a warning. The revision is planned in a mirror, without a lock.
func Base(ctx context.Context, options BaseOptions) ([]parser.Run, error) {
	b, err := newBasePlanner(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.removeMirror()
	// A plan may write a file outside the mirror, such as an archive in /tmp, which applying a saved plan then uploads.
	// So a plan that is saved goes last. Any other goes first, and lends its refresh to the others.
	goesLast := b.folder.Args.Out != "" && !b.folder.MayRunRemotely()
	var head bytes.Buffer
	var made baseRecordings
	var failure error
	if goesLast {
		made, failure = b.record(ctx)
		b.answers = nil
	}
	if err := options.Record(ctx, recorder.Options{Answers: b.answers}, &head); err != nil {
		return nil, err
	}
	run, err := b.parse(head.Bytes())
	if err != nil {
		return nil, err
	}
	switch {
	case failureOf(run) != nil:
		return sealed(run), nil
	case b.ranRemotely(run):
		failure = errRemoteRun
	case !goesLast:
		made, failure = b.record(ctx)
	}
	if failure == nil {
		failure = b.compare(run, made, head.Bytes())
	}
	if failure != nil {
		b.warnings = nil
		b.warn("%s could not be planned, so the report does not say what each change came with: %s", b.Ref, b.explain(failure))
	}
	run.Warnings = append(run.Warnings, b.warnings...)
	run.Secrets = append(run.Secrets, b.secrets...)
	return sealed(run), ctx.Err()
}

func newBasePlanner(ctx context.Context, options BaseOptions) (b *basePlanner, err error) {
	b = &basePlanner{BaseOptions: options, answers: &recorder.Answers{}}
	if b.PluginDir, err = checkPluginDir(options.PluginDir); err != nil {
		return nil, err
	}
	if b.folder, err = options.Invocation.Open(); err != nil {
		return nil, err
	}
	if b.repo, err = findRepository(ctx, b.folder.Dir); err != nil {
		return nil, err
	}
	b.commit, err = b.repo.commit(ctx, options.Ref)
	return b, err
}

var errRemoteRun = errors.New("the plan runs remotely, where its providers cannot be chosen or recorded")

func (b *basePlanner) ranRemotely(run *evidence.Run) bool {
	wasRecorded := func(resource *evidence.Resource) bool {
		return resource.Detail != nil && !resource.Detail.FromPlanText()
	}
	return b.folder.MayRunRemotely() && len(newChanges(&evidence.Run{}, run)) > 0 && !slices.ContainsFunc(run.Resources, wasRecorded)
}

// compare reads the work tree's plan again, into run, after the others. Read alone, a plan keeps no values of
// the resources that it leaves as they are.
func (b *basePlanner) compare(run *evidence.Run, made baseRecordings, head []byte) error {
	recordings := slices.DeleteFunc([][]byte{made.control, made.own, made.upgraded, head}, func(r []byte) bool { return r == nil })
	joined, err := b.parse(recordings...)
	if err != nil {
		return err
	}
	// A plan that failed is no history.
	if len(joined.Earlier) != len(recordings)-1 {
		if err := cmp.Or(b.check(made.own), b.check(made.control)); err != nil {
			return err
		}
		err := b.check(made.upgraded)
		if err == nil {
			return errors.New("its plan is not of the same state")
		}
		b.warn("%s could not be planned with the new providers, so an edit may hide what the upgrade does: %s", b.Ref, b.explain(err))
		made.upgraded = nil
		return b.compare(run, made, head)
	}

	var control *evidence.Run
	if made.control != nil {
		for i, earlier := range joined.Earlier {
			if err := b.rekey(earlier, recordings[i]); err != nil {
				return err
			}
		}
		control = joined.Earlier[0]
		joined.Earlier = joined.Earlier[1:]
		for _, earlier := range joined.Earlier {
			relocate(earlier, control, joined)
		}
	}
	joined.Base = &evidence.Base{Ref: b.Ref, Plan: joined.Earlier[0]}
	joined.Base.Rewritten = b.rewritten(joined.Base.Plan, control, joined)
	if made.upgraded != nil {
		joined.Base.Upgraded = joined.Earlier[1]
	}
	for _, earlier := range joined.Earlier {
		earlier.SameEnvironment = true
	}
	// The user gave no logs to count runs in.
	joined.Position, joined.Total = 1, 1
	*run = *joined
	return nil
}

// check returns why a recording holds no whole plan. One that was not needed passes.
func (b *basePlanner) check(recording []byte) error {
	if recording == nil {
		return nil
	}
	run, err := b.parse(recording)
	if err != nil {
		return err
	}
	return failureOf(run)
}

func failureOf(run *evidence.Run) error {
	switch {
	case len(run.Errors) > 0:
		return errors.New(run.Errors[0])
	case run.Incomplete:
		return errors.New("the plan did not finish")
	default:
		return nil
	}
}

// parse returns the last plan. The others are its history.
func (b *basePlanner) parse(recordings ...[]byte) (*evidence.Run, error) {
	var logs []parser.Log
	for _, recording := range recordings {
		logs = append(logs, parser.Log{Reader: bytes.NewReader(recording)})
	}
	runs, err := parser.Parse(b.Evidence, logs...)
	if err != nil {
		return nil, redact.Unreadable(err)
	}
	return evidence.Open(evidence.Handle(runs[0])), nil
}

func sealed(run *evidence.Run) []parser.Run { return []parser.Run{parser.Run(evidence.Seal(run))} }
