package base

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/recorder"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/diagnose"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/parser"
)

// recorded answers with the plans of fixtures/scenarios/pull-request.
type recorded struct {
	*testing.T
	dir      string
	work     *terraform.WorkingDir
	checkout *planner.Checkout
	// logs names the recording for each plan, and asked lists the plans in the order that they were made.
	logs        map[string]string
	asked       []string
	checkoutErr error
	saved       bytes.Buffer
}

func pullRequest(t *testing.T) *recorded {
	dir := fspath.Real(fixtures.Unpack(t, "pull-request"))
	head, base := filepath.Join(dir, "head"), filepath.Join(dir, "base")
	inHead := func(names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(head, name))
		}
		return paths
	}
	locks := func(dir string) config.LockFile {
		read, err := config.ReadLockFile(filepath.Join(dir, config.LockFileName))
		if err != nil {
			t.Fatal(err)
		}
		return read
	}
	return &recorded{
		T: t, dir: dir, logs: map[string]string{"base": "base", "upgraded": "upgraded", "head": "head"},
		work: &terraform.WorkingDir{
			Invocation: terraform.Invocation{Cwd: head},
			Dir:        head, DataDir: filepath.Join(head, ".terraform"), Locks: locks(head),
		},
		checkout: &planner.Checkout{
			Dir: base, DataDir: filepath.Join(base, ".terraform"), Locks: locks(base), Repository: head,
			Changed: inHead("main.tf", "edited.tftpl", "deploy.sh"), Untracked: inHead("dist", "generated.auto.tfvars"),
		},
	}
}

func (r *recorded) Checkout(context.Context, string) (*planner.Checkout, error) {
	return r.checkout, r.checkoutErr
}

func (r *recorded) Plan(_ context.Context, variant planner.Variant, _ ...parser.Log) (*planner.Plan, error) {
	if variant.Revision != "main" || len(variant.Providers) == 0 {
		r.Fatalf("unexpected variant %+v", variant)
	}
	if variant.Providers[0].Version == "1.1.0" {
		return r.read("upgraded")
	}
	return r.read("base")
}

func (r *recorded) read(plan string) (*planner.Plan, error) {
	r.asked = append(r.asked, plan)
	recording, err := os.ReadFile(filepath.Join(r.dir, r.logs[plan]+".log"))
	if err != nil {
		return nil, err
	}
	return planner.Read(parser.Options{Dir: r.work.Dir}, recording)
}

func (r *recorded) run() *evidence.Run {
	run, err := Run(r.Context(), Options{
		Ref: "main", Planner: r, Work: r.work, Progress: func(string) {},
		Save: func(plans recorder.Comparison) error { return plans.Write(&r.saved) },
		PlanWorkTree: func(_ context.Context, shareReads bool) (*planner.Plan, error) {
			if shareReads {
				r.asked = append(r.asked, "sharing")
			}
			return r.read("head")
		},
	})
	if err != nil {
		r.Fatal(err)
	}
	return run
}

func sinceOf(run *evidence.Run) map[string]diagnose.Since {
	since := map[string]diagnose.Since{}
	for _, finding := range diagnose.Run(run, diagnose.Options{}) {
		_, name, _ := strings.Cut(string(finding.Address), ".")
		since[name] = finding.Since
	}
	return since
}

func expectWarning(t *testing.T, run *evidence.Run, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(run.Warnings, "\n"), words) {
		t.Errorf("no warning says %q: %q", words, run.Warnings)
	}
}

func TestOnlyWhatIsShownToBeOldIsTheBases(t *testing.T) {
	run := pullRequest(t).run()
	want := map[string]diagnose.Since{
		"old": "base", "follows_old": "base", "drifted": "base", "upgraded": "upgrade", "edited": "edit",
		"trigger": "edit",
		// Both plans show these alike.
		"elsewhere": "edit", "behind_unknown": "edit", "template": "edit", "provisioner": "edit", "script": "edit",
		"replaced_by_upgrade": "edit",
		"named_file":          "edit", "follows_edited": "edit", "follows_hidden_edit": "edit", "triggered": "edit",
		// Both plans were given these as the work tree has them.
		"build_output": "edit", "follows_build_output": "edit", "generated_variable": "edit",
		"generated_behind_unknown": "edit", "generated_count[0]": "edit", "command_line": "edit",
		"outside_repository": "edit", "awaits_build_output": "edit",
	}
	if diff := cmp.Diff(want, sinceOf(run)); diff != "" {
		t.Error(diff)
	}
	expectWarning(t, run, "dist/app.js, generated.auto.tfvars")
}

func TestWhatGitHasAndTheRequestLeavesIsTheBases(t *testing.T) {
	r := pullRequest(t)
	r.checkout.Repository, r.checkout.Changed, r.checkout.Untracked = r.dir, nil, nil
	since := sinceOf(r.run())
	for _, name := range []string{
		"template", "script", "named_file", "build_output", "follows_build_output", "generated_variable",
		"generated_behind_unknown", "generated_count[0]", "outside_repository",
	} {
		if since[name] != diagnose.SinceBase {
			t.Errorf("%s came with %q", name, since[name])
		}
	}
}

