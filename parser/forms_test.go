package parser_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
)

// summary lists a run's changes, with whether the creates were in the state, and then its state changes.
func summary(run *evidence.Run) []string {
	var list []string
	for _, r := range run.Resources {
		if r.Action == evidence.Create {
			list = append(list, fmt.Sprint("create ", r.Address, " vanished=", r.InState == evidence.Yes, " new=", r.InState == evidence.No))
		} else if r.Action.Changes() {
			list = append(list, fmt.Sprint(r.Action, " ", r.Address))
		}
	}
	slices.Sort(list)
	return append(list, stateChanges(run)...)
}

func stateChanges(run *evidence.Run) []string {
	var list []string
	for _, change := range run.StateChanges {
		list = append(list, strings.TrimSpace(fmt.Sprint(change.Kind, " ", change.Address, " ", change.From)))
	}
	slices.Sort(list)
	return list
}

func alone(t *testing.T, dir string, names ...string) *evidence.Run {
	t.Helper()
	return parse(t, dir, read(t, dir, names...), parser.Options{})[0]
}

func TestEachFormOfAPlanGivesItsChanges(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	want := summary(alone(t, dir, "plan.log"))
	equal(t, 13, len(want))
	for _, name := range []string{"plan.json", "plan.jsonl", "records.log"} {
		run := alone(t, dir, name)
		equal(t, want, summary(run))
		equal(t, evidence.Tool{Name: "terraform", Version: "1.15.5"}, run.Tool)
		equal(t, "1.0.0", run.Providers["example.com/tftrace/quirk"].Version())
		equal(t, false, run.Incomplete)
	}
	// A DEBUG log has no outputs.
	for _, name := range []string{"debug.log", "declined.log"} {
		run := alone(t, dir, name)
		equal(t, want[:11], summary(run))
		equal(t, false, run.Incomplete)
	}
	warns(t, alone(t, dir, "plan.json"), "only a plan JSON")
	warns(t, alone(t, dir, "plan.jsonl"), "holds no values")
}

func TestPlansThatChangeOnlyTheState(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	for _, lineForm := range []string{".log", ".json", ".jsonl"} {
		equal(t, []string{"import terraform_data.adopted", "move terraform_data.renamed terraform_data.direct", "output output.added"},
			summary(alone(t, dir, "state-only"+lineForm)))
		equal(t, nil, summary(alone(t, dir, "clean"+lineForm)))
	}
	for _, lineForm := range []string{".json", ".jsonl"} {
		equal(t, []string{"drift quirk_thing.drifts", "drift quirk_thing.vanishes"}, summary(alone(t, dir, "refresh-only"+lineForm)))
	}
	logged := alone(t, dir, "refresh-only.log")
	equal(t, []string{"drift quirk_thing.vanishes"}, summary(logged))
	warns(t, logged, "does not name every object")
}

func TestAPlanThatOnlyInvokesAnActionSaysSo(t *testing.T) {
	var log strings.Builder
	for _, message := range []string{
		"Terraform version: 1.15.5", `CLI command args: []string{"plan", "-invoke=action.a.b"}`, "backend/local: starting Plan operation",
		"Starting graph walk: walkPlan", "building apply graph to check for errors", "backend/local: plan operation completed",
	} {
		log.WriteString("2026-03-01T10:00:00.000Z [TRACE] " + message + "\n")
	}
	equal(t, []string{"invoke action.a.b"}, summary(parse(t, t.TempDir(), log.String(), parser.Options{})[0]))
}

func TestAPlanOrApplyThatFailedIsNamed(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	for _, name := range []string{"failed.json", "failed.jsonl"} {
		run := alone(t, dir, name)
		warns(t, run, "The plan failed")
		equal(t, true, run.Incomplete)
	}
	applied := alone(t, dir, "failed-apply.jsonl")
	warns(t, applied, "apply that followed this plan failed")
	equal(t, false, applied.Incomplete)
}

func TestAPlanJSONJoinsOnlyItsOwnLog(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	for _, order := range [][]string{{"plan.log", "plan.json"}, {"plan.json", "plan.log"}, {"plan.log", "plan.json", "plan.json"}} {
		run := alone(t, dir, order...)
		equal(t, []bool{true, true, false}, []bool{run.Has(evidence.Log), run.Has(evidence.PlanJSON), run.Has(evidence.History)})
	}
	// The same changes, planned a day before.
	yesterday := strings.Replace(read(t, dir, "plan.json"), `"timestamp":"2`, `"timestamp":"1`, 1)
	for _, earlier := range []string{read(t, dir, "clean.json"), yesterday} {
		run := parse(t, dir, earlier+read(t, dir, "plan.log"), parser.Options{})[0]
		equal(t, []bool{true, false, true}, []bool{run.Has(evidence.Log), run.Has(evidence.PlanJSON), run.Has(evidence.History)})
	}
	equal(t, 1, len(alone(t, dir, "refresh-only.json", "plan.json").Earlier))
	twoStates := parse(t, dir, read(t, fixtures.Unpack(t, "cascade"), "plan.json")+read(t, dir, "plan.json"), parser.Options{})
	equal(t, []string{"", "run 1"}, []string{twoStates[0].Unit, twoStates[1].Unit})
}

func TestJSONThatIsNoPlanIsNamed(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	for cause, text := range map[string]string{
		"it is a state": read(t, dir, "state.json"),
		"cut off":       read(t, dir, "plan.json")[:5000],
	} {
		_, err := tryParse(dir, text, parser.Options{})
		refuses(t, err, cause)
	}
	// A CI job may print the state after the plan.
	equal(t, false, alone(t, dir, "plan.log", "state.json").Incomplete)
}

