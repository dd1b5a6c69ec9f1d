package report_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// wantInPage checks the text that follows a lead, up to and including an end. -update writes it.
func wantInPage(t *testing.T, page, lead, text, end string) {
	t.Helper()
	content, err := os.ReadFile("../" + page)
	before, rest, found := strings.Cut(string(content), lead)
	old, after, ended := strings.Cut(rest, end)
	switch {
	case !found || !ended:
		t.Errorf("%s lacks %q (%v)", page, lead, err)
	case old != text && !*update:
		t.Errorf("%s should have this after %q; -update writes it:\n%s", page, lead, text)
	case old != text:
		if err := os.WriteFile("../"+page, []byte(before+lead+text+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheDocsShowRealReports(t *testing.T) {
	wantReport := func(page, name string, runs []parser.Run) {
		wantInPage(t, page, "<!-- report: "+name+" -->\n```\n", formats(t, runs, report.Options{})[".txt"], "```\n")
	}
	wantReport("README.md", "demo", parse(t, fixtures.Dir("demo-plain"), parser.Options{}, "trace.log"))
	wantReport("docs/logs.md", "report-core-28593", allEvidence(t, fixtures.Unpack(t, "report-core-28593")))
	wantReport("docs/reports.md", "cascade", allEvidence(t, fixtures.Unpack(t, "cascade")))
}

func TestTheDocsShowRealStates(t *testing.T) {
	const instance = "aws_cloudwatch_metric_alarm.errors"
	states, err := report.Show(allEvidence(t, fixtures.Unpack(t, "cascade")), instance)
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	if err := states.Write(&table, report.Layout{}); err != nil {
		t.Fatal(err)
	}
	const linesShown = 10
	lines := strings.SplitAfter(table.String(), "\n")
	wantInPage(t, "docs/show.md", "<!-- states: cascade -->\n```\n", strings.Join(lines[:linesShown], "")+"  …\n", "```\n")
}

func TestTheFiguresAreThoseOfTheFixtures(t *testing.T) {
	type tally struct{ changes, right, wrong, noise, caught, proved int }
	count := func(counter *int, counts bool) {
		if counts {
			*counter++
		}
	}
	tallies := map[string]tally{}
	for _, name := range fixtures.Names() {
		dir := fixtures.Unpack(t, name)
		for tier, runs := range eachTier(t, dir) {
			found, sum := changesOf(t, runs), tallies[tier]
			for _, want := range fixtures.Expected(t, dir).Changes {
				verdict, isNoise := found[want.Address].Verdict, want.Verdict == "spurious"
				sum.changes++
				count(&sum.right, want.Accepts(verdict))
				count(&sum.wrong, !want.Accepts(verdict) && verdict != "unknown")
				count(&sum.noise, isNoise)
				count(&sum.caught, isNoise && (verdict == "spurious" || verdict == "suspect"))
				count(&sum.proved, isNoise && verdict == "spurious")
			}
			tallies[tier] = sum
		}
	}
	for tier, label := range map[string]string{"log": "Log", "console": "Log and plan text", "states": "Log and dump files",
		"full": "Dump files, plan JSON and history"} {
		s := tallies[tier]
		row := fmt.Sprintf("%d of %d | %d | %d of %d | %d |", s.right, s.changes, s.wrong, s.caught, s.noise, s.proved)
		wantInPage(t, "docs/figures.md", "| "+label+" | ", row, "\n")
	}
}
