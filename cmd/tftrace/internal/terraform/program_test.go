//go:build unix

package terraform

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tftrace/tftrace/internal/config"
)

func TestAProgramIsKnownByWhatItSays(t *testing.T) {
	for name, says := range map[string]string{"terraform": "OpenTofu v1.9.0", "tofu": "Terraform v1.9.0"} {
		wrapper := script(t, name, `echo '[INFO]  CLI args: []string{"/opt/real", "version"}' >&2; echo `+says)
		dir, err := invocationOf(t, wrapper).Open()
		must(t, err)
		if dir.OpenTofu() != (name == "terraform") || !dir.IsWrapper() || dir.identity().executable != "/opt/real" {
			t.Errorf("a %s that says %q is taken for %+v", name, says, dir.identity())
		}
	}
}

func TestTheDirectoryChoosesBetweenTwoPrograms(t *testing.T) {
	env := Env{"PATH=" + filepath.Dir(programIn(t, "terraform")) + ":" + filepath.Dir(programIn(t, "tofu"))}
	for _, test := range []struct{ file, content, want string }{
		{"main.tf", "", "terraform"},
		{"main.tofu", "", "tofu"},
		{config.LockFileName, `provider "registry.terraform.io/hashicorp/null" {}`, "terraform"},
		{config.LockFileName, `provider "registry.opentofu.org/hashicorp/null" {}`, "tofu"},
		{config.LockFileName, `# This file is maintained automatically by "tofu init".`, "tofu"},
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, test.file), []byte(test.content), 0o600))
		plan, err := NewInvocation("", t.TempDir(), env, []string{"-chdir=" + dir})
		if err != nil || filepath.Base(plan.Binary) != test.want {
			t.Errorf("%+v: got %s, %v", test, plan.Binary, err)
		}
	}
}

func TestAMiseShimGivesWayToItsProgramAndEnvironment(t *testing.T) {
	mise := script(t, "mise", `case $1 in which) echo "/installs/$2";; env) echo '{"TF_CLI_ARGS": "-out=a"}';; esac`)
	shim := filepath.Join(t.TempDir(), "terraform")
	must(t, os.Symlink(mise, shim))
	if plan := invocationOf(t, shim); plan.Binary != "/installs/terraform" || plan.Args.Out != "a" {
		t.Errorf("got %s with %+v", plan.Binary, plan.Args)
	}
}

func TestOwnCallsSetNoStepOutput(t *testing.T) {
	outputs := filepath.Join(t.TempDir(), "outputs")
	t.Setenv(stepOutputsVariable, outputs)
	wrapper := script(t, "terraform", `echo '[command]show'; echo '{"format_version":"1"}' | tee -a "$GITHUB_OUTPUT"`)
	plan, err := invocationOf(t, wrapper).ShowPlan(t.Context(), "tfplan")
	if _, unwritten := os.Stat(outputs); err != nil || unwritten == nil ||
		string(plan) != `{"format_version":"1"}`+"\n" {
		t.Errorf("got %q, %v; the outputs are %v", plan, err, unwritten)
	}
}

func TestOnlyAnOldTerragruntGetsTheOldVariable(t *testing.T) {
	for release, isOld := range map[string]bool{"v0.67.16": true, "v0.73.0": false, "1.0.6": false} {
		where := Invocation{Binary: programIn(t, "tofu"), Cwd: t.TempDir()}
		shims, err := InstallShims(t.TempDir(), where,
			[]string{script(t, "terragrunt", "echo terragrunt version "+release)})
		must(t, err)
		if shims.env.Get(terragruntVariable) == "" || (shims.env.Get(oldTerragruntVariable) != "") != isOld {
			t.Errorf("%s gets %q", release, shims.env)
		}
	}
}

func TestDigestsTellStatesAndInputsApart(t *testing.T) {
	dir := t.TempDir()
	digests := func(variable string, words ...string) (state, inputs string) {
		plan, err := NewInvocation(os.Args[0], dir, Env{variable}, words)
		must(t, err)
		opened, err := plan.Open()
		must(t, err)
		return opened.StateDigest(), opened.InputDigest()
	}
	state, inputs := digests("SHLVL=1")
	for _, test := range []struct {
		variable, word        string
		sameState, sameInputs bool
	}{
		{"SHLVL=2", "-no-color", true, true},
		{"TF_CLI_ARGS=-input=false", "-out=a", true, true},
		{"SHLVL=1", "-target=a.b", true, false},
		{"SHLVL=1", "-var=a=b", true, false},
		{"PROJECT_NAME=a", "-json", true, false},
		{"TF_HTTP_ADDRESS=prod", "-json", false, false},
		{"SHLVL=1", "-state=prod", false, true},
	} {
		if s, i := digests(test.variable, test.word); (s == state) != test.sameState ||
			(i == inputs) != test.sameInputs {
			t.Errorf("%+v: the same state: %v, the same inputs: %v", test, s == state, i == inputs)
		}
	}
	must(t, os.WriteFile(filepath.Join(dir, "terraform.tfvars"), []byte("a = 1"), 0o600))
	if _, edited := digests("SHLVL=1"); edited == inputs {
		t.Error("a new var file makes no difference")
	}
}

func TestChdirLeavesALinkedDirectoryAsTerraformDoes(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	link := filepath.Join(t.TempDir(), "link")
	must(t, err, os.Mkdir(filepath.Join(top, "web"), 0o700), os.Symlink(filepath.Join(top, "web"), link))
	if dir := (Invocation{Cwd: link, Args: Args{Chdir: "../db"}}).Dir(); dir != filepath.Join(top, "db") {
		t.Errorf("got %s", dir)
	}
}
