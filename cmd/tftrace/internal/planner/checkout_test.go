//go:build unix

package planner

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/internal/fspath"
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
	dir := fspath.Real(t.TempDir())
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
		"modules/db/main.tf": "old", "was-file": "old", "was-dir/inner.txt": "old",
		".gitattributes": "modules export-ignore\n*.bat eol=crlf", "run.bat": "old\r\n",
	}
	dir := newRepository(t, base)
	git(t, dir, "submodule", "add", newRepository(t, files{"main.tf": "old"}), "library")
	commitAll(t, dir, files{".gitignore": "override.tf", "stack/terraform.tfstate": "old"})
	git(t, dir, "switch", "--create", "feature")
	git(t, dir, "rm", "-r", "stack/removed.tf", "was-file", "was-dir")
	commitAll(t, filepath.Join(dir, "library"), files{"main.tf": "new"})
	commitAll(t, dir, files{"stack/main.tf": "new", "stack/added.tf": "new", "was-file/inner.txt": "new", "was-dir": "new"})
	kept := files{"stack/terraform.tfstate": "new", "stack/override.tf": "new", "stack/own.tfvars": "new", "stack/notes.txt": "new"}
	kept.writeIn(t, dir)
	files{
		"stack/prod.tfvars": "new", "stack/naïve name.tf": "new", "modules/db/main.tf": "new", "run.bat": "new\r\n",
		"stack/untracked.tf": "new", "library/untracked.tf": "new",
	}.writeIn(t, dir)
	expectUntouched(t, dir)

	m, made := checkedOut(t, filepath.Join(dir, "stack"))
	gone := files{"stack/added.tf": "", "stack/untracked.tf": "", "library/untracked.tf": ""}
	for _, want := range []files{base, kept, gone, {"library/main.tf": "old"}} {
		want.expectIn(t, m.path(dir))
	}
	expectPaths(t, dir, made.Untracked, "stack/notes.txt", "stack/override.tf", "stack/own.tfvars")
	expectPaths(t, dir, made.Changed, "library/main.tf", "library/untracked.tf", "modules/db/main.tf", "run.bat",
		"stack/added.tf", "stack/main.tf", "stack/naïve name.tf", "stack/prod.tfvars", "stack/removed.tf", "stack/untracked.tf",
		"was-dir/inner.txt", "was-file", "was-file/inner.txt")
}

func checkOut(t *testing.T, dir string) (*tempCopy, *Checkout, error) {
	t.Helper()
	m := copyOf(t, dir)
	repo, err := findRepository(t.Context(), dir)
	must(t, err)
	made, err := m.checkOut(t.Context(), repo, "main", "main")
	return m, made, err
}

func checkedOut(t *testing.T, dir string) (*tempCopy, *Checkout) {
	t.Helper()
	m, made, err := checkOut(t, dir)
	must(t, err)
	return m, made
}

func expectPaths(t *testing.T, dir string, paths []string, want ...string) {
	t.Helper()
	var got []string
	for _, path := range slices.Sorted(slices.Values(paths)) {
		got = append(got, strings.TrimPrefix(path, dir+"/"))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCheckOutRunsNoFilterAndNoHook(t *testing.T) {
	id := strings.Repeat("ab", 32)
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + id + "\nsize 3\n"
	dir := newRepository(t, files{
		"main.tf": "", "big.bin": pointer, "other.bin": "old", ".gitattributes": "big.bin filter=lfs\nother.bin filter=a=b",
	})
	files{"big.bin": "new", "other.bin": "new", ".git/lfs/objects/ab/ab/" + id: "old"}.writeIn(t, dir)
	trace := "touch " + dir + "/.git/lfs/trace; cat"
	for key, setting := range map[string]string{"smudge": trace, "clean": trace, "process": trace, "required": "true"} {
		git(t, dir, "config", "filter.lfs."+key, setting)
		git(t, dir, "config", "filter.a=b."+key, setting)
	}
	must(t, os.MkdirAll(dir+"/.git/hooks", 0o700))
	must(t, os.WriteFile(dir+"/.git/hooks/post-index-change", []byte("#!/bin/sh\n"+trace), 0o700))
	expectUntouched(t, dir)
	m, _ := checkedOut(t, dir)
	files{"big.bin": "old", "other.bin": "old"}.expectIn(t, m.dir())
}

func TestAFileThatGitDoesNotLookAtIsUntrackedAndOneThatWasTouchedIsUnchanged(t *testing.T) {
	dir := newRepository(t, files{"main.tf": "same", "assumed.tfvars": "old", "skipped.tfvars": "old"})
	git(t, dir, "update-index", "--assume-unchanged", "assumed.tfvars")
	git(t, dir, "update-index", "--skip-worktree", "skipped.tfvars")
	files{"assumed.tfvars": "newer", "skipped.tfvars": "newer"}.writeIn(t, dir)
	must(t, os.Chtimes(dir+"/main.tf", time.Unix(0, 0), time.Unix(0, 0)))
	_, made := checkedOut(t, dir)
	expectPaths(t, dir, made.Untracked, "assumed.tfvars", "skipped.tfvars")
	expectPaths(t, dir, made.Changed)
}

func TestTheNamedCommandBringsTheFilesOfAPartialClone(t *testing.T) {
	origin := newRepository(t, files{"infra/main.tf": "old", "site/index.html": "old"})
	git(t, origin, "config", "uploadpack.allowFilter", "true")
	git(t, origin, "switch", "--create", "feature")
	commitAll(t, origin, files{"infra/main.tf": "new", "site/index.html": "new"})
	clone := fspath.Real(t.TempDir())
	git(t, origin, "clone", "--filter=blob:none", "--sparse", "file://"+origin, clone)
	git(t, clone, "sparse-checkout", "set", "infra")
	git(t, clone, "branch", "main", "origin/main")
	_, _, err := checkOut(t, clone+"/infra")
	if err == nil || !strings.Contains(err.Error(), "partial clone") {
		t.Fatalf("got %v", err)
	}
	git(t, clone, strings.Fields(strings.Split(err.Error(), "`")[1])[1:]...)
	m, _ := checkedOut(t, clone+"/infra")
	files{"main.tf": "old", "../site/index.html": ""}.expectIn(t, m.dir())
}

func TestTheNamedFetchBringsTheRevision(t *testing.T) {
	origin := newRepository(t, files{"main.tf": "first"})
	first, err := openRepository(t.Context(), origin).commit(t.Context(), "main")
	must(t, err)
	git(t, origin, "tag", "v1")
	git(t, origin, "switch", "--create", "feature")
	commitAll(t, origin, files{"main.tf": "second"})
	for _, ref := range []string{"main", "origin/main", "v1", "HEAD~1", first, first[:10]} {
		clone := openRepository(t.Context(), t.TempDir())
		git(t, origin, "clone", "--depth=1", "--no-tags", "file://"+origin, clone.dir)
		_, err := clone.commit(t.Context(), ref)
		if err == nil || !strings.Contains(err.Error(), "shallow") {
			t.Fatalf("%s: got %v", ref, err)
		}
		git(t, clone.dir, strings.Fields(strings.Split(err.Error(), "`")[1])[1:]...)
		if got, err := clone.commit(t.Context(), ref); got != first {
			t.Errorf("%s: got %s, %v", ref, got, err)
		}
	}
}
