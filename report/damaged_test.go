package report_test

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func TestAChangeWhoseStateIsNoObjectIsReportedWithoutValues(t *testing.T) {
	const object = `{"id": "1", "size": 1}`
	var sides []string
	for _, other := range []string{"null", "[]", "[null]", `""`, `"x"`, "-1", "true"} {
		sides = append(sides, `"before": `+other+`, "after": `+object+`, "after_unknown": {"output": true}`,
			`"before": `+object+`, "after": `+other)
	}
	for _, damaged := range append(sides, `"before": `+object+`, "after": `+object+`, "after_unknown": true`) {
		plan := `{"format_version": "1.2", "resource_changes": [{"address": "a_b.c", "change": {"actions": ["update"], ` +
			damaged + "}}]}"
		runs, err := parser.Parse(parser.Options{}, parser.Log{Reader: strings.NewReader(plan)})
		if err != nil {
			t.Fatal(err)
		}
		wantPhrases(t, formats(t, runs, report.Options{})[".json"], true, `"verdict": "unknown"`, "are damaged")
	}
}
