package report

import (
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
)

func TestACommandNamesTheUnitAndGoesThroughTerragrunt(t *testing.T) {
	options := []evidence.VariableOption{{File: "/live/common.tfvars"}, {File: "own.tfvars"}}
	for unit, want := range map[string][2]string{
		"":              {"terragrunt apply -var-file=own.tfvars", "tftrace fix -- -var-file=own.tfvars"},
		"prod/web@blue": {"TF_WORKSPACE=blue terragrunt --working-dir prod/web apply -var-file=own.tfvars", "TF_WORKSPACE=blue tftrace fix -- -chdir=prod/web -var-file=own.tfvars"},
	} {
		run := &evidence.Run{
			Terragrunt: true, Unit: unit, Tool: evidence.Tool{Name: "opentofu"}, VariableOptions: options, UnitOptions: options[:1],
		}
		c := commandsOf(run, redact.New([]*evidence.Run{run}, false))
		if got := [2]string{c.tool("apply"), c.tftrace("fix")}; got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestACommandLeadsToTheDirectoryAndWorkspaceOfAScriptsPlan(t *testing.T) {
	for _, c := range []struct{ unit, dir, want string }{
		{"stacks/api", "stacks/api", "tftrace fix -- -chdir=stacks/api"},
		{"stacks/api#2", "stacks/api", "tftrace fix -- -chdir=stacks/api"},
		{"stacks/api@prod#2", "stacks/api", "TF_WORKSPACE=prod tftrace fix -- -chdir=stacks/api"},
		{".@prod", ".", "TF_WORKSPACE=prod tftrace fix"},
		{"api@v2", "api@v2", "tftrace fix -- -chdir=api@v2"},
		{"run 1", "", "tftrace fix"},
	} {
		run := &evidence.Run{Unit: c.unit, Dir: c.dir}
		if got := commandsOf(run, redact.New([]*evidence.Run{run}, false)).tftrace("fix"); got != c.want {
			t.Errorf("in %s: %s", c.unit, got)
		}
	}
}
