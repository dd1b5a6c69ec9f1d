//go:build e2e && unix

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailingPlanPrintsNoSensitiveVariable(t *testing.T) {
	t.Parallel()
	// Each value is a plain word within a sentence, so only knowing it can redact it.
	secrets := []string{"fromargument", "fromenvironment", "fromtfvars", "fromnamedfile", "fromcliargs", "fromdefault"}
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied()
	p.write("secrets.tf", `
variable "a" { sensitive = true }
variable "b" { sensitive = true }
variable "c" { sensitive = true }
variable "d" { sensitive = true }
variable "e" { sensitive = true }
variable "f" {
  sensitive = true
  default   = "fromdefault"
}
resource "quirk_thing" "checked" {
  name = "checked"
  lifecycle {
    precondition {
      condition     = var.release == "never"
      error_message = nonsensitive("The API refused ${join(" and ", [var.a, var.b, var.c, var.d, var.e, var.f])} today.")
    }
  }
}
resource "quirk_thing" "host" { name = cidrhost(var.a, 1) }`)
	p.write("terraform.tfvars", `c = "fromtfvars"`)
	p.write("named.tfvars", `d = "fromnamedfile"`)
	p.env = append(p.env, "TF_VAR_b=fromenvironment", "TF_CLI_ARGS_plan=-var 'e=fromcliargs'", "TFTRACE_LOG=debug")
	log := filepath.Join(t.TempDir(), "log")

	var printed strings.Builder
	for _, format := range []string{"table", "markdown", "json"} {
		for _, command := range [][]string{{"plan", "--save", log}, {"bisect", "quirk", "--versions", "1.0.0,1.1.0"}} {
			got := p.tftrace(append(command, "--show-values", "--format", format, "--", "-var", "a=fromargument", "-var-file=named.tfvars")...)
			p.expectFailure(got, "secrets.tf")
			printed.WriteString(got.stdout + got.stderr)
		}
	}
	if !strings.Contains(printed.String(), "The API refused") || !strings.Contains(printed.String(), "cidrhost") {
		t.Errorf("the errors do not say what failed:\n%s", &printed)
	}
	printed.WriteString(decodedRecording(p, log))
	for _, secret := range secrets {
		if strings.Contains(printed.String(), secret) {
			t.Errorf("%s is printed or recorded", secret)
		}
	}
}
