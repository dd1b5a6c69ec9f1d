package repro

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/parser"
)

// reproduceFrom returns the result and the directory.
func reproduceFrom(t *testing.T, change address.Instance, files ...string) (Result, string) {
	t.Helper()
	dir := fixtures.Unpack(t, "quirk-perpetual")
	var logs []parser.Log
	for _, name := range files {
		log, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		defer log.Close()
		logs = append(logs, parser.Log{Reader: log, Path: log.Name()})
	}
	runs, err := parser.Parse(parser.Options{Dir: dir, Plan: "plan.json"}, logs...)
	if err != nil {
		t.Fatal(err)
	}
	found, err := findSubject(runs, string(change))
	if err != nil {
		t.Fatal(err)
	}
	options := Options{Dir: t.TempDir(), Progress: func(string) {}, Logger: hclog.NewNullLogger()}
	programs := recorded{T: t, terraformPlans: change}
	j := &job{subject: found, options: options, sandbox: testSandbox(t), programs: programs, maxTrials: maxTrials}
	result, err := j.reproduceAndWrite(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return result, options.Dir
}

func TestTheCallThatMadeTheDiffIsWrittenWithTheDirectorysOwnPlaceholders(t *testing.T) {
	for change, want := range map[address.Instance]struct{ file, request, sent, answered string }{
		durationChange:                {"ApplyResourceChange.json", "PlannedState", "7h", "25200"},
		"quirk_lazy_setting.duration": {"ReadResource.json", "CurrentState", "7m", "420"},
	} {
		result, dir := reproduceFrom(t, change, "old/trace.log", "trace.log")
		if !strings.HasPrefix(result.Verdict, "Reproduces the plan, but not its cause") ||
			!strings.Contains(result.Limit, want.file) || !slices.Equal(result.Files[4:], []string{want.file}) {
			t.Errorf("%s: %+v", change, result)
		}
		call, _ := os.ReadFile(filepath.Join(dir, want.file))
		issue, _ := os.ReadFile(filepath.Join(dir, issueFile))
		sent, answered := gjson.GetBytes(call, "Request."+want.request+".ttl"), gjson.GetBytes(call, "Response.NewState.ttl")
		if sent.Str != want.sent || answered.Str != want.answered || strings.Contains(string(call), "duration") {
			t.Errorf("%s:\n%s", change, call)
		}
		if !strings.Contains(string(issue), string(call)) {
			t.Errorf("the issue lacks the call:\n%s", issue)
		}
	}
}

func TestWithoutTheApplyTheResultSaysWhatIsMissing(t *testing.T) {
	result, _ := reproduceFrom(t, durationChange, "trace.log")
	if !strings.Contains(result.Limit, "give the log of the last apply") || len(result.Files) != 4 {
		t.Errorf("%+v", result)
	}
}
