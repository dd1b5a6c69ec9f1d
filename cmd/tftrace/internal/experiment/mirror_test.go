//go:build unix

package experiment

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// files maps a path to its content.
type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) writeIn(t *testing.T, dir string) {
	t.Helper()
	for name, content := range f {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
}

// expectIn takes "" for a file that must be missing. It leaves .. to the system, as a provider would.
func (f files) expectIn(t *testing.T, dir string) {
	t.Helper()
	for name, want := range f {
		if got, _ := os.ReadFile(dir + "/" + name); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

// expectUntouched fails the test if a file below dir is different when it ends.
func expectUntouched(t *testing.T, dir string) {
	read := func() files {
		found := files{}
		must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path)
			found[path] = string(content)
			return err
		}))
		return found
	}
	before := read()
	t.Cleanup(func() {
		if diff := cmp.Diff(before, read()); diff != "" {
			t.Errorf("the user's files changed:\n%s", diff)
		}
	})
}

func mirrorOf(t *testing.T, dir string, args ...string) *Mirror {
	t.Helper()
	plan, err := terraform.NewInvocation("", dir, os.Environ(), args)
	must(t, err)
	m, err := NewMirror(&terraform.WorkingDir{Invocation: plan, Dir: dir, DataDir: filepath.Join(dir, ".terraform")})
	must(t, err)
	t.Cleanup(m.Remove)
	return m
}

func TestMirrorShowsEverythingAndWritesNothingThrough(t *testing.T) {
	top := t.TempDir()
	files{
		"repo/.git/HEAD": "ref", "repo/stack/main.tf": "root", "repo/modules/db/main.tf": "module", "repo/build/code.zip": "zip",
		"repo/common/providers.tf": "shared", "repo/stack/terraform.tfstate": "state", "outside/prod.tfvars": "variables",
		"repo/stack/.terraform/modules/modules.json": `{"Modules": [{"Dir": "../modules/db"}]}`,
	}.writeIn(t, top)
	must(t, os.Symlink("../common/providers.tf", filepath.Join(top, "repo/stack/providers.tf")))
	expectUntouched(t, top)

	m := mirrorOf(t, filepath.Join(top, "repo/stack"))
	original := files{"main.tf": "root", "providers.tf": "shared", "terraform.tfstate": "state", "../../outside/prod.tfvars": "variables"}
	original.expectIn(t, m.Dir)

	// As a plan would.
	files{"../build/code.zip": "other", "../modules/db/new.zip": "new", ".terraform/modules/modules.json": "{}"}.writeIn(t, m.Dir)
	for _, name := range []string{"providers.tf", "../../outside/prod.tfvars"} {
		must(t, m.Write(name, []byte("edited")))
	}
	files{"providers.tf": "edited", "../common/providers.tf": "edited", "../../outside/prod.tfvars": "edited"}.expectIn(t, m.Dir)
}

func TestMirrorKeepsAbsoluteLinksAndModulesWithinItself(t *testing.T) {
	top := physical(t.TempDir())
	files{
		".git/HEAD": "ref", "stack/main.tf": "root", "modules/db/main.tf": "module", "build/code.zip": "zip",
		"stack/.terraform/modules/modules.json": `{"Modules":[{"Key":"db","Dir":"` + top + `/modules/db"}]}`,
	}.writeIn(t, top)
	must(t, os.Symlink(top+"/build", top+"/stack/build"))
	must(t, os.Symlink(top+"/build/unwritten.zip", top+"/stack/new.zip"))
	expectUntouched(t, top)

	m := mirrorOf(t, top+"/stack")
	files{"build/code.zip": "other", "new.zip": "new"}.writeIn(t, m.Dir)
	files{"../build/code.zip": "other", "../build/unwritten.zip": "new"}.expectIn(t, m.Dir)
	must(t, m.Write("../modules/db/main.tf", []byte("edited")))
	files{"main.tf": "edited"}.expectIn(t, installedModules(m.DataDir)[0])
}

func TestMirrorArguments(t *testing.T) {
	dir := physical(t.TempDir())
	t.Setenv("TF_CLI_ARGS", "")
	t.Setenv("TF_CLI_ARGS_plan", "-out 'my plan' -var 'a=b c'")
	m := mirrorOf(t, dir, "-var-file", dir+"/a.tfvars", "-var-file=b.tfvars", "-var-file=/etc/c.tfvars", "-generate-config-out=new.tf")
	want := []string{
		"", "-chdir=" + m.Dir, "plan", "-var-file=" + m.Dir + "/a.tfvars", "-var-file=b.tfvars", "-var-file=/etc/c.tfvars",
		"-lock=false",
	}
	if diff := cmp.Diff(want, m.Invocation().PlanCommand(t.Context()).Args); diff != "" {
		t.Error(diff)
	}
}
