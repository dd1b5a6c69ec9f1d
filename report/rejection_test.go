package report_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// applyErrors lists each as "ADDRESS VERSION PATH...", with "absent" for an object that the provider did not return.
func applyErrors(t *testing.T, outputs map[string]string) (listed []string) {
	t.Helper()
	var decoded struct {
		Errors []struct {
			Address    string
			Version    string `json:"provider_version"`
			Absent     bool   `json:"object_absent"`
			Attributes []struct{ Path string }
		} `json:"apply_errors"`
	}
	if err := json.Unmarshal([]byte(outputs[".json"]), &decoded); err != nil {
		t.Fatal(err)
	}
	for _, e := range decoded.Errors {
		words := []string{e.Address, e.Version}
		if e.Absent {
			words = append(words, "absent")
		}
		for _, attribute := range e.Attributes {
			words = append(words, attribute.Path)
		}
		listed = append(listed, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return listed
}

func rejectedReports(t *testing.T, options report.Options, files ...string) map[string]string {
	t.Helper()
	dir := fixtures.Unpack(t, "rejected-applies")
	return formats(t, parse(t, dir, parser.Options{Dir: dir}, files...), options)
}

func wantPhrases(t *testing.T, output string, wanted bool, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(output, phrase) != wanted {
			t.Errorf("want %q: %t, in:\n%s", phrase, wanted, output)
		}
	}
}

func rejectedAt(events, login, mounts string) []string {
	return []string{
		"quirk6_hook.events 1.0.0 " + events, "quirk6_hook.login 1.0.0 " + login,
		"quirk6_hook.method[0] 1.0.0 method", "quirk6_hook.method[1] 1.0.0 method", "quirk6_hook.mounts 1.0.0 " + mounts,
		"quirk_hook.hidden 1.0.0 absent", "quirk_hook.method 1.0.0 method",
	}
}

func TestEachFormOfARejectedApplyNamesWhatDiffers(t *testing.T) {
	nested := rejectedAt("events", `login["user"]`, "mounts[1].mode")
	printed := rejectedAt("events[0] events[1]", "login", "mounts")
	for files, want := range map[string][]string{
		"dumps/trace.log":                            nested,
		"dumps/trace.log next-plan.log":              nested,
		"plan.txt saved/trace.log saved/console.txt": nested,
		// Without marks, login may be a sensitive map, whose keys are secret.
		"saved/trace.log saved/console.txt": rejectedAt("events", "login", "mounts[1].mode"),
		"plan.log saved/console.txt":        printed,
		"saved/console.txt":                 printed,
		"colour.txt":                        printed,
		"apply.jsonl":                       printed,
	} {
		t.Run(files, func(t *testing.T) {
			outputs := rejectedReports(t, report.Options{ShowValues: true}, strings.Fields(files)...)
			if diff := cmp.Diff(want, applyErrors(t, outputs)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			wantPhrases(t, outputs[".md"], true,
				"## `quirk6_hook`: Provider produced inconsistent result after apply (`method`)",
				"## `quirk_hook`: Provider produced inconsistent result after apply (the object was present, but now absent)")
			wantPhrases(t, outputs[".txt"]+outputs[".md"], false, "not at fault", "no sign of a bug", "Nothing here is noise")
			for _, output := range outputs {
				// Only the errors and the marks say that login is sensitive, and dumps/ has neither.
				if !strings.HasPrefix(files, "dumps/") {
					wantPhrases(t, output, false, "cty.", "Zk4vTq9LmW2xRb7n", "staff", "STAFF")
				}
			}
		})
	}
}

func TestValuesOfARejectedApplyFollowThePolicy(t *testing.T) {
	for _, output := range rejectedReports(t, report.Options{}, "dumps/trace.log") {
		wantPhrases(t, output, false, "Zk4vTq9LmW2xRb7n", "staff", "PATCH", "<hidden>")
	}
	shown := rejectedReports(t, report.Options{ShowValues: true}, "dumps/trace.log")
	wantPhrases(t, shown[".txt"], true, `"patch" → "PATCH"`, `"post" → "POST"`)
	wantPhrases(t, shown[".md"], true, `method = "delete"`)
	// A value that an error quotes is never printed.
	for _, output := range rejectedReports(t, report.Options{ShowValues: true}, "saved/console.txt") {
		wantPhrases(t, output, false, "PATCH", "/data", "fork")
	}
}

func TestCallsThatRanAtOnceGiveNoObjectItsSiblingsPath(t *testing.T) {
	exact := rejectedAt("events", `login["user"]`, "mounts[1].mode")
	outputs := rejectedReports(t, report.Options{}, "saved/trace.log")
	for i, got := range applyErrors(t, outputs) {
		if !strings.HasPrefix(exact[i], got) {
			t.Errorf("got %q for %q", got, exact[i])
		}
	}
	wantPhrases(t, outputs[".txt"], true, "an apply without its plan", "cannot be told from others")
	wantPhrases(t, outputs[".json"], true, `"complete": false`, `"changes": []`)
}

func TestAnInconsistentFinalPlanIsNamedAndNeverCleared(t *testing.T) {
	outputs := rejectedReports(t, report.Options{}, "final-plan.log")
	if got := fmt.Sprint(applyErrors(t, outputs)); got != "[quirk_hook.stamped 1.0.0 stamp]" {
		t.Error(got)
	}
	wantPhrases(t, outputs[".txt"], true, "Provider produced inconsistent final plan")
	wantPhrases(t, outputs[".md"], true, "Provider produced inconsistent final plan")
	wantPhrases(t, outputs[".txt"]+outputs[".md"], false, "not at fault", "Do not file", "no sign of a bug", "is noise")
}

func TestOnlyTheProviderThatCoreBlamesHasAnError(t *testing.T) {
	if got := applyErrors(t, rejectedReports(t, report.Options{}, "provisioner.log")); len(got) > 0 {
		t.Errorf("a failed provisioner: %q", got)
	}
	only := rejectedReports(t, report.Options{Provider: "quirk"}, "dumps/trace.log")
	if got := applyErrors(t, only); len(got) != 2 {
		t.Errorf("--provider quirk: %q", got)
	}
}

func TestAnErrorIsReadBehindACIJobsPrefix(t *testing.T) {
	console, err := os.ReadFile(filepath.Join(fixtures.Unpack(t, "rejected-applies"), "colour.txt"))
	if err != nil {
		t.Fatal(err)
	}
	_, errors, _ := strings.Cut(string(console), "╷")
	saved := strings.ReplaceAll(errors, "\n", "\r\n2026-01-01T00:00:00.0000000Z ")
	runs, err := parser.Parse(parser.Options{Dir: fixtures.Unpack(t, "rejected-applies")},
		parser.Log{Reader: strings.NewReader(saved)})
	if err != nil {
		t.Fatal(err)
	}
	want := rejectedAt("events[0] events[1]", "login", "mounts")
	if diff := cmp.Diff(want, applyErrors(t, formats(t, runs, report.Options{}))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnErrorThatAPlanOnlyQuotesIsNone(t *testing.T) {
	const plan = `  # a_note.b will be created
  + resource "a_note" "b" {
      + body = <<-EOT
            Error: Provider produced inconsistent result after apply

            When applying changes to a_b.c, provider "h/n/a" produced an unexpected new value: .d: was null, but now cty.True.
        EOT
    }

Plan: 1 to add, 0 to change, 0 to destroy.
`
	runs, err := parser.Parse(parser.Options{}, parser.Log{Reader: strings.NewReader(plan)})
	if err != nil {
		t.Fatal(err)
	}
	if got := applyErrors(t, formats(t, runs, report.Options{})); len(got) > 0 {
		t.Error(got)
	}
}

func TestAnAcceptanceTestsLogReportsThePlanThatFailedIt(t *testing.T) {
	dir := fixtures.Unpack(t, "acceptance-tests")
	for log, want := range map[string]string{
		"sdk/test.log": "update quirk_setting.test spurious letter-case apply",
		// A test that passes follows in this log.
		"framework/test.log": "update quirk6_hook.test suspect trailing-dot read",
		"rejected/test.log":  "update quirk6_hook.test real config-edit ",
	} {
		built, err := report.Build(parse(t, dir, parser.Options{}, log), report.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range built.Findings() {
			got = append(got, fmt.Sprintf("%s %s %s %s %s", f.Action, f.Address, f.Verdict, f.Cause, f.Stage))
		}
		if diff := cmp.Diff([]string{want}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", log, diff)
		}
	}
	outputs := formats(t, parse(t, dir, parser.Options{}, "rejected/test.log"), report.Options{ShowValues: true})
	wantPhrases(t, outputs[".md"], true, "TestAccRejectedUpdate failed in step 2", "`\"POST\"`", "method: was (sensitive)")
}

func TestALogOfSeveralAcceptanceTests(t *testing.T) {
	dir := fixtures.Unpack(t, "acceptance-tests")
	read := func(name string) string {
		log, err := os.ReadFile(filepath.Join(dir, name, "test.log"))
		if err != nil {
			t.Fatal(err)
		}
		return string(log)
	}
	table := func(log string) string {
		runs, err := parser.Parse(parser.Options{}, parser.Log{Reader: strings.NewReader(log)})
		if err != nil {
			return err.Error()
		}
		return formats(t, runs, report.Options{})[".md"]
	}
	framework, rejected := read("framework"), read("rejected")
	wantPhrases(t, table(rejected+framework), true, "TestAccRejectedUpdate", "TestAccPlanNotEmpty", "2 changes")
	// The same test, run again after a fix.
	wantPhrases(t, table(strings.ReplaceAll(framework, "TestAccPasses", "TestAccPlanNotEmpty")), true, "No changes", "passed")
	half := strings.Index(rejected, "\n") + len(rejected)/2
	half += strings.Index(rejected[half:], "\n") + 1
	wantPhrases(t, table(rejected[:half]+framework+rejected[half:]), true, "-parallel 1")
}

func TestABugReportPointsToReproInPlaceOfHiddenStrings(t *testing.T) {
	runs := allEvidence(t, fixtures.Unpack(t, "quirk-perpetual"))
	hidden := formats(t, runs, report.Options{})[".md"]
	wantPhrases(t, hidden, true, "tftrace repro quirk")
	wantPhrases(t, hidden, false, "<hidden>")
	wantPhrases(t, formats(t, runs, report.Options{ShowValues: true})[".md"], true, "Rebuilt from the values")
}
