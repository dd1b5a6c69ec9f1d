package terraform

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/tftrace/tftrace/internal/config"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestExecutableIsCheckedThroughACacheLink(t *testing.T) {
	const provider, name = "example.com/acme/lab", "terraform-provider-lab_v1.0.0"
	dir, cached := t.TempDir(), t.TempDir()
	installed := filepath.Join(dir, "data", "providers", provider, "1.0.0", Platform)
	must(t, os.WriteFile(filepath.Join(cached, name), []byte("program"), 0o700),
		os.WriteFile(filepath.Join(cached, "terraform-provider-lab-notes"), nil, 0o600))
	hash, err := dirhash.HashDir(cached, "", dirhash.Hash1)
	lock := fmt.Sprintf("provider %q {\nversion = \"1.0.0\"\nhashes = [\"zh:00\", %q]\n}\n", provider, hash)
	must(t, err, os.WriteFile(filepath.Join(dir, config.LockFileName), []byte(lock), 0o600))
	t.Setenv("TF_DATA_DIR", "data")
	opened, err := invocationOf(t, os.Args[0], "-chdir="+dir).Open()
	must(t, err)

	if _, err := opened.Executable(provider); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("before installing: %v", err)
	}
	must(t, os.MkdirAll(filepath.Dir(installed), 0o700), os.Symlink(cached, installed))
	if got, err := opened.Executable(provider); got != filepath.Join(installed, name) {
		t.Errorf("got %q, %v", got, err)
	}
	must(t, os.WriteFile(filepath.Join(cached, name), []byte("another program"), 0o700))
	if _, err := opened.Executable(provider); err == nil || !strings.Contains(err.Error(), "none of the checksums") {
		t.Errorf("after a change: %v", err)
	}
}

func TestNoProgramOnPath(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := invocationOf(t, "").Open(); err == nil || !strings.Contains(err.Error(), "--binary") {
		t.Errorf("got %v", err)
	}
}

func invocationOf(t *testing.T, binary string, words ...string) Invocation {
	t.Helper()
	invocation, err := NewInvocation(binary, t.TempDir(), os.Environ(), words)
	must(t, err)
	return invocation
}
