package fix

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/uses"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
)

const noisy = "quirk_setting.noisy"

// recorded is a planner that answers with the recordings of the fix-plans case.
type recorded struct {
	*testing.T
	// recordings is where they lie, and dir is the root module.
	recordings, dir string
	// answer names the recording for a patched main.tf.
	answer func(patched string) string
	// alter, if set, changes each plan after it is read.
	alter   func(*evidence.Run)
	options Options
	plans   int
}

// newRecorded takes the name of one of its directories. Its configuration is committed on main.
func newRecorded(t *testing.T, name string) *recorded {
	t.Helper()
	r := &recorded{T: t, recordings: filepath.Join(fixtures.Unpack(t, "fix-plans"), name)}
	r.dir = fspath.Real(t.TempDir())
	r.answer = func(string) string { return "fixed" }
	r.options = Options{Cwd: r.dir, Progress: func(string) {}}
	r.write("main.tf", r.read(filepath.Join(r.recordings, "main.tf")))
	r.git("init", "--initial-branch=main")
	r.commit()
	return r
}

func (r *recorded) Plan(_ context.Context, variant planner.Variant, history ...parser.Log) (*planner.Plan, error) {
	r.plans++
	name := "first"
	if len(variant.Files) > 0 {
		name = r.answer(string(variant.Files["main.tf"]))
	}
	plan, err := planner.Read(parser.Options{}, []byte(r.read(filepath.Join(r.recordings, name+".log"))), history...)
	if err != nil {
		return nil, err
	}
	plan.Run.Dir = r.dir
	if r.alter != nil {
		r.alter(plan.Run)
	}
	return plan, nil
}

func (r *recorded) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *recorded) read(path string) string {
	r.Helper()
	content, err := os.ReadFile(path)
	r.must(err)
	return string(content)
}

func (r *recorded) write(name, content string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(filepath.Join(r.dir, name)), 0o700))
	r.must(os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600))
}

// replace edits main.tf.
func (r *recorded) replace(old, with string) {
	r.Helper()
	content := r.read(filepath.Join(r.dir, "main.tf"))
	if !strings.Contains(content, old) {
		r.Fatalf("main.tf has no %q", old)
	}
	r.write("main.tf", strings.ReplaceAll(content, old, with))
}

func (r *recorded) git(args ...string) {
	r.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		r.Skip("git is not installed")
	}
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir = r.dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	if output, err := command.CombinedOutput(); err != nil {
		r.Fatalf("git %v: %v: %s", args, err, output)
	}
}

func (r *recorded) commit() {
	r.Helper()
	r.git("add", "--all")
	r.git("-c", "maintenance.auto=false", "commit", "--allow-empty", "--message=change")
}

// expect runs fix, and checks the line for each address. It returns the patch.
func (r *recorded) expect(addressesAndWords ...string) string {
	r.Helper()
	result, err := Run(r.Context(), r, r.options)
	r.must(err)
	said := "\n" + strings.Join(result.Lines, "\n")
	for i := 0; i < len(addressesAndWords); i += 2 {
		_, line, _ := strings.Cut(said, "\n"+addressesAndWords[i]+": ")
		if line, _, _ = strings.Cut(line, "\n"); !strings.Contains(line, addressesAndWords[i+1]) {
			r.Errorf("%s: want %q, got %q", addressesAndWords[i], addressesAndWords[i+1], line)
		}
	}
	return result.Patch
}

func (r *recorded) expectNoPatch(address, words string) {
	r.Helper()
	if patch := r.expect(address, words); patch != "" {
		r.Errorf("want no patch, got:\n%s", patch)
	}
}

