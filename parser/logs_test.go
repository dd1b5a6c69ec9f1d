package parser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
)

// usual are the changes of the plan that log-forms has in many forms.
var usual = []string{
	"create quirk_thing.added 1.0.0", "delete quirk_thing.dropped 1.0.0", "replace quirk_thing.replaced 1.0.0",
	"update quirk_setting.respelled 1.0.0", "update quirk_thing.edited 1.0.0",
}

func usualWith(old, replacement string) []string {
	return slices.Sorted(strings.SplitSeq(strings.ReplaceAll(strings.Join(usual, "\n"), old, replacement), "\n"))
}

func TestEachFormOfLogGivesItsChanges(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	units := []string{"db update quirk_setting.respelled 1.2.0"}
	for i, change := range usual {
		units = slices.Insert(units, i, "app "+change)
	}
	for name, want := range map[string]struct {
		changes    []string
		warning    string
		incomplete bool
	}{
		"trace.log":             {changes: usual},
		"json.log":              {changes: usual},
		"core-only.log":         {changes: usual},
		"terraform-0.12.31.log": {changes: usual},
		"terraform-0.13.7.log":  {changes: usual},
		"debug.log":             {changes: usual, warning: "A DEBUG log has no actions"},
		"debug-console.log":     {changes: usual, warning: "come from the printed plan"},
		"plan.txt":              {changes: usual, warning: "only a printed plan"},
		"dev-overrides.log":     {changes: usualWith(" 1.0.0", ""), warning: "is overridden"},
		"forget.log":            {changes: usualWith("delete", "forget")},
		"moved-import.log":      {changes: usual[1:]},
		"appended.log":          {changes: usual[3:4]},
		"deposed.log":           {changes: []string{"delete quirk_thing.rotated deposed 1.0.0", "update quirk_thing.rotated 1.0.0"}},
		"destroy.log": {changes: []string{
			"delete quirk_setting.respelled 1.0.0", "delete quirk_thing.dropped 1.0.0", "delete quirk_thing.edited 1.0.0",
			"delete quirk_thing.replaced 1.0.0", "delete quirk_thing.untouched 1.0.0",
		}},
		"failing.log":              {usual, "The plan failed", true},
		"crash.log":                {usual[1:2], "The plan failed", true},
		"terragrunt-key-value.log": {changes: units, warning: "No app/.terraform.lock.hcl"},
		"terragrunt-json.log":      {changes: units, warning: "No app/.terraform.lock.hcl"},
	} {
		t.Run(name, func(t *testing.T) {
			runs := parse(t, dir, read(t, dir, name), parser.Options{})
			equal(t, want.changes, changes(runs))
			equal(t, want.incomplete, runs[0].Incomplete)
			warns(t, runs[0], want.warning)
		})
	}
}

func TestInputWithoutAPlanNamesItsCause(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	addEarlierStates, appended := read(t, dir, "trace.log"), read(t, dir, "appended.log")
	beforePlan := appended[:strings.Index(appended, `CLI args: []string{"terraform", "plan"`)]
	for cause, log := range map[string]string{
		"the input is empty":              "\n",
		"not a Terraform or OpenTofu log": read(t, dir, "README.txt"),
		"only runs of version, init":      beforePlan,
		"level is INFO":                   read(t, dir, "info.log"),
		"TF_LOG_PROVIDER":                 read(t, dir, "provider-only.log"),
		"--log-level trace":               read(t, fixtures.Unpack(t, "terragrunt-run-all"), "plain.log"),
		"carriage return":                 strings.ReplaceAll(addEarlierStates, "\n", "\r"),
		"carriage return alone":           strings.ReplaceAll(read(t, fixtures.Unpack(t, "recording-v2"), "after.log"), "\n", "\r"),
		"needs 0.12 or later":             strings.NewReplacer("0.12.31", "0.11.14", "EvalWriteDiff", "x", "ProviderTransformer", "x").Replace(read(t, dir, "terraform-0.12.31.log")),
		"cannot read this version":        strings.NewReplacer("writeChange", "saveChange", "ProviderTransformer", "Providers").Replace(addEarlierStates),
	} {
		_, err := tryParse(dir, log, parser.Options{})
		refuses(t, err, cause)
	}
}

