package repro

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/report"
)

// This file writes the result and the README. Nothing in that comes from the user's values
// or from a provider's errors, but for the list of what stayed.

// notes say what the directory shows, and what it cannot.
func (j *job) notes(result Result) []string {
	var notes []string
	if result.Older != "" {
		notes = append(notes, result.Older)
	}
	if result.Limit != "" {
		notes = append(notes, result.Limit)
	}
	if j.finding.Verdict == report.Real && j.finding.Proved {
		notes = append(notes, "The configuration asks for this change, so the provider may be right to plan it.")
	}
	if j.settingsSchema() == nil && len(j.settings.Keys()) == 0 {
		notes = append(notes, "The schema of the provider's block is not known. "+
			"Add a block with dummies if the provider requires one.")
	}
	if j.current == nil && j.Detail.Schema == nil {
		notes = append(notes, "The resource's schema is not known, so each list of objects is written as blocks. "+
			"Some may be arguments.")
	}
	if j.current == nil && j.Detail.SchemaVersion == nil {
		notes = append(notes, "The evidence does not hold the state's `schema_version`, so it is written as 0. "+
			"Set it to the provider's.")
	}
	return notes
}

func (j *job) readme(result Result) []byte {
	var page strings.Builder
	command := j.run.Tool.Command()
	fmt.Fprintf(&page, "# `%s` plans %s\n\n", j.typeName(), j.change())
	page.WriteString("This directory needs no account. Its provider settings are dummies, " +
		"and any address in them is a closed loopback port.\n\n")
	fmt.Fprintf(&page, "```sh\n%[1]s init && %[1]s plan -refresh=false\n```\n\n", command)
	fmt.Fprintf(&page, "%s\n\n", result.Verdict)
	for _, note := range j.notes(result) {
		fmt.Fprintf(&page, "%s\n\n", note)
	}
	fmt.Fprintf(&page, "`%s` is the bug report, with the configuration and the state inline.\n\n", issueFile)
	fmt.Fprintf(&page, "## What is original\n\n%s\n", WhatIsReplaced)
	if len(result.Kept) > 0 {
		page.WriteString("\nThese had to stay. Read them before you post the directory.\n\n")
	}
	for _, kept := range result.Kept {
		// An indented block keeps a key's punctuation from being read as Markdown.
		fmt.Fprintf(&page, "    %s: %s\n", text.Escape(kept.Where), text.Escape(kept.What))
	}
	return []byte(page.String())
}

// WhatIsReplaced tells the user what the directory keeps of every value.
const WhatIsReplaced = "Secrets, names, ids and map keys are made up. Booleans, small numbers, " +
	"single characters, common words, " +
	"and the length and punctuation of strings that are not secret are the original's."

// change names the diff: "an update of ttl".
func (j *job) change() string {
	causing := slices.Sorted(maps.Keys(j.wanted.causing))
	switch {
	case len(causing) == 0 && j.Action == evidence.Update:
		return "an update in which no value differs"
	case len(causing) == 0:
		return "a replacement"
	case j.Action == evidence.Update:
		return "an update of " + text.Series(causing)
	default:
		return "a replacement over " + text.Series(causing)
	}
}

func (j *job) resultOf(made reproduction) Result {
	result := Result{Verified: made.plan != nil, Kept: made.kept, Limit: j.limit(made.calls)}
	release := j.Provider.Short() + " " + j.version
	what := "Reproduces"
	if result.Limit != "" {
		what = "Reproduces the plan, but not its cause"
	}
	result.Verdict = fmt.Sprintf("%s: planned offline with %s, the directory shows %s, as the original plan did.",
		what, release, j.change())
	if !result.Verified {
		result.Verdict = fmt.Sprintf("Unverified with %s: %s.", release, made.failure.reason)
	}
	if made.failure.cause != nil {
		result.Detail = j.scope.Error(made.failure.cause.Error())
	}
	if j.olderVersion != "" {
		result.Older = fmt.Sprintf("Try both %[1]s and %[2]s: set the version in `%[3]s`, "+
			"and run `%[4]s init -upgrade`. "+
			"Version %[1]s %[5]s.",
			j.olderVersion, j.version, configurationFile, j.run.Tool.Command(), made.inOlder)
	}
	if !isPublic(j.Provider) {
		result.Kept = append(result.Kept, Kept{"the provider's source", string(j.Provider)})
	}
	if j.current == nil && j.Detail.Schema == nil && len(j.schema.NestedBlocks) > 0 {
		result.Kept = append(result.Kept, Kept{"nested blocks", "the names within them, " +
			"which without a schema may be a map's keys"})
	}
	return result
}