func TestOnePlanVerifiesAFixAndItsKnockOns(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "one")
	patch := r.expect(
		noisy, "fixed and verified, at main.tf:1.",
		"quirk_thing.follower", "fixed and verified: it ends with",
		"quirk_thing.edited", "left alone",
		"quirk_thing.edited_follower", "left alone",
		"quirk_account.masked", "the state does not hold its true value",
		"quirk_setting.filled", "only appears or vanishes",
	)
	if !strings.Contains(patch, `+variable "protocol" { default = "TCP" }`) || r.plans != 2 {
		t.Errorf("after %d plans:\n%s", r.plans, patch)
	}
}

func TestAPlanThatDiffersInAnythingElseVerifiesNothing(t *testing.T) {
	t.Parallel()
	for recording, words := range map[string]string{
		"first":            "left the change as it was",
		"fails":            "made the plan fail",
		"new-change":       "would also change the plan for quirk_thing.steady",
		"other-value":      "would also change the plan for quirk_thing.edited",
		"lost-change":      "would also change the plan for quirk_thing.edited",
		"lost-own-change":  "would also change the plan for quirk_thing.edited_follower",
		"added-own-change": "would also change the plan for quirk_thing.edited_follower",
		"knock-on-stays":   "but not that of quirk_thing.follower",
		"output-stays":     "would also change what output.protocol gets",
	} {
		t.Run(recording, func(t *testing.T) {
			t.Parallel()
			r := newRecorded(t, "one")
			r.answer = func(string) string { return recording }
			r.expectNoPatch(noisy, words)
		})
	}
}

func TestASharedValueStaysAndTheArgumentTakesTheFix(t *testing.T) {
	t.Parallel()
	const otherUse = "resource \"t\" \"r\" {\n  count = 0\n  name  = var.protocol\n}\n"
	r := newRecorded(t, "one")
	r.write("more.tf", otherUse)
	r.commit()
	patch := r.expect(noisy, "takes the place of a reference")
	if !strings.Contains(patch, `+  protocol = "TCP"`) || strings.Contains(patch, "+variable") || r.plans != 2 {
		t.Errorf("after %d plans:\n%s", r.plans, patch)
	}

	r.write("prod.tfvars", `protocol = "udp"`)
	r.expectNoPatch(noisy, "would also change `name` of t.r at more.tf:3")
}

func TestNoPatchChangesWhatOthersGetFromTheResource(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "one")
	r.write("more.tf", `resource "t" "r" { name = "${t.new.id}-${quirk_setting.noisy.protocol}" }`)
	r.commit()
	r.expectNoPatch(noisy, "would also change `name` of t.r")
}

func TestAValueThatIsComputedIntoTheFixedAttributeIsAnotherUse(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "one")
	r.replace("= var.protocol", `= var.isProd ? "${var.protocol}6" : var.protocol`)
	r.write("more.tf", `variable "isProd" { default = false }`)
	r.write("prod.tfvars", "isProd = true")
	r.commit()
	r.expectNoPatch(noisy, "would also change `protocol` of quirk_setting.noisy")
}

func TestAChangingResourceThatSharesTheValueIsAnotherUse(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "one")
	r.replace("hex # followed", "hex == var.protocol ? 1 : 2")
	r.commit()
	r.expect(noisy, "takes the place of a reference")
}

func TestAnInstanceKeyIsAnotherUse(t *testing.T) {
	t.Parallel()
	fixes := []uses.Attribute{{Path: []string{"protocol"}}}
	key := uses.Use{Attribute: uses.Attribute{Path: []string{"for_each"}}, Direct: true, Meta: true}
	if isBeingFixed(key, fixes) {
		t.Error("an edit of for_each passes for a fix, because it stands in the fixed block")
	}
}

func TestASecretValueIsNotWritten(t *testing.T) {
	t.Parallel()
	s, c := newRecorded(t, "one").noisyChange()
	c.Detail.PlannedMarks = []value.Path{c.noise[0].Path}
	s.policy = redact.New([]*evidence.Run{s.run}, true)
	if reason := s.whyNotRewritten(c, c.noise[0]); !strings.Contains(reason, "is secret") {
		t.Errorf("got %q", reason)
	}
}

