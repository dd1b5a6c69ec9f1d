package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

type change struct {
	Address, Action, Provider, Verdict, Cause, Origin, Effect string
	Version                                                   string                         `json:"provider_version"`
	CausedBy                                                  []string                       `json:"caused_by"`
	TargetPath                                                []string                       `json:"target_path"`
	CameWith                                                  *struct{ Of, From, To string } `json:"came_with"`
	Next                                                      string                         `json:"next_step"`
	Recurring                                                 bool
	Attributes                                                []struct {
		Path string
		Root bool
	}
}

func changesOf(t *testing.T, runs []parser.Run) map[string]change {
	t.Helper()
	var decoded struct{ Changes []change }
	if err := json.Unmarshal([]byte(formats(t, runs, report.Options{})[".json"]), &decoded); err != nil {
		t.Fatal(err)
	}
	byAddress := map[string]change{}
	for _, c := range decoded.Changes {
		byAddress[c.Address] = c
	}
	return byAddress
}

func (c change) isCausedBy(attribute string) bool {
	for _, a := range c.Attributes {
		if a.Root && a.Path[:strings.IndexAny(a.Path+".", ".[")] == attribute {
			return true
		}
	}
	return false
}

func TestEveryChangeIsFoundAndNoRealOneIsCalledSpurious(t *testing.T) {
	for _, name := range fixtures.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := fixtures.Unpack(t, name)
			expected := fixtures.Expected(t, dir).Changes
			for tier, runs := range eachTier(t, dir) {
				found := changesOf(t, runs)
				if len(found) != len(expected) {
					t.Errorf("%s: %d changes, want %d", tier, len(found), len(expected))
				}
				for _, want := range expected {
					got := found[want.Address]
					if got.Action != want.Action || got.Provider != want.Provider || got.Version != want.Version || got.Next == "" {
						t.Errorf("%s: got %+v, want %+v and a next step", tier, got, want)
					}
					// Its import is not in the history, so nothing tells the argument that it adds from one that is
					// never read back.
					rightlyUnknown := want.Address == "aws_security_group.cluster" && name == "report-aws-1145" && got.Verdict == "unknown"
					if (tier == "full" || got.Verdict == "spurious") && !want.Accepts(got.Verdict) && !rightlyUnknown {
						t.Errorf("%s: %s is %s, and was called %s", tier, want.Address, want.Verdict, got.Verdict)
					}
					if tier == "full" && slices.ContainsFunc(want.RootAttributes, func(name string) bool { return !got.isCausedBy(name) }) && got.Action != "create" && got.Action != "delete" && got.Action != "read" {
						t.Errorf("%s has the roots %v, got %+v", want.Address, want.RootAttributes, got.Attributes)
					}
					if tier == "full" && want.CausedBy != "" && !slices.Contains(got.CausedBy, want.CausedBy) {
						t.Errorf("%s is caused by %s, got %v", want.Address, want.CausedBy, got.CausedBy)
					}
				}
			}
		})
	}
}

func TestPublicBugReportsAndUpgrades(t *testing.T) {
	for _, want := range []struct{ name, tier, address, finding string }{
		{"report-core-28593", "full", "random_pet.cluster", "spurious sensitivity-only core &{core 1.9.8 1.15.5}"},
		{"sensitivity-only", "full", "aws_cloudwatch_log_group.invisible", "spurious sensitivity-only core <nil>"},
		{"sensitivity-only", "console", "aws_cloudwatch_log_group.invisible", "suspect invisible-update core <nil>"},
		{"sensitivity-only", "full", "aws_cloudwatch_metric_alarm.cpu", "real config-edit config <nil>"},
		{"report-vault-1524", "states", "vault_pki_secret_backend_role.web", "suspect duration-spelling provider <nil>"},
		{"report-vault-1524", "full", "vault_pki_secret_backend_role.web", "spurious duration-spelling provider <nil>"},
		{"report-random-302", "full", "random_password.admin", "suspect upgrade-gap provider &{provider 2.2.1 3.4.1}"},
		{"upgrade-random", "full", "random_password.db", "spurious null-vs-empty provider &{provider 3.1.0 3.4.2}"},
		{"upgrade-aws", "full", "aws_vpc.main", "suspect not-refreshed provider &{provider 5.100.0 6.46.0}"},
		{"report-local-145", "log", "local_file.inventory", "drift deleted-outside remote <nil>"},
		{"report-archive-53", "full", "null_resource.deploy", "real data-source-value config <nil>"},
		{"quirk-edit-with-upgrade", "full", "quirk_queue.untouched", "suspect provider-upgrade provider &{provider 1.0.0 1.1.0}"},
		{"quirk-edit-with-upgrade", "full", "quirk_queue.opted_out", "real config-edit config <nil>"},
	} {
		got := changesOf(t, eachTier(t, fixtures.Unpack(t, want.name))[want.tier])[want.address]
		if finding := fmt.Sprint(got.Verdict, " ", got.Cause, " ", got.Origin, " ", got.CameWith); finding != want.finding {
			t.Errorf("%+v: got %s", want, finding)
		}
	}
}

