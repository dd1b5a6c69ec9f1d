//go:build e2e && unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestABaselineHoldsAcrossEvidenceUntilAnEdit(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+`
resource "quirk_setting" "open" {
  name      = "open"
  protocol  = "Tcp"
  threshold = "0.50"
}
resource "quirk_setting" "secret" {
  name     = "secret"
  protocol = sensitive("Udp")
}`).applied()
	elsewhere := t.TempDir()
	at := func(name string) string { return filepath.Join(elsewhere, name) }
	baseline := []string{"--baseline", at("baseline.json")}
	gate := func(args ...string) int {
		return p.tftrace(append(append(args, baseline...), "--fail-on", "spurious,suspect,real,unknown,drift")...).status
	}

	equal(t, 2, gate("plan", "--update-baseline"))
	file, err := os.ReadFile(at("baseline.json"))
	p.must(err)
	if !strings.Contains(string(file), "quirk_setting.open") || strings.Contains(string(file), "quirk_setting.secret") {
		t.Fatalf("the baseline is %s", file)
	}

	p.terraform("destroy", "-auto-approve", "-target=quirk_setting.secret")
	open, _, _ := strings.Cut(p.read("main.tf"), `resource "quirk_setting" "secret"`)
	p.write("main.tf", open)
	equal(t, 0, gate("plan"))

	p.must(os.Mkdir(at("protocol"), 0o700))
	logged := p.command(p.binary, "plan", "-parallelism=1", "-out="+at("tfplan"))
	logged.Env = append(logged.Env, "TF_LOG=trace", "TF_LOG_PATH="+at("trace.log"), "TF_LOG_SDK_PROTO_DATA_DIR="+at("protocol"))
	p.succeeded(p.start(logged)())
	p.must(os.WriteFile(at("plan.json"), []byte(p.terraform("show", "-json", at("tfplan"))), 0o600))
	equal(t, 0, gate(at("trace.log")))
	equal(t, 0, gate(at("plan.json")))

	p.write("main.tf", strings.Replace(open, `"Tcp"`, `"tCp"`, 1))
	equal(t, 2, gate("plan"))
}