func TestAFileThatIsCutNeverPassesForWhole(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	random := rand.New(rand.NewPCG(13, 2))
	stream := read(t, dir, "plan.jsonl")
	for _, whole := range []string{read(t, dir, "plan.json"), indented(t, read(t, dir, "plan.json"), "  "), stream[:strings.Index(stream, "change_summary")]} {
		for range 60 {
			cut := random.IntN(len(whole) - 2)
			if runs, err := tryParse(dir, whole[:cut], parser.Options{}); err == nil && runs[0].Complete() {
				t.Fatalf("whole, though cut after %.40q", whole[max(0, cut-40):cut])
			}
		}
	}
}

// indented writes each line's JSON again, as jq does.
func indented(t *testing.T, lines, indent string) string {
	t.Helper()
	var out bytes.Buffer
	for line := range strings.Lines(lines) {
		if err := json.Indent(&out, []byte(line), "", indent); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

func TestJSONAsPeopleSaveItGivesTheSamePlan(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	keep := func(text string) string { return text }
	prefixed := func(prefix string) func(string) string {
		return func(text string) string {
			return prefix + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+prefix) + "\n"
		}
	}
	// A file takes one habit from each row, in turn.
	habits := [][]func(string) string{
		{keep, func(text string) string { return indented(t, text, "  ") }, func(text string) string { return indented(t, text, "\t") },
			strings.NewReplacer(`":"`, `": "`, `","`, `", "`).Replace},
		{keep, prefixed("2026-03-01T10:00:00.1234567Z "), prefixed("> ")},
		{keep, func(text string) string { return "Here is my plan {sorry}:\n\n```json\n" + text + "```\nThanks!\n" }},
		{keep, strings.NewReplacer("\n", "\r\n").Replace},
		{keep, func(text string) string { return "\ufeff" + text }, func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		}},
		{keep, func(text string) string {
			var packed bytes.Buffer
			writer := gzip.NewWriter(&packed)
			fmt.Fprint(writer, text)
			writer.Close()
			return packed.String()
		}},
	}
	random := rand.New(rand.NewPCG(13, 3))
	for name, rounds := range map[string]int{"plan.json": 60, "plan.jsonl": 60, "records.log": 6} {
		want := summary(alone(t, dir, name))
		for range rounds {
			text, chosen := read(t, dir, name), []int(nil)
			for _, row := range habits {
				chosen = append(chosen, random.IntN(len(row)))
				text = row[chosen[len(chosen)-1]](text)
			}
			runs, err := tryParse(dir, text, parser.Options{})
			if err != nil || !slices.Equal(want, summary(evidence.Open(evidence.Handle(runs[0])))) {
				t.Fatalf("%s with habits %v is misread: %v", name, chosen, err)
			}
		}
	}
}

func TestMessagesWithTheirKeysInAnotherOrderAreRead(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	reordered := regexp.MustCompile(`(?m)^\{(.*),("type":"\w+")\}$`).ReplaceAllString(read(t, dir, "plan.jsonl"), "{$2,$1}")
	equal(t, summary(alone(t, dir, "plan.jsonl")), summary(parse(t, dir, reordered, parser.Options{})[0]))
}

func TestAPlanJSONGivesOnlyTheReferencesThatItProves(t *testing.T) {
	run := alone(t, fixtures.Unpack(t, "plan-forms"), "plan.json")
	const source = address.Config("terraform_data.source")
	for from, want := range map[address.Config][]address.Config{
		"local.source_id":            {source},
		"local.now":                  nil,
		"terraform_data.triggered":   {source},
		"terraform_data.by_module":   {"module.relay.output.passed"},
		"module.relay.output.passed": {"module.relay.var.given"},
		"module.relay.var.given":     {source},
	} {
		if got := run.References[from]; !slices.Equal(want, got) {
			t.Errorf("%s refers to %v, want %v", from, got, want)
		}
	}
	var hidden []address.Instance
	for _, resource := range run.Resources {
		if resource.HiddenReferences {
			hidden = append(hidden, resource.Address)
		}
	}
	equal(t, []address.Instance{"terraform_data.by_local", "terraform_data.clock_beside_source"}, hidden)
	equal(t, map[address.Config]bool{"": true, "module.relay.": true}, run.LocalModules)
}

func TestTheRootModuleIsFoundByChdir(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	above := t.TempDir()
	root := filepath.Join(above, "envs", "prod")
	if err := os.CopyFS(root, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	for chdir, want := range map[string]string{"envs/prod": root, "/builds/7/envs/prod": root, "envs/test": ""} {
		log := strings.Replace(read(t, dir, "plan.log"), `{"terraform", `, `{"terraform", "-chdir=`+chdir+`", `, 1)
		run := parse(t, above, log, parser.Options{Dir: above})[0]
		equal(t, want, run.Dir)
		equal(t, want != "", run.Has(evidence.LockFile))
	}
}

func TestAnEmptyLockFileIsNamed(t *testing.T) {
	dir := fixtures.Unpack(t, "plan-forms")
	log := read(t, dir, "plan.log")
	warns(t, parse(t, dir, log, parser.Options{Lock: write(t, "")})[0], "--lock is empty")
	warns(t, parse(t, dir, log, parser.Options{PreviousLock: write(t, "")})[0], "--previous-lock is empty")
	warns(t, parse(t, dir, log, parser.Options{PreviousLock: filepath.Join(dir, ".terraform.lock.hcl")})[0], "")
}
