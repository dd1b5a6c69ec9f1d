package blame

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const march, june = "last changed 2024-03-01", "last changed 2025-06-02"

func git(t *testing.T, dir, date string, args ...string) {
	t.Helper()
	identity := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}
	command := exec.Command("git", append(identity, args...)...)
	command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_COMMITTER_DATE="+date+"T12:00:00Z")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, output)
	}
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// repository has main.tf with the lines a to k, of which b came later.
func repository(t *testing.T) string {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("there is no git")
	}
	dir := t.TempDir()
	git(t, dir, "2024-03-01", "init")
	write(t, dir, "main.tf", "a\nc\nd\ne\nf\ng\nh\ni\nj\nk\n")
	git(t, dir, "2024-03-01", "add", "main.tf")
	git(t, dir, "2024-03-01", "commit", "-m", "first")
	write(t, dir, "main.tf", "a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\n")
	git(t, dir, "2025-06-02", "commit", "-am", "second")
	return dir
}

func wantLines(t *testing.T, path string, want ...string) {
	t.Helper()
	describe := Lines(t.Context())
	got := make([]string, len(want))
	for i := range got {
		got[i] = describe(path, i+1)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEachLineIsUncommittedOrHasItsDate(t *testing.T) {
	dir := repository(t)
	main := filepath.Join(dir, "main.tf")
	wantLines(t, main, march, june, march)

	edited := "new\na\nb\nd\ne\nf\ng\nh\ni\nj\nK\n"
	for _, content := range []string{edited, "\ufeff" + strings.ReplaceAll(edited, "\n", "\r\n")} {
		write(t, dir, "main.tf", content)
		wantLines(t, main, uncommitted, march, june, march, march, march, march, march, march, march, uncommitted, "")
	}

	write(t, dir, "new.tf", "a\n")
	wantLines(t, filepath.Join(dir, "new.tf"), uncommitted)
}

func TestNothingIsSaidWhereGitCannotKnow(t *testing.T) {
	outside := t.TempDir()
	write(t, outside, "main.tf", "a\n")
	wantLines(t, filepath.Join(outside, "main.tf"), "")

	git(t, outside, "2025-06-02", "clone", "--depth=1", "file://"+filepath.ToSlash(repository(t)), "shallow")
	wantLines(t, filepath.Join(outside, "shallow", "main.tf"), "", "")
}

func TestARepositorysConfigurationRunsNothing(t *testing.T) {
	dir := repository(t)
	ran := filepath.ToSlash(filepath.Join(t.TempDir(), "ran"))
	write(t, dir, ".gitattributes", "* filter=a=b diff=own\n")
	write(t, dir, "main.tf", "a\nB\n")
	for _, key := range []string{
		"filter.a=b.clean", "filter.a=b.smudge", "diff.own.textconv", "diff.own.command", "diff.external",
		"core.fsmonitor", "core.pager", "pager.blame",
	} {
		git(t, dir, "2025-06-02", "config", key, "touch '"+ran+"'; cat")
	}
	wantLines(t, filepath.Join(dir, "main.tf"), march, uncommitted)
	if _, err := os.Stat(ran); err == nil {
		t.Error("git ran a program that the repository names")
	}
}
