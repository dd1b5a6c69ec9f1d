package report_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/fixture"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func wantInPage(t *testing.T, page, text string) {
	t.Helper()
	if content, err := os.ReadFile("../" + page); err != nil || !strings.Contains(string(content), text) {
		t.Errorf("%s should have this (%v):\n%s", page, err, text)
	}
}

func TestTheDocsShowRealReports(t *testing.T) {
	table := func(runs []parser.Run) string { return "```\n" + formats(t, runs, report.Options{})[".txt"] + "```\n" }
	wantInPage(t, "README.md", table(parse(t, fixture.Dir("demo"), parser.Options{}, "trace.log")))
	wantInPage(t, "README.md", table(allEvidence(t, fixture.Unpack(t, "report-core-28593"))))
	wantInPage(t, "docs/reports.md", table(allEvidence(t, fixture.Unpack(t, "cascade"))))
}

func TestTheFiguresAreThoseOfTheFixtures(t *testing.T) {
	type tally struct{ changes, right, wrong, noise, caught, proved int }
	count := func(counter *int, counts bool) {
		if counts {
			*counter++
		}
	}
	tallies := map[string]tally{}
	for _, name := range fixture.Names() {
		dir := fixture.Unpack(t, name)
		for tier, runs := range eachTier(t, dir) {
			found, sum := changesOf(t, runs), tallies[tier]
			for _, want := range fixture.Expected(t, dir).Changes {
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
	for tier, label := range map[string]string{"log": "Log", "console": "Log and plan text", "states": "Log and dump files", "full": "Dump files, plan JSON and history"} {
		s := tallies[tier]
		wantInPage(t, "docs/figures.md", fmt.Sprintf("| %s | %d of %d | %d | %d of %d | %d |", label, s.right, s.changes, s.wrong, s.caught, s.noise, s.proved))
	}
}
