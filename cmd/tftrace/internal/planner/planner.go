// Package planner makes the extra plans of --base, bisect and fix. Each is the user's plan with something varied.
//
// A variant is planned in a temporary copy, without a state lock, and leaves nothing of the user's changed.
// Its plan reads as if it had been made in the user's own directory.
package planner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/parser"
)

// Variant says what differs from the user's own plan. The zero Variant is the work tree as it is.
type Variant struct {
	// Revision is a git revision, whose files take the place of the work tree's.
	Revision string
	// Files are replaced or added. A path is absolute, or starts at the root module or, under Terragrunt, the unit.
	Files map[string][]byte
	// Providers run in place of the locked versions, whatever required_providers says.
	Providers []terraform.Release
}

// Interface is what a command needs of a Planner. A test answers with recorded plans.
type Interface interface {
	// Plan plans a variant, and reads it after the history. A plan that fails is no error: see Failure.
	Plan(ctx context.Context, variant Variant, history ...parser.Log) (*Plan, error)
}

// Options say which plan is varied.
type Options struct {
	Invocation terraform.Invocation
	// PluginDir is a local mirror for other provider versions. If it is empty, Terraform's installation methods apply.
	PluginDir string
	// Parse says how the recordings are read. Its Logger is the recorder's too.
	Parse parser.Options
	// Stderr gets Terraform's warnings about the first plan.
	Stderr io.Writer
	// Progress is told of each slow step other than a plan.
	Progress func(step string)
}

// Planner plans variants of one invocation, one at a time. A later plan reuses what an earlier one read from the API.
type Planner struct {
	options Options
	work    *terraform.WorkingDir
	answers recorder.Answers
	// copies holds a temporary copy for each revision, and that of the work tree under "".
	copies    map[string]*tempCopy
	checkouts map[string]*Checkout
	// installed holds the providers of the latest variant.
	installed []installation
}

// ErrRemote is returned, before anything is uploaded, for a workspace whose plans run on another machine.
var ErrRemote = errors.New("the plan runs remotely, where it cannot be varied or recorded")

// New returns a planner, which the caller must Close.
func New(options Options) (*Planner, error) {
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	if options.PluginDir != "" {
		// `init` runs in another directory.
		options.PluginDir = fspath.From(options.Invocation.Cwd, options.PluginDir)
		if _, err := os.ReadDir(options.PluginDir); err != nil {
			return nil, fmt.Errorf("cannot use --plugin-dir: %w", err)
		}
	}
	invocation, err := options.Invocation.InCache()
	if err := cmp.Or(err, invocation.CheckRepeatable()); err != nil {
		return nil, err
	}
	work, err := invocation.Open()
	if err != nil {
		return nil, err
	}
	if work.Unit != "" {
		options.Parse.Dir = work.Dir
	}
	return &Planner{
		options: options, work: work, copies: map[string]*tempCopy{}, checkouts: map[string]*Checkout{},
	}, nil
}

// Close deletes all that the planner has put on the disk.
func (p *Planner) Close() {
	for _, each := range p.copies {
		each.remove()
	}
	p.uninstallAllBut(nil)
}

// WorkingDir returns the user's own.
func (p *Planner) WorkingDir() *terraform.WorkingDir { return p.work }

// Dir returns the user's root module, with no link in its path.
func (p *Planner) Dir() string { return fspath.Real(p.work.Dir) }

// Catalog lists the provider versions that a variant can have.
func (p *Planner) Catalog() terraform.Catalog {
	return terraform.NewCatalog(p.work, p.options.PluginDir)
}

// Answers returns the reads that the variants share, for a plan of the user's own directory that is to share them too.
func (p *Planner) Answers() *recorder.Answers { return &p.answers }

// Plan plans a variant, and reads it after the history. A plan that fails is no error: see Failure.
func (p *Planner) Plan(ctx context.Context, variant Variant, history ...parser.Log) (*Plan, error) {
	temp, err := p.copyOf(ctx, variant.Revision)
	if err != nil {
		return nil, err
	}
	swaps, err := p.install(ctx, variant)
	if err != nil {
		return nil, err
	}
	// A revision has been evaluated by Checkout.
	if temp.unit != "" && variant.Revision == "" {
		if err := temp.evaluate(ctx, variant.Files); err != nil {
			return nil, temp.asUsersError(err)
		}
	}
	restore, err := temp.prepare(variant.Files)
	if err != nil {
		return nil, fmt.Errorf("cannot prepare the temporary copy: %w", cmp.Or(err, restore()))
	}
	invocation := temp.invocation()
	plan := &Plan{
		options: p.options.Parse, copyRoot: temp.root, dir: temp.original, secrets: invocation.Secrets(),
		invocation: p.work.Invocation,
	}
	var recording bytes.Buffer
	runs, err := Record(p.options.Parse, history, func(log io.Writer) error {
		return recorder.Record(ctx, recorder.Options{
			Invocation: invocation, Swaps: swaps, Answers: &p.answers, Relocator: temp,
			// A data source may read files, which differ between revisions.
			ReplayData: len(p.checkouts) == 0,
			Stderr:     p.options.Stderr, Logger: p.options.Parse.Logger,
		}, io.MultiWriter(&recording, log))
	})
	p.options.Stderr = nil
	if temp.unit != "" && errors.Is(err, recorder.ErrUninitialised) {
		err = fmt.Errorf("%w\nIn a unit, that is `terragrunt init`", err)
	}
	if err := cmp.Or(restore(), ctx.Err(), err); err != nil {
		return nil, temp.asUsersError(err)
	}
	plan.Recording = recording.Bytes()
	plan.Run = plan.asUsers(lastOf(runs))
	if slices.ContainsFunc(plan.Run.Errors, isRemoteRefusal) {
		return nil, ErrRemote
	}
	return plan, nil
}

func (p *Planner) copyOf(ctx context.Context, revision string) (*tempCopy, error) {
	var err error
	switch {
	case revision != "":
		_, err = p.Checkout(ctx, revision)
	case p.copies[""] == nil:
		_, err = p.newCopy("")
	}
	return p.copies[revision], err
}

func (p *Planner) newCopy(revision string) (*tempCopy, error) {
	p.copies[revision].remove()
	created, err := newTempCopy(p.work)
	if err == nil {
		p.copies[revision] = created
	}
	return created, err
}

// onlyLocally keeps a variant from being uploaded. The cloud and remote backends refuse any parallelism but
// the default of 10 before they upload, and only where the workspace runs remotely.
func onlyLocally(args terraform.Args) terraform.Args {
	if given := strings.TrimLeft(args.Value("parallelism"), "+0"); given != "" && given != "10" {
		return args
	}
	return args.With("-parallelism=9")
}

func isRemoteRefusal(text string) bool {
	return strings.Contains(text, "Custom parallelism values are currently not supported")
}
