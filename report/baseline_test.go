package report_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// againstBaseline is a report on some runs under a baseline file.
type againstBaseline struct {
	known, gone []string
	warnings    string
	// file is the updated baseline.
	file string
}

func underBaseline(t *testing.T, runs []parser.Run, file string, options report.Options) againstBaseline {
	t.Helper()
	var err error
	options.Baseline, err = report.ReadBaseline(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	built, err := report.Build(runs, options)
	if err != nil {
		t.Fatal(err)
	}
	var written, updated strings.Builder
	var decoded struct {
		Gone     []string `json:"gone_from_baseline"`
		Warnings []string
	}
	if err := built.WriteJSON(&written); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(written.String()), &decoded); err != nil {
		t.Fatal(err)
	}
	if err := built.WriteBaseline(&updated); (err == nil) != (options.UpdateBaseline && built.Complete()) {
		t.Fatalf("writing the baseline: %v", err)
	}
	result := againstBaseline{gone: decoded.Gone, warnings: strings.Join(decoded.Warnings, "\n"), file: updated.String()}
	for _, finding := range built.Findings() {
		if finding.Known {
			result.known = append(result.known, finding.Address)
		}
	}
	return result
}

var updating = report.Options{UpdateBaseline: true}

func withPlanJSON(t *testing.T, dir string) []parser.Run {
	t.Helper()
	return parse(t, dir, parser.Options{Plan: filepath.Join(dir, "plan.json")}, "trace.log")
}

func evidenceOf(runs []parser.Run) *evidence.Run { return evidence.Open(evidence.Handle(runs[0])) }

func resourceIn(runs []parser.Run, name address.Instance) *evidence.Resource {
	resources := evidenceOf(runs).Resources
	return resources[slices.IndexFunc(resources, func(r *evidence.Resource) bool { return r.Address == name })]
}

// configure edits a resource as a new argument would.
func configure(r *evidence.Resource, name, text string) {
	for _, state := range []*value.Value{&r.Detail.Config, &r.Detail.Proposed, &r.Detail.Planned} {
		*state = state.With(value.Attr(name), value.Str(text))
	}
}

func TestOnlyNoiseWithoutSecretsEntersABaseline(t *testing.T) {
	for _, name := range []string{"quirk-perpetual", "quirk-lookalikes", "secrets", "sensitivity-only", "cascade"} {
		runs := withPlanJSON(t, fixtures.Unpack(t, name))
		first := underBaseline(t, runs, "", updating)
		again := underBaseline(t, runs, first.file, updating)
		reading := underBaseline(t, runs, first.file, report.Options{})
		if again.file != first.file || !slices.Equal(reading.known, first.known) || len(reading.gone) > 0 {
			t.Errorf("%s: the baseline does not hold for its own plan: %+v", name, reading)
		}
		built, _ := report.Build(runs, report.Options{})
		for _, finding := range built.Findings() {
			quoted, _ := json.Marshal(finding.Address)
			isNoise := slices.Contains([]report.Verdict{report.Spurious, report.Suspect, report.KnockOn}, finding.Verdict)
			isNoise = isNoise || finding.Cause == "two-owners"
			isSecret := slices.Contains([]string{"quirk_account.masked", "aws_cloudwatch_event_target.hook", "terraform_data.cluster"}, finding.Address)
			if strings.Contains(first.file, string(quoted)) && (!isNoise || isSecret) {
				t.Errorf("%s: %s, which is %s, entered", name, finding.Address, finding.Verdict)
			}
		}
	}
}

func TestAnyOtherChangeAtAKnownAddressShows(t *testing.T) {
	const name = "quirk_setting.case"
	dir := fixtures.Unpack(t, "quirk-perpetual")
	file := underBaseline(t, withPlanJSON(t, dir), "", updating).file
	for story, edit := range map[string]func(*evidence.Resource){
		"nothing":        nil,
		"another value":  func(r *evidence.Resource) { configure(r, "protocol", "udp") },
		"another format": func(r *evidence.Resource) { configure(r, "protocol", "tCp") },
		"another root":   func(r *evidence.Resource) { configure(r, "hostname", "new.example") },
		"another action": func(r *evidence.Resource) { r.Action = evidence.Replace },
		"a new mark":     func(r *evidence.Resource) { r.Detail.PlannedMarks = []value.Path{value.Attr("protocol")} },
		"a call of two": func(r *evidence.Resource) {
			r.Detail.Candidates = []evidence.Candidate{{States: r.Detail.States}, {States: r.Detail.States}}
		},
		"values that are missing": func(r *evidence.Resource) { r.Detail = nil },
		"another prior": func(r *evidence.Resource) {
			r.Detail.Prior = r.Detail.Prior.With(value.Attr("protocol"), value.Str("tcP"))
		},
	} {
		runs := withPlanJSON(t, dir)
		if edit != nil {
			edit(resourceIn(runs, name))
		}
		if got := underBaseline(t, runs, file, report.Options{}); slices.Contains(got.known, name) != (edit == nil) {
			t.Errorf("after %s, these are known: %v", story, got.known)
		}
	}
}

