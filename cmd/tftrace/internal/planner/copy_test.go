//go:build unix

package planner

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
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

func copyOf(t *testing.T, dir string, words ...string) *tempCopy {
	t.Helper()
	args, err := terraform.ParseArgs(words, nil)
	must(t, err)
	c, err := newTempCopy(&terraform.WorkingDir{
		Invocation: terraform.Invocation{Cwd: dir, Args: args}, Dir: dir, DataDir: filepath.Join(dir, ".terraform"),
	})
	must(t, err)
	t.Cleanup(c.remove)
	return c
}

// prepared gives the copy a variant's files, and returns what takes them out again.
func prepared(t *testing.T, c *tempCopy, variant files) func() error {
	t.Helper()
	contents := map[string][]byte{}
	for name, content := range variant {
		contents[name] = []byte(content)
	}
	restore, err := c.prepare(contents)
	must(t, err)
	return restore
}

func TestCopyShowsEverythingAndWritesNothingThrough(t *testing.T) {
	top := t.TempDir()
	files{
		"repo/.git/HEAD": "ref", "repo/stack/main.tf": "root", "repo/modules/db/main.tf": "module", "repo/build/code.zip": "zip",
		"repo/common/providers.tf": "shared", "repo/stack/terraform.tfstate": "state", "outside/prod.tfvars": "variables",
		"repo/stack/.terraform/modules/modules.json": `{"Modules": [{"Dir": "../modules/db"}]}`,
	}.writeIn(t, top)
	must(t, os.Symlink("../common/providers.tf", filepath.Join(top, "repo/stack/providers.tf")))
	expectUntouched(t, top)

	m := copyOf(t, filepath.Join(top, "repo/stack"))
	original := files{"main.tf": "root", "providers.tf": "shared", "terraform.tfstate": "state", "../../outside/prod.tfvars": "variables"}
	original.expectIn(t, m.dir())

	// As a plan would.
	files{"../build/code.zip": "other", "../modules/db/new.zip": "new", ".terraform/modules/modules.json": "{}"}.writeIn(t, m.dir())
	restore := prepared(t, m, files{"providers.tf": "edited", "../../outside/prod.tfvars": "edited", "new.tf": "new"})
	files{"providers.tf": "edited", "../common/providers.tf": "edited", "../../outside/prod.tfvars": "edited"}.expectIn(t, m.dir())
	must(t, restore())
	original["new.tf"] = ""
	original.expectIn(t, m.dir())
}

func TestCopyKeepsAbsoluteLinksAndModulesWithinItself(t *testing.T) {
	top := fspath.Real(t.TempDir())
	files{
		".git/HEAD": "ref", "stack/main.tf": "root", "modules/db/main.tf": "module", "build/code.zip": "zip",
		"stack/.terraform/modules/modules.json": `{"Modules":[{"Key":"db","Dir":"` + top + `/modules/db"}]}`,
	}.writeIn(t, top)
	must(t, os.Symlink(top+"/build", top+"/stack/build"))
	must(t, os.Symlink(top+"/build/unwritten.zip", top+"/stack/new.zip"))
	expectUntouched(t, top)

	m := copyOf(t, top+"/stack")
	files{"build/code.zip": "other", "new.zip": "new"}.writeIn(t, m.dir())
	files{"../build/code.zip": "other", "../build/unwritten.zip": "new"}.expectIn(t, m.dir())
	prepared(t, m, files{"../modules/db/main.tf": "edited"})
	files{"main.tf": "edited"}.expectIn(t, config.InstalledModules(m.path(m.dataDir))[0])
}

func TestAPlanInTheCopyTakesNoLockAndSavesNothing(t *testing.T) {
	dir := fspath.Real(t.TempDir())
	files{"main.tf": `variable "a" {}`}.writeIn(t, dir)
	m := copyOf(t, dir, "-out=tfplan", "-var=a=b c", "-var=new=1", "-var-file", dir+"/a.tfvars", "-var-file=b.tfvars",
		"-generate-config-out=new.tf", "-json-into=plan.json", "-lock=true")
	m.isRevision = true
	args := m.invocation().Args
	var variables []string
	for _, option := range args.Vars {
		variables = append(variables, option.File+option.Assignment)
	}
	want := []string{m.dir(), "", "a=b c", m.dir() + "/a.tfvars", "b.tfvars", "-lock=true", "-lock=false"}
	if diff := cmp.Diff(want, slices.Concat([]string{args.Chdir, args.Out}, variables, args.Rest)); diff != "" {
		t.Error(diff)
	}
}

