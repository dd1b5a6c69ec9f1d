package fspath

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
)

func TestRealResolvesLinksAboveAMissingFile(t *testing.T) {
	top := Real(t.TempDir())
	fixtures.WriteFiles(t, top, map[string]string{"target/main.tf": ""})
	if err := os.Symlink("target", filepath.Join(top, "link")); err != nil {
		t.Fatal(err)
	}
	if got, want := Real(filepath.Join(top, "link/new/a.tf")), filepath.Join(top, "target/new/a.tf"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIsWithinComparesWholeNames(t *testing.T) {
	for path, want := range map[string]bool{"/a/b": true, "/a/b/c": true, "/a/b/..c": true, "/a/bc": false, "/a": false} {
		if got := IsWithin(path, "/a/b"); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}

func TestReadRegularRefusesAllButASmallFile(t *testing.T) {
	dir := t.TempDir()
	fixtures.WriteFiles(t, dir, map[string]string{"small": "four", "large": "five!"})
	if content, err := ReadRegular(filepath.Join(dir, "small"), 4); err != nil || string(content) != "four" {
		t.Errorf("got %q, %v", content, err)
	}
	for _, name := range []string{"large", "missing", "."} {
		if _, err := ReadRegular(filepath.Join(dir, name), 4); !errors.Is(err, fs.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
