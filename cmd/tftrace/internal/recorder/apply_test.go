//go:build unix

package recorder

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// appliedProject is a directory with one recorded plan, saved as tfplan, and a script in place of Terraform.
type appliedProject struct {
	*testing.T
	plans Collection
	dir   string
	env   terraform.Env
}

const pulledState = `{"version": 4, "resources": [
  {"module": "module.m[0]", "mode": "managed", "type": "a", "name": "b", "instances": [
    {"index_key": "0", "attributes": {"id": "current"}},
    {"index_key": "0", "deposed": "00000001", "attributes": {"id": "deposed"}},
    {"index_key": 0, "attributes": {"id": "by count"}}]},
  {"module": "module.m[0]", "mode": "data", "type": "a", "name": "b", "instances": [
    {"index_key": "0", "attributes": {"id": "data"}}]},
  {"mode": "managed", "type": "a", "name": "b", "instances": [{"index_key": "0", "attributes": {"id": "root"}}]}]}`

const appliedPlanJSON = `{"resource_changes": [{"address": "module.m[0].a.b[\"0\"]", "module_address": "module.m[0]",
  "type": "a", "name": "b", "index": "0", "change": {"actions": ["update"]}}]}`

func newAppliedProject(t *testing.T) *appliedProject {
	p := &appliedProject{T: t, plans: Collection(t.TempDir()), dir: t.TempDir(), env: terraform.Env{"PATH=/usr/bin:/bin"}}
	p.write(p.plans.path(cwdFile), p.dir)
	p.write(filepath.Join(p.dir, "terraform"), "#!/bin/sh\necho wrapped\ncat state.json\n")
	for name, text := range map[string]string{"state.json": pulledState, "main.tf": "# one", "tfplan": "plan"} {
		p.write(filepath.Join(p.dir, name), text)
	}
	planned := p.parse("apply", "-var=a=b")
	entry, _ := json.Marshal(Entry{State: planned.StateDigest(), Inputs: planned.InputDigest(), appliable: appliable{
		SavedPlan: terraform.FileDigest(filepath.Join(p.dir, "tfplan")), Modules: planned.ModulesDigest(),
		Changed: changedObjects([]byte(appliedPlanJSON)),
	}})
	p.write(p.plans.path(plansDir, "1", entryFile), string(entry))
	return p
}

func (p *appliedProject) write(path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		p.Fatal(err)
	}
}

func (p *appliedProject) parse(commandLine ...string) *terraform.Apply {
	return terraform.ParseApply(filepath.Join(p.dir, "terraform"), p.dir, p.env, commandLine)
}

// apply returns what is kept of an apply that ends with the status, or nil.
func (p *appliedProject) apply(status int, commandLine ...string) *applyResult {
	if apply := p.parse(commandLine...); apply != nil {
		if plan := p.plans.PlanAppliedBy(apply); plan != nil {
			plan.Ended(p.Context(), status)
		}
	}
	return readApplyResult(p.plans.path(plansDir, "1"))
}

func TestAnApplyIsKeptOnlyWithItsOwnPlan(t *testing.T) {
	saved, anew := []string{"apply", "-input=false", "tfplan"}, []string{"apply", "-auto-approve", "-var", "a=b"}
	const backend = `{"backend": {"type": "http", "config": {"address": "other"}}}`
	for name, test := range map[string]struct {
		commandLine []string
		file, text  string
		variable    string
		isKept      bool
	}{
		"the saved plan":        {commandLine: saved, isKept: true},
		"a copy of it":          {commandLine: []string{"apply", "copy"}, file: "copy", text: "plan", isKept: true},
		"the same inputs":       {commandLine: anew, isKept: true},
		"another plan":          {commandLine: saved, file: "tfplan", text: "other"},
		"another directory":     {commandLine: []string{"-chdir=web", "apply", "tfplan"}, file: "web/tfplan", text: "plan"},
		"another workspace":     {commandLine: saved, variable: "TF_WORKSPACE=prod"},
		"another backend":       {commandLine: saved, file: ".terraform/terraform.tfstate", text: backend},
		"another state file":    {commandLine: []string{"apply", "-state-out", "new", "tfplan"}},
		"only its help":         {commandLine: []string{"apply", "-help", "tfplan"}},
		"help, from a variable": {commandLine: saved, variable: "TF_CLI_ARGS_apply=-help"},
		"another target":        {commandLine: append([]string{"apply", "-target=a.c"}, anew[1:]...)},
		"an edited file":        {commandLine: anew, file: "main.tf", text: "# two"},
		"another environment":   {commandLine: anew, variable: "TF_VAR_c=d"},
		"another command":       {commandLine: []string{"show", "tfplan"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newAppliedProject(t)
			if test.file != "" {
				p.write(filepath.Join(p.dir, test.file), test.text)
			}
			if test.variable != "" {
				p.env = p.env.With(test.variable)
			}
			result := p.apply(0, test.commandLine...)
			if (result != nil) != test.isKept {
				t.Fatalf("got %+v", result)
			}
			if !test.isKept {
				return
			}
			if id := gjson.GetBytes(result.Objects[`module.m[0].a.b["0"]`], "id").Str; id != "current" || len(result.Objects) != 1 {
				t.Errorf("the objects are %s", result.Objects)
			}
		})
	}
}

func TestOnlyTerraformsOwnSuccessWithTheSavedPlanIsConfirmed(t *testing.T) {
	inAWorkflow := func() *appliedProject {
		p := newAppliedProject(t)
		p.env = p.env.With("GITHUB_OUTPUT=" + filepath.Join(p.dir, "outputs"))
		return p
	}
	if result := inAWorkflow().apply(0, "apply", "tfplan"); !result.Confirmed {
		t.Errorf("through a workflow's wrapper: %+v", result)
	}
	if result := newAppliedProject(t).apply(0, "apply", "tfplan"); result.Confirmed {
		t.Errorf("through any other wrapper: %+v", result)
	}
	if result := inAWorkflow().apply(1, "apply", "tfplan"); result.succeeded() || result.Confirmed || result.Objects != nil {
		t.Errorf("after a failure: %+v", result)
	}
	p := inAWorkflow()
	entries, _ := p.plans.entries()
	(&AppliedPlan{entries[0], p.parse("apply", "-auto-approve")}).Ended(t.Context(), 0)
	if result := p.apply(1, "apply", "tfplan"); !result.succeeded() || result.Confirmed {
		t.Errorf("after planning anew, and refusing the stale plan: %+v", result)
	}
}