func TestAKnockOnIsKnownOnlyThroughAllItsCauses(t *testing.T) {
	dir := fixtures.Unpack(t, "cascade")
	chain := []string{
		"aws_cloudwatch_log_metric_filter.root", "aws_iam_policy.read_logs", "data.aws_iam_policy_document.read_logs", "null_resource.notify",
	}
	first := underBaseline(t, withPlanJSON(t, dir), "", updating)
	known := slices.DeleteFunc(first.known, func(name string) bool { return name == "aws_sns_topic.stamped" })
	if !slices.Equal(known, chain) || strings.Contains(first.file, "aws_iam_policy.read_logs") {
		t.Errorf("known: %v\n%s", known, first.file)
	}
	if got := underBaseline(t, withPlanJSON(t, dir), "", report.Options{}); len(got.known) > 0 {
		t.Errorf("without their cause: %v", got.known)
	}
	edited := withPlanJSON(t, dir)
	configure(resourceIn(edited, "aws_iam_policy.read_logs"), "path", "/other/")
	got := underBaseline(t, edited, first.file, report.Options{})
	if slices.Contains(got.known, chain[1]) || slices.Contains(got.known, chain[3]) || !slices.Contains(got.known, chain[2]) {
		t.Errorf("after an edit in the middle of the chain: %v", got.known)
	}
	rewritten := withPlanJSON(t, dir)
	base := evidenceOf(withPlanJSON(t, dir))
	evidenceOf(rewritten).Earlier = []*evidence.Run{base}
	evidenceOf(rewritten).Base = &evidence.Base{
		Plan: base, Rewritten: map[evidence.Key]bool{resourceIn(rewritten, "null_resource.notify").Key(): true},
	}
	got = underBaseline(t, rewritten, first.file, report.Options{})
	if slices.Contains(got.known, chain[3]) || !slices.Contains(got.known, chain[1]) {
		t.Errorf("after an edit behind an unknown value: %v", got.known)
	}
}

func TestEachKindOfEvidenceGivesTheSameDigests(t *testing.T) {
	dir := fixtures.Unpack(t, "quirk-perpetual")
	file := underBaseline(t, withPlanJSON(t, dir), "", updating).file
	for tier, c := range map[string]struct {
		runs           []parser.Run
		known, unknown []string
	}{
		"plan JSON": {
			runs:  parse(t, dir, parser.Options{}, "plan.json"),
			known: []string{"case", "number", "json", "list_order", "newline"},
		},
		"another run's plan JSON": {
			runs:    parse(t, dir, parser.Options{Plan: filepath.Join(dir, "plan.json")}, "plain.log"),
			unknown: []string{"case", "json"},
		},
		"dumps": {runs: parse(t, dir, parser.Options{}, "trace.log"), known: []string{"case", "number", "json", "list_order", "newline"}},
		"plan text": {
			runs:  parse(t, dir, parser.Options{}, "plain.log", "plan.txt"),
			known: []string{"case", "number"}, unknown: []string{"json", "json_order", "newline", "yaml"},
		},
		"log": {runs: parse(t, dir, parser.Options{}, "plain.log"), unknown: []string{"case", "json"}},
	} {
		got := underBaseline(t, c.runs, file, updating)
		for _, name := range slices.Concat(c.known, c.unknown) {
			if slices.Contains(got.known, "quirk_setting."+name) != slices.Contains(c.known, name) {
				t.Errorf("%s: %s is on the wrong side of %v", tier, name, got.known)
			}
		}
		if dropped := slices.IndexFunc(got.gone, func(name string) bool { return strings.HasPrefix(name, "quirk_setting.") }); dropped >= 0 {
			t.Errorf("%s drops the entry of %s", tier, got.gone[dropped])
		}
	}
}

func TestWithoutMarksOnlyWhatAReportPrintsIsDigested(t *testing.T) {
	runs := parse(t, fixtures.Unpack(t, "quirk-perpetual"), parser.Options{}, "trace.log")
	careful := underBaseline(t, runs, "", updating)
	if strings.Contains(careful.file, "quirk_setting.case") || !strings.Contains(careful.file, "quirk_setting.duration") {
		t.Errorf("got %s", careful.file)
	}
	if !strings.Contains(careful.warnings, "which strings are sensitive") {
		t.Errorf("warnings: %s", careful.warnings)
	}
	vouched := underBaseline(t, runs, "", report.Options{UpdateBaseline: true, ShowValues: true})
	if !strings.Contains(vouched.file, "quirk_setting.case") || strings.Contains(vouched.file, "quirk_account.masked") {
		t.Errorf("with the user's word: %s", vouched.file)
	}
}

