package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/repro"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser"
)

func init() { register(reproCommand) }

// reproFlags are the flags that only repro takes.
var reproFlags struct{ dir string }

var reproCommand = command{
	name: "repro",
	synopsis: `tftrace repro ADDRESS --dir DIR [flags] [FILE...] [-- PLAN ARGS]
                                         files that show the diff offline`,
	position: 40,
	about: `Writes a directory for a bug report, in which a provider plans the same diff
with no account. Secrets are replaced, and so are names and ids where the diff
allows. With no FILE, it records a plan first. Exit status 0 means that
Terraform planned the directory and showed the diff.

Usage:
  tftrace repro ADDRESS --dir DIR [flags] [FILE...] [-- PLAN ARGS]
`,
	examples: `  tftrace repro aws_iam_role.ci --dir bug -- -var-file=prod.tfvars
  tftrace repro random_password.db --dir bug before.log after.log
`,
	flags: slices.Concat([]string{"dir", "plugin-dir", "binary"}, evidenceFlags),
	declare: func(flags *pflag.FlagSet) {
		flags.StringVar(&reproFlags.dir, "dir", "", "the new or empty `DIR` to write the reproduction in")
	},
	runsPlan: true,
	run:      reproduce,
}

var errUnverified = errors.New("the directory is written, but is not known to show the diff")

func reproduce(call *invocation) error {
	if len(call.operands) == 0 || reproFlags.dir == "" {
		return errors.New("repro needs an address and a directory, as in `tftrace repro aws_iam_role.ci --dir bug`")
	}
	if err := repro.CheckDir(reproFlags.dir); err != nil {
		return err
	}
	runs, err := call.readOrRecord(call.operands[1:])
	if err != nil {
		return err
	}
	result, err := call.writeReproduction(runs)
	if err != nil {
		return err
	}
	printReproduction(os.Stdout, result)
	if !result.Verified {
		return errUnverified
	}
	return nil
}

func (call *invocation) readOrRecord(files []string) ([]parser.Run, error) {
	switch {
	case len(files) == 0 && call.terraform.Terragrunt != nil:
		return call.recordUnits()
	case len(files) == 0:
		return call.record(recorder.Options{})
	case len(call.planArgs) > 0:
		return nil, errors.New("with a FILE no plan is run, so leave out the arguments after --")
	default:
		return call.readLogs(files)
	}
}

func (call *invocation) writeReproduction(runs []parser.Run) (repro.Result, error) {
	ctx, stop := interruptible()
	defer stop()
	progress := startProgress("Reproducing", unknownTotal)
	defer progress.finish()
	// A unit's providers are in Terragrunt's cache. Without one, they are installed as for any log.
	if inCache, err := call.terraform.InCache(); err == nil && inCache.Unit != "" {
		if call.pluginDir != "" {
			call.pluginDir = fspath.Real(call.pluginDir)
		}
		inCache.Args.Chdir = inCache.Cwd
		call.terraform = inCache
	}
	return repro.Write(ctx, call.withSecrets(runs), repro.Options{
		Address: call.operands[0], Dir: reproFlags.dir,
		Invocation: call.terraform, PluginDir: call.pluginDir,
		Progress: progress.describe, Logger: call.logger,
	})
}

func printReproduction(w io.Writer, result repro.Result) {
	const width = 80
	paragraph := func(indent, sentences string) {
		for _, line := range text.Break(text.Escape(sentences), width-len(indent)) {
			fmt.Fprintln(w, indent+strings.TrimRight(line, " "))
		}
	}
	paragraph("", result.Verdict)
	for _, more := range []string{result.Detail, result.Limit, result.Older} {
		if more != "" {
			paragraph("  ", more)
		}
	}
	fmt.Fprintf(w, "\nWrote %s in %s.\n", text.Series(result.Files), text.Escape(reproFlags.dir))
	paragraph("", repro.WhatIsReplaced)
	if len(result.Kept) > 0 {
		fmt.Fprintln(w, "\nThese had to stay. Read them before you post the directory:")
	}
	for _, kept := range result.Kept {
		paragraph("  ", kept.Where+": "+kept.What)
	}
}
