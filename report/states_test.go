package report_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func TestShowPrintsAStringOnlyIfItsMarksAreKnown(t *testing.T) {
	dir := fixtures.Unpack(t, "quirk-perpetual")
	printed := parse(t, dir, parser.Options{}, "trace.log", "plan.txt")
	resources := evidenceOf(printed).Resources
	// Parallel calls lose some dump files, so any resource will do that kept its own.
	resource := resources[slices.IndexFunc(resources, func(r *evidence.Resource) bool {
		return r.Detail != nil && r.Detail.Printed != nil && r.Detail.Prior.Field("arn").Text != ""
	})]
	// The printed plan shows the id, and hides the unchanged arn.
	id, arn := strconv.Quote(resource.Detail.Prior.ID()), resource.Detail.Prior.Field("arn").Text
	dumps := parse(t, dir, parser.Options{}, "trace.log")
	for name, c := range map[string]struct {
		show func([]parser.Run, string) (*report.States, error)
		runs []parser.Run
		want [2]bool
	}{
		"dump files":            {report.Show, dumps, [2]bool{false, false}},
		"with the printed plan": {report.Show, printed, [2]bool{true, false}},
		"with the plan JSON":    {report.Show, withPlanJSON(t, dir), [2]bool{true, true}},
		"with --show-values":    {report.ShowValues, dumps, [2]bool{true, true}},
	} {
		states, err := c.show(c.runs, string(resource.Address))
		var out strings.Builder
		if err != nil || states.Write(&out, report.Layout{Format: report.JSON}) != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := [2]bool{strings.Contains(out.String(), id), strings.Contains(out.String(), arn)}; got != c.want {
			t.Errorf("%s: prints %v, want %v", name, got, c.want)
		}
	}
}