// target leaves quirk_setting.case out of a plan. Without addresses it does so as -exclude does.
func target(run *evidence.Run, addresses ...address.Instance) {
	run.Targeted, run.Targets = true, addresses
	run.Resources = slices.DeleteFunc(run.Resources, func(r *evidence.Resource) bool { return r.Address == "quirk_setting.case" })
}

func TestAnUpdateDropsOnlyWhatThePlanCovers(t *testing.T) {
	const name = "quirk_setting.case"
	dir := fixtures.Unpack(t, "quirk-perpetual")
	file := underBaseline(t, withPlanJSON(t, dir), "", updating).file
	for story, c := range map[string]struct {
		provider string
		narrow   func(*evidence.Run)
		dropped  bool
	}{
		"the whole plan":   {dropped: true},
		"its provider":     {provider: "quirk", dropped: true},
		"another provider": {provider: "quirk6"},
		"another target":   {narrow: func(run *evidence.Run) { target(run, "quirk_setting.dot") }},
		"its own target":   {narrow: func(run *evidence.Run) { target(run, name) }, dropped: true},
		"an exclusion":     {narrow: func(run *evidence.Run) { target(run) }},
		"no refresh":       {narrow: func(run *evidence.Run) { run.Resources[0].Refreshed = evidence.No }},
		"another unit":     {narrow: func(run *evidence.Run) { run.Unit = "db" }},
		"a refresh":        {narrow: func(run *evidence.Run) { run.RefreshOnly = true }},
		"an excerpt":       {narrow: func(run *evidence.Run) { run.Excerpt = true }},
	} {
		runs := withPlanJSON(t, dir)
		resourceIn(runs, name).Action = evidence.NoOp
		if c.narrow != nil {
			c.narrow(evidenceOf(runs))
		}
		got := underBaseline(t, runs, file, report.Options{UpdateBaseline: true, Provider: c.provider})
		listed := slices.Contains(got.gone, name+": protocol")
		saidKept := strings.Contains(got.warnings, "The baseline keeps")
		if strings.Contains(got.file, name) == c.dropped || listed != c.dropped || (!c.dropped && !saidKept) {
			t.Errorf("%s: gone %v, warnings %q", story, got.gone, got.warnings)
		}
	}
}

// format1 must match its recording in every release, and so is never rewritten.
func format1(t *testing.T) (string, []parser.Run) {
	t.Helper()
	file, err := os.ReadFile(fixtures.Dir("baseline-v1.json"))
	if err != nil {
		t.Fatal(err)
	}
	return string(file), parse(t, fixtures.Unpack(t, "recording-v1"), parser.Options{}, "before.log", "after.log")
}

func TestABaselineOfFormat1OpensHoweverItWasSaved(t *testing.T) {
	file, runs := format1(t)
	var stored struct{ Changes []struct{ Address string } }
	if err := json.Unmarshal([]byte(file), &stored); err != nil || len(stored.Changes) == 0 {
		t.Fatal(err)
	}
	var want []string
	for _, entry := range stored.Changes {
		want = append(want, entry.Address)
	}
	// The one knock-on.
	want = append(want, "quirk_thing.client")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(file)
	for form, saved := range map[string]string{
		"as written": file, "CRLF": strings.ReplaceAll(file, "\n", "\r\n"), "byte-order mark": "\ufeff" + file, "UTF-16": wide,
	} {
		got := underBaseline(t, runs, saved, report.Options{})
		if diff := cmp.Diff(want, got.known); diff != "" || len(got.gone) > 0 {
			t.Errorf("%s: gone %v, known (-want +got):\n%s", form, got.gone, diff)
		}
	}
}

func TestABadBaselineIsRefusedByItsCause(t *testing.T) {
	file, _ := format1(t)
	for cause, saved := range map[string]string{
		"it has format 2":                `{"tftrace_baseline": 2, "changes": {"of": "another shape"}}`,
		"line 3 holds a merge conflict":  strings.Replace(file, `  "changes"`, "<<<<<<< HEAD\n  \"changes\"", 1),
		"is not valid JSON":              file[:len(file)/2],
		`no "tftrace_baseline" number`:   `{"format_version": "1.2", "changes": []}`,
		`unknown field "digest"`:         strings.Replace(file, "sha256", "digest", 1),
		"entry 1 lacks":                  strings.Replace(file, `"sha256": "`, `"sha256": "x`, 1),
		"larger than the limit of 64 Mi": strings.Repeat(" ", 64<<20+1),
	} {
		if _, err := report.ReadBaseline(strings.NewReader(saved)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}
