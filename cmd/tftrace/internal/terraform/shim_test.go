//go:build unix

package terraform

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyAPlanIsIntercepted(t *testing.T) {
	for commandLine, want := range map[string]bool{
		"plan": true, "-chdir=a plan -var help=1 -out=version": true,
		"": false, "apply plan": false, "show plan": false, "-version": false, "-chdir=a": false,
		"plan -help": false, "plan --version": false, "plan -chdir=a": false, "-no-color plan": false,
	} {
		if _, plans := PlanArguments(strings.Fields(commandLine)); plans != want {
			t.Errorf("%q plans: %v", commandLine, plans)
		}
	}
}

func programIn(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// underShims gives the test the environment of a command under `tftrace run`.
func underShims(t *testing.T) {
	t.Helper()
	shims, err := InstallShims(t.TempDir(), Invocation{Cwd: t.TempDir(), Env: os.Environ()}, []string{"make"})
	must(t, err)
	env := shims.env
	for _, name := range []string{"PATH", "TG_TF_PATH", ExtraLogVariable} {
		t.Setenv(name, env.Get(name))
	}
}

func TestAShimFindsTheNextProgramAndLeavesNoTrace(t *testing.T) {
	program, manager := programIn(t, "terraform"), filepath.Dir(programIn(t, "terraform"))
	t.Setenv("PATH", filepath.Dir(program))
	t.Setenv("TG_TF_PATH", "")
	underShims(t)
	if _, err := exec.LookPath("tofu"); err == nil {
		t.Error("there is a tofu, which Terragrunt would prefer")
	}
	// A version manager has put itself first, and has passed the call on.
	t.Setenv("PATH", manager+":"+os.Getenv("PATH"))
	shim, err := EnterShim("terraform")
	if err != nil || shim == nil || shim.Program != program || os.Getenv("PATH") != manager+":"+filepath.Dir(program) {
		t.Errorf("got %+v and %v, with PATH=%s", shim, err, os.Getenv("PATH"))
	}
	if log := os.Getenv(ExtraLogVariable); log != "" {
		t.Errorf("the program would log to %s", log)
	}
	if again, err := EnterShim("terraform"); again != nil || err != nil {
		t.Errorf("without the shims on PATH, got %+v and %v", again, err)
	}
}

func TestAShimRunsWhatTerragruntWasToldTo(t *testing.T) {
	program := programIn(t, "tofu-1.9")
	t.Setenv("PATH", t.TempDir())
	t.Setenv("TG_TF_PATH", program)
	underShims(t)
	started := os.Getenv("TG_TF_PATH")
	shim, err := EnterShim(started)
	if err != nil || shim == nil || shim.Program != program || filepath.Base(started) != "tofu" ||
		os.Getenv("TG_TF_PATH") != program {
		t.Errorf("%s gave %+v and %v, with TG_TF_PATH=%s", started, shim, err, os.Getenv("TG_TF_PATH"))
	}
}
