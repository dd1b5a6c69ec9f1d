//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestCtrlCReachesAWatchedApplyOnce(t *testing.T) {
	t.Parallel()
	p := slowApply(t)
	command := p.command(tftrace, "run", "--", "sh", "-c", "terraform plan -out=tfplan; trap : INT; terraform apply tfplan; true")
	user := p.onTerminal(command)
	wait := p.start(command)
	p.await(filepath.Join(p.dir, "api", "reading"))
	_, err := user.WriteString("\x03")
	p.must(err)
	p.expectOneInterrupt(wait())
}

func TestAWatchedApplyCanAskOnTheTerminal(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+normalisedTTL).applied().withShell()
	command := p.command(tftrace, "run", "--save", "run.log", "--", "sh", "-ec", "terraform plan; terraform apply")
	_, err := p.onTerminal(command).WriteString("yes\n")
	p.must(err)
	p.succeeded(p.start(command)())
	if !strings.Contains(p.read("run.log"), "recorded apply: status=0") {
		t.Error("the apply is not in the recording")
	}
}
