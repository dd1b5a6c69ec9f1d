package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report/internal/document"
)

// This file names the commands that get the evidence which a report lacks.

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

// recipes end a report whose evidence is too thin for a resource. The last loses nothing.
func (c commands) recipes(resource *evidence.Resource) []document.Advice {
	if c.run.InAcceptanceTest {
		if c.run.Has(evidence.ProtocolData) {
			return nil
		}
		return []document.Advice{{Text: "To get the states, run the test with TF_LOG_SDK_PROTO_DATA_DIR naming a directory."}}
	}
	recording := document.Advice{Text: "To get every value, let tftrace record the plan:", Command: c.tftrace("plan")}
	// Whoever has asked for dump files and still lacks the states gains nothing by asking again.
	if writesDumps(c.run, resource) == evidence.No || c.run.Has(evidence.ProtocolData) {
		return []document.Advice{recording}
	}
	withPlan := c.logging("trace.log", true, "plan -out=tfplan") + " && " + c.toolAlone("show -json tfplan") +
		" > plan.json && tftrace --plan plan.json trace.log"
	return []document.Advice{
		{Text: "To get the states, have " + c.run.Tool.Title() + " write them beside the log:", Command: withPlan},
		recording,
	}
}

// confirmation returns the one step that would turn a suspicion or an unknown into a verdict, or nothing if none can.
// Its text follows "To confirm it, ".
func (c composer) confirmation(f diagnose.Finding) document.Advice {
	versionsTried := slices.ContainsFunc(c.run.Earlier, func(earlier *evidence.Run) bool {
		return earlier.SameEnvironment
	})
	best := f.Rule().Remedy.Confirm
	canBisect := !versionsTried && c.run.VersionOf(f.Resource) != ""
	provider := shellQuoted(f.Provider.Short())
	switch {
	case lacksStates(c.run, f):
		return document.Advice{Text: "get the exact states:", Command: c.commands.tftrace("plan")}
	case best == diagnose.ByAdvice:
		return document.Advice{}
	case canBisect && f.CameWith != nil && f.CameWith.Of == diagnose.ByProvider:
		versions := shellQuoted(f.CameWith.From + "," + c.run.VersionOf(f.Resource))
		return document.Advice{
			Text: "plan with both versions:", Command: c.commands.tftrace("bisect", provider, "--versions", versions),
		}
	case canBisect && best == diagnose.ByBisecting:
		versions := shellQuoted(earlierVersions(c.run.VersionOf(f.Resource)))
		return document.Advice{
			Text:    "plan with earlier versions:",
			Command: c.commands.tftrace("bisect", provider, "--versions", versions),
		}
	case best == diagnose.ByRefreshing:
		return document.Advice{Text: "see what the refresh changes:", Command: c.commands.tool("plan -refresh-only")}
	case best == diagnose.ByPlanningBase && !versionsTried:
		return document.Advice{
			Text:    "plan the last commit too, or the one that was last applied:",
			Command: c.commands.tftrace("plan --base HEAD"),
		}
	case f.Stage == diagnose.AtRead || f.Recurring:
		// Another refresh would read the same, and an apply has been tried or cannot show who is right.
		return document.Advice{Text: "see what the remote object itself holds."}
	case f.Verdict.Noise():
		return c.proofByApply(f)
	default:
		return document.Advice{}
	}
}

// proofByApply returns the command that shows whether a change outlives its apply, where that may be tried.
func (c composer) proofByApply(f diagnose.Finding) document.Advice {
	isHarmless := f.Action == evidence.Update && f.ApplyIsContained()
	wasTried := f.Recurring || f.FailedApply != ""
	// The command would lack the -exclude or the like, and so apply more than this plan.
	mayApplyMore := c.run.Excerpt || c.run.Incomplete || (c.run.Targeted && len(c.run.Targets) == 0)
	if !isHarmless || wasTried || mayApplyMore {
		return document.Advice{}
	}
	// Terraform applies a saved plan without asking, and nobody has read this one yet.
	const waitForYes = "head -n 1 | grep -qx yes"
	script := text.Join(" && ",
		c.commands.tool("plan -out=tfplan"), waitForYes, c.commands.toolAlone("apply tfplan"), c.commands.tool("plan"))
	return document.Advice{
		Text:    "run this, and type yes if you want its whole plan applied:",
		Command: "tftrace run --save history.log -- sh -c '" + strings.ReplaceAll(script, "'", `'\''`) + "'",
	}
}

// earlierVersions returns the range that ends with a version, and starts with the major version before it.
func earlierVersions(version string) string {
	first, _, _ := strings.Cut(version, ".")
	major, _ := strconv.Atoi(first)
	return strconv.Itoa(max(major-1, 0)) + ".0.0.." + version
}

// fixCommand names the files of an earlier apply, without which fix would take the change for an edit of the user's.
func (c composer) fixCommand() string {
	words := []string{"fix"}
	if slices.ContainsFunc(c.run.Earlier, func(earlier *evidence.Run) bool { return earlier.BeganApply }) {
		for _, path := range c.run.HistoryFiles {
			words = append(words, shellQuoted(c.policy.Name(path)))
		}
	}
	return c.commands.tftrace(words...)
}
