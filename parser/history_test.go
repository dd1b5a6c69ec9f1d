package parser_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
)

var (
	stateFileLines = regexp.MustCompile(`(?m)^.*statemgr\.Filesystem.*\n`)
	refreshLines   = regexp.MustCompile(`(?m)^.*Refreshing state.*\n`)
)

func actions(runs []*evidence.Run) string {
	return strings.ReplaceAll(strings.Join(changes(runs), "; "), " 1.0.0", "")
}

func TestNoPlanOfAnotherStateOrScopeGoesUnreported(t *testing.T) {
	dir := fixtures.Unpack(t, "several-plans")
	const db = "replace quirk_thing.db"
	for story, c := range map[string]struct {
		log, want string
		history   int
	}{
		"two states, by lineage":        {read(t, dir, "whole.log", "dev.log"), "run 1 " + db, 0},
		"two states, by the JSON's ids": {read(t, dir, "whole.json", "dev.json"), "run 1 " + db, 0},
		"two states, by printed ids": {
			strings.Replace(read(t, dir, "whole.txt"), "web-default", "other", 1) + read(t, dir, "dev.txt"), "run 1 " + db, 0,
		},
		"two remote states, by ids": {
			stateFileLines.ReplaceAllString(read(t, dir, "whole.log", "whole.txt", "dev.log", "dev.txt"), ""), "run 1 " + db, 0,
		},
		"a printed plan that shows no sign of the object": {
			refreshLines.ReplaceAllString(read(t, dir, "whole.txt", "clean.txt"), ""), "run 1 " + db, 0,
		},
		"-target halves":            {read(t, dir, "db.log", "web.log"), db, 1},
		"-target halves, as JSON":   {read(t, dir, "db.json", "web.json"), db, 1},
		"-target halves, printed":   {read(t, dir, "db.txt", "web.txt"), db, 1},
		"a narrower plan":           {read(t, dir, "whole.log", "web.log"), db, 1},
		"a refresh-only plan":       {read(t, dir, "whole.log", "refresh.log"), db, 1},
		"more runs than are kept":   {read(t, dir, "whole.log") + strings.Repeat(read(t, dir, "dev.log"), 45), "run 1 " + db, 8},
		"history: the same state":   {read(t, dir, "whole.log", "clean.log"), "", 1},
		"history: as JSON":          {read(t, dir, "whole.json", "clean.json"), "", 1},
		"history: printed":          {read(t, dir, "whole.txt", "clean.txt"), "", 1},
		"history: a wider plan":     {read(t, dir, "db.log", "whole.log"), db, 1},
		"history: the same changes": {read(t, dir, "whole.log", "db.log"), db, 1},
	} {
		runs := parse(t, dir, c.log, parser.Options{})
		if got := actions(runs); got != c.want || len(runs[0].Earlier) != c.history {
			t.Errorf("%s: got %q after %d earlier runs, want %q after %d", story, got, len(runs[0].Earlier), c.want, c.history)
		}
	}
}

func TestRemoteStatesAreToldApartByTheirVarFiles(t *testing.T) {
	dir := fixtures.Unpack(t, "several-plans")
	with := func(name, varFile string) string {
		log := stateFileLines.ReplaceAllString(read(t, dir, name), "")
		return strings.ReplaceAll(log, `"-no-color"`, `"-var-file=`+varFile+`"`)
	}
	two := parse(t, dir, with("whole.log", "prod.tfvars")+with("dev.log", "dev.tfvars"), parser.Options{})
	equal(t, "run 1 replace quirk_thing.db", actions(two))

	one := parse(t, dir, with("whole.log", "prod.tfvars")+with("clean.log", "prod.tfvars"), parser.Options{})
	equal(t, "", actions(one))
	warns(t, one[0], "Run 1 changes quirk_thing.db, which the last plan does not")
}

func TestAPrintedPlanOfOtherResourcesThanItsLogIsReported(t *testing.T) {
	dir := fixtures.Unpack(t, "several-plans")
	log := read(t, dir, "clean.log") + strings.ReplaceAll(read(t, dir, "db.txt"), "quirk_thing.db", "quirk_thing.cache")
	equal(t, "run 1 replace quirk_thing.cache", actions(parse(t, dir, log, parser.Options{})))
}

