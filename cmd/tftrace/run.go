package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/text"
)

func init() { register(runCommand) }

var runCommand = command{
	name:     "run",
	synopsis: "tftrace run [flags] -- COMMAND...      record the plans that a command runs",
	position: 25,
	about: `Runs a command, such as Terragrunt, make or a script, and records each
'terraform plan' or 'tofu plan' that it starts. All else, apply included, runs
as it would without tftrace. The command's output goes to standard error, and
one report covers every plan.

Usage:
  tftrace run [flags] -- COMMAND...
`,
	examples: `  tftrace run -- terragrunt run --all plan
  tftrace run --fail-on spurious --save recording.log -- make plan
`,
	flags:       slices.Concat([]string{"binary", "save", "provider"}, reportFlags),
	writes:      []string{"save"},
	runsCommand: true,
	run:         runAndRecord,
}

func runAndRecord(call *invocation) error {
	if len(call.operands) > 0 || len(call.command) == 0 {
		return errors.New("run needs a command after --, as in `tftrace run -- terragrunt run --all plan`")
	}
	// The folder holds secrets, so a signal may not end tftrace before it is gone.
	ctx, stop := interruptible()
	defer stop()
	plans, err := recorder.NewCollection()
	defer plans.Remove()
	if err != nil {
		return err
	}
	env, err := terraform.InstallShims(string(plans), string(plans), call.binary)
	if err != nil {
		return fmt.Errorf("cannot stand in for Terraform: %w", err)
	}
	status, interrupted, err := terraform.RunWrapped(call.command, env)
	if err != nil {
		return err
	}
	if interrupted {
		return context.Canceled
	}
	entries, err := plans.Entries()
	if err != nil {
		return fmt.Errorf("cannot read the recordings: %w", err)
	}
	for _, entry := range entries {
		call.secrets = append(call.secrets, entry.Secrets...)
	}
	warnOfBypasses(entries, env)

	recorded, missing := sortOut(entries)
	failure := errors.Join(commandFailure(status, entries), missing)
	if len(entries) == 0 {
		return errors.Join(failure, errNoPlanRun)
	}
	if len(recorded) == 0 {
		return failure
	}
	runs, err := call.parseRecording(ctx, func(log io.Writer) error { return recorder.Join(recorded, log) })
	plans.Remove()
	stop()
	if err == nil {
		err = call.diagnose(runs, errIncomplete)
	}
	// A failure outranks --fail-on, since the report may lack plans.
	if failure != nil && errors.Is(err, errMatched) {
		return failure
	}
	return errors.Join(failure, err)
}

var errNoPlanRun = errors.New("the command ran no plan that tftrace could see. It must start `terraform plan` or `tofu plan` " +
	"by that name, through PATH, on this machine; for a Terragrunt that is given a path, name that program with --binary instead")

// commandFailure lets a command pass on the status by which -detailed-exitcode says that there are changes.
func commandFailure(status int, entries []recorder.Entry) error {
	const hasChanges = 2
	cameFromAPlan := slices.ContainsFunc(entries, func(entry recorder.Entry) bool { return entry.Status == hasChanges })
	if status == 0 || (status == hasChanges && cameFromAPlan) {
		return nil
	}
	return fmt.Errorf("the command failed with status %d", status)
}

// sortOut returns the plans that were recorded, and an error that names each unit whose last plan was not.
// The earlier plans of such a unit are left out, or one of them would pass for the last.
func sortOut(entries []recorder.Entry) (recorded []recorder.Entry, missing error) {
	last := map[string]recorder.Entry{}
	for _, entry := range entries {
		last[entry.Unit] = entry
	}
	for i, entry := range entries {
		isLast := i+1 == len(entries) || entries[i+1].Unit != entry.Unit
		if isLast && entry.Problem != "" {
			missing = errors.Join(missing, fmt.Errorf("the plan %s was not recorded: %s", placeOf(entry.Unit), entry.Problem))
		}
		if entry.Problem == "" && last[entry.Unit].Problem == "" {
			recorded = append(recorded, entry)
		}
	}
	return recorded, missing
}

func placeOf(unit string) string {
	if unit == "" {
		return "in this folder"
	}
	return "of " + unit
}

func warnOfBypasses(entries []recorder.Entry, env []string) {
	if !slices.ContainsFunc(entries, func(entry recorder.Entry) bool { return entry.Terragrunt }) {
		return
	}
	if files := terraform.BypassingSettings(".", env); len(files) > 0 {
		fmt.Fprintf(os.Stderr, "tftrace: terraform_binary is set in %s. A unit that runs anything but a bare terraform or tofu "+
			"may be missing from the report; --binary overrules the setting.\n", text.Escape(strings.Join(files, ", ")))
	}
}
