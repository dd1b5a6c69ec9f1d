package main

import (
	"errors"
	"io"
	"slices"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/compose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/render"
)

var showCommand = command{
	name: "show",
	about: `Prints one resource's stored, prior, config, proposed and planned states side by
side, whether or not it changes. Every value is shown, except those known to be
secret.

Usage:
  tftrace show ADDRESS [flags] [LOG...]
`,
	examples: `  tftrace show aws_instance.web trace.log
  tftrace show 'module.app["eu"].aws_iam_role.ci' --plan plan.json trace.log
`,
	flags: evidenceFlags,
	run:   show,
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
	objects, err := compose.States(runs, address.Instance(call.evidence.Focus))
	if err != nil {
		return err
	}
	err = call.write(func(w io.Writer, layout render.Layout) error { return layout.States(w, objects) })
	if err == nil && slices.ContainsFunc(runs, func(run *evidence.Run) bool { return run.Incomplete }) {
		return errIncomplete
	}
	return err
}
