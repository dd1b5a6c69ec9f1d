//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const terragrunt tool = "terragrunt-1.0.6/bin/terragrunt"

// withShell lets the project's commands find a shell, the usual utilities and Terragrunt.
func (p *project) withShell() *project {
	p.env = append(p.env, "PATH="+strings.Join([]string{
		filepath.Dir(p.binary), filepath.Dir(filepath.Join(toolsDir, string(terragrunt))), "/usr/bin", "/bin",
	}, ":"))
	return p
}

// run is `tftrace run` with a JSON report. The command may write to the directory, but nothing else may stay behind.
func (p *project) run(flags []string, command ...string) result {
	p.Helper()
	r := p.start(p.command(tftrace, slices.Concat([]string{"run", "--format", "json"}, flags, []string{"--"}, command)...))()
	p.expectNothingLeft()
	return r
}

func (p *project) expectNothingLeft() {
	p.Helper()
	if left, _ := filepath.Glob(filepath.Join(p.temp, "tftrace*")); left != nil {
		p.Errorf("left behind: %q", left)
	}
	if running := p.processes(); running != nil {
		p.Errorf("still running: %q", running)
	}
}

// changesIn lists a JSON report's changes, each as its unit, address, verdict and provider version.
func (p *project) changesIn(output string) []string {
	p.Helper()
	var decoded struct {
		Changes []struct {
			Unit string
			change
		}
	}
	p.must(json.Unmarshal([]byte(output), &decoded))
	var changes []string
	for _, c := range decoded.Changes {
		changes = append(changes, strings.TrimSpace(strings.Join([]string{c.Unit, c.Address, c.Verdict, c.ProviderVersion}, " ")))
	}
	slices.Sort(changes)
	return changes
}

const aPassword = `
resource "quirk6_password" "admin" {
  name   = "admin"
  length = 20
}
`

func TestRunRecordsEachUnitOfTerragrunt(t *testing.T) {
	for _, program := range []tool{latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, "").withShell()
			p.must(os.Remove(filepath.Join(p.dir, "main.tf")))
			p.env = append(p.env, "TF_CLI_ARGS_init=-upgrade -plugin-dir="+mirror, "TG_NON_INTERACTIVE=true")
			// Under OpenTofu the units would otherwise install into one cache at the same time.
			p.env = append(p.env, "TG_NO_AUTO_PROVIDER_CACHE_DIR=true")
			settings := func(release string) string {
				return `
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}
inputs = { release = "` + release + `" }
`
			}
			for _, unit := range []string{"clean", "live/edited", "live/upgraded"} {
				p.write(unit+"/terragrunt.hcl", settings("old"))
				p.write(unit+"/main.tf", quirks("1.0.0", "")+twoThings+aPassword)
			}
			terragruntAll := func(args ...string) []string { return append([]string{"terragrunt", "run", "--all"}, args...) }
			p.succeeded(p.start(p.command("/usr/bin/env", terragruntAll("apply")...))())
			p.write("live/edited/terragrunt.hcl", settings("new"))
			p.write("live/upgraded/main.tf", quirks("1.1.0", "")+twoThings+aPassword)
			p.succeeded(p.start(p.command("/usr/bin/env", "terragrunt", "init", "--working-dir", "live/upgraded"))())

			saved := filepath.Join(t.TempDir(), "recording.log")
			r := p.run([]string{"--save", saved}, terragruntAll("plan")...)
			want := []string{"live/edited quirk_thing.a real 1.0.0", "live/upgraded quirk6_password.admin spurious 1.1.0"}
			equal(t, want, p.changesIn(p.succeeded(r)))
			if !strings.Contains(r.stderr, "will be updated in-place") || strings.Contains(r.stderr, "tftrace call") {
				t.Errorf("want Terragrunt's own output on standard error, got %v", r)
			}
			elsewhere := p.command(tftrace, "--format", "json", saved)
			elsewhere.Dir = t.TempDir()
			equal(t, p.changesIn(r.stdout), p.changesIn(p.succeeded(p.start(elsewhere)())))

			// A path in TG_TF_PATH is followed, and one in terraform_binary fails the run.
			p.write("live/edited/terragrunt.hcl", settings("new")+fmt.Sprintf("terraform_binary = %q\n", p.binary))
			bypassed := p.run(nil, "sh", "-ec", "for unit in live/*; do terragrunt plan --working-dir $unit; done")
			equal(t, want[1:], p.changesIn(bypassed.stdout))
			p.expectFailure(bypassed, "ran 1 plan through "+p.binary)
			p.env = append(p.env, "TG_TF_PATH="+p.binary)
			equal(t, want[:1], p.changesIn(p.succeeded(p.run(nil, "terragrunt", "plan", "--working-dir", "live/edited"))))
		})
	}
}

func TestRunLetsAScriptApplyThePlanThatItSaved(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied().withShell()
	r := p.run(nil, "sh", "-ec", "terraform plan -var release=new -out=tfplan; terraform apply tfplan")
	equal(t, []string{"quirk_thing.a real 1.0.0"}, p.changesIn(p.succeeded(r)))
	p.terraform("plan", "-detailed-exitcode", "-var", "release=new")
}

