//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The log lies beside a copy of the lock file, in a directory that was never initialised.
func TestReproUsesTheInstalledProviderAndWritesTheFaultyRead(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", ""))
	p.write("resources.tf", `resource "quirk6_profile" "a" {
  name      = "marmalade"
  bootstrap = sensitive("Vx7-kestrel-2Lq")
}`)
	recording := p.applied().recordThenLoseRemote()
	lock := filepath.Join(filepath.Dir(recording), ".terraform.lock.hcl")
	p.must(os.WriteFile(lock, []byte(p.read(".terraform.lock.hcl")), 0o600))

	r := p.repro(t, "quirk6_profile.a", recording, "--plugin-dir", t.TempDir())
	said := strings.Join(strings.Fields(r.succeeded(r.result)), " ")
	if !strings.Contains(said, "Reproduces the plan, but not its cause") || !strings.Contains(said, "ReadResource.json") {
		t.Error(said)
	}
	if call := r.read("ReadResource.json"); !strings.Contains(call, `"bootstrap": "dummy-1"`) ||
		!strings.Contains(call, `"bootstrap": null`) {
		t.Error(call)
	}
	r.expectNowhere("marmalade", "kestrel")
}
