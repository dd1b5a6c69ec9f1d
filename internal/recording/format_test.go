package recording_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func caseOf(t *testing.T, version int) string {
	return fixtures.Unpack(t, fmt.Sprintf("recording-v%d", version))
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func parse(recordings ...[]byte) ([]parser.Run, error) {
	var logs []parser.Log
	for _, text := range recordings {
		logs = append(logs, parser.Log{Reader: bytes.NewReader(text)})
	}
	return parser.Parse(parser.Options{}, logs...)
}

type diagnosis struct {
	Evidence, Warnings []string
	Changes            []struct {
		Address, Action, Verdict, Origin string
		Version                          string `json:"provider_version"`
	}
}

func diagnose(t *testing.T, recordings ...[]byte) (found diagnosis) {
	t.Helper()
	runs, err := parse(recordings...)
	if err != nil || len(runs) != 1 || !runs[0].Complete() {
		t.Fatalf("want one complete run, got %d and %v", len(runs), err)
	}
	built, err := report.Build(runs, report.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var written bytes.Buffer
	if err := built.WriteJSON(&written); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(written.Bytes(), &found); err != nil {
		t.Fatal(err)
	}
	return found
}

func TestEveryFormatVersionGivesItsVerdicts(t *testing.T) {
	for version := 1; version <= recording.Version; version++ {
		dir := caseOf(t, version)
		found := diagnose(t, read(t, dir, "before.log"), read(t, dir, "after.log"))
		if !slices.Contains(found.Evidence, "recording") || len(found.Warnings) > 0 {
			t.Errorf("version %d: evidence %q, warnings %q", version, found.Evidence, found.Warnings)
		}
		var got, want []string
		for _, c := range found.Changes {
			got = append(got, fmt.Sprintln(c.Address, c.Action, c.Verdict, c.Origin, c.Version))
		}
		for _, c := range fixtures.Expected(t, dir).Changes {
			// The proof of a version needs the provider's settings, which format 1 does not hold.
			lacksSettings := version == 1 && strings.HasPrefix(c.Address, "quirk_") && c.Verdict == "spurious"
			// A value that the provider makes up may come from the environment, which two recordings need not share.
			providersOwn := c.Address == "quirk_certificate.web" || c.Address == "quirk_queue.jobs"
			if lacksSettings || providersOwn {
				c.Verdict = "suspect"
			}
			want = append(want, fmt.Sprintln(c.Address, c.Action, c.Verdict, c.Origin, c.Version))
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("version %d: got\n%s\nwant\n%s", version, got, want)
		}
	}
}

func TestFormat2HoldsWhatAStateNeeds(t *testing.T) {
	for version, holds := range map[int]bool{1: false, 2: true} {
		runs, err := parse(read(t, caseOf(t, version), "after.log"))
		if err != nil {
			t.Fatal(err)
		}
		run := evidence.Open(evidence.Handle(runs[0]))
		isDatabase := func(resource *evidence.Resource) bool { return resource.Address == "quirk_database.main" }
		database := run.Resources[slices.IndexFunc(run.Resources, isDatabase)]
		detail, block := database.Detail, run.Providers[database.Provider].Schema
		for name, has := range map[string]bool{
			"the schema version":    detail.SchemaVersion != nil && *detail.SchemaVersion == 1,
			"the private bytes":     json.Valid(detail.Private),
			"the digest":            detail.Settings != "",
			"the provider's schema": block != nil && block.Attributes["folder"].Required,
		} {
			if has != holds {
				t.Errorf("format %d has %s: %v", version, name, has)
			}
		}
	}
}

func TestFormat3HoldsAnApply(t *testing.T) {
	whole := read(t, caseOf(t, 3), "applied.log")
	verdicts := func(recording []byte) map[string]string {
		byAddress := map[string]string{}
		for _, change := range diagnose(t, recording).Changes {
			byAddress[change.Address] = change.Verdict
		}
		return byAddress
	}
	want := map[string]string{
		`quirk_setting.each["a.b"]`: "spurious", "quirk_setting.counted[0]": "spurious",
		"quirk_service.off": "spurious",
		// The apply stored what it sent, and only the refresh brought another value.
		"quirk_account.gold": "drift",
	}
	if got := verdicts(whole); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for old, damaged := range map[string]string{
		"status=0": "status=1", "confirmed=true": "confirmed=false", recording.Object: "lost record",
	} {
		got := verdicts(bytes.Replace(whole, []byte(old), []byte(damaged), 1))
		if slices.Contains(slices.Collect(maps.Values(got)), "spurious") {
			t.Errorf("with %q, got %v", damaged, got)
		}
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	field := func(version int) []byte { return fmt.Appendf(nil, "%s=%d", recording.FieldFormat, version) }
	newer := bytes.Replace(read(t, caseOf(t, 1), "after.log"), field(1), field(731), 1)
	if _, err := parse(newer); err == nil || !strings.Contains(err.Error(), "731") {
		t.Errorf("got %v", err)
	}
}

func TestACutRecordingIsNotComplete(t *testing.T) {
	whole := read(t, caseOf(t, 1), "after.log")
	for _, message := range []string{recording.Tag, recording.Plan, recording.End} {
		if runs, err := parse(whole[:bytes.Index(whole, []byte(message))]); err == nil && runs[0].Complete() {
			t.Errorf("it is complete without %q", message)
		}
	}
}
