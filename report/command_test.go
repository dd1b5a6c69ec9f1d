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
		"prod/web@blue": {"terragrunt --working-dir prod/web apply -var-file=own.tfvars", "tftrace fix -- -chdir=prod/web -var-file=own.tfvars"},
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
