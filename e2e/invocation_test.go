//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// This file tests how Terraform is started: with inputs that are pipes, behind wrappers, and under other names.

// shell runs a bash script that finds tftrace on its PATH.
func (p *project) shell(script string) result {
	p.Helper()
	r := p.start(p.command("/bin/bash", "-ec", "PATH="+filepath.Dir(tftrace)+":$PATH\n"+script))()
	p.expectNothingLeft()
	return r
}

const pipedSecret = "Zq81kd0Pw7xYh3LmAa"

const needsItsVariables = `
variable "names" {
  type    = list(string)
  default = []
}
variable "key" {
  default   = ""
  sensitive = true
}
resource "quirk_thing" "a" {
  for_each = toset(var.names)
  name     = each.key
}
resource "terraform_data" "keyed" { for_each = toset([nonsensitive(var.key)]) }
`

func TestAVarFileThatIsAPipeReachesEveryPlan(t *testing.T) {
	const prelude = `
vars() { echo 'names = ["a", "b"]'; }
named() { rm -f "$1"; mkfifo "$1"; echo "$2" >"$1" & }
`
	for _, program := range []tool{latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, quirks("1.0.0", "")+needsItsVariables).applied(`-var=names=["a","b"]`).withShell()
			p.env = append(p.env, "TF="+filepath.Base(p.binary))
			for _, script := range []string{
				`vars | tftrace plan --format json -- -var-file=/dev/stdin -out=tfplan`,
				`exec 7< <(vars); TF_CLI_ARGS_plan=-var-file=/dev/fd/7 tftrace plan --format json -- -out=tfplan`,
				`named v.json '{"names": ["a", "b"]}'; tftrace run --format json -- $TF plan -var-file v.json -out=tfplan`,
				`named x.auto.tfvars "$(vars)"; tftrace plan --format json -- -out=tfplan; rm x.auto.tfvars`,
			} {
				output := p.succeeded(p.shell(prelude + script))
				if p.changesIn(output) != nil || !strings.Contains(output, "plan-json") {
					t.Errorf("%s: want no change and the plan's JSON, got %s", script, output)
				}
				if saved := p.terraform("show", "-no-color", "tfplan"); !strings.Contains(saved, "No changes") {
					t.Errorf("%s saved:\n%s", script, saved)
				}
				p.must(os.Remove(filepath.Join(p.dir, "tfplan")))
			}
		})
	}
}

func TestEachPlanOfAnExperimentGetsThePipe(t *testing.T) {
	t.Parallel()
	p := newProject(t, middle, quirks("1.0.0", "")+needsItsVariables).applied(`-var=names=["a"]`).withShell()
	const piped = ` --format json -- -var-file=<(echo 'names = ["a"]')`
	equal(t, nil, p.changesIn(p.succeeded(p.shell("tftrace bisect quirk --versions 1.0.0,1.1.0"+piped))))
	p.expectFailure(p.shell("mkfifo terraform.tfvars; tftrace fix"), "terraform.tfvars is a pipe", "-var-file")
}

func TestASecretFromAPipeIsKnown(t *testing.T) {
	t.Parallel()
	p := newProject(t, middle, quirks("1.0.0", "")+needsItsVariables).applied().withShell()
	output := p.succeeded(p.shell(`tftrace plan --show-values -- -var-file=<(echo 'key = "` + pipedSecret + `"')`))
	if strings.Contains(output, pipedSecret) || !strings.Contains(output, "terraform_data.keyed[") {
		t.Errorf("want the change without its key, got %s", output)
	}
}

func TestAPlanThatCannotBeRecordedStillGetsThePipe(t *testing.T) {
	t.Parallel()
	p := newProject(t, middle, quirks("1.0.0", "")+needsItsVariables).applied(`-var=names=["a"]`).withShell()
	// Without its directory, the shim can record nothing.
	r := p.shell(`tftrace run -- bash -c 'rm -r "$TMPDIR"/tftrace*/plans; terraform plan -var-file=<(echo names = [\"a\"])'`)
	p.expectFailure(r, "No changes.")
}

func TestAWrapperGivesAStepOnlyTheUsersPlan(t *testing.T) {
	t.Parallel()
	p := newProject(t, middle, quirks("1.0.0", "")+twoThings).applied().withShell()
	wrappers, outputs := t.TempDir(), filepath.Join(t.TempDir(), "outputs")
	// Like those of the setup actions, it passes on the output and the status, and takes status 2 for success.
	script := fmt.Appendf(nil, `#!/bin/bash
out=$(%q "$@"); status=$?
echo "$out"; printf 'stdout=%%s\nexitcode=%%s\n' "$out" $status >>"$GITHUB_OUTPUT"
[ $status = 0 ] || [ $status = 2 ]`, p.binary)
	p.must(os.WriteFile(filepath.Join(wrappers, "terraform"), script, 0o700))
	p.env = append(p.env, "GITHUB_OUTPUT="+outputs, "PATH="+wrappers+":/usr/bin:/bin")
	outputsOf := func(command string) (stdout, stepOutputs string) {
		p.must(os.WriteFile(outputs, nil, 0o600))
		stdout = p.succeeded(p.shell(command))
		written, err := os.ReadFile(outputs)
		p.must(err)
		return stdout, string(written)
	}
	for _, args := range []string{"", "-detailed-exitcode -out=tfplan"} {
		plan := "terraform plan -refresh=false -var release=new " + args
		_, alone := outputsOf(plan)
		report, recorded := outputsOf("tftrace run --format json -- " + plan)
		equal(t, alone, recorded)
		equal(t, []string{"quirk_thing.a real 1.0.0"}, p.changesIn(report))
	}
	_, recorded := outputsOf("tftrace plan -- -var release=new")
	equal(t, "", recorded)
}

