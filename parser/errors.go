package parser

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/parser/internal/framing"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

const capture = "`TF_LOG=trace terraform plan > trace.log 2>&1`"

var (
	errNeverWalked     = errors.New("it failed or is cut off before it planned anything")
	errTerragruntLevel = errors.New("the log level of Terragrunt, even its default, drops the trace lines: " +
		"run it with `--log-level trace` and save its output with `2>&1`, or use `tftrace plan`")
)

var errOldLayout = errors.New("the input has a plan as Terraform 0.11 and earlier print it " +
	"(`name: \"old\" => \"new\"`), and tftrace needs 0.12 or later")

// noPlan says what the input is instead of a plan's log.
func noPlan(scanner *tracelog.Scanner) error {
	switch {
	case scanner.BareReturns:
		return errors.New("the input's lines end in a carriage return alone: convert it with `tr '\\r' '\\n'`")
	case scanner.OldLayout:
		return errOldLayout
	case !scanner.Records && !scanner.Text:
		return errors.New("the input is empty: Terraform logs to standard error, so save it with " + capture)
	case scanner.TerragruntStderr && len(scanner.Commands) == 0:
		return errTerragruntLevel
	case !scanner.Records:
		return errors.New("the input is not a Terraform or OpenTofu log, and holds no printed plan: save one with " +
			capture)
	case slices.Contains(scanner.Commands, "apply"):
		return errors.New("the log holds no plan, only an apply that made none of its own: save the plan's log with " +
			capture)
	case len(scanner.Commands) > 0:
		return fmt.Errorf("the log holds no plan, only runs of %s: save a plan's log with %s",
			strings.Join(scanner.Commands, ", "), capture)
	case scanner.ProviderRecords:
		return errors.New("the log has providers' lines but no plan of core's, as under TF_LOG_PROVIDER or " +
			"TF_LOG=warn: save it with " + capture)
	default:
		return errors.New("the log holds no plan: its level is above DEBUG, it is only a part of a log, " +
			"or tftrace cannot read this version; save a whole one with " + capture)
	}
}

// lostToTerragrunt does not go by the log's level alone: a record that Terragrunt cuts in two escapes its filter.
func lostToTerragrunt(run *tracelog.Run) bool {
	return run.Terragrunt && !run.Remote && (run.Level < framing.Debug || !run.Walked)
}

// whyUnreadable explains a plan that ran, but of whose changes the log says nothing.
func whyUnreadable(run *tracelog.Run) error {
	switch {
	case run.Tool.Name == "terraform" && run.Since("0.1") && !run.Since("0.12"):
		return fmt.Errorf("the log is of Terraform %s, and tftrace needs 0.12 or later", run.Tool.Version)
	case lostToTerragrunt(run):
		return errTerragruntLevel
	case run.Level < framing.Debug:
		return errors.New("the log's level is INFO, which names no change: save it with " + capture)
	case run.Level == framing.Debug:
		return errors.New("this DEBUG log names no change, and does not prove that there is none: " +
			"save a TRACE log with " + capture)
	case !run.Walked && run.Remote:
		return errors.New("the plan ran remotely, so the log names no change: add the printed plan, as " + capture +
			" does")
	default:
		return fmt.Errorf("cannot read this version: "+
			"the log of %s %s has a plan, but none of the lines that name its changes; "+
			"add the printed plan with `2>&1`, or install a newer tftrace", run.Tool.Title(), run.Tool.Version)
	}
}
