package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/document"
	"github.com/tftrace/tftrace/report/internal/markdown"
)

func TestMarkdownKeepsToTheLimitAndSaysWhatItLeftOut(t *testing.T) {
	distinct := documentOf(many(2000, func(i int) document.Change {
		return noise(fmt.Sprintf("lab_thing.n%d", i), causing(fmt.Sprint("name", i), "A", "a"))
	})...)
	last := noise("zoo_thing.last", causing("name", "A", "a"))
	last.Provider = "registry.terraform.io/acme/zoo"
	distinct.Changes = append(distinct.Changes, last)
	huge, hugeStates := everywhere(strings.Repeat("`| \x1b @", 5000))

	for _, got := range []string{
		written(t, asMarkdown, distinct), written(t, asMarkdown, huge), shown(t, asMarkdown, hugeStates),
		ownHTML.Replace(written(t, asComment, huge)),
	} {
		if len(got) > markdown.Limit {
			t.Errorf("%d bytes", len(got))
		}
		expect(t, got, "Left out: ")
		skeleton(t, got)
	}
	expect(t, written(t, asMarkdown, distinct), "zoo_thing.last", "to fit a GitHub comment")
	refuse(t, written(t, asMarkdown, documentOf(last)), "Left out")
}

func TestOnlyAProviderAtFaultGetsABugReport(t *testing.T) {
	byCore := noise("lab_thing.a")
	byCore.Origin, byCore.Stage = diagnose.ByCore, ""
	innocent := written(t, asMarkdown, documentOf(byCore, edit("lab_thing.b", evidence.Create)))
	expect(t, innocent, "is not at fault", "Do not file a bug")
	refuse(t, innocent, "Steps to reproduce")

	byProvider := noise("lab_thing.a", causing("name", "A", "a"))
	byProvider.CameWith = &diagnose.Upgrade{Of: diagnose.ByProvider, From: "1.0.0", To: "2.0.0"}
	guilty := written(t, asMarkdown, documentOf(byProvider, edit("lab_thing.b", evidence.Create)))
	expect(t, guilty, "ApplyResourceChange", "Set the provider's version to 1.0.0", "Paste its block here", "Leave them out of the bug report")
	refuse(t, guilty, "Do not file", "suspected")

	byProvider.Verdict = diagnose.Suspect
	expect(t, written(t, asMarkdown, documentOf(byProvider)), "the evidence does not prove it")
}

func TestPlaceholdersAreTheSameThroughoutAReport(t *testing.T) {
	const account = "123456789012"
	c := noise(`lab_thing.a["`+account+`"]`, causing("role", "arn:aws:iam::"+account+":root", account))
	c.Why, c.Config, c.Next.Command = "It names "+account+".", decoded(`{"owner": `+account+`}`), "echo "+account
	report := documentOf(c)
	report.Warnings, report.Errors = []string{account}, []string{account}

	got := written(t, asMarkdown, report)
	expect(t, got, `lab_thing.a["<account-1>"]`, "arn:aws:iam::<account-1>:root", `owner = "<account-1>"`, "replaced by placeholders")
	refuse(t, got+shown(t, asMarkdown, document.States{Address: c.Address, Prior: c.Config}), account, "account-2")
}
