package report_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func followersBaseline(t *testing.T) (dir, file string) {
	t.Helper()
	dir = fixtures.Unpack(t, "baseline-followers")
	before := parse(t, dir, parser.Options{}, "before.log")
	file = underBaseline(t, before, "", updating).file
	if got := underBaseline(t, before, file, report.Options{}); len(got.known) != len(before[0].Changes()) {
		t.Fatalf("before any edit, only these are known: %v", got.known)
	}
	return dir, file
}

func TestAnEditedFollowerIsNeverKnown(t *testing.T) {
	dir, file := followersBaseline(t)
	unedited := []string{
		"data.quirk_digest.untouched", "quirk_function.api", "quirk_thing.old_trigger", "quirk_thing.untouched",
	}
	got := underBaseline(t, parse(t, dir, parser.Options{}, "after.log"), file, report.Options{})
	if diff := cmp.Diff(unedited, got.known); diff != "" {
		t.Errorf("known (-want +got):\n%s", diff)
	}
	// The plan JSON has no element of a collection that is planned as unknown.
	for _, name := range underBaseline(t, parse(t, dir, parser.Options{}, "after.json"), file, report.Options{}).known {
		if !slices.Contains(unedited, name) {
			t.Errorf("by the plan JSON, %s is known", name)
		}
	}
}

func TestAFollowerIsKnownOnlyIfTheEvidenceShowsAllItsInputs(t *testing.T) {
	dir, file := followersBaseline(t)
	const follower, read, noise = "quirk_thing.untouched", "data.quirk_digest.untouched", "quirk_function.api"
	for story, c := range map[string]struct {
		name address.Instance
		edit func(*evidence.Run, *evidence.Resource)
	}{
		"references that the evidence hides": {follower, func(_ *evidence.Run, r *evidence.Resource) {
			r.HiddenReferences = true
		}},
		"a follower's new action": {follower, func(_ *evidence.Run, r *evidence.Resource) {
			r.Invokes = []address.Config{"action.a.b"}
		}},
		"the noise's new action": {noise, func(_ *evidence.Run, r *evidence.Resource) {
			r.Invokes = []address.Config{"action.a.b"}
		}},
		"an edit of the noise that only --base sees": {noise, func(run *evidence.Run, r *evidence.Resource) {
			run.Base = &evidence.Base{Plan: &evidence.Run{}, Rewritten: map[evidence.Key]bool{r.Key(): true}}
		}},
		"a read without its values": {read, func(_ *evidence.Run, r *evidence.Resource) { r.Detail = nil }},
		"a read that lost its last known argument": {read, func(_ *evidence.Run, r *evidence.Resource) {
			r.Detail.Planned = r.Detail.Planned.With(value.Attr("input"), value.Of(value.Null))
		}},
		"an edit that --base shows": {read, func(run *evidence.Run, _ *evidence.Resource) {
			run.Base = &evidence.Base{Plan: &evidence.Run{}}
		}},
	} {
		runs := parse(t, dir, parser.Options{}, "before.log")
		c.edit(evidenceOf(runs), resourceIn(runs, c.name))
		if got := underBaseline(t, runs, file, report.Options{}); slices.Contains(got.known, string(c.name)) {
			t.Errorf("with %s, %s is known", story, c.name)
		}
	}
}

func TestAPrintedPlanThatMayHideAnEditIsNotKnown(t *testing.T) {
	const plan = `
  # a_b.c must be replaced
-/+ resource "a_b" "c" {
      ~ id  = "i-1" -> (known after apply)
      ~ ttl = "24h" -> "86400" # forces replacement
      MORE
    }

Plan: 1 to add, 0 to change, 1 to destroy.
`
	with := func(line string) []parser.Run {
		text := strings.NewReader(strings.Replace(plan, "MORE", line, 1))
		runs, err := parser.Parse(parser.Options{Dir: t.TempDir()}, parser.Log{Reader: text})
		if err != nil {
			t.Fatal(err)
		}
		return runs
	}
	file := underBaseline(t, with(""), "", updating).file
	for line, want := range map[string]int{"": 1, "~ password = (sensitive value)": 0, "...": 0} {
		if got := underBaseline(t, with(line), file, report.Options{}); len(got.known) != want {
			t.Errorf("beside %q, these are known: %v", line, got.known)
		}
	}
}

