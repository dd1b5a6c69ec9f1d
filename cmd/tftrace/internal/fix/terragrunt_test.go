package fix

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

// newUnit moves the recorded configuration into a module, and plans the unit live/web, which names it.
func newUnit(t *testing.T, settings string) *recorded {
	r := newRecorded(t, "one")
	r.write("module/main.tf", r.read(filepath.Join(r.dir, "main.tf")))
	r.must(os.Remove(filepath.Join(r.dir, "main.tf")))
	r.write("live/root.hcl", `terraform { source = "../../module" }`+"\n")
	for _, unit := range []string{"web", "db"} {
		r.write("live/"+unit+"/terragrunt.hcl", "include { path = \"../root.hcl\" }\n"+settings)
	}
	r.commit()
	r.alter = func(run *evidence.Run) { run.Dir = filepath.Join(r.dir, "live", "web") }
	return r
}

func TestAPatchEditsTheUnitsOwnFile(t *testing.T) {
	t.Parallel()
	// The second has the value from the default of a module that both units use.
	for _, settings := range []string{"inputs = {\n  protocol = \"tcp\"\n}\n", "inputs = {\n}\n"} {
		patch := newUnit(t, settings).expect(noisy, "fixed and verified, at terragrunt.hcl:")
		if strings.Count(patch, "+++ ") != 1 || !strings.Contains(patch, "+++ b/live/web/terragrunt.hcl") ||
			!strings.Contains(patch, `+  protocol = "TCP"`) {
			t.Errorf("got:\n%s", patch)
		}
	}
}

func TestAModuleIsPatchedOnlyIfNoOtherUnitUsesIt(t *testing.T) {
	t.Parallel()
	r := newUnit(t, "")
	r.expectNoPatch(noisy, "would apply to the unit ../db too, which was not planned")
	r.git("rm", "-r", "live/db")
	r.commit()
	r.expect(noisy, "fixed and verified, at ../../module/main.tf:1.")
}

func TestAnEditOfAnIncludeIsNotUndone(t *testing.T) {
	t.Parallel()
	r := newUnit(t, "inputs = {\n}\n")
	r.write("live/root.hcl", r.read(filepath.Join(r.dir, "live/root.hcl"))+`inputs = { protocol = "tcp" }`+"\n")
	r.expectNoPatch(noisy, "a line of ../root.hcl that is uncommitted")
}

func TestAGeneratedFileIsNotPatched(t *testing.T) {
	t.Parallel()
	r := newUnit(t, `generate "main" { path = "generated.tf" }`)
	r.options.Unedited = true
	r.write("live/web/cache/generated.tf", r.read(filepath.Join(r.dir, "module/main.tf")))
	r.write("module/main.tf", "")
	r.alter = func(run *evidence.Run) {
		run.Dir, run.Cache = filepath.Join(r.dir, "live/web"), filepath.Join(r.dir, "live/web/cache")
	}
	r.expectNoPatch(noisy, "Terragrunt generates that file")
}
