package text

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, saved string, limit int64) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	text, err := ReadFile(path, limit)
	return string(text), err
}

func TestEncodings(t *testing.T) {
	for saved, want := range map[string]string{
		"": "", "a": "a", "aé": "aé", "a\xff\xfe": "a\xff\xfe", "\xef\xbb\xbfaé": "aé", "\xff\xfea\x00\xe9\x00": "aé", "\xfe\xff\x00a\x00\xe9": "aé",
	} {
		if got, err := read(t, saved, 3); err != nil || got != want {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := read(t, strings.Repeat("a", 1<<20+1), 1<<20); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("a long file: %v", err)
	}
	if _, err := ReadFile(filepath.Join(t.TempDir(), "absent"), 1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file: %v", err)
	}
}