// noisyChange returns the first plan's noisy change, of which a test can alter the verdict.
func (r *recorded) noisyChange() (*session, *change) {
	r.Helper()
	first, err := r.Plan(r.Context(), planner.Variant{})
	r.must(err)
	s := newSession(r, first.Run, redact.New([]*evidence.Run{first.Run}, true), r.options)
	return s, s.changes[slices.IndexFunc(s.changes, func(c *change) bool { return c.Address == noisy })]
}

func TestACauseWithNoRemedyGetsNoPatch(t *testing.T) {
	t.Parallel()
	s, c := newRecorded(t, "one").noisyChange()
	s.IgnoreChanges = true
	c.noise[0].Cause = "a-new-cause"
	if s.listAttempts(c); len(c.attempts) > 0 {
		t.Errorf("got %v", c.attempts)
	}
}

func TestADriftedAttributeGetsNoPatch(t *testing.T) {
	t.Parallel()
	s, c := newRecorded(t, "one").noisyChange()
	before := s.isCandidate(c)
	c.Differences[0].Drifted = true
	if after := s.isCandidate(c); !before || after {
		t.Errorf("a candidate without drift: %t; with it: %t", before, after)
	}
}

func TestAProvisionerOfTheFixedResourceIsAnotherUse(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "one")
	r.replace("= var.protocol", "= var.protocol\n  provisioner \"local-exec\" { command = self.protocol }")
	r.commit()
	r.expectNoPatch(noisy, "would also change `provisioner` of quirk_setting.noisy")
}

func TestWhatTheAPIAddsToOneObjectIsNotGivenToOthers(t *testing.T) {
	t.Parallel()
	const filled = "quirk_setting.filled"
	r := newRecorded(t, "one")
	r.options.Unedited = true
	r.answer = func(patched string) string {
		if strings.Contains(patched, `jsonencode({ image = "web" })`) {
			return "fixed"
		}
		return "both-fixed"
	}
	r.expect(filled, "fixed and verified", noisy, "fixed and verified")

	r.write("more.tf", "locals { environment = terraform.workspace }")
	r.expect(filled, "would apply to other workspaces too", noisy, "fixed and verified")
}

func TestReferencesAreReorderedForOneEnvironmentOnly(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "list")
	r.expect("quirk_setting.sorted", "fixed and verified")

	r.write("prod.tfvars", `primary = "a"`)
	r.expectNoPatch("quirk_setting.sorted", "would apply to plans with prod.tfvars too")
}

func TestALostValueIsOnlyEverIgnored(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "one")
	r.options.IgnoreChanges = true
	r.answer = func(patched string) string {
		if strings.Contains(patched, "***") {
			t.Errorf("the mask is written back:\n%s", patched)
		}
		return "fixed"
	}
	r.expect("quirk_account.masked", "`ignore_changes` left the change as it was", noisy, "fixed and verified")
}

