//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// This file tests the user's apply under `tftrace run`: that it is history, and that it stays Terraform's own.

const normalisedTTL = `
resource "quirk_setting" "ttl" {
  name = "ttl"
  ttl  = "24h"
}
`

// verdictsIn returns the verdict of each change in a JSON report, by address.
func (p *project) verdictsIn(r result) map[string]string {
	p.Helper()
	var decoded report
	p.must(json.Unmarshal([]byte(p.succeeded(r)), &decoded))
	verdicts := map[string]string{}
	for _, change := range decoded.Changes {
		verdicts[change.Address] = change.Verdict
	}
	return verdicts
}

func TestThePrintedWayToProofProves(t *testing.T) {
	for _, program := range []tool{oldest, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, "").withShell()
			p.write("web/main.tf", quirks("1.0.0", "")+normalisedTTL)
			p.terraform("-chdir=web", "init", "-plugin-dir="+mirror)
			p.terraform("-chdir=web", "apply", "-auto-approve")
			_, rest, _ := strings.Cut(p.succeeded(p.tftrace("plan", "--", "-chdir=web")), "tftrace run ")
			printed := rest[:strings.Index(rest, "plan'\n")] + "plan'"

			p.start(p.command("/bin/sh", "-c", "echo no | "+tftrace+" run "+printed))()
			if strings.Contains(p.read("history.log"), "recorded apply") {
				t.Error("it applied without a yes")
			}
			proved := map[string]string{"quirk_setting.ttl": "spurious"}
			equal(t, proved, p.verdictsIn(p.start(p.command("/bin/sh", "-c", "echo yes | "+tftrace+" run --format json "+printed))()))
			equal(t, proved, p.verdictsIn(p.tftrace("plan", "--format", "json", "history.log", "--", "-chdir=web")))
			// Outside git, only proved noise is patched.
			if patch := p.succeeded(p.tftrace("fix", "history.log", "--", "-chdir=web")); !strings.Contains(patch, `"86400"`) {
				t.Errorf("the patch is %q", patch)
			}
		})
	}
}

func TestFixLeavesWhatTheBaselineHas(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+normalisedTTL).applied()
	p.succeeded(p.start(p.command(tftrace, "plan", "--baseline", "known.json", "--update-baseline"))())
	p.write("new.tf", strings.NewReplacer(`"ttl"`, `"new"`, "24h", "1h").Replace(normalisedTTL))
	p.terraform("apply", "-auto-approve")
	r := p.tftrace("fix", "--unedited", "--baseline", "known.json")
	if patch := p.succeeded(r); !strings.Contains(patch, `"3600"`) || strings.Contains(patch, "main.tf") {
		t.Error(r)
	}
}

func TestAnApplyThatPlansAnewShowsOnlyThatAChangeCameBack(t *testing.T) {
	t.Parallel()
	const notKept = `
resource "quirk_account" "a" {
  name = "a"
  tier = "gold"
}`
	p := newProject(t, latest, quirks("1.0.0", "")+normalisedTTL+notKept).applied().withShell()
	equal(t, map[string]string{"quirk_setting.ttl": "suspect", "quirk_account.a": "suspect"},
		p.verdictsIn(p.run(nil, "sh", "-ec", "terraform plan; terraform apply -auto-approve; terraform plan")))
}

func TestAnObjectThatTheUsersApplyRemovedIsNoOutsideDeletion(t *testing.T) {
	t.Parallel()
	thing := func(label string) string { return fmt.Sprintf("resource \"quirk_thing\" %q { name = \"a\" }\n", label) }
	p := newProject(t, latest, quirks("1.0.0", "")+thing("kept")+thing("double")).applied().withShell()
	p.write("main.tf", quirks("1.0.0", "")+thing("kept"))
	const script = "terraform plan -out=tfplan; terraform apply tfplan; terraform plan"
	table := p.succeeded(p.start(p.command(tftrace, "run", "--", "sh", "-ec", script))())
	if !strings.Contains(table, "quirk_thing.double") || strings.Contains(table, "deleted outside") {
		t.Error(table)
	}
}

func TestAWatchedApplyIsAPlainApplyToItsCaller(t *testing.T) {
	t.Parallel()
	// The wrapper stands where Terraform does, and prints all that it was given.
	const spy = `if [ "$1" = apply ]; then
  printf '<%s>\n' "$@"; cat; cat <&3
  env | grep -v '^_=\|^PATH=' | sort
  [ "$(ps -o pgid= -p $$)" = "$GROUP" ] && echo "in the caller's group"
  case $END in kill) kill -TERM $$ ;; *) echo refused >&2; exit "$END" ;; esac
fi`
	const script = `"$TF" plan -out=tfplan >/dev/null
for END in 0 3 kill; do
  echo typed | END=$END GROUP=$(ps -o pgid= -p $$) "$TF" apply -no-color tfplan 3<main.tf 2>&1 | grep -v '^GROUP=\|^TF='
  END=$END "$TF" apply tfplan </dev/null 3</dev/null >/dev/null 2>&1; echo "status $?"
done >"$1" 2>/dev/null`
	p := newProject(t, latest, quirks("1.0.0", "")+normalisedTTL).applied().withShell()
	wrapper := p.wrapper(spy)
	p.succeeded(p.start(p.command("/usr/bin/env", "TF="+wrapper, "sh", "-c", script, "sh", "alone.txt"))())
	p.succeeded(p.run([]string{"--binary", wrapper, "--save", "run.log"}, "env", "TF=terraform", "sh", "-c", script, "sh", "run.txt"))
	equal(t, p.read("alone.txt"), p.read("run.txt"))
	for file, words := range map[string]string{"alone.txt": "status 143", "run.txt": "in the caller's group", "run.log": "recorded apply"} {
		if !strings.Contains(p.read(file), words) {
			t.Errorf("%s lacks %q", file, words)
		}
	}
}

// slowApply is a project whose apply waits in its provider until it is interrupted.
func slowApply(t *testing.T) *project {
	p := newProject(t, latest, quirks("1.0.0", `read_delay = "1h"`)+normalisedTTL).withShell()
	p.terraform("init", "-plugin-dir="+mirror)
	return p
}

func (p *project) expectOneInterrupt(r result) {
	p.Helper()
	if !strings.Contains(r.stderr, "Interrupt received") || strings.Contains(r.stderr, "Two interrupts") {
		p.Errorf("want one interrupt, got %v", r)
	}
	p.expectUnlocked()
	p.expectNothingLeft()
}

func TestASignalReachesAWatchedApplyOnce(t *testing.T) {
	for name, test := range map[string]struct {
		apply         string
		signalTftrace bool
	}{
		"to its group":               {"trap : INT; terraform apply tfplan; true", true},
		"to the group that it leads": {"exec terraform apply tfplan", true},
		"to its process": {
			"terraform apply tfplan & until [ -e api/reading ]; do sleep 0.1; done; kill -TERM $!; wait $! || true", false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := slowApply(t)
			command := p.command(tftrace, "run", "--", "sh", "-c", "terraform plan -out=tfplan; "+test.apply)
			command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
			wait := p.start(command)
			p.await(filepath.Join(p.dir, "api", "reading"))
			if test.signalTftrace {
				p.must(command.Process.Signal(syscall.SIGINT))
			}
			p.expectOneInterrupt(wait())
		})
	}
}
