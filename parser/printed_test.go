package parser_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
)

func unitsOf(runs []*evidence.Run) (units []string) {
	for _, run := range runs {
		units = append(units, fmt.Sprintf("%s:%d", run.Unit, len(changes([]*evidence.Run{run}))))
	}
	return units
}

func TestUnlabelledPlansAreUnitsOnlyWhereTheTextSaysSo(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	plan, clean := read(t, dir, "plan.txt"), read(t, fixtures.Unpack(t, "clean-legacy-warnings"), "plan.txt")
	const (
		list    = "12:00:00.123 INFO   - Unit app\n- Unit db\n\n"
		tree    = "12:00:00.123 INFO   The following units will be run, starting with dependencies:\n.\n╰── app\n    ╰── db\n"
		summary = "❯❯ Run Summary  2 units  816ms\n"
		title   = "### %d. dir: `%s` workspace: `default`\n"
	)
	both := []string{"plan 1:5", "plan 2:0"}
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"listed":        {list + plan + clean + summary, both},
		"in a tree":     {tree + plan + clean, both},
		"summed up":     {plan + clean + summary, both},
		"run twice":     {list + clean + plan + summary + list + plan + clean + summary, both},
		"by Atlantis":   {fmt.Sprintf(title, 1, "app") + plan + fmt.Sprintf(title, 2, "db") + clean, []string{"app:5", "db:0"}},
		"one unit":      {"- Unit app\n" + plan + clean, []string{":0", "run 1:5"}},
		"no Terragrunt": {plan + clean, []string{":0", "run 1:5"}},
	} {
		t.Run(name, func(t *testing.T) { equal(t, c.want, unitsOf(parse(t, dir, c.text, parser.Options{}))) })
	}
	many := strings.Repeat("- Unit app\n", 50) + strings.Repeat(plan, 50)
	equal(t, 50, len(parse(t, dir, many, parser.Options{})))
}

func TestAUnitIsCheckedAgainstItsSummary(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	log := read(t, dir, "terragrunt-key-value.log")
	whole := parse(t, dir, log, parser.Options{})
	damaged := parse(t, dir, strings.Replace(log, "writeChange: recorded Update", "writeChange: rec", 1), parser.Options{})
	equal(t, changes(whole), changes(damaged))
	incomplete := 0
	for i, run := range damaged {
		equal(t, false, whole[i].Incomplete)
		if run.Incomplete {
			incomplete++
			warns(t, run, "`Plan:` line counts")
		}
	}
	equal(t, 1, incomplete)
}

func TestAnExcerptIsReportedAsOne(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	plan := read(t, dir, "plan.txt")
	equal(t, false, parse(t, dir, plan, parser.Options{})[0].Excerpt)
	excerpt := parse(t, dir, plan[:strings.Index(plan, "Plan: ")], parser.Options{})[0]
	equal(t, true, excerpt.Excerpt && excerpt.Incomplete)
	warns(t, excerpt, "excerpt")
}

func TestAPrintedPlanThatCannotBeReadIsNamed(t *testing.T) {
	_, err := tryParse(t.TempDir(), "  ~ a.b\n      size: \"1\" => \"2\"\n", parser.Options{})
	refuses(t, err, "0.11")
	dir := fixtures.Unpack(t, "log-forms")
	_, err = tryParse(dir, strings.ReplaceAll(read(t, dir, "plan.txt"), "\n", "\r"), parser.Options{})
	refuses(t, err, "carriage return")
}
