package report

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/report/internal/document"
)

func TestWhatEveryReportForPeopleSays(t *testing.T) {
	with := func(report *document.Report, change func(*document.Report)) *document.Report {
		change(report)
		return report
	}
	spurious, edited := noise("lab_thing.noise"), edit("lab_thing.edited", evidence.Update)
	search := &document.Bisection{Provider: acme, Trials: []document.Trial{{Version: "1.0.0", Result: "clean"},
		{Version: "2.0.0", Result: "clean"}}}
	for name, test := range map[string]struct {
		report       *document.Report
		says, denies []string
	}{
		"clean": {documentOf(), []string{"No changes."}, []string{"run 1 of 1"}},
		"incomplete and empty": {
			with(documentOf(), func(r *document.Report) { r.Incomplete, r.Errors = true, []string{"Error: it broke"} }),
			[]string{"The plan is incomplete", "Error: it broke"}, []string{"No changes"},
		},
		"another provider's changes": {
			with(documentOf(), func(r *document.Report) { r.Only, r.Omitted = "lab", 2 }),
			[]string{"No changes of provider lab.", "left out 2 changes"}, nil,
		},
		"noise that destroys": {
			documentOf(spurious, knockOn("lab_thing.next", evidence.Replace, spurious.Address),
				edit("lab_thing.gone", evidence.Delete)),
			[]string{
				"3 changes: 1 spurious, 1 knock-on, 1 real.",
				"acme/lab 1.0.0 → 2.0.0",
				"Applying destroys 2 objects, 1 of them because of noise.",
			}, nil,
		},
		"knock-on of noise and of an edit": {
			documentOf(spurious, edited, knockOn("lab_thing.next", evidence.Replace, spurious.Address, edited.Address)),
			[]string{"Applying destroys 1 object."}, []string{"because of noise"},
		},
		"knock-on changes in a cycle": {
			documentOf(knockOn("lab_thing.a", evidence.Update, "lab_thing.b"),
				knockOn("lab_thing.b", evidence.Update, "lab_thing.a")),
			[]string{"lab_thing.a", "lab_thing.b"}, []string{"Nothing here is noise"},
		},
		"unclassified": {
			with(documentOf(edited), func(r *document.Report) { r.Changes[0].Verdict, r.Changes[0].Origin = diagnose.Unknown, "" }),
			[]string{"1 change: 1 unknown."}, []string{"Nothing here is noise", "is not at fault"},
		},
		"several runs": {
			with(documentOf(), func(r *document.Report) { r.Plans[0].Position, r.Plans[0].Total = 4, 5 }),
			[]string{"Terraform 1.15.5 plan, run 4 of 5"}, nil,
		},
		"another version than the locked": {
			with(documentOf(), func(r *document.Report) { r.Providers[0].Locked = "3.0.0" }),
			[]string{"acme/lab 1.0.0 → 2.0.0 (locked: 3.0.0)"}, nil,
		},
		"overridden": {
			with(documentOf(), func(r *document.Report) { r.Providers[0].Version, r.Providers[0].Overridden = "", true }),
			[]string{"acme/lab (overridden)"}, nil,
		},
		"one address in two units": {
			with(documentOf(spurious, spurious), func(r *document.Report) { r.Changes[0].Unit, r.Changes[1].Unit = "app", "db" }),
			[]string{"lab_thing.noise in units app and db"}, []string{"2. Same"},
		},
		"search in which nothing could plan": {
			&document.Report{Plans: []document.Plan{{}}, Incomplete: true, Bisection: &document.Bisection{Provider: acme}},
			[]string{"the search has no answer"}, []string{"No changes", "Terraform"},
		},
		"search that finds nothing": {
			with(documentOf(), func(r *document.Report) { r.Bisection = search }),
			[]string{"Of the acme/lab versions that could plan, none brings or ends a change."}, []string{"No changes"},
		},
	} {
		for _, layout := range forPeople {
			t.Run(name+"/"+string(layout.Format), func(t *testing.T) {
				got := written(t, layout, test.report)
				expect(t, got, test.says...)
				refuse(t, got, test.denies...)
			})
		}
	}
}

func TestAThinReportEndsWithItsRecipes(t *testing.T) {
	report := documentOf(noise("lab_thing.a", causing("host", "10.0.0.1", "10.0.0.2")))
	report.Warnings = []string{"No lock file."}
	report.Recipes = []document.Advice{{Text: "For the values, run:", Command: "tftrace plan"}}
	for _, layout := range []Layout{asTable, asMarkdown} {
		if got := written(t, layout, report); !strings.HasSuffix(strings.TrimRight(got, "`\n"), "tftrace plan") {
			t.Errorf("got:\n%s", got)
		}
	}
}

func TestASearchGivesEachVersionAndThePin(t *testing.T) {
	changed := noise("lab_thing.a", causing("name", "A", "a"))
	report := documentOf(changed)
	report.Bisection = &document.Bisection{
		Provider: acme, FirstBad: "2.0.0", CleanAgain: "2.2.0", Constraint: ">= 2.2.0", Untried: []string{"2.1.1"},
		Trials: []document.Trial{
			{Version: "1.0.0", Result: "clean"}, {Version: "2.0.0", Result: "changes", Changes: []document.Change{changed}},
			{Version: "2.1.0", Result: "error", Reason: "It would\nnot start."}, {Version: "2.2.0", Result: "clean"},
		},
	}
	for _, layout := range forPeople {
		expect(t, written(t, layout, report), "acme/lab 2.0.0 is the first bad version, and 2.2.0 is clean again.",
			"update lab_thing.a: name", "It would not start.", "Not tried: 2.1.1.", `version = ">= 2.2.0"`, "Same value, rewritten")
	}
	expect(t, written(t, asJSON, report), `"first_bad": "2.0.0"`, `"version": "2.1.0", "result": "error"`)
	checkSchema(t, written(t, asJSON, report))
}
