package report

import (
	"fmt"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/diagnose"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file names the commands that get the evidence which a report lacks.

// tftraceCommand names the binary for OpenTofu, since terraform is tried first.
func tftraceCommand(run *evidence.Run, subcommand string) string {
	if run.Tool.Name == "opentofu" {
		return "tftrace " + subcommand + " --binary tofu"
	}
	return "tftrace " + subcommand
}

func dumping(run *evidence.Run, subcommand, log string) string {
	return fmt.Sprintf(`mkdir -p protocol && TF_LOG=trace TF_LOG_PATH=%s TF_LOG_SDK_PROTO_DATA_DIR="$PWD/protocol" %s %s`, log, run.Tool.Command(), subcommand)
}

// recipes end a report made from thin evidence.
func recipes(run *evidence.Run) []document.Advice {
	withPlan := fmt.Sprintf("%s && %s show -json tfplan > plan.json && tftrace --plan plan.json trace.log", dumping(run, "plan -out=tfplan", "trace.log"), run.Tool.Command())
	return []document.Advice{
		{Text: "To get the states, have Terraform write them beside the log:", Command: withPlan},
		{Text: "Or let tftrace record the plan, which loses nothing:", Command: tftraceCommand(run, "plan")},
	}
}

// settling returns the one step that would turn a suspicion or an unknown into a verdict.
func (c composer) settling(f diagnose.Finding) document.Advice {
	tool := c.run.Tool.Command()
	hasStates := f.Detail != nil && f.Detail.Prior.Present() && !f.Detail.Rendered && !f.Detail.Patched
	switch {
	case !c.run.Has(evidence.Recording) && (!hasStates || !f.Verdict.Noise()):
		return document.Advice{Text: "To settle it, get the exact states:", Command: tftraceCommand(c.run, "plan")}
	case f.CameWith != nil && f.CameWith.Of == document.ByProvider:
		return bisecting(c.run, f, f.CameWith.From)
	case f.Cause == diagnose.NewDefault || f.Cause == diagnose.UpgradeGap || f.Cause == diagnose.PlansUnknown:
		return bisecting(c.run, f, "OLD")
	case f.Stage == document.AtRead || f.Cause == diagnose.EditOrDrift:
		return document.Advice{Text: "To settle it, compare the remote object with what the refresh reads:", Command: tool + " plan -refresh-only"}
	case f.Action != evidence.Update || !f.Contained() || f.Recurring || !f.Verdict.Noise():
		// Only an apply could prove more, and it would destroy or has been tried.
		return document.Advice{Text: "To settle it, see whether anyone edited it:", Command: "git log -p -G" + shellWord(f) + " -- '*.tf' '*.tfvars'"}
	default:
		return document.Advice{
			Text:    "If you would apply all of this plan anyway, that apply's log and another plan settle it:",
			Command: dumping(c.run, "apply", "apply.log") + " && " + tftraceCommand(c.run, "plan") + " --save plan.log && tftrace apply.log plan.log",
		}
	}
}

func bisecting(run *evidence.Run, f diagnose.Finding, from string) document.Advice {
	advice := document.Advice{Text: "To settle it, plan with both versions:"}
	if from == "OLD" {
		advice.Text = "To settle it, plan with the version that last gave a clean plan, in place of OLD:"
	}
	advice.Command = fmt.Sprintf("%s %s --versions %s,%s", tftraceCommand(run, "bisect"), plain(f.Provider.Short()), plain(from), plain(run.VersionOf(f.Resource)))
	return advice
}

// shellWord returns the name that an edit would have touched.
func shellWord(f diagnose.Finding) string {
	if len(f.Differences) > 0 && f.Differences[0].Root {
		return " " + plain(f.Differences[0].Path.Top())
	}
	return " " + plain(f.Address.Config().Name())
}

// plain keeps a word from a log from meaning anything to the shell that a command is pasted into.
func plain(word string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune("._-/:+", r) {
			return r
		}
		return -1
	}, word)
}
