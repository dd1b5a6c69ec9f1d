package report_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func TestTheFoundationsDoNotImportTheLibraries(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", "../internal/...").Output()
	if err != nil || !strings.Contains(string(listed), "tftrace/internal/diagnose") {
		t.Fatalf("cannot list the dependencies: %v", err)
	}
	for _, barred := range []string{"tftrace/parser\n", "tftrace/report\n", "os/exec\n"} {
		if strings.Contains(string(listed), barred) {
			t.Errorf("a package in internal/ depends on %s", strings.TrimSpace(barred))
		}
	}
}

func TestTheLibrariesStartNoProcess(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", "../parser", ".").Output()
	if err != nil || !strings.Contains(string(listed), "tftrace/parser") {
		t.Fatalf("cannot list the dependencies: %v", err)
	}
	for dependency := range strings.Lines(string(listed)) {
		for _, barred := range []string{"os/exec", "google.golang.org/grpc", "github.com/hashicorp/go-plugin"} {
			if strings.HasPrefix(dependency, barred) {
				t.Errorf("parser or report depends on %s", strings.TrimSpace(dependency))
			}
		}
	}
}

func TestFindingsAgreeWithTheJSONAndTheParser(t *testing.T) {
	for _, name := range []string{"cascade", "modules-keys-aliases", "quirk-perpetual", "replacements"} {
		dir := fixtures.Unpack(t, name)
		log, err := os.ReadFile(filepath.Join(dir, "trace.log"))
		if err != nil {
			t.Fatal(err)
		}
		runs, err := parser.Parse(parser.Options{Dir: dir, Plan: "plan.json"}, parser.Log{Reader: bytes.NewReader(log)})
		if err != nil {
			t.Fatal(err)
		}
		built, err := report.Build(runs, report.Options{})
		if err != nil {
			t.Fatal(err)
		}
		findings, changes := built.Findings(), runs[0].Changes()
		if diff := cmp.Diff(findingsInJSON(t, built), findings, cmpopts.EquateEmpty(),
			cmpopts.IgnoreFields(report.Finding{}, "Roots")); diff != "" {
			t.Errorf("%s (-JSON +findings):\n%s", name, diff)
		}
		if len(findings) == 0 || len(findings) != len(changes) {
			t.Fatalf("%s: %d findings for %d changes", name, len(findings), len(changes))
		}
		for i, change := range changes {
			if change.Address != findings[i].Address || change.Action != findings[i].Action {
				t.Errorf("%s: change %d is %s, and its finding is of %s", name, i, change.Address, findings[i].Address)
			}
		}
	}
}

func findingsInJSON(t *testing.T, built *report.Report) []report.Finding {
	t.Helper()
	var out bytes.Buffer
	if err := built.WriteJSON(&out); err != nil {
		t.Fatal(err)
	}
	var written struct {
		Changes []struct {
			report.Finding
			Version      string   `json:"provider_version"`
			Dependencies []string `json:"caused_by"`
			Next         string   `json:"next_step"`
		}
	}
	if err := json.Unmarshal(out.Bytes(), &written); err != nil {
		t.Fatal(err)
	}
	var findings []report.Finding
	for _, change := range written.Changes {
		change.ProviderVersion, change.CausedBy, change.NextStep = change.Version, change.Dependencies, change.Next
		findings = append(findings, change.Finding)
	}
	return findings
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	built, err := report.Build(demo(), report.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := built.Write(io.Discard, report.Layout{Format: "yaml"}); err == nil ||
		!strings.Contains(err.Error(), `no format "yaml"`) {
		t.Errorf("got %v", err)
	}
}

func TestASearchCountsWhatItsFirstBadVersionBrings(t *testing.T) {
	plan := evidence.Open(evidence.Handle(demo()[0]))
	clean := evidence.Trial{Version: "1", Result: evidence.TrialClean, Run: plan}
	bad := evidence.Trial{Version: "2", Result: evidence.TrialChanges, Run: plan,
		New: []evidence.Key{{Address: "random_string.suffix"}}}
	failed := evidence.Trial{Version: "3", Result: evidence.TrialFailed}
	for name, test := range map[string]struct {
		search   evidence.Bisection
		complete bool
		count    int
	}{
		"found":         {evidence.Bisection{Trials: []evidence.Trial{clean, bad}, FirstBad: "2"}, true, 1},
		"all clean":     {evidence.Bisection{Trials: []evidence.Trial{clean, clean}}, true, 0},
		"one can plan":  {evidence.Bisection{Trials: []evidence.Trial{clean, failed}}, false, 0},
		"none can plan": {evidence.Bisection{Trials: []evidence.Trial{failed, failed}}, false, 0},
	} {
		built, err := report.Build([]parser.Run{parser.Run(evidence.Seal(test.search.AsRun()))}, report.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if count := built.Count(report.Spurious, report.Real); built.Complete() != test.complete || count != test.count {
			t.Errorf("%s: complete %t, count %d; want %t, %d", name, built.Complete(), count, test.complete, test.count)
		}
	}
}
