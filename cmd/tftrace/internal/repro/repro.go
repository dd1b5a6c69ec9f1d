// Package repro writes a directory in which a provider plans one of the user's changes again, with no account and
// nothing of the user's.
//
// It starts from the resource's configuration and state, drops and anonymises all that it can while the provider
// still plans the same diff, and has Terraform plan the result.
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

// Result says what the written directory is worth.
type Result struct {
	// Verified is set when Terraform planned the directory and showed the same diff. Verdict says so in a sentence,
	// or why not.
	Verified bool
	Verdict  string
	// Detail is what the provider or Terraform said, with its values redacted. It is for the user, and not in the
	// directory.
	Detail string
	// Older names the two versions to try, where the evidence knows of an upgrade.
	Older string
	// Limit says which call made the diff, where the directory cannot make that call again.
	Limit string
	Kept  []Kept
	// Files are the names of what was written.
	Files []string
}

// job is one run of Write.
type job struct {
	subject
	options  Options
	sandbox  *sandbox
	programs programs
	// current and older are nil where that version of the provider cannot be installed.
	current, older *release
	schema         *value.Schema
	scope          redact.Scope
	// settings is the made-up provider block.
	settings value.Value

	// wanted is the diff to keep. With olderIsClean, the older version must go on planning none.
	wanted       signature
	olderIsClean bool
	// trials counts the questions of the current step, up to maxTrials.
	trials, maxTrials int
}

// CheckDir refuses a directory in which files would be overwritten, or be posted with the reproduction.
func CheckDir(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot use --dir: %w", err)
	case len(entries) > 0:
		return fmt.Errorf("%s is not empty; name a new or empty directory with --dir", dir)
	}
	return nil
}

// Write writes the directory, verified or not. An error means that there is none.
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
	j := &job{subject: found, options: options, maxTrials: maxTrials}
	if j.sandbox, err = openSandbox(); err != nil {
		return Result{}, fmt.Errorf("cannot make a place to run the provider in: %w", err)
	}
	defer j.sandbox.close()
	j.programs = newInstalled(found, options, j.sandbox)
	return j.reproduceAndWrite(ctx)
}

func (j *job) reproduceAndWrite(ctx context.Context) (Result, error) {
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

// failure is why a directory is not verified: our own reason, and the error of the provider or of Terraform.
type failure struct {
	reason string
	cause  error
}

// reproduction is the test case to write, with what is known of it.
type reproduction struct {
	testCase
	kept  []Kept
	calls []recordedCall
	// plan is nil unless the directory is verified, and then failure says why.
	plan    *report.Report
	failure failure
	// inOlder says what the older version does with the directory.
	inOlder string
}

func (j *job) reproduce(ctx context.Context) reproduction {
	unavailable := j.startProviders(ctx)
	j.learnSchema()
	unconfigured := j.chooseSettings(ctx)
	switch {
	case unavailable != nil:
		return j.unverified(failure{"the provider is not available, so it was not asked", unavailable})
	case unconfigured != nil:
		return j.unverified(failure{"the provider cannot be configured offline", unconfigured})
	}
	j.options.Progress("Asking the provider what the diff needs")
	s, err := j.start(ctx)
	switch {
	case errors.Is(err, errCallsAPI):
		return j.unverified(failure{"the provider calls its API while planning, " +
			"so the diff cannot be shown offline", err})
	case errors.Is(err, errOtherDiff):
		return j.unverified(failure{reason: "offline, the provider plans another diff or none. " +
			"This one may depend on the provider's settings, its environment or a local file"})
	case err != nil:
		return j.unverified(failure{"the provider fails to plan the resource offline", err})
	}
	s = shrink(s, j.schema, j.diffCheck(ctx))
	names := j.anonymiserFor(s)
	j.trials = 0
	s, keepsDiff := names.anonymise(s, j.diffCheck(ctx))
	switch {
	case j.trials > j.maxTrials:
		return j.unverified(failure{reason: "the resource has too many words to try which of them the diff needs"})
	case !keepsDiff && !j.Detail.MarksKnown:
		return j.unverified(failure{reason: "the diff needs one of the strings, " +
			"and the evidence has no sensitivity marks " +
			"to say that it is no secret. Add --plan with the plan's JSON, or leave out FILE to record a plan"})
	case !keepsDiff:
		return j.unverified(failure{reason: "the diff depends on a secret, " +
			"and is lost or changed once that is replaced"})
	}
	made := j.reproductionOf(s, names)
	made.plan, err = j.verify(ctx, s)
	switch {
	case errors.Is(err, errOtherDiff):
		made.failure = failure{reason: "the provider answers with the same diff, " +
			"but Terraform's plan of the directory has another or none"}
	case err != nil:
		made.failure = failure{"the provider answers with the same diff, but Terraform cannot plan the directory", err}
	case j.olderVersion != "":
		made.inOlder = j.tryOlder(ctx, s)
	}
	return made
}

// unverified is the result when no provider can say which strings the diff needs. It replaces them all.
func (j *job) unverified(why failure) reproduction {
	s := j.fromEvidence()
	s.private = privateData{}
	names := j.anonymiserFor(s)
	names.setKeptForm(keepLayout)
	made := j.reproductionOf(names.apply(s), names)
	made.failure = why
	return made
}

func (j *job) reproductionOf(s testCase, names *anonymiser) reproduction {
	return reproduction{testCase: s, kept: names.listKept(s), calls: j.faultyCalls(s, names), inOlder: "was not tried"}
}

func (j *job) anonymiserFor(s testCase) *anonymiser {
	return newAnonymiser(s, j.scope, j.Detail.MarksKnown, append(namesIn(j.schema), j.typeName()))
}

func (j *job) write(made reproduction) (Result, error) {
	result := j.resultOf(made)
	files := map[string][]byte{
		configurationFile: j.configuration(made.testCase, j.version),
		stateFile:         j.state(made.testCase),
		readmeFile:        j.readme(result),
	}
	result.Files = []string{configurationFile, stateFile, readmeFile, issueFile}
	var calls []string
	for _, call := range made.calls {
		files[call.file()] = call.marshal(j.typeName())
		result.Files, calls = append(result.Files, call.file()), append(calls, string(files[call.file()]))
	}
	notes := j.notes(result)
	if !result.Verified {
		notes = slices.Insert(notes, 0, result.Verdict)
	}
	var issue bytes.Buffer
	err := j.report.WriteIssue(&issue, j.finding.Address, report.Reproduction{
		Configuration: string(files[configurationFile]), State: string(files[stateFile]), Plan: made.plan, Notes: notes,
		Calls: calls,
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
