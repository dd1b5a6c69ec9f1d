package report

import (
	"testing"

	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

// defaulted is a plan in which the provider gives the attribute a its default. stored is the object in the state file.
func defaulted(version, stored string) *evidence.Run {
	unset := decoded(`{"id":"x","a":null}`)
	states := evidence.States{
		Stored: decoded(stored), Upgraded: unset, Prior: unset, Config: unset, Planned: decoded(`{"id":"x","a":1}`),
		Fidelity: evidence.Exact,
	}
	run := &evidence.Run{PlanFinished: true, Tool: evidence.Tool{Name: "terraform"}, Resources: []*evidence.Resource{
		{Address: "lab_thing.a", Provider: acme, Action: evidence.Update, Detail: &evidence.Detail{States: states}},
	}}
	run.Provider(acme).Ran = version
	return run
}

const withA, withoutA = `{"id":"x","a":null}`, `{"id":"x"}`

func cleanUnder(version string) *evidence.Run {
	run := defaulted(version, withA)
	run.Resources[0].Action, run.SameEnvironment = evidence.NoOp, true
	return run
}

func reportAfter(run *evidence.Run, earlier ...*evidence.Run) *document.Report {
	run.Earlier = earlier
	runs := []*evidence.Run{run}
	return reportOf(runs, Options{}, newPolicy(runs, Options{}))
}

func TestANewerVersionComesBeforeABugReport(t *testing.T) {
	const repository = "https://github.com/acme/terraform-provider-lab"
	report := reportAfter(defaulted("2.0.0", withA), cleanUnder("1.0.0"))
	for _, layout := range []Layout{asTable, asComment, asJSON} {
		expect(t, written(t, layout, report), "try a newer version", repository+"/releases", repository+"/issues?q=lab_thing")
	}
	expect(t, written(t, verbose, report), "came between provider 1.0.0 and 2.0.0")
}

func TestAChangeThatWasThereAlreadyIsNotTheUpgrades(t *testing.T) {
	output := written(t, verbose, reportAfter(defaulted("2.0.0", withA), defaulted("1.0.0", withA)))
	expect(t, output, "there already under 1.0.0")
	refuse(t, output, "1.0.0 → 2.0.0", "came between")
}

func TestAPlanWithoutARefreshGetsNoBugReport(t *testing.T) {
	run := defaulted("2.0.0", withoutA)
	expect(t, written(t, asMarkdown, reportAfter(run)), "unexpected diff")
	run.Resources[0].Refreshed = evidence.No
	output := written(t, asMarkdown, reportAfter(run))
	expect(t, output, "without `-refresh=false`")
	refuse(t, output, "unexpected diff", "bisect")
}

func TestBisectLooksForwards(t *testing.T) {
	key := evidence.Key{Address: "lab_thing.a"}
	searched := func(search evidence.Bisection) string {
		search.Provider = acme
		report, err := composeBisection(&search, Options{})
		if err != nil {
			t.Fatal(err)
		}
		checkSchema(t, written(t, asJSON, report))
		return written(t, verbose, report)
	}
	trial := func(run *evidence.Run, ended map[evidence.Key][]value.Path) evidence.Trial {
		return evidence.Trial{Version: run.Providers[acme].Ran, Result: evidence.TrialClean, Run: run, Ended: ended}
	}
	oldest, ended := trial(defaulted("2.0.0", withA), nil), map[evidence.Key][]value.Path{key: nil}
	output := searched(evidence.Bisection{Trials: []evidence.Trial{
		oldest, trial(cleanUnder("2.0.1"), ended), trial(cleanUnder("2.0.2"), ended),
	}})
	expect(t, output, "2.0.1 ends the change of")
	refuse(t, output, "2.0.2 ends")
	expect(t, searched(evidence.Bisection{Trials: []evidence.Trial{oldest, trial(defaulted("2.0.1", withA), nil)}}),
		"Of the acme/lab versions that could plan, none brings or ends a change.")

	bad := evidence.Trial{Version: "2.0.0", Result: evidence.TrialChanges, Run: oldest.Run, New: []evidence.Key{key}}
	bad.Run.Earlier = []*evidence.Run{cleanUnder("1.0.0")}
	bad.Run.Earlier[0].SameConfiguration = true
	output = searched(evidence.Bisection{FirstBad: "2.0.0", CleanAgain: "2.0.1", Trials: []evidence.Trial{
		trial(cleanUnder("1.0.0"), nil), bad, trial(cleanUnder("2.0.1"), nil),
	}})
	expect(t, output, "came with provider 2.0.0", "Upgrade to 2.0.1 before you apply")
	refuse(t, output, "To report")
}

func TestALongUpgradeCommentCountsWhatItDestroys(t *testing.T) {
	var changes []document.Change
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		c := noise("lab_thing."+name, causing(name, "1", "2"))
		c.Action, c.Since = evidence.Replace, diagnose.SinceUpgrade
		changes = append(changes, c)
	}
	report := documentOf(changes...)
	report.Base = &document.Base{Ref: "main"}
	report.Upgrade = document.Upgrade{Versions: []string{"@lab <b>"}, Destroyed: document.Affected{Perhaps: []string{"`x.y`"}}}
	report.Deprecations = []document.Deprecation{{Summary: "@all", Detail: "[a](b)\n# c", Places: []string{"<i>.tf:1"}}}
	output := written(t, asComment, report)
	expect(t, output, "may destroy 1 object (`x.y`)", "2 more, which would **destroy 2 objects**")
	skeleton(t, ownHTML.Replace(output))
}
