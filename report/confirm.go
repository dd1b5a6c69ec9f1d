package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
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

// logging returns a command that writes a trace log.
func logging(run *evidence.Run, withDumps bool, subcommand, log string) string {
	if !withDumps {
		return fmt.Sprintf("TF_LOG=trace TF_LOG_PATH=%s %s %s", log, run.Tool.Command(), subcommand)
	}
	const dumps = `TF_LOG_SDK_PROTO_DATA_DIR="$PWD/protocol"`
	return fmt.Sprintf("mkdir -p protocol && TF_LOG=trace TF_LOG_PATH=%s %s %s %s",
		log, dumps, run.Tool.Command(), subcommand)
}

func writesDumps(run *evidence.Run, resource *evidence.Resource) evidence.Tristate {
	switch provider := run.Providers[resource.Provider]; {
	case resource.Provider == address.BuiltIn:
		return evidence.No
	case provider == nil:
		return evidence.Unknown
	default:
		return provider.WritesDumps
	}
}

// hasExactStates reports whether a recording would add no value of the change.
func hasExactStates(f diagnose.Finding) bool {
	detail := f.Detail
	return detail != nil && detail.Prior.Present() && detail.Planned.Present() && detail.IsExact()
}

// lacksStates reports whether more of the states could confirm a finding.
func lacksStates(run *evidence.Run, f diagnose.Finding) bool {
	switch {
	case run.Has(evidence.Recording):
		return false
	case f.Verdict == diagnose.Suspect || f.Rule().Remedy.Confirm == diagnose.ByPlanningBase:
		return !hasExactStates(f)
	default:
		return f.Verdict == diagnose.Unknown
	}
}

// recipes end a report whose evidence is too thin for a resource.
func recipes(run *evidence.Run, resource *evidence.Resource) []document.Advice {
	recording := tftraceCommand(run, "plan")
	// Whoever has asked for dump files and still lacks the states gains nothing by asking again.
	if writesDumps(run, resource) == evidence.No || run.Has(evidence.ProtocolData) {
		return []document.Advice{{Text: "To get the states, let tftrace record the plan:", Command: recording}}
	}
	withPlan := fmt.Sprintf("%s && %s show -json tfplan > plan.json && tftrace --plan plan.json trace.log",
		logging(run, true, "plan -out=tfplan", "trace.log"), run.Tool.Command())
	return []document.Advice{
		{Text: "To get the states, have Terraform write them beside the log:", Command: withPlan},
		{Text: "Or let tftrace record the plan, which loses nothing:", Command: recording},
	}
}

// confirmation returns the one step that would turn a suspicion or an unknown into a verdict.
func (c composer) confirmation(f diagnose.Finding) document.Advice {
	versionsTried := slices.ContainsFunc(c.run.Earlier, func(earlier *evidence.Run) bool {
		return earlier.SameEnvironment
	})
	best := f.Rule().Remedy.Confirm
	canBisect := !versionsTried && c.run.VersionOf(f.Resource) != ""
	switch {
	case lacksStates(c.run, f):
		return document.Advice{Text: "To settle it, get the exact states:", Command: tftraceCommand(c.run, "plan")}
	case best == diagnose.ByAdvice:
		return document.Advice{}
	case canBisect && f.CameWith != nil && f.CameWith.Of == diagnose.ByProvider:
		return bisecting(c.run, f, f.CameWith.From)
	case canBisect && best == diagnose.ByBisecting:
		return bisecting(c.run, f, "OLD")
	case f.Stage == diagnose.AtRead || best == diagnose.ByRefreshing:
		return document.Advice{
			Text:    "To settle it, compare the remote object with what the refresh reads:",
			Command: c.run.Tool.Command() + " plan -refresh-only",
		}
	case best == diagnose.ByPlanningBase && !versionsTried:
		return document.Advice{
			Text: "If nobody edited it since the last apply, add `--unedited`. " +
				"Else plan the revision that was last applied too, in place of REF:",
			Command: tftraceCommand(c.run, "plan") + " --base REF",
		}
	case f.Recurring || (f.EditRuledOut() && !f.ApplyIsContained()):
		// Only an apply could prove more, and it has been tried or would destroy.
		return document.Advice{Text: "To settle it, see what the remote object itself holds."}
	case f.Action != evidence.Update || !f.ApplyIsContained() || !f.Verdict.Noise():
		return document.Advice{
			Text:    "To settle it, see whether anyone edited it:",
			Command: "git log -p -G" + editedName(f) + " -- '*.tf' '*.tfvars'",
		}
	default:
		// Core's own warnings say how an old SDK answered, and only an old SDK may answer otherwise than it planned.
		applying := logging(c.run, writesDumps(c.run, f.Resource) == evidence.Yes, "apply", "apply.log")
		return document.Advice{
			Text: "If you would apply all of this plan anyway, that apply's log and another plan settle it:",
			Command: applying + " && " + tftraceCommand(c.run, "plan") +
				" --save plan.log && tftrace apply.log plan.log",
		}
	}
}

func bisecting(run *evidence.Run, f diagnose.Finding, from string) document.Advice {
	advice := document.Advice{Text: "To settle it, plan with both versions:"}
	if from == "OLD" {
		advice.Text = "To settle it, plan with the version that last gave a clean plan, in place of OLD:"
	}
	advice.Command = fmt.Sprintf("%s %s --versions %s,%s", tftraceCommand(run, "bisect"),
		shellSafe(f.Provider.Short()), shellSafe(from), shellSafe(run.VersionOf(f.Resource)))
	return advice
}

// editedName returns the name that an edit would have touched.
func editedName(f diagnose.Finding) string {
	if len(f.Differences) > 0 && f.Differences[0].Causing {
		return " " + shellSafe(f.Differences[0].Path.Top())
	}
	return " " + shellSafe(f.Address.Config().Name())
}

// shellSafe keeps a word from a log from meaning anything to the shell that a command is pasted into.
func shellSafe(word string) string {
	return strings.Map(func(r rune) rune {
		isAlphanumeric := r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
		if isAlphanumeric || strings.ContainsRune("._-/:+", r) {
			return r
		}
		return -1
	}, word)
}
