package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func init() { register(fixCommand) }

// fixFlags are the flags that only fix takes.
var fixFlags struct{ ignoreChanges bool }

var fixCommand = command{
	name:     "fix",
	synopsis: "tftrace fix [flags] [-- PLAN ARGS]     a verified patch that ends the noise",
	position: 25,
	about: `Plans a temporary copy, patches each spurious or suspect value in it, and plans
again to verify that. It prints the patch, ready for git apply, and on standard
error a line for each change. With --format json it prints the report, with a
fix on each change. Your state and your files are untouched.

A suspect value is left alone if it may be your edit: its line is uncommitted,
differs from the default branch, or is outside git. --unedited rules that out.

Usage:
  tftrace fix [flags] [LOG...] [-- PLAN ARGS]

A LOG is history, such as the last apply. It can rule out an edit of yours.
With --baseline, the noise that the file lists is left as it is.
`,
	examples: `  tftrace fix | git apply --allow-empty
  tftrace fix --unedited --output noise.patch -- -var-file=prod.tfvars
  tftrace fix --ignore-changes apply.log
`,
	flags: []string{"unedited", "ignore-changes", "baseline", "provider", "binary", "format", "output"},
	flagHelp: map[string]string{
		"format": "print the report in place of the patch; the only `FORMAT` is json",
		"output": "write the patch to `FILE`",
	},
	declare: func(flags *pflag.FlagSet) {
		flags.BoolVar(&fixFlags.ignoreChanges, "ignore-changes", false, "allow ignore_changes where nothing else works")
	},
	runsPlan: true,
	run:      printFix,
}

func printFix(call *invocation) error {
	if call.format != "" && call.format != report.JSON {
		return errors.New("fix prints a patch, or with --format json the report; it has no other format")
	}
	result, err := call.findFix()
	if err != nil {
		return err
	}
	if call.format == report.JSON {
		err = call.diagnose(result.Runs, errIncomplete)
	} else {
		err = call.write(func(w io.Writer, _ report.Layout) error {
			_, err := io.WriteString(w, result.Patch)
			return err
		})
	}
	for _, line := range result.Lines {
		fmt.Fprintln(os.Stderr, text.Escape(line))
	}
	return err
}

func (call *invocation) findFix() (*fix.Result, error) {
	history, closeHistory, err := call.openHistory()
	defer closeHistory()
	if err != nil {
		return nil, err
	}
	ctx, stop := interruptible()
	defer stop()
	progress := startProgress("Planning", unknownTotal)
	defer progress.finish()
	variants, err := planner.New(planner.Options{
		Invocation: call.terraform, Parse: parser.Options{Logger: call.logger}, Stderr: progress,
	})
	if err != nil {
		return nil, err
	}
	defer variants.Close()
	return fix.Run(ctx, variants, fix.Options{
		Cwd: call.terraform.Cwd, Env: call.terraform.Env, History: history, Progress: progress.describe,
		Provider: call.report.Provider, Unedited: call.report.Unedited, IgnoreChanges: fixFlags.ignoreChanges,
		Known: call.knownChanges,
	})
}