func TestAtlantisProjectsThatDifferOnlyByNameAreUnits(t *testing.T) {
	dir := fixtures.Unpack(t, "several-plans")
	const live, trial = "1. project: `live` dir: `stack` workspace: `default`\n", "2. project: `trial` dir: `stack` workspace: `default`\n"
	comment := live + trial + "### " + live + read(t, dir, "whole.txt") + "### " + trial + read(t, dir, "clean.txt")
	equal(t, "stack: live replace quirk_thing.db", actions(parse(t, dir, comment, parser.Options{})))
}

func TestEachFormShowsThatAPlanLeavesObjectsOut(t *testing.T) {
	dir := fixtures.Unpack(t, "several-plans")
	for name, want := range map[string]bool{
		"web": true, "exclude": true, "exclude-file": true, "target-file": true, "whole": false, "tofu": false,
	} {
		for _, lineForm := range []string{".log", ".txt", ".json"} {
			if got := parse(t, dir, read(t, dir, name+lineForm), parser.Options{})[0].Targeted; got != want {
				t.Errorf("%s%s: Targeted is %t", name, lineForm, got)
			}
		}
	}
}

func TestADebugLogOfAnApplyListsOnlyWhatItApplied(t *testing.T) {
	dir := fixtures.Unpack(t, "several-plans")
	log := read(t, dir, "debug-apply.log")
	equal(t, "replace quirk_thing.db", actions(parse(t, dir, log, parser.Options{})))

	// Until the provider exits, the other resource may still be updated.
	cut := parse(t, dir, log[:strings.LastIndex(log, "provider: plugin exited")], parser.Options{})
	equal(t, "replace quirk_thing.db; update quirk_thing.web", actions(cut))
	warns(t, cut[0], "looks like an update")
}

func TestADestroyNeverListsTheCreatesOfItsRefresh(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	log := read(t, dir, "destroy.log")
	cut := parse(t, dir, log[:strings.Index(log, "Starting graph walk: walkPlanDestroy")], parser.Options{})
	equal(t, true, cut[0].Incomplete)
	unnamedWalk := parse(t, dir, strings.ReplaceAll(log, "walkPlanDestroy", "walkPlan"), parser.Options{})
	equal(t, changes(parse(t, dir, log, parser.Options{})), changes(unnamedWalk))
	for _, change := range changes(cut) {
		if !strings.HasPrefix(change, "delete ") {
			t.Errorf("a destroy lists %s", change)
		}
	}
}

func asFiles(t *testing.T, dir string, names ...string) []*evidence.Run {
	t.Helper()
	var logs []parser.Log
	for _, name := range names {
		logs = append(logs, parser.Log{Reader: strings.NewReader(read(t, dir, name))})
	}
	sealed, err := parser.Parse(parser.Options{}, logs...)
	if err != nil {
		t.Fatal(err)
	}
	var runs []*evidence.Run
	for _, run := range sealed {
		runs = append(runs, evidence.Open(evidence.Handle(run)))
	}
	return runs
}

func TestSavedPlansAreToldApartByTheirLineages(t *testing.T) {
	dir := fixtures.Copy(t, "directory")
	equal(t, 2, len(asFiles(t, dir, "terraform-1.3.9/tfplan", "opentofu-1.11.5/tfplan")))
	equal(t, 1, len(asFiles(t, dir, "tfplan", "later.tfplan")))

	equal(t, 1, len(asFiles(t, dir, "saved.log", "tfplan")))
	edit(t, filepath.Join(dir, "saved.log"), func(log string) string {
		return strings.ReplaceAll(log, `with lineage "`, `with lineage "0`)
	})
	equal(t, 2, len(asFiles(t, dir, "saved.log", "tfplan")))
}

func TestAReplacementIsNotTakenForAppliedWhereAnotherStateLacksItsValues(t *testing.T) {
	dir := t.TempDir()
	for name, change := range map[string]string{
		"prod":    `["delete", "create"], "before": {"id": "1", "zone": "a"}, "after": {"zone": "b"}`,
		"applied": `["no-op"], "before": {"id": "2", "zone": "b"}, "after": {"id": "2", "zone": "b"}`,
		"dev":     `["no-op"], "before": {"id": "3", "zone": "a"}, "after": {"id": "3", "zone": "a"}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(planWith(change)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, "run 1 replace a_b.c", actions(asFiles(t, dir, "prod", "dev")))
	equal(t, "", actions(asFiles(t, dir, "prod", "applied")))
}

// planWith returns a plan JSON whose one change starts with its actions.
func planWith(change string) string {
	return `{"format_version": "1.2", "resource_changes": [{"address": "a_b.c", "change": {"actions": ` + change + "}}]}\n"
}