func TestTrapsAreNeverSpurious(t *testing.T) {
	for _, name := range []string{"traps-aws", "real-edits-lookalikes", "quirk-lookalikes"} {
		for tier, runs := range eachTier(t, fixtures.Unpack(t, name)) {
			for _, got := range changesOf(t, runs) {
				if got.Verdict == "spurious" {
					t.Errorf("%s, %s: %s was called spurious", name, tier, got.Address)
				}
			}
		}
	}
}

func TestAWarnLevelApplyProvesANormalisation(t *testing.T) {
	got := changesOf(t, allEvidence(t, fixtures.Unpack(t, "quirk-warn-apply")))["quirk_setting.duration"]
	if got.Verdict != "spurious" || !got.Recurring || !strings.Contains(got.Next, `"86400"`) {
		t.Errorf("got %+v", got)
	}
}

func TestATargetNamesWhatItDragsIn(t *testing.T) {
	found := changesOf(t, allEvidence(t, fixtures.Unpack(t, "quirk-target")))
	path := found["quirk_setting.dns"].TargetPath
	if len(path) < 2 || path[0] != "quirk_thing.app" || path[len(path)-1] != "quirk_setting.dns" || len(found["quirk_thing.app"].TargetPath) > 0 {
		t.Errorf("got %+v", found)
	}
}

func TestAnUpdateThatInvokesAnActionIsNotCalledHarmless(t *testing.T) {
	dir := fixtures.Unpack(t, "marks-action")
	for name, runs := range map[string][]parser.Run{
		"the printed plan": parse(t, dir, parser.Options{}, "trace.log"),
		"the plan JSON":    parse(t, dir, parser.Options{Plan: dir + "/plan.json"}, "trace.log"),
		"a recording":      parse(t, dir, parser.Options{}, "plan.log"),
	} {
		got := changesOf(t, runs)["time_sleep.drain"]
		if !strings.Contains(got.Effect, "invokes `action.local_command.restart`") || strings.Contains(got.Effect+got.Next, "harmless") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestAPlanJSONOfAnotherRunProvesNothing(t *testing.T) {
	dir := fixtures.Copy(t, "stale-plan-json")
	stale := parser.Options{Plan: dir + "/plan.json"}
	if got := changesOf(t, parse(t, dir, stale, "earlier.log"))["time_sleep.drain"]; got.Verdict != "spurious" {
		t.Errorf("with its own log: got %+v", got)
	}

	log, err := os.ReadFile(dir + "/trace.log")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := parser.Parse(stale, parser.Log{Reader: bytes.NewReader(log)}); err == nil || !strings.Contains(err.Error(), "printed plan") {
		t.Errorf("against the printed plan of a later run: got %v", err)
	}

	unprinted := bytes.ReplaceAll(log, []byte(" will be updated in-place"), nil)
	runs, err := parser.Parse(stale, parser.Log{Reader: bytes.NewReader(unprinted)})
	if err != nil {
		t.Fatal(err)
	}
	if got := changesOf(t, runs)["time_sleep.drain"]; got.Verdict != "suspect" {
		t.Errorf("against the times of a later run: got %+v", got)
	}
}

func TestMoreEvidenceNeverLosesAVerdict(t *testing.T) {
	for _, name := range fixtures.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := fixtures.Unpack(t, name)
			found := map[string]map[string]change{}
			for tier, runs := range eachTier(t, dir) {
				found[tier] = changesOf(t, runs)
			}
			if _, err := os.Stat(dir + "/recording.log"); err == nil {
				found["recording"] = changesOf(t, parse(t, dir, parser.Options{}, "recording.log"))
			}
			for _, want := range fixtures.Expected(t, dir).Changes {
				for less, more := range map[string][]string{
					"log": {"console", "states", "recording", "full"}, "console": {"recording", "full"}, "states": {"recording", "full"},
				} {
					for _, tier := range more {
						got, recorded := found[tier][want.Address]
						// kubernetes logs its API's responses only under TF_LOG, so a recording lacks them.
						lacksResponse := tier == "recording" && want.Address == "kubernetes_deployment_v1.resize"
						wasRight := want.Accepts(found[less][want.Address].Verdict)
						if recorded && !lacksResponse && wasRight && !want.Accepts(got.Verdict) {
							t.Errorf("%s is right from %s, and %s from %s", want.Address, less, got.Verdict, tier)
						}
					}
				}
			}
		})
	}
}

func TestUneditedLeavesNoGuessAtAnEdit(t *testing.T) {
	runs := parse(t, fixtures.Unpack(t, "real-edits-lookalikes"), parser.Options{}, "trace.log")
	plain, _ := report.Build(runs, report.Options{})
	unedited, _ := report.Build(runs, report.Options{Unedited: true})
	guesses := 0
	for i, before := range plain.Findings() {
		after := unedited.Findings()[i]
		if before.Verdict == report.Real && !before.Proved {
			guesses++
			if after.Verdict != report.Suspect || after.Proved || after.NextStep == "" {
				t.Errorf("%s: got %+v, then %+v", before.Address, before, after)
			}
		}
	}
	if guesses == 0 {
		t.Error("the case has no edit")
	}
}