func TestTheWorkTreeGoesLastIfAFileThatItWritesMatters(t *testing.T) {
	for name, test := range map[string]struct {
		vary func(*recorded)
		want string
	}{
		"usually":           {func(*recorded) {}, "sharing head base upgraded"},
		"a saved plan":      {func(r *recorded) { r.work.Args.Out = "tfplan" }, "base upgraded head"},
		"a program":         {func(r *recorded) { r.checkout.RunsPrograms = true }, "base upgraded head"},
		"a plan that fails": {func(r *recorded) { r.logs["head"] = "broken" }, "sharing head"},
	} {
		r := pullRequest(t)
		test.vary(r)
		r.run()
		if got := strings.Join(r.asked, " "); got != test.want {
			t.Errorf("%s: planned %s", name, got)
		}
	}
}

func TestARevisionThatCannotBePlannedGivesNoSince(t *testing.T) {
	for cause, vary := range map[string]func(*recorded){
		"undeclared input variable": func(r *recorded) { r.logs["base"] = "broken" },
		"runs remotely":             func(r *recorded) { r.checkoutErr = planner.ErrRemote },
		"not of the same state": func(r *recorded) {
			r.logs["base"], _ = filepath.Rel(r.dir, filepath.Join(fspath.Real(fixtures.Unpack(t, "quirk-upgrade")), "trace"))
		},
	} {
		r := pullRequest(t)
		vary(r)
		run := r.run()
		expectWarning(t, run, cause)
		if run.Base != nil || run.CountChanges() == 0 {
			t.Errorf("%s: got a base, or no plan", cause)
		}
	}
}

func TestARevisionThatTheNewProvidersRefuseIsStillCompared(t *testing.T) {
	r := pullRequest(t)
	r.logs["upgraded"] = "broken"
	run := r.run()
	expectWarning(t, run, "could not be planned with the new providers")
	since := sinceOf(run)
	if since["old"] != "base" || since["upgraded"] != "upgrade" || since["replaced_by_upgrade"] != "edit" {
		t.Errorf("got %v", since)
	}
}

func TestAFailureQuotesNoSourceAndNoSecret(t *testing.T) {
	failure := errors.New("hunter2hunter2 is wrong\n\n  on prod.tfvars line 1:\n   1: db_pass = swordfish\n\nNo variables here.")
	got := explain(failure, []string{"hunter2hunter2"})
	if strings.Contains(got, "swordfish") || strings.Contains(got, "hunter2") || !strings.HasSuffix(got, "prod.tfvars line 1") {
		t.Error(got)
	}
}

func TestAFileOfADownloadedModuleIsComparedByItsContent(t *testing.T) {
	top := fspath.Real(t.TempDir())
	f := files{Checkout: &planner.Checkout{Repository: top, DataDir: top + "/then"}, dir: top, dataDir: top + "/now"}
	for _, dir := range []string{"then", "now"} {
		err := errors.Join(os.Mkdir(filepath.Join(top, dir), 0o700),
			os.WriteFile(filepath.Join(top, dir, "same"), nil, 0o600),
			os.WriteFile(filepath.Join(top, dir, "other"), []byte(dir), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]bool{"same": false, "other": true} {
		if got := f.anyChanged(config.Inputs{Files: []string{filepath.Join(top, "now", name)}}); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestWhatAFlagAsksOfBothPlansIsNotTheBases(t *testing.T) {
	old := evidence.Key{Address: "quirk_thing.old"}
	for flag, ask := range map[string]func(*evidence.Run){
		"-destroy": func(run *evidence.Run) { run.Destroy = true },
		"-replace": func(run *evidence.Run) { planner.Changes(run)[old].Reason = evidence.Requested },
	} {
		r := pullRequest(t)
		run := r.run()
		ask(run)
		if found := findHiddenEdits(r.work, r.checkout, run); !found.unverified[old] || !found.reasons[flag] {
			t.Errorf("%s: got %v", flag, found.reasons)
		}
	}
}

func TestAPipeSetsOnlyItsOwnVariables(t *testing.T) {
	run := &evidence.Run{VariableOptions: []evidence.VariableOption{{Name: "a"}, {File: "b.tfvars"}, {File: "/dev/fd/3"}}}
	args := terraform.Args{Vars: []terraform.VarOption{{File: "b.tfvars"}, {File: "/dev/stdin", Piped: []byte("c = 1")}}}
	want := []evidence.VariableOption{{Name: "a"}, {File: "b.tfvars"}, {Name: "c"}}
	if diff := cmp.Diff(want, withPipes(run, args).VariableOptions); diff != "" {
		t.Error(diff)
	}
}
