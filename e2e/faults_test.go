//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const twoThings = `
resource "quirk_thing" "a" {
  name  = "a"
  value = var.release
}
resource "quirk6_thing" "b" { name = "b" }
`

func (p *project) expectFailure(r result, words ...string) {
	p.Helper()
	// Reports wrap their lines, and draw a bar beside an error.
	said := strings.Join(strings.Fields(strings.ReplaceAll(r.stdout+r.stderr, "│", "")), " ")
	if r.status != 1 || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(said, word) }) {
		p.Errorf("want status 1 and the words %q, got %v", words, r)
	}
}

func TestFailingPlanShowsTheCause(t *testing.T) {
	for name, test := range map[string]struct {
		configuration string
		args, words   []string
	}{
		"crash":        {quirks("1.0.0", "crash_in_plan = true") + twoThings, nil, []string{"Plugin did not respond", "panic: quirk: crash_in_plan is set"}},
		"no configure": {quirks("1.0.0", "fail_configure = true") + twoThings, nil, []string{"the API refused the token"}},
		"invalid":      {quirks("1.0.0", "") + `resource "quirk_thing" "a" {}`, nil, []string{"Missing required argument", "main.tf"}},
		"wrong flag":   {quirks("1.0.0", "") + twoThings, []string{"-no-such-flag"}, []string{"no-such-flag"}},
		"no plan":      {quirks("1.0.0", "") + twoThings, []string{"-help"}, []string{"ended without planning"}},
		"new module":   {quirks("1.0.0", "") + `module "m" { source = "./m" }`, nil, []string{"not initialised", "terraform init"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied()
			p.write("main.tf", test.configuration)
			p.expectFailure(p.tftrace(append([]string{"plan", "--"}, test.args...)...), test.words...)
		})
	}
}

func TestUninitialisedDirectory(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings)
	p.expectFailure(p.tftrace("plan"), "not initialised", "terraform init")

	p.terraform("init", "-plugin-dir="+mirror)
	p.must(os.RemoveAll(filepath.Join(p.dir, ".terraform")))
	p.expectFailure(p.tftrace("plan"), "locked but not installed", "terraform init")
}

func TestNoTerraformOnPath(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, "")
	p.env = append(p.env, "PATH=")
	p.expectFailure(p.tftrace("plan"), "neither terraform nor tofu is on PATH")
}

func TestChangedProviderIsNotRun(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings)
	p.terraform("init", "-plugin-dir="+mirror)
	packages, _ := filepath.Glob(filepath.Join(p.dir, ".terraform/providers/example.com/tftrace/quirk/1.0.0/*"))
	p.must(os.Remove(packages[0]))
	p.must(os.Mkdir(packages[0], 0o700))
	// Were it run, the file that it writes would show as a change to the directory.
	p.must(os.WriteFile(filepath.Join(packages[0], "terraform-provider-quirk"), []byte("#!/bin/sh\necho > ran\n"), 0o700))
	p.expectFailure(p.tftrace("plan"), "matches none of the checksums")
}

func TestInterruptReleasesTheStateLock(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied()
	p.write("main.tf", quirks("1.0.0", `read_delay = "1h"`)+twoThings)
	check := p.expectNoTrace()
	command := p.command(tftrace, "plan")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	wait := p.start(command)
	markers := p.awaitBothReads()
	p.await(filepath.Join(p.dir, ".terraform.tfstate.lock.info"))
	// A terminal sends Ctrl-C to the whole group.
	p.must(syscall.Kill(-command.Process.Pid, syscall.SIGINT))
	if r := wait(); r.status <= 0 || r.stdout != "" {
		t.Errorf("want a failure and no report, got %v", r)
	}
	for _, marker := range markers {
		p.must(os.Remove(marker))
	}
	check()
}

// await returns once a file exists. The limit is only there so that a broken run fails rather than hangs.
func (p *project) await(path string) {
	p.Helper()
	for limit := time.Now().Add(3 * time.Minute); time.Now().Before(limit); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
	}
	p.Errorf("%s never appeared", path)
}

// awaitBothReads returns the files by which the providers of twoThings say that they are reading. An interrupt must wait
// for both, since an SDK cancels only the calls that have begun, and Terraform would wait for the other.
func (p *project) awaitBothReads() []string {
	p.Helper()
	markers := []string{filepath.Join(p.dir, "api/reading"), filepath.Join(p.dir, "api6/reading")}
	for _, marker := range markers {
		p.await(marker)
	}
	return markers
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied()
	defer p.expectNoTrace()()
	// A limit on file size fails a write as a full disk does. This one is far below the size of the log.
	limited := func(args ...string) result {
		return p.start(p.command("/bin/sh", append([]string{"-c", `ulimit -f 32 && exec "$@"`, "sh", tftrace}, args...)...))()
	}
	p.expectFailure(limited("plan", "--save", filepath.Join(t.TempDir(), "log")), "file too large")
	// Here only Terraform's own writes fail, and it says nothing of them.
	p.expectFailure(limited("plan"), "file too large", "TMPDIR")
}

func TestOverriddenProviderFallsBackToThePlan(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied()
	build, _ := filepath.Glob(filepath.Join(toolsDir, "quirk/plugins/example.com/tftrace/quirk/1.2.0/*"))
	p.configureCLI(fmt.Sprintf(`dev_overrides { "example.com/tftrace/quirk" = %q }`, build[0]))

	got := p.report("plan", "--", "-var", "release=new")
	equal(t, map[string]string{"quirk_thing.a": "update"}, got.actions())
	if !strings.Contains(strings.Join(got.Warnings, " "), "dev_overrides") {
		t.Errorf("warnings = %q", got.Warnings)
	}
	for _, planned := range got.Changes {
		if planned.ProviderVersion != "" || len(planned.Attributes) == 0 {
			t.Errorf("want the plan's values and no version, since the locked one did not run: %+v", planned)
		}
	}
}

func TestOldTerraformFallsBackToThePlan(t *testing.T) {
	t.Parallel()
	p := newProject(t, unproxied, `
terraform {
  required_providers {
    quirk = { source = "example.com/tftrace/quirk", version = "1.0.0" }
  }
}
provider "quirk" { folder = "api" }
variable "release" { default = "old" }
resource "quirk_thing" "a" {
  name  = "a"
  value = var.release
}`)

	got := p.applied().report("plan", "--", "-var", "release=new")
	equal(t, map[string]string{"quirk_thing.a": "update"}, got.actions())
	if !strings.Contains(strings.Join(got.Warnings, " "), "saw no provider call") || len(got.Changes[0].Attributes) == 0 {
		t.Errorf("want a warning and the plan's values, got %+v", got)
	}
}