func TestNothingOfTheCopyIsUploaded(t *testing.T) {
	dir := fspath.Real(t.TempDir())
	files{".git/config": "token", ".terraform/terraform.tfstate": `{"backend": {"type": "cloud"}}`}.writeIn(t, dir)
	for given, want := range map[string]string{"-no-color": "9", "-parallelism=10": "9", "-parallelism=2": "2"} {
		m := copyOf(t, dir, given)
		if got := m.invocation().Args.Value("parallelism"); got != want {
			t.Errorf("%s: a remote run would not be refused under a parallelism of %q", given, got)
		}
		if info, err := os.Lstat(m.path(dir + "/.git")); err != nil || !info.IsDir() {
			t.Error(".git is no directory, so an upload or an archive would follow it")
		}
	}
}

// crowded returns a repository with more files than the budget allows, and a link that leads out of it.
func crowded(t *testing.T, configuration string) string {
	usual := usualBudget
	usualBudget.files = 1
	t.Cleanup(func() { usualBudget = usual })
	top := fspath.Real(t.TempDir())
	files{
		"repo/.git/HEAD": "ref", "repo/stack/main.tf": configuration, "repo/api/dist/app.zip": "zip", "repo/api/src/app.js": "code",
		"outside/app.zip": "zip", "linked/app.zip": "zip",
	}.writeIn(t, top)
	must(t, os.Symlink(top+"/linked", top+"/repo/stack/link"))
	must(t, os.Symlink(top+"/outside/new.zip", top+"/repo/stack/dangling.zip"))
	expectUntouched(t, top)
	return top
}

func TestADataSourceWritesOnlyInTheCopy(t *testing.T) {
	top := crowded(t, "")
	for _, path := range []string{
		"../api/dist/app.zip", "../../outside/app.zip", top + "/outside/app.zip", top + "/outside/new/app.zip",
		top + "/repo/api/dist/app.zip", "link/app.zip", "dangling.zip",
	} {
		m := copyOf(t, top+"/repo/stack")
		given, err := m.ToCopy("archive_file", "output_path", path)
		must(t, err)
		must(t, os.WriteFile(fspath.From(m.dir(), given), []byte("other"), 0o600))
		if got, _ := os.ReadFile(m.path(fspath.From(m.original, path))); string(got) != "other" && path != "dangling.zip" {
			t.Errorf("file(%q) would read %q", path, got)
		}
	}
}

func TestADataSourceReadsTheCopy(t *testing.T) {
	top := crowded(t, "")
	m := copyOf(t, top+"/repo/stack")
	source := top + "/repo/api/src"
	for _, test := range []struct{ typeName, argument, text, want string }{
		{"archive_file", "source_dir", source, m.path(source)},
		{"external", "program", "cd " + source + " && /bin/ls", "cd " + m.path(source) + " && /bin/ls"},
		{"local_file", "filename", top + "/outside/app.zip", top + "/outside/app.zip"},
		{"aws_ssm_parameter", "name", source, source},
	} {
		if got, err := m.ToCopy(test.typeName, test.argument, test.text); got != test.want || m.FromCopy(got) != test.text {
			t.Errorf("%+v: got %s, %v", test, got, err)
		}
	}
	if info, err := os.Lstat(m.path(source + "/app.js")); err != nil || !info.Mode().IsRegular() || m.isLinked(source) {
		t.Error("an archive of the directory would hold links")
	}
}

func TestAProgramFindsNoLinkToWriteThrough(t *testing.T) {
	top := crowded(t, `data "external" "build" {}`)
	m := copyOf(t, top+"/repo/stack")
	prepared(t, m, nil)
	files{"../api/dist/app.zip": "other", "../api/src/new.js": "new", "link/app.zip": "other"}.writeIn(t, m.dir())
	for _, command := range []string{"zip " + top + "/outside/app.zip", "cat >" + top + "/outside/new.zip", "zip ../../outside/app.zip"} {
		given, err := m.ToCopy("external", "program", command)
		must(t, err)
		must(t, os.WriteFile(fspath.From(m.dir(), given[strings.IndexAny(given, "/."):]), []byte("other"), 0o600))
	}
	const noFiles = "/bin/sh get /prod/db/password https://example.com/tmp/x >/dev/null 2>/dev/stderr"
	if given, err := m.ToCopy("external", "program", noFiles); given != noFiles {
		t.Errorf("got %s, %v", given, err)
	}

	whole := wholeBudget
	wholeBudget.bytes = 1
	t.Cleanup(func() { wholeBudget = whole })
	if _, err := copyOf(t, top+"/repo/stack").prepare(nil); err == nil {
		t.Error("a repository past the limit is planned with links")
	}
}
