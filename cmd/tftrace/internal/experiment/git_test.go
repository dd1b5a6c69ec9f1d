//go:build unix

package experiment

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	settings := []string{
		"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com",
		"-c", "protocol.file.allow=always", "-c", "maintenance.auto=false",
	}
	if said, err := exec.Command("git", slices.Concat(settings, args)...).CombinedOutput(); err != nil {
		t.Fatalf("git %s: %s", args, said)
	}
}

func newRepository(t *testing.T, content files) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := physical(t.TempDir())
	git(t, dir, "init", "--initial-branch=main")
	commitAll(t, dir, content)
	return dir
}

func commitAll(t *testing.T, dir string, content files) {
	t.Helper()
	content.writeIn(t, dir)
	git(t, dir, "add", "--all")
	git(t, dir, "commit", "--message=change")
}

func TestCheckOut(t *testing.T) {
	base := files{
		"stack/main.tf": "old", "stack/removed.tf": "old", "stack/prod.tfvars": "old", "stack/naïve name.tf": "old",
		"modules/db/main.tf": "old", "was-file": "old", "was-folder/inner.txt": "old",
		".gitattributes": "modules export-ignore\n*.bat eol=crlf", "run.bat": "old\r\n",
	}
	dir := newRepository(t, base)
	git(t, dir, "submodule", "add", newRepository(t, files{"main.tf": "old"}), "library")
	commitAll(t, dir, files{".gitignore": "override.tf", "stack/terraform.tfstate": "old"})
	git(t, dir, "switch", "--create", "feature")
	git(t, dir, "rm", "-r", "stack/removed.tf", "was-file", "was-folder")
	commitAll(t, filepath.Join(dir, "library"), files{"main.tf": "new"})
	commitAll(t, dir, files{"stack/main.tf": "new", "stack/added.tf": "new", "was-file/inner.txt": "new", "was-folder": "new"})
	kept := files{"stack/terraform.tfstate": "new", "stack/override.tf": "new", "stack/own.tfvars": "new", "stack/notes.txt": "new"}
	kept.writeIn(t, dir)
	files{
		"stack/prod.tfvars": "new", "stack/naïve name.tf": "new", "modules/db/main.tf": "new", "run.bat": "new\r\n",
		"stack/untracked.tf": "new", "library/untracked.tf": "new",
	}.writeIn(t, dir)
	expectUntouched(t, dir)

	m := mirrorOf(t, filepath.Join(dir, "stack"))
	undecided, err := m.checkOut(t.Context(), repository(dir), "main")
	must(t, err)
	gone := files{"stack/added.tf": "", "stack/untracked.tf": "", "library/untracked.tf": ""}
	for _, want := range []files{base, kept, gone, {"library/main.tf": "old"}} {
		want.expectIn(t, m.path(dir))
	}
	if diff := cmp.Diff([]string{"stack/notes.txt"}, undecided); diff != "" {
		t.Error(diff)
	}
}

func TestTheNamedFetchBringsTheRevision(t *testing.T) {
	origin := newRepository(t, files{"main.tf": "first"})
	first, err := repository(origin).commit(t.Context(), "main")
	must(t, err)
	git(t, origin, "tag", "v1")
	git(t, origin, "switch", "--create", "feature")
	commitAll(t, origin, files{"main.tf": "second"})
	for _, ref := range []string{"main", "origin/main", "v1", "HEAD~1", first, first[:10]} {
		clone := repository(t.TempDir())
		git(t, origin, "clone", "--depth=1", "--no-tags", "file://"+origin, string(clone))
		_, err := clone.commit(t.Context(), ref)
		if err == nil || !strings.Contains(err.Error(), "shallow") {
			t.Fatalf("%s: got %v", ref, err)
		}
		git(t, string(clone), strings.Fields(strings.Split(err.Error(), "`")[1])[1:]...)
		if got, err := clone.commit(t.Context(), ref); got != first {
			t.Errorf("%s: got %s, %v", ref, got, err)
		}
	}
}
