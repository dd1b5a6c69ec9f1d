package report

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

func causesOf(t *testing.T, report *document.Report) []jsonCause {
	t.Helper()
	var got struct{ Causes []jsonCause }
	if err := json.Unmarshal([]byte(written(t, asJSON, report)), &got); err != nil {
		t.Fatal(err)
	}
	return got.Causes
}

func TestOneCauseInTwentyUnitsIsOneEntry(t *testing.T) {
	report := documentOf(many(20, func(i int) document.Change {
		c := noise("lab_thing.a", causing("name", "A", "a"))
		c.Unit = fmt.Sprint("u", i)
		return c
	})...)
	if causes := causesOf(t, report); len(causes) != 1 || len(causes[0].Changes) != 20 {
		t.Errorf("got %+v", causes)
	}
	for _, layout := range forPeople {
		expect(t, written(t, layout, report), "lab_thing.a in units u0, u1, u2 and 17 more")
	}
	expect(t, written(t, verbose, report), "u18 and u19")
}

func TestAStepForOneUnitSaysThatTheOthersNeedItToo(t *testing.T) {
	inUnits := func(count int) *document.Report {
		return documentOf(many(count, func(i int) document.Change {
			c := noise("lab_thing.a", causing("name", "A", "a"))
			c.Unit = fmt.Sprint("u", i)
			advice := document.Advice{Text: "run:", Command: "tftrace fix -- -chdir=" + c.Unit}
			c.Steps = []document.Step{{Purpose: document.ToPatch, Advice: advice}}
			return c
		})...)
	}
	expect(t, written(t, verbose, inUnits(3)), "likewise in 2 more units", "-chdir=u0")
	refuse(t, written(t, verbose, inUnits(1)), "likewise")
}

func TestAWarningOfManyUnitsStandsOnce(t *testing.T) {
	report := documentOf()
	report.Warnings = []string{"[app] No app/lock was found.", "[db] No db/lock was found.", "[db] Only db/x is cut off."}
	for _, layout := range forPeople {
		got := strings.ReplaceAll(written(t, layout, report), "`", "")
		expect(t, got, "[app and db] No UNIT/lock was found.", "[db] Only db/x is cut off.")
		refuse(t, got, "app/lock")
	}
	expect(t, written(t, asJSON, report), "[app] No app/lock")
}

func TestCausesAreInTheTablesOrderAndHoldTheirKnockOnChanges(t *testing.T) {
	harmless := noise("lab_thing.a")
	destructive := edit("lab_thing.b", evidence.Update)
	report := documentOf(harmless, destructive, knockOn("lab_thing.c", evidence.Replace, destructive.Address))
	var got [][]int
	for _, cause := range causesOf(t, report) {
		got = append(got, cause.Changes)
	}
	if diff := cmp.Diff([][]int{{1, 2}, {0}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestASharedCauseIsOneEntryThatClaimsNoMoreThanItsWeakestChange(t *testing.T) {
	changes := []document.Change{
		noise("lab_thing.a", causing("tags", "a", "b")),
		edit("zoo_thing.b", evidence.Update, causing("labels", "c", "d")),
		edit("zoo_thing.c", evidence.Update, causing("labels", "c", "d")),
	}
	changes[2].Proved = false
	for i := range changes {
		changes[i].SharedKey = "one expression"
		changes[i].At = &document.Place{Source: config.Source{File: "locals.tf", Line: 8}, History: "uncommitted"}
	}
	got := written(t, asTable, documentOf(changes...))
	expect(t, got, "real, not proved", "locals.tf:8, uncommitted", "lab_thing.a", "zoo_thing.b, zoo_thing.c")
	refuse(t, got, "2. ", "one expression")
}

func TestWhatDecidesIsShownAmongManyPathsAtAnyWidth(t *testing.T) {
	number := func(digits string) redact.Value { return redact.Value{Value: decoded(digits)} }
	var attributes []document.Attribute
	for i := range 10 {
		attributes = append(attributes, causing(fmt.Sprint("text", i), "a", "b"))
	}
	forcing, overridden := causing("zone", "x", "x"), causing("mode", "old", "own")
	forcing.Causing, forcing.Forces, overridden.Config = false, true, str("asked")
	attributes = append(attributes, overridden, document.Attribute{
		Path: value.Attr(strings.Repeat("long_", 12)), Causing: true, Prior: number("86400"), Planned: number("604800"),
	}, forcing)
	got := written(t, Layout{Width: 40}, documentOf(edit("lab_thing.a", evidence.Replace, attributes...)))
	expect(t, got, "86400 → 604800", `zone stays "x" forces replacement`, `"own", configured as "asked"`, "and 6 more paths")
}

func TestAnEditThatIsNotProvedIsAlsoExplainedAsNoise(t *testing.T) {
	built := updateOf(t, Options{}, `{"size":1}`, `{"size":1}`, `{"size":2}`)
	table := written(t, asTable, built.document)
	expect(t, table, "If you did not edit it: ", "write that: `1`")
	if strings.Count(table, "--unedited") != 1 {
		t.Errorf("--unedited is not named once in:\n%s", table)
	}
	expect(t, written(t, asJSON, built.document), fmt.Sprintf(`"otherwise": { "cause": %q, "origin": "provider"`, diagnose.NotHonoured))
}

func TestThePathsOfOneDocumentNameTheirLineOnce(t *testing.T) {
	policy := causing("policy", "{}", "[]")
	policy.Source, policy.Description = &config.Source{File: "main.tf", Line: 21}, "JSON with other content"
	policy.Within = []document.Attribute{causing("Action", "a", "b"), causing("Effect", "c", "d")}
	got := written(t, asTable, documentOf(noise("lab_thing.a", policy)))
	expect(t, got, `policy › Action "a" → "b" main.tf:21 policy › Effect "c" → "d" Why:`)
}

func TestASideEffectNamesTheChangeThatHasIt(t *testing.T) {
	quiet, triggering := noise("lab_thing.quiet"), noise("lab_thing.triggering")
	triggering.Caution = "It invokes an action."
	got := written(t, asTable, documentOf(quiet, triggering))
	expect(t, got, "Effect: (`lab_thing.triggering`) It invokes an action.")
	refuse(t, got, "2. ")
}

func TestAPrintedCommandGivesAShellTheUsersArguments(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh")
	}
	run := &evidence.Run{
		Tool: evidence.Tool{Name: "opentofu"}, Dir: "envs/the prod", Variables: map[string]string{"db-size": "large"},
		VariableOptions: []evidence.VariableOption{{File: "it's $HOME.tfvars"}, {Name: "db-size"}},
		Targets:         []address.Instance{`lab_thing.a["x y"]`},
	}
	printed := commandsOf(run, redact.New([]*evidence.Run{run}, false)).tftrace("fix")
	refuse(t, printed, "large")
	const echo = `tftrace() { printf '%s|' "$@"; }; `
	got, err := exec.Command("sh", "-c", echo+"TF_VAR_db_size=given; "+printed).Output()
	want := `fix|--binary|tofu|--|-chdir=envs/the prod|-var-file=it's $HOME.tfvars|-var=db-size=given|-target=lab_thing.a["x y"]|`
	if err != nil || string(got) != want {
		t.Errorf("%s gave %s, %v", printed, got, err)
	}
	if got, err := exec.Command("sh", "-c", echo+printed).Output(); err == nil || len(got) > 0 {
		t.Errorf("without the variable's value it ran: %s", got)
	}
}
