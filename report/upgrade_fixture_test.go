package report_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func savedComparison(t *testing.T, name string) []parser.Run {
	t.Helper()
	return parse(t, fixtures.Unpack(t, "comparison-v3"), parser.Options{}, name)
}

func commentOn(t *testing.T, runs []parser.Run, options report.Options) string {
	t.Helper()
	built, err := report.Build(runs, options)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := built.Write(&out, report.Layout{Format: report.Comment}); err != nil {
		t.Fatal(err)
	}
	open, _, _ := strings.Cut(out.String(), "<details>")
	return open
}

func inOrder(t *testing.T, output string, phrases ...string) {
	t.Helper()
	rest := output
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			t.Fatalf("%q is missing, or too early, in:\n%s", phrase, output)
		}
	}
}

func TestASavedComparisonKeepsSinceAndTheReasons(t *testing.T) {
	output := formats(t, savedComparison(t, "saved.log"), report.Options{})[".json"]
	got := map[string]string{}
	for _, change := range gjson.Get(output, "changes").Array() {
		said := change.Get("since").Str
		for _, kind := range change.Get("attributes.#.schema_change.kind").Array() {
			said += " " + kind.Str
		}
		got[change.Get("address").Str] = said
	}
	want := map[string]string{
		"quirk_certificate.web": "upgrade", "quirk_database.main": "upgrade state-upgrade", "quirk_queue.jobs": "edit new",
		"quirk_thing.client": "upgrade", "quirk6_credential.deploy": "upgrade", "quirk6_password.admin": "upgrade computed",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheCommentOnAnUpgradeOpensWithTheDecision(t *testing.T) {
	const destroys = "destroys 2 objects (`quirk_certificate.web`, `quirk_database.main`)"
	comment := commentOn(t, savedComparison(t, "saved.log"), report.Options{})
	inOrder(t, strings.Split(comment, "\n")[1], "quirk 1.0.0 → 1.1.0", destroys, "`quirk_certificate.web.algorithm`")
	inOrder(t, comment, "**Your edit:** update `quirk_queue.jobs`", "retention 4 → 7",
		"**The upgrade:** replace", "changed by the state upgrade from schema version 0 to 1",
		"**Deprecated:** `modules.tf:3`", "Use region instead.")
	if strings.Contains(comment, "nightly-41") {
		t.Errorf("a string that nothing allows is in:\n%s", comment)
	}

	inOrder(t, commentOn(t, savedComparison(t, "saved.log"), report.Options{Provider: "quirk6"}), destroys)
	inOrder(t, commentOn(t, savedComparison(t, "targeted.log"), report.Options{}),
		"destroys nothing, and changes no value that you set. Only a part")
}

func TestTwoPlansAloneDecideNothing(t *testing.T) {
	runs := parse(t, fixtures.Unpack(t, "recording-v2"), parser.Options{}, "before.log", "after.log")
	if comment := commentOn(t, runs, report.Options{}); strings.Contains(comment, "that you set") {
		t.Errorf("got:\n%s", comment)
	}
	output := formats(t, runs, report.Options{})[".md"]
	inOrder(t, output, "came between provider 1.0.0 and 1.1.0")
	if strings.Contains(output, "github.com") {
		t.Errorf("example.com implies no repository:\n%s", output)
	}
}