func TestNoPatchUndoesALineThatMayNotHaveBeenApplied(t *testing.T) {
	t.Parallel()
	// Each commits a configuration with the old text, and then goes to the recorded one.
	edit := func(r *recorded, old, current string) {
		r.replace(current, old)
		r.commit()
		r.replace(old, current)
	}
	for name, test := range map[string]struct {
		prepare func(r *recorded)
		words   string
	}{
		"the value":     {func(r *recorded) { edit(r, `"TCP"`, `"tcp"`) }, "main.tf that is uncommitted"},
		"the reference": {func(r *recorded) { edit(r, "var.other", "var.protocol") }, "main.tf that is uncommitted"},
		"a line that git does not check": {func(r *recorded) {
			edit(r, `"TCP"`, `"tcp"`)
			r.git("update-index", "--assume-unchanged", "main.tf")
		}, "main.tf that is uncommitted"},
		"a removed override": {func(r *recorded) {
			r.write("terraform.tfvars", "protocol = \"TCP\"\n")
			r.commit()
			r.write("terraform.tfvars", "")
		}, "terraform.tfvars that is uncommitted"},
		"a deleted var file": {func(r *recorded) {
			r.write("a.auto.tfvars", `protocol = "TCP"`)
			r.commit()
			r.git("rm", "a.auto.tfvars")
		}, "a.auto.tfvars that is uncommitted"},
		"an ignored var file": {func(r *recorded) {
			r.write(".gitignore", "*.tfvars")
			r.write("terraform.tfvars", `protocol = "tcp"`)
			r.commit()
		}, "terraform.tfvars that is uncommitted"},
		"a branch": {func(r *recorded) {
			edit(r, `"TCP"`, `"tcp"`)
			r.git("switch", "--create", "feature")
			r.commit()
		}, "main.tf that differs from main"},
		"a commit that is not pushed": {func(r *recorded) {
			edit(r, `"TCP"`, `"tcp"`)
			r.git("update-ref", "refs/remotes/origin/trunk", "HEAD")
			r.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
			r.commit()
		}, "main.tf that differs from origin/HEAD"},
		"no default branch": {func(r *recorded) { r.git("branch", "--move", "trunk") }, "no origin/HEAD, main or master"},
		"outside git":       {func(r *recorded) { r.must(os.RemoveAll(filepath.Join(r.dir, ".git"))) }, "is outside git"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRecorded(t, "one")
			test.prepare(r)
			r.expectNoPatch(noisy, test.words)
			r.options.Unedited = true
			r.expect(noisy, "fixed and verified")
		})
	}
}

func TestNoPatchUndoesAnUncommittedLineThatFeedsNothing(t *testing.T) {
	t.Parallel()
	s, c := newRecorded(t, "one").noisyChange()
	s.listAttempts(c)
	at := c.attempts[0].edits[0]
	lines := changedLines{at.File, "is uncommitted", []uses.Span{{Start: at.Start, End: at.End}}}
	if s.whyMayBeEdit(c, c.noise[0], []changedLines{lines}, []uses.Found{{}}) == "" {
		t.Error("an uncommitted line is patched, because no reference leads from it")
	}
}

func TestAnEditElsewhereStopsNoFix(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "one")
	r.replace(`name     = "noisy"`, "# Why it is here.\n  name = \"noisy\"")
	r.replace("size  = 2\n", "")
	r.replace("\n", "\r\n")
	r.write("new.tf", `resource "t" "r" { name = "new" }`)
	r.expect(noisy, "fixed and verified")
}

func TestRejectedFixesShareOnePlan(t *testing.T) {
	t.Parallel()
	for _, rejection := range []string{"fails", "first"} {
		r := newRecorded(t, "ten")
		r.answer = func(patched string) string {
			if strings.Contains(patched, `default = "TCP"`) {
				return rejection
			}
			return "inlined"
		}
		patch := r.expect("quirk_setting.s10", "takes the place of a reference")
		if made := strings.Count(patch, `+  protocol = "TCP"`); made != 10 || r.plans != 3 {
			t.Errorf("%s: %d fixes after %d plans", rejection, made, r.plans)
		}
	}
}

func TestPlansThatBlameNoFixAreLimited(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "ten")
	r.answer = func(string) string { return "fails" }
	r.alter = func(run *evidence.Run) {
		if len(run.Errors) > 0 {
			run.Errors = []string{"The provider crashed"}
		}
	}
	r.expectNoPatch("quirk_setting.s10", "plans did not show")
	if r.plans > maxPlans+2 {
		t.Errorf("%d plans", r.plans)
	}
}

func TestAnUnknownProviderIsAnError(t *testing.T) {
	t.Parallel()
	r := newRecorded(t, "one")
	r.options.Provider = "quirky"
	if _, err := Run(t.Context(), r, r.options); err == nil || !strings.Contains(err.Error(), "no provider") {
		t.Errorf("got %v", err)
	}
}
