//go:build e2e && unix

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestASavedPlanIsReadWithoutItsProviders(t *testing.T) {
	for _, program := range []tool{oldest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, quirks("1.0.0", "")+`resource "quirk_thing" "one" { name = "one" }`)
			p.terraform("init", "-plugin-dir="+mirror)
			p.terraform("plan", "-out=tfplan")
			p.must(os.RemoveAll(filepath.Join(p.dir, ".terraform")))
			unchanged := p.expectNoTrace()
			equal(t, map[string]string{"quirk_thing.one": "create"}, p.report("tfplan").actions())
			unchanged()
		})
	}
}
