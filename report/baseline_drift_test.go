package report

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
)

func driftReport(t *testing.T, options Options, names ...string) *Report {
	t.Helper()
	var logs []parser.Log
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(fixtures.Unpack(t, "drift"), name))
		if err != nil {
			t.Fatal(err)
		}
		logs = append(logs, parser.Log{Reader: bytes.NewReader(content)})
	}
	runs, err := parser.Parse(parser.Options{}, logs...)
	if err != nil {
		t.Fatal(err)
	}
	built, err := Build(runs, options)
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func baselineWrittenBy(r *Report) *Baseline { return &Baseline{r.document.Baseline} }

func TestAPlainApplyLogShowsThatDriftComesBack(t *testing.T) {
	for _, test := range []struct {
		logs []string
		want Verdict
	}{
		{[]string{"before.log", "apply.log", "after.log"}, Suspect},
		{[]string{"before.log", "after.log"}, Drift},
		{[]string{"apply.log", "after.log"}, Drift},
	} {
		found := driftReport(t, Options{}, test.logs...).Findings()
		if len(found) != 1 || found[0].Verdict != test.want || found[0].Recurring != (test.want == Suspect) {
			t.Errorf("%s: got %+v, want %s", test.logs, found, test.want)
		}
	}
}

func TestOnlyDriftThatComesBackEntersABaseline(t *testing.T) {
	update := Options{UpdateBaseline: true}
	for _, log := range []string{"after.log", "outside.log"} {
		alone := driftReport(t, update, log)
		if len(alone.document.Baseline) > 0 {
			t.Errorf("%s alone wrote %v", log, alone.document.Baseline)
		}
		expect(t, written(t, Layout{Format: Table}, alone.document), "not known to come back")
	}
	for _, last := range []string{"after.log", "quiet.log"} {
		known := Options{Baseline: baselineWrittenBy(driftReport(t, update, "before.log", "apply.log", last))}
		for log, want := range map[string]int{"after.log": 0, "quiet.log": 0, "outside.log": 1, "unplanned.log": 0} {
			if got := driftReport(t, known, log).Count(Drift); got != want {
				t.Errorf("with the baseline of %s, %s counts %d, want %d", last, log, got, want)
			}
		}
	}
}

func TestARefreshOnlyPlanCountsOnlyOutsideChanges(t *testing.T) {
	for log, want := range map[string][]string{
		"quiet.log":   {"quirk_account.gold"},
		"outside.log": {"quirk_account.gold", "quirk_firewall.role"},
	} {
		var got []string
		for _, change := range driftReport(t, Options{}, log).document.StateChanges {
			if change.IsNewDrift() {
				got = append(got, change.Address)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", log, got, want)
		}
	}
}

func TestAnOrdinaryPlanMentionsDriftThatPlansNothing(t *testing.T) {
	built := driftReport(t, Options{}, "unplanned.log")
	for _, format := range []Format{Table, Markdown, Comment} {
		expect(t, written(t, Layout{Format: format}, built.document), "with nothing planned: `quirk_firewall.role` (`rules`).")
	}
	if quiet := driftReport(t, Options{}, "after.log"); len(quiet.document.UnplannedDrift) > 0 {
		t.Errorf("a rule of the same state is mentioned: %+v", quiet.document.UnplannedDrift)
	}
}

// refreshOnlyOf builds the report of a refresh-only plan in which one object drifted.
func refreshOnlyOf(t *testing.T, options Options, stored, refreshed string, change func(*evidence.StateChange)) *Report {
	t.Helper()
	states := evidence.States{Prior: decoded(stored), Planned: decoded(refreshed), Fidelity: evidence.Exact}
	drift := evidence.StateChange{Kind: evidence.Drifted, Resource: evidence.Resource{
		Address: "lab_thing.a", Provider: acme, Detail: &evidence.Detail{States: states, MarksKnown: true},
	}}
	if change != nil {
		change(&drift)
	}
	run := &evidence.Run{PlanFinished: true, RefreshOnly: true, StateChanges: []evidence.StateChange{drift}}
	built, err := buildDocument([]*evidence.Run{run}, options)
	if err != nil {
		t.Fatal(err)
	}
	return &Report{built}
}

func TestEachConditionOfKnownDriftIsNeeded(t *testing.T) {
	const stored, lost = `{"note":"kept","size":1}`, `{"note":"","size":1}`
	known := Options{Baseline: baselineWrittenBy(refreshOnlyOf(t, Options{UpdateBaseline: true}, stored, lost, nil))}
	if refreshOnlyOf(t, known, stored, lost, nil).Count(Drift) != 0 {
		t.Fatal("the very same drift counts")
	}
	with := func(change func(*evidence.StateChange)) *Report { return refreshOnlyOf(t, known, stored, lost, change) }
	for name, built := range map[string]*Report{
		"another refreshed value": refreshOnlyOf(t, known, stored, `{"note":"other","size":1}`, nil),
		"another stored value":    refreshOnlyOf(t, known, `{"note":"other","size":1}`, lost, nil),
		"another attribute too":   refreshOnlyOf(t, known, stored, `{"note":"","size":2}`, nil),
		"another address":         with(func(c *evidence.StateChange) { c.Address = "lab_thing.b" }),
		"another unit":            with(func(c *evidence.StateChange) { c.Unit = "web" }),
		"a deposed object":        with(func(c *evidence.StateChange) { c.Deposed = "00000001" }),
		"no object":               with(func(c *evidence.StateChange) { c.Detail.Planned = value.Of(value.Null) }),
		"a part of the values": with(func(c *evidence.StateChange) {
			c.Detail.Fidelity, c.Detail.Fragment = evidence.Printed, true
		}),
	} {
		if built.Count(Drift) != 1 {
			t.Errorf("%s does not count", name)
		}
	}
	beside := refreshOnlyOf(t, Options{UpdateBaseline: true}, stored, `{"note":"","size":2}`, nil)
	if beside.Count(Drift) != 1 || len(beside.document.Baseline) > 0 {
		t.Errorf("an outside change entered beside noise: %v", beside.document.Baseline)
	}
}
