package main

import (
	"errors"
	"slices"

	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func init() { register(showCommand) }

var showCommand = command{
	name:     "show",
	synopsis: "tftrace show ADDRESS [flags] [LOG...]  one resource's states, compared",
	position: 10,
	about: `Prints one resource's stored, prior, config, proposed and planned states,
whether or not it changes, with the paths that differ first. Secrets are never
shown. Where the evidence has no sensitivity marks, strings need --show-values.

Usage:
  tftrace show ADDRESS [flags] [LOG...]
`,
	examples: `  tftrace show aws_instance.web trace.log
  tftrace show 'module.app["eu"].aws_iam_role.ci' --plan plan.json trace.log
`,
	flags: slices.Concat(evidenceFlags, []string{"binary"}, outputFlags),
	flagHelp: map[string]string{
		"binary": unusedBinaryHelp,
		"format": "the `FORMAT`: table (the default), markdown or json",
	},
	run: show,
}

func show(call *invocation) error {
	if len(call.operands) == 0 {
		return errors.New("show needs an address, as in `tftrace show aws_instance.web trace.log`")
	}
	call.evidence.Focus = call.operands[0]
	runs, err := call.readLogs(call.operands[1:])
	if err != nil {
		return err
	}
	find := report.Show
	if call.report.ShowValues {
		find = report.ShowValues
	}
	states, err := find(call.withSecrets(runs), call.evidence.Focus)
	if err != nil {
		return err
	}
	if err := call.write(states.Write); err != nil {
		return err
	}
	if slices.ContainsFunc(runs, func(run parser.Run) bool { return !run.Complete() }) {
		return whyIncomplete(runs)
	}
	return nil
}