func TestRenamedLinesNeverPassForAWholePlan(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	addEarlierStates := read(t, dir, "trace.log")

	all := parse(t, dir, strings.ReplaceAll(addEarlierStates, "writeChange", "saveChange"), parser.Options{})
	equal(t, usual, changes(all))
	warns(t, all[0], "cannot read this version")

	some := parse(t, dir, strings.ReplaceAll(addEarlierStates, "Update change for", "Update diff of"), parser.Options{})
	equal(t, true, some[0].Incomplete)
	warns(t, some[0], "cannot read this version")
}

func TestACutLogIsIncompleteOrHasEveryChange(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	for _, name := range []string{"trace.log", "json.log", "debug.log", "terraform-0.13.7.log", "plan.txt"} {
		log := read(t, dir, name)
		for at := 0; at < len(log); at += 1 + len(log)/150 {
			for _, part := range []string{log[:at], log[at:]} {
				if runs, err := tryParse(dir, part, parser.Options{}); err == nil && runs[0].Complete() && len(changes(parse(t, dir, part, parser.Options{}))) != len(usual) {
					t.Errorf("%s, cut at byte %d to %d bytes, passes for a whole plan", name, at, len(part))
				}
			}
		}
	}
}

func TestTheLastPlanAmongDozensOfRunsIsChosen(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	log := strings.Repeat(read(t, dir, "terraform-0.12.31.log", "info.log", "appended.log", "debug.log", "json.log"), 6) + read(t, dir, "forget.log")
	runs := parse(t, dir, log, parser.Options{})
	equal(t, usualWith("delete", "forget"), changes(runs[:1]))
	equal(t, [2]int{55, 55}, [2]int{runs[0].Position, runs[0].Total})

	runs = parse(t, dir, read(t, dir, "trace.log", "info.log"), parser.Options{})
	equal(t, true, runs[0].Incomplete)
	warns(t, runs[0], "This is not the last plan")
}

func TestADamagedPrintedPlanIsSaidToBeSo(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	text := strings.Replace(read(t, dir, "plan.txt"), "2 to change", "3 to change", 1)
	runs := parse(t, dir, text, parser.Options{})
	equal(t, true, runs[0].Incomplete)
	warns(t, runs[0], "counts 2 to add, 3 to change, 2 to destroy, but it lists 2 to add, 2 to change")
}

func TestTerragruntUnits(t *testing.T) {
	dir := fixtures.Unpack(t, "terragrunt-run-all")

	// Both units have a random_id.this, and both were running when it was planned.
	shared := parse(t, dir, read(t, dir, "trace.log"), parser.Options{})
	equal(t, []string{
		"app update aws_cloudwatch_log_metric_filter.this 4.67.0", "db update aws_cloudwatch_log_group.this 4.67.0", "replace random_id.this 3.4.3",
	}, changes(shared))
	warns(t, shared[0], "The unit is ambiguous for 1 of the changes")

	labelled := parse(t, dir+"/units", read(t, dir, "later-log-level-trace.log"), parser.Options{})
	equal(t, []string{"app update aws_cloudwatch_log_metric_filter.this 4.67.0"}, changes(labelled))
	var locked []string
	for _, run := range labelled {
		locked = append(locked, run.Unit+" "+run.Providers["registry.terraform.io/hashicorp/random"].Locked)
	}
	equal(t, []string{"app 3.9.0", "db 3.4.3"}, locked)

	printed := parse(t, dir+"/units", read(t, dir, "plain.log", "plan.txt"), parser.Options{})
	equal(t, []string{
		"app update aws_cloudwatch_log_metric_filter.this 4.67.0", "db replace random_id.this 3.4.3", "db update aws_cloudwatch_log_group.this 4.67.0",
	}, changes(printed))
}
