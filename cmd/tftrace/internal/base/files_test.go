package base

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/planner"
	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

func TestAFileInTerragruntsCacheIsComparedWithTheRevisionsOwn(t *testing.T) {
	repository, cache, copied := fspath.Real(t.TempDir()), fspath.Real(t.TempDir()), t.TempDir()
	for path, content := range map[string]string{
		filepath.Join(cache, "same"): "a", filepath.Join(copied, "same"): "a",
		filepath.Join(cache, "edited"): "a", filepath.Join(copied, "edited"): "b",
		filepath.Join(cache, "hooks"): "a", filepath.Join(copied, "hooks"): "a",
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	f := newFiles(
		&terraform.WorkingDir{Invocation: terraform.Invocation{Unit: repository}, Dir: cache, DataDir: filepath.Join(cache, ".terraform")},
		&planner.Checkout{Repository: repository, Source: cache, SourceCopy: copied, Untracked: []string{filepath.Join(cache, "hooks")}},
	)
	for name, want := range map[string][2]bool{"same": {false, false}, "edited": {true, false}, "hooks": {false, true}} {
		inputs := config.Inputs{Files: []string{filepath.Join(cache, name)}}
		if got := [2]bool{f.anyChanged(inputs), f.unverifiable(inputs) != nil}; got != want {
			t.Errorf("%s: changed and unverifiable are %v", name, got)
		}
	}
}