func TestAShimmedPlanIsAPlainPlanToItsCaller(t *testing.T) {
	// Each line prints a command's output and status. Only the times differ between two runs.
	const script = `
try() { "$TF" "$@" 2>&1; echo "status $?"; }
try plan -var release=new -refresh=false
try plan -var release=new -refresh=false -no-color -detailed-exitcode
try plan -var release=old -refresh=false -detailed-exitcode
try plan -var release=new -refresh=false -json | sed 's/"@timestamp":"[^"]*"//'
try plan -var release=new -refresh=false -out=tfplan
try plan -no-such-flag
echo new | try plan -refresh=false
echo '1 + 1' | try console -var release=new
try no-such-command
`
	for _, program := range []tool{oldest, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			configuration := strings.Replace(quirks("1.0.0", ""), `{ default = "old" }`, "{}", 1) + twoThings
			p := newProject(t, program, configuration).applied("-var", "release=old").withShell()
			p.env = append(p.env, "TF="+filepath.Base(p.binary))
			plain := p.succeeded(p.start(p.command("/bin/sh", "-c", script))())
			r := p.run(nil, "sh", "-c", script)
			said, _, _ := strings.Cut(r.stderr, "tftrace: ")
			equal(t, plain, said)
			// The plan with the unknown flag has failed, and no later one has its arguments.
			p.expectFailure(r, "quirk_thing.a")
		})
	}
}

func TestRunKeepsStatesApartAndTakesAnEarlierPlanForHistory(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied().withShell()
	r := p.run(nil, "sh", "-ec", `
terraform plan
terraform plan -var release=new
terraform plan -state=other.tfstate -target=quirk6_thing.b
terraform workspace new blue
terraform plan -target=quirk6_thing.b`)
	want := []string{".#2 quirk6_thing.b real 1.0.0", ".@blue quirk6_thing.b real 1.0.0", "quirk_thing.a real 1.0.0"}
	equal(t, want, p.changesIn(p.succeeded(r)))
	if !strings.Contains(r.stdout, `"history"`) {
		t.Errorf("want the first plan as history, got %v", r)
	}
}

func TestRunSaysWhatWentWrong(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied().withShell()
	p.expectFailure(p.run(nil, "terraform", "version"), "ran no plan")
	p.expectFailure(p.run(nil, "sh", "-c", "terraform plan -var release=new; exit 2"), "failed with status 2", "quirk_thing.a")
	p.succeeded(p.run(nil, "terraform", "plan", "-var", "release=new", "-detailed-exitcode"))

	// Terraform words the error itself, and the unit is not silently skipped.
	p.must(os.RemoveAll(filepath.Join(p.dir, ".terraform")))
	p.expectFailure(p.run(nil, "sh", "-c", "terraform plan -no-color || true"), "Required plugins are not installed", "was not recorded")
}

func TestRunKnowsTheSecretsOfEachUnit(t *testing.T) {
	t.Parallel()
	const secret = "hunter2-of-one-unit"
	p := newProject(t, latest, "").withShell()
	p.write("unit/main.tf", quirks("1.0.0", "")+`
variable "key" { sensitive = true }
resource "quirk_thing" "a" {
  for_each = toset([nonsensitive(var.key)])
  name     = "a"
}
resource "quirk_thing" "fails" {
  name = quirk_thing.a[nonsensitive(var.key)].name
  lifecycle {
    precondition {
      condition     = length(quirk_thing.a) == 0
      error_message = "No."
    }
  }
}`)
	p.terraform("-chdir=unit", "init", "-plugin-dir="+mirror)
	r := p.run([]string{"--show-values"}, "sh", "-c", "TF_VAR_key="+secret+" terraform -chdir=unit plan >/dev/null 2>&1")
	if strings.Contains(r.stdout+r.stderr, secret) || !strings.Contains(r.stdout, "quirk_thing.a[") {
		t.Errorf("want the change without its key, got %v", r)
	}
}

func TestASignalLeavesNoLockAndNoDirectory(t *testing.T) {
	for name, test := range map[string]struct {
		args   []string
		signal syscall.Signal
	}{
		"plan, SIGQUIT": {[]string{"plan"}, syscall.SIGQUIT},
		"run, SIGINT":   {[]string{"run", "--", "sh", "-c", "terraform plan; terraform version"}, syscall.SIGINT},
		"run, SIGTERM":  {[]string{"run", "--", "terraform", "plan"}, syscall.SIGTERM},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied().withShell()
			p.write("main.tf", quirks("1.0.0", `read_delay = "1h"`)+twoThings)
			command := p.command(tftrace, test.args...)
			command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
			wait := p.start(command)
			p.awaitBothReads()
			p.must(command.Process.Signal(test.signal))
			if r := wait(); r.status != 130 || r.stdout != "" {
				t.Errorf("want status 130 and no report, got %v", r)
			}
			p.expectUnlocked()
			p.expectNothingLeft()
		})
	}
}

func (p *project) expectUnlocked() {
	p.Helper()
	if _, err := os.Stat(filepath.Join(p.dir, ".terraform.tfstate.lock.info")); err == nil {
		p.Error("the state is still locked")
	}
}
