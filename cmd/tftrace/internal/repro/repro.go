// Package repro writes a folder in which a provider plans one of the user's changes again, with no account and nothing of the user's.
//
// It starts from the resource's configuration and state, drops and disguises all that it can while the provider still plans the
// same diff, and has Terraform plan the result.
package repro

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// Options say which change to reproduce, and where.
type Options struct {
	Address string
	// Dir must be new or empty.
	Dir string
	// Invocation is the user's plan, whose -chdir says where their providers are.
	Invocation terraform.Invocation
	// PluginDir is a local mirror to take the provider from.
	PluginDir string
	// Progress is told each step.
	Progress func(step string)
	Logger   hclog.Logger
}

// Result says what the written folder is worth.
type Result struct {
	// Verified is set when Terraform planned the folder and showed the same diff. Verdict says so in a sentence, or why not.
	Verified bool
	Verdict  string
	// Detail is what the provider or Terraform said, with its values withheld. It is for the user, and not in the folder.
	Detail string
	// Older names the two versions to try, where the evidence knows of an upgrade.
	Older  string
	Stayed []Stayed
	// MarksUnknown is set when the evidence has no sensitivity marks, so that a secret may have passed for an ordinary string.
	MarksUnknown bool
}

// job is one run of Write.
type job struct {
	subject
	options Options
	sandbox *sandbox
	folder  *terraform.WorkingDir
	// current and older are nil where that version of the provider cannot be had.
	current, older *release
	schema         *value.Schema
	scope          redact.Scope
	// settings is the made-up provider block.
	settings value.Value

	// wanted is the diff to keep. With olderIsClean, the older version must go on planning none.
	wanted       shape
	olderIsClean bool
	trials       int
}

// CheckDir refuses a folder in which files would be overwritten, or be posted with the reproduction.
func CheckDir(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot use --dir: %w", err)
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty; name a new or empty folder with --dir", dir)
	}
	return nil
}

// Write writes the folder, verified or not. An error means that there is none.
func Write(ctx context.Context, runs []parser.Run, options Options) (Result, error) {
	found, err := findSubject(runs, options.Address)
	if err != nil {
		return Result{}, err
	}
	if options.PluginDir != "" {
		if _, err := os.ReadDir(options.PluginDir); err != nil {
			return Result{}, fmt.Errorf("cannot use --plugin-dir: %w", err)
		}
		if options.PluginDir, err = filepath.Abs(options.PluginDir); err != nil {
			return Result{}, err
		}
	}
	j := &job{subject: found, options: options}
	if j.sandbox, err = openSandbox(); err != nil {
		return Result{}, fmt.Errorf("cannot make a place to run the provider in: %w", err)
	}
	defer j.sandbox.close()
	defer func() {
		j.current.stop()
		j.older.stop()
	}()
	made := j.reproduce(ctx)
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return j.write(made)
}

// obstacle is why a folder is not verified: a reason of our own, and what was said to us.
type obstacle struct {
	reason string
	said   error
}

// reproduction is the specimen for the folder.
type reproduction struct {
	specimen
	stayed []Stayed
	// plan is nil unless the folder is verified, and then obstacle says why.
	plan     *report.Report
	obstacle obstacle
	// inOlder says what the older version does with the folder.
	inOlder string
}

func (j *job) reproduce(ctx context.Context) reproduction {
	unavailable := j.openProviders(ctx)
	j.learnSchema()
	unconfigured := j.chooseSettings(ctx)
	switch {
	case unavailable != nil:
		return j.blindly(obstacle{"the provider could not be had, so it was not asked", unavailable})
	case unconfigured != nil:
		return j.blindly(obstacle{"the provider cannot be configured offline", unconfigured})
	}
	j.options.Progress("Asking the provider what the diff needs")
	s, err := j.start(ctx)
	switch {
	case errors.Is(err, errCallsAPI):
		return j.blindly(obstacle{"the provider calls its API while planning, so the diff cannot be shown offline", err})
	case errors.Is(err, errOtherDiff):
		return j.blindly(obstacle{reason: "offline, the provider plans another diff or none. " +
			"This one may depend on the provider's settings, its environment or a local file"})
	case err != nil:
		return j.blindly(obstacle{"the provider fails to plan the resource offline", err})
	}
	s = shrink(s, j.schema, j.judge(ctx))
	disguise := j.disguiseFor(s)
	j.trials = 0
	s, holds := disguise.fit(s, j.judge(ctx))
	if !holds {
		return j.blindly(obstacle{reason: "the diff depends on a secret, and is lost or changed once that is replaced"})
	}
	made := reproduction{specimen: s, stayed: disguise.stayed(s), inOlder: "was not tried"}
	made.plan, err = j.verify(ctx, s)
	switch {
	case errors.Is(err, errOtherDiff):
		made.obstacle = obstacle{reason: "the provider answers with the same diff, but Terraform's plan of the folder has another or none"}
	case err != nil:
		made.obstacle = obstacle{"the provider answers with the same diff, but Terraform cannot plan the folder", err}
	case j.olderVersion != "":
		made.inOlder = j.tryOlder(ctx, s)
	}
	return made
}

// blindly replaces every string, with no provider to say which of them the diff needs.
func (j *job) blindly(cause obstacle) reproduction {
	s := j.plain()
	s.private = privateData{}
	disguise := j.disguiseFor(s)
	disguise.setLikeness(outlined)
	s = disguise.apply(s)
	return reproduction{specimen: s, stayed: disguise.stayed(s), obstacle: cause, inOlder: "was not tried"}
}

func (j *job) disguiseFor(s specimen) *disguise {
	return newDisguise(s, j.scope, append(namesIn(j.schema), j.typeName()))
}

func (j *job) write(made reproduction) (Result, error) {
	result := j.resultOf(made)
	files := map[string][]byte{
		configurationFile: j.configuration(made.specimen, j.version),
		stateFile:         j.state(made.specimen),
		readmeFile:        j.readme(result),
	}
	notes := j.notes(result)
	if !result.Verified {
		notes = slices.Insert(notes, 0, result.Verdict)
	}
	var issue bytes.Buffer
	err := j.report.WriteIssue(&issue, j.finding.Address, report.Reproduction{
		Configuration: string(files[configurationFile]), State: string(files[stateFile]), Plan: made.plan, Notes: notes,
	})
	if err != nil {
		return Result{}, err
	}
	files[issueFile] = issue.Bytes()
	if err := cmp.Or(CheckDir(j.options.Dir), os.MkdirAll(j.options.Dir, 0o755)); err != nil {
		return Result{}, err
	}
	return result, writeFiles(j.options.Dir, files)
}
