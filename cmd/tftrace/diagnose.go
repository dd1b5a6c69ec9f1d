package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/blame"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

const diagnoseAbout = `tftrace says which changes of a Terraform plan are spurious, and which provider
version made them.

Usage:
  tftrace [flags] [FILE...]              diagnose files, or standard input
%s
A FILE is a log, a recording, a saved plan, its JSON, or a plan as printed.
The last plan of each state is reported; the runs before it are its history.
Exit status: 0 reported, 1 failed or incomplete, 2 --fail-on matched.
TFTRACE_LOG=debug shows what tftrace reads. NO_COLOR turns colour off.
`

const diagnoseExamples = `  TF_LOG=trace terraform plan > trace.log 2>&1
  tftrace < trace.log                    a log that you have
  tftrace plan.json                      the output of terraform show -json
  tftrace plan                           the full answer, with every value
  tftrace before.log after.log           what an upgrade brought
  tftrace --format markdown trace.log    a bug report for the provider
`

// diagnoseCommand is the main job. Its help lists the other commands.
func diagnoseCommand() command {
	var synopses strings.Builder
	for _, c := range commands {
		synopses.WriteString("  " + c.synopsis + "\n")
	}
	return command{
		about:    fmt.Sprintf(diagnoseAbout, synopses.String()),
		examples: diagnoseExamples,
		flags:    slices.Concat(evidenceFlags, []string{"binary", "provider"}, reportFlags),
		flagHelp: map[string]string{"binary": unusedBinaryHelp},
		run:      diagnoseLogs,
	}
}

func diagnoseLogs(call *invocation) error {
	runs, err := call.readLogs(call.operands)
	if err != nil {
		return err
	}
	return call.diagnose(runs, whyIncomplete(runs))
}

var errIncomplete = errors.New("the plan failed or its log is cut off, so the report may lack changes")

var errApplyOnly = errors.New("the input holds an apply without its plan, so the report may lack changes")

// whyIncomplete returns the error for a report of these runs that is not the whole answer.
func whyIncomplete(runs []parser.Run) error {
	for _, run := range runs {
		if !run.Complete() && !evidence.Open(evidence.Handle(run)).ApplyOnly {
			return errIncomplete
		}
	}
	return errApplyOnly
}

// diagnose writes the report of the runs. Its error is ifIncomplete for a report that is not the whole answer.
func (call *invocation) diagnose(runs []parser.Run, ifIncomplete error) error {
	options := call.report
	options.ShowUnmarked = call.isReadOnScreen(term.IsTerminal(int(os.Stdout.Fd())))
	// A bug report and the JSON have no use for it.
	if call.format != report.JSON && call.format != report.Markdown {
		options.LineHistory = blame.Lines(context.Background())
	}
	built, err := report.Build(call.withSecrets(runs), options)
	if err != nil {
		return err
	}
	call.logger.Debug("writing the report", "changes", built.Count(verdicts...))
	if err := call.write(built.Write); err != nil {
		return err
	}
	if err := call.updateBaseline(built); err != nil {
		return err
	}
	if !built.Complete() {
		return ifIncomplete
	}
	if matched := built.Count(call.failOn...); matched > 0 {
		return fmt.Errorf("%w %s", errMatched, text.Count(matched, "change"))
	}
	return nil
}
