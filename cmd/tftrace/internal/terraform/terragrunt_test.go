package terraform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTerragruntCreatesNoBackendAndWritesNothingOutsideACopy(t *testing.T) {
	dropped := []string{
		"TG_BACKEND_BOOTSTRAP", "TG_DOWNLOAD_DIR", "TERRAGRUNT_DOWNLOAD", "TG_OUT_DIR", "TG_JSON_OUT_DIR", "TG_REPORT_FILE",
		"TG_PROVIDER_CACHE", "TG_TELEMETRY_TRACE_EXPORTER", "TG_ALL", "TG_WORKING_DIR", "GIT_WORK_TREE",
	}
	users := Env{"TG_NO_AUTO_INIT=false", "TG_SOURCE=/repo/app", "TG_FEATURE=a=b"}
	for _, name := range dropped {
		users = users.With(name + "=true")
	}
	toCopy := func(text string) string { return strings.ReplaceAll(text, "/repo", "/copy/repo") }
	env := (&Terragrunt{Env: users}).evaluationEnv(Evaluation{ToCopy: toCopy})
	for _, name := range dropped {
		if env.Get(name) != "" {
			t.Errorf("%s is still set", name)
		}
	}
	for name, want := range map[string]string{"TG_NO_AUTO_INIT": "true", "TG_SOURCE": "/copy/repo/app", "TG_FEATURE": "a=b"} {
		if env.Get(name) != want {
			t.Errorf("%s is %q", name, env.Get(name))
		}
	}
}

func TestARevisionGetsTheOutputsThatTheUsersPlanGotOrNone(t *testing.T) {
	unit := t.TempDir()
	if err := os.WriteFile(filepath.Join(unit, "terragrunt.hcl"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	call := handedCall{Cwd: filepath.Join(unit, ".terragrunt-cache", "123"), Words: []string{"output", "-json"}}
	revision, terragrunt := Evaluation{FromCopy: func(text string) string { return text }}, &Terragrunt{}
	if _, err := terragrunt.dependencyOutputs(t.Context(), call, revision); err == nil {
		t.Error("a revision may initialise a dependency's backend")
	}
	terragrunt.answers.Store(answerKey{unit: unit}, handedReply{Stdout: []byte("{}")})
	if reply, err := terragrunt.dependencyOutputs(t.Context(), call, revision); err != nil || string(reply.Stdout) != "{}" {
		t.Errorf("got %+v, %v", reply, err)
	}
}
