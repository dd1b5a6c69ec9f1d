package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tftrace/tftrace/internal/compose"
	"github.com/tftrace/tftrace/internal/document"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/render"
	"github.com/tftrace/tftrace/internal/render/text"
)

var diagnoseCommand = command{
	about: `tftrace says which changes of a Terraform plan are spurious, and which provider
version made them.

Usage:
  tftrace [flags] [LOG...]               diagnose logs, or standard input
  tftrace show ADDRESS [flags] [LOG...]  one resource's states side by side
  tftrace plan [flags] [-- PLAN ARGS]    run the plan, record it and diagnose it
  tftrace bisect PROVIDER [flags] [-- PLAN ARGS]
                                         find the version that brings a change

The last plan in the logs is reported; the runs before it are its history.
Exit status: 0 reported, 1 failed or incomplete, 2 --fail-on matched.
TFTRACE_LOG=debug shows what tftrace reads. NO_COLOR turns colour off.
`,
	examples: `  TF_LOG=trace terraform plan > trace.log 2>&1
  tftrace < trace.log                    a log that you have
  tftrace plan                           the full answer, with every value
  tftrace before.log after.log           what an upgrade brought
  tftrace --format markdown trace.log    a bug report for the provider
`,
	flags: append([]string{"provider", "fail-on"}, evidenceFlags...),
	run: func(call *invocation) error {
		runs, err := call.readLogs(call.operands)
		if err != nil {
			return err
		}
		return call.diagnose(runs)
	},
}

var errIncomplete = errors.New("the plan failed or its log is cut off, so the report may lack changes")

func (call *invocation) diagnose(runs []*evidence.Run) error {
	report, err := compose.Report(runs, call.report)
	if err != nil {
		return err
	}
	if err := call.writeReport(report); err != nil {
		return err
	}
	if report.Incomplete {
		return errIncomplete
	}
	return call.checkFailOn(report.Changes)
}

func (call *invocation) writeReport(report *document.Report) error {
	call.logger.Debug("writing the report", "changes", len(report.Changes), "evidence", report.Evidence)
	return call.write(func(w io.Writer, layout render.Layout) error { return layout.Report(w, report) })
}

func (call *invocation) checkFailOn(changes []document.Change) error {
	matched := 0
	for _, change := range changes {
		if slices.Contains(call.failOn, change.Verdict) {
			matched++
		}
	}
	if matched > 0 {
		return fmt.Errorf("%w %s", errMatched, text.Count(matched, "change"))
	}
	return nil
}