func TestTheToolThatInitialisedADirectoryPlansIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, openTofu, quirks("1.0.0", "")+twoThings).applied()
	p.env = append(p.env, "PATH="+filepath.Dir(filepath.Join(toolsDir, string(middle)))+":"+filepath.Dir(p.binary))
	if output := p.succeeded(p.tftrace("plan", "--format", "json")); !strings.Contains(output, `"opentofu"`) {
		t.Errorf("want a plan by OpenTofu, got %s", output)
	}
}

func TestRunReportsEveryPlanThatMayBeApplied(t *testing.T) {
	t.Parallel()
	p := newProject(t, middle, quirks("1.0.0", "")+twoThings).applied().withShell()
	for _, script := range []string{
		"terraform plan -var release=new -target=quirk_thing.a; terraform plan -var release=new -target=quirk6_thing.b",
		"TF_VAR_release=new PROJECT_NAME=one terraform plan; PROJECT_NAME=two terraform plan",
	} {
		equal(t, []string{"quirk_thing.a real 1.0.0"}, p.changesIn(p.succeeded(p.run(nil, "sh", "-ec", script))))
	}
	equal(t, 1, len(p.changesIn(p.succeeded(p.run(nil, p.binary, "plan", "-var", "release=new")))))
	p.expectFailure(p.run(nil, "sh", "-ec", "terraform plan; "+p.binary+" plan -var release=new"), "ran 1 plan through")
}

func TestTheCallerOfAShimGetsItsLog(t *testing.T) {
	t.Parallel()
	p := newProject(t, middle, quirks("1.0.0", "")+twoThings).applied().withShell()
	r := p.run(nil, "sh", "-c", "TF_LOG=trace TF_LOG_PATH=own.log terraform plan -var release=new")
	equal(t, []string{"quirk_thing.a real 1.0.0"}, p.changesIn(p.succeeded(r)))
	for _, line := range []string{"Starting graph walk", "tf_rpc=PlanResourceChange"} {
		if !strings.Contains(p.read("own.log"), line) {
			t.Errorf("the caller's log lacks %q", line)
		}
	}
}

func TestAClosedPipeLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	p := newProject(t, middle, quirks("1.0.0", "")+twoThings).applied().withShell()
	// Terraform warns of it while the temporary files exist.
	p.write("terraform.tfvars", "undeclared = 1")
	for _, command := range []string{"plan", "fix", "run -- terraform plan", "bisect quirk --versions 1.0.0,1.1.0"} {
		p.succeeded(p.shell("tftrace " + command + " 2>&1 | true"))
	}
}

func TestCallsWithoutATagGetTheirOwnValues(t *testing.T) {
	t.Parallel()
	// A file of this size leaves no tag in the budget.
	p := newProject(t, middle, strings.Repeat("# "+strings.Repeat("x", 1000)+"\n", 600)+quirks("1.0.0", "")+`
resource "quirk_thing" "a" {
  count = 20
  name  = "thing-${count.index}"
  size  = var.release == "old" ? 1 : count.index + 2
}`).applied()
	changes := p.report("plan", "--", "-var", "release=new").Changes
	equal(t, 20, len(changes))
	for _, c := range changes {
		var index int
		_, err := fmt.Sscanf(c.Address, "quirk_thing.a[%d]", &index)
		p.must(err)
		equal(t, "real "+fmt.Sprint(index+2), c.Verdict+" "+string(c.Attributes[0].Planned.Value))
	}
}

func TestTheAtlantisRecipePlansAsTheBuiltInStepDoes(t *testing.T) {
	t.Parallel()
	p := newProject(t, middle, `
variable "replicas" { default = 1 }
variable "note" { default = "" }
resource "terraform_data" "node" {
  count = var.replicas
  input = "${terraform.workspace} ${var.note}"
}`).withShell()
	p.write("env/staging.tfvars", "replicas = 2")
	p.terraform("init")
	const note = `a, $(b) \,'c`
	escaped := func(arg string) string { return regexp.MustCompile(".").ReplaceAllString(arg, `\$0`) }
	p.env = append(p.env, "WORKSPACE=staging", "PLANFILE="+filepath.Join(p.dir, "staging.tfplan"),
		"ATLANTIS_TERRAFORM_DISTRIBUTION=terraform", "ATLANTIS_TERRAFORM_VERSION=1.9.8",
		"COMMENT_ARGS="+escaped("-var")+","+escaped("note="+note),
		"PATH="+filepath.Dir(p.binary)+":"+filepath.Dir(tftrace)+":/usr/bin:/bin")
	page, err := os.ReadFile("../docs/ci.md")
	p.must(err)
	_, recipe, _ := strings.Cut(string(page), "## Atlantis")
	recipe, _, _ = strings.Cut(recipe, "\n## ")
	for _, step := range regexp.MustCompile(`(?m)^ +- run: (.*)$`).FindAllStringSubmatch(recipe, -1) {
		p.succeeded(p.start(p.command("/bin/sh", "-c", step[1]))())
	}
	saved := p.terraform("show", "-no-color", "staging.tfplan")
	equal(t, 2, strings.Count(saved, fmt.Sprintf("%q", "staging "+note)))
}
