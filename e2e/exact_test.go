//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// This file tests the ways in which a recorded plan could differ from a plain one.

// wrapper writes a script named terraform that runs some lines, and then the real program as its child.
func (p *project) wrapper(lines string) string {
	path := filepath.Join(p.TempDir(), "terraform")
	p.must(os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\n%s\n%q \"$@\"\n", lines, p.binary), 0o700))
	return path
}

func TestProvidersGetTheEnvironmentOfAWrapper(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).withShell()
	p.binary = p.wrapper("export QUIRK_REGION=south")
	p.applied()
	// In any other region the objects are gone, and would be created again.
	equal(t, map[string]string{}, p.report("plan", "--binary", p.binary).actions())
	equal(t, nil, p.changesIn(p.succeeded(p.run([]string{"--binary", p.binary}, "terraform", "plan"))))
	equal(t, nil, p.changesIn(p.succeeded(p.run(nil, "env", "QUIRK_REGION=south", "terraform", "plan"))))
	equal(t, 2, len(p.report("plan").Changes))
}

func TestALockFileThatBreaksRequiredProvidersFails(t *testing.T) {
	t.Parallel()
	needs := func(constraint string) string {
		return `terraform {
  required_providers {
    other = { source = "example.com/tftrace/quirk", version = "` + constraint + `" }
  }
}`
	}
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings+`module "m" { source = "./m" }`).withShell()
	p.write("m/main.tf", needs("~> 1"))
	p.applied()
	equal(t, []string{}, p.report("plan").Warnings)
	p.write("m/main.tf", needs(">= 1.1"))
	p.expectFailure(p.tftrace("plan"), "Inconsistent dependency lock file")
	p.expectFailure(p.run(nil, "terraform", "plan", "-no-color"), "Inconsistent dependency lock file", "failed with status 1")
}

func TestConstantVariablesReachShow(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings+`
variable "flavour" {
  type  = string
  const = true
}
module "m" { source = "./${var.flavour}" }`)
	p.write("vanilla/main.tf", "")
	p.write("flavour.tfvars", `flavour = "vanilla"`)
	p.terraform("init", "-plugin-dir="+mirror, "-var", "flavour=vanilla")
	for _, given := range []string{"-var=flavour=vanilla", "-var-file=flavour.tfvars"} {
		found := p.report("plan", "--", given, "-var", "release=new")
		if evidence := strings.Join(found.Evidence, " "); len(found.Warnings) > 0 || !strings.Contains(evidence, "plan-json") {
			t.Errorf("with %s: evidence %s, warnings %q", given, evidence, found.Warnings)
		}
	}
}

func TestNoRecordComesBeforeTheCommand(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied().withShell()
	// The whole log arrives at once, when every call is already waiting to be written.
	late := p.wrapper(`log=$TF_LOG_PATH; [ -z "$log" ] || { export TF_LOG_PATH=$log.late; trap 'cat "$log.late" >>"$log"' EXIT; }`)
	output := p.succeeded(p.tftrace("plan", "--format", "json", "--binary", late))
	if !strings.Contains(output, `"command": "plan"`) {
		t.Errorf("the report names no command:\n%s", output)
	}
}