func TestAnEditBehindAnUnknownValueIsNotKnown(t *testing.T) {
	const follower = "quirk_thing.new_source"
	dir := fixtures.Copy(t, "baseline-followers")
	original, err := os.ReadFile(fixtures.Dir("scenarios", "baseline-followers", "before.tf"))
	if err != nil {
		t.Fatal(err)
	}
	// with gives the recorded plan a configuration in which the follower's tag has another end.
	with := func(end, script string) []parser.Run {
		configuration := strings.Replace(string(original), `-1" }`, end+`" }`, 1) + "variable \"v\" {}\n"
		for name, content := range map[string]string{"main.tf": configuration, "run.sh": script} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		runs := parse(t, dir, parser.Options{}, "before.log")
		evidenceOf(runs).Secrets = []string{"swordfish"}
		return runs
	}
	const readsFile, literalPassword = `${file("run.sh")}`, `${jsonencode({ secret_wo = "otter" })}`
	for story, c := range map[string]struct {
		before, after [2]string
		known         bool
	}{
		"no edit":             {[2]string{readsFile, "a"}, [2]string{readsFile, "a"}, true},
		"an edited string":    {[2]string{"-1"}, [2]string{"-2"}, false},
		"an edited file":      {[2]string{readsFile, "a"}, [2]string{readsFile, "b"}, false},
		"an unseen variable":  {[2]string{"${var.v}"}, [2]string{"${var.v}"}, false},
		"a secret":            {[2]string{"swordfish"}, [2]string{"swordfish"}, false},
		"a literal password":  {[2]string{literalPassword}, [2]string{literalPassword}, false},
		"a replaced secret":   {[2]string{"swordfish"}, [2]string{"-2"}, false},
		"a replaced variable": {[2]string{"${var.v}"}, [2]string{"-2"}, false},
		"a secret in a file":  {[2]string{readsFile, "swordfish"}, [2]string{readsFile, "swordfish"}, false},
	} {
		file := underBaseline(t, with(c.before[0], c.before[1]), "", updating).file
		got := underBaseline(t, with(c.after[0], c.after[1]), file, report.Options{})
		if slices.Contains(got.known, follower) != c.known || !slices.Contains(got.known, "quirk_thing.untouched") {
			t.Errorf("with %s, these are known: %v", story, got.known)
		}
	}

	given := func(options ...evidence.VariableOption) []parser.Run {
		runs := with("${var.v}", "")
		evidenceOf(runs).Variables, evidenceOf(runs).VariableOptions = map[string]string{"v": "a"}, options
		return runs
	}
	enters := func(runs []parser.Run) bool {
		return slices.Contains(underBaseline(t, runs, "", updating).known, follower)
	}
	variable, pipe := evidence.VariableOption{Name: "v"}, evidence.VariableOption{File: "/dev/fd/63"}
	if !enters(given(variable)) || enters(given(variable, pipe)) {
		t.Error("a -var must count, unless a var file that cannot be read follows it")
	}
	marked := with("-1", "")
	resourceIn(marked, follower).Detail.PriorMarks = []value.Path{value.Attr("tags")}
	if enters(marked) {
		t.Error("the literal part of a sensitive value is digested")
	}

	refused := underBaseline(t, with("swordfish", ""), "", updating).file
	if got := underBaseline(t, with("swordfish", ""), refused, updating); got.file != refused || len(got.gone) > 0 {
		t.Errorf("the entry of a follower that is left out changes, or %v are gone", got.gone)
	}

	file := underBaseline(t, with("-1", ""), "", updating).file
	elsewhere := parse(t, fixtures.Unpack(t, "baseline-followers"), parser.Options{}, "before.log")
	if got := underBaseline(t, elsewhere, file, updating); slices.Contains(got.known, follower) || got.file != file {
		t.Errorf("without the configuration, %v are known, or the file changes", got.known)
	}
}

func TestAConstantThatBecomesAReferenceIsNotKnown(t *testing.T) {
	const follower = "quirk_thing.dropped_argument"
	dir, file := followersBaseline(t)
	runs := parse(t, dir, parser.Options{}, "before.log")
	detail := resourceIn(runs, follower).Detail
	for _, state := range []*value.Value{&detail.Stored, &detail.Upgraded, &detail.Prior} {
		*state = state.With(value.Attr("zone"), value.Str("north"))
	}
	if got := underBaseline(t, runs, file, report.Options{}); slices.Contains(got.known, follower) {
		t.Errorf("these are known: %v", got.known)
	}
}

func TestANewProvisionerOfANoisyReplacementIsNotKnown(t *testing.T) {
	const plan = `
  # a_b.c must be replaced
-/+ resource "a_b" "c" {
      ~ ttl = "24h" -> "86400" # forces replacement
    }

Plan: 1 to add, 0 to change, 1 to destroy.
`
	with := func(configuration string) []parser.Run {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(configuration), 0o600); err != nil {
			t.Fatal(err)
		}
		runs, err := parser.Parse(parser.Options{Dir: dir}, parser.Log{Reader: strings.NewReader(plan)})
		if err != nil {
			t.Fatal(err)
		}
		return runs
	}
	const start = "resource \"a_b\" \"c\" {\n ttl = \"86400\"\n"
	file := underBaseline(t, with(start+"}"), "", updating).file
	for configuration, want := range map[string]int{
		start + "}": 1, "": 1, start + "provisioner \"local-exec\" { command = \"true\" }\n}": 0,
	} {
		if got := underBaseline(t, with(configuration), file, report.Options{}); len(got.known) != want {
			t.Errorf("beside %q, these are known: %v", configuration, got.known)
		}
	}
}
