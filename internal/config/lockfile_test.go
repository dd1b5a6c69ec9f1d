package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
)

const lab = "provider \"Example.com/ACME/Lab\" {\n  version = \"1.2.3\"\n  constraints = \"~> 1.0\"\n  hashes = [\"h1:a\"]\n}\n"

func readSampleLockFile(t *testing.T, text string) (LockFile, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), LockFileName)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadLockFile(path)
}

func TestARecordedFile(t *testing.T) {
	file, err := ReadLockFile(fixtures.Dir("demo", LockFileName))
	if entry := file["registry.terraform.io/hashicorp/random"]; err != nil || entry.Version != "3.4.2" || len(entry.Hashes) == 0 {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestFormsOfOneFile(t *testing.T) {
	want := LockFile{"example.com/acme/lab": {"1.2.3", []string{"h1:a"}}}
	for _, text := range []string{
		lab, "\ufeff" + lab, strings.ReplaceAll(lab, "\n", "\r\n"), "# (comment)\n" + lab + "module \"m\" {\n  version = \"1\"\n}\n",
	} {
		got, err := readSampleLockFile(t, text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", text, err, diff)
		}
	}
}

func TestRefusalsGiveTheCauseAndNoValue(t *testing.T) {
	for cause, text := range map[string]string{
		"merge conflict":        "<<<<<<< HEAD\n" + lab,
		"locked twice":          lab + lab,
		"no valid version":      strings.Replace(lab, "1.2.3", "hunter2", 1),
		"no provider address":   strings.Replace(lab, "Lab", "a/b", 1),
		"Missing required":      "provider \"a/b\" {}\n",
		"line 1: Unclosed":      strings.TrimSuffix(lab, "}\n"),
		"Unsupported argument":  "password = \"hunter2\"\n",
		"levels deep":           "a = " + strings.Repeat("[", 100_000),
		"larger than the limit": strings.Repeat("\n", maxLockFileBytes+1),
	} {
		if _, err := readSampleLockFile(t, text); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", cause, err)
		}
	}
	if _, err := ReadLockFile(filepath.Join(t.TempDir(), LockFileName)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file: got %v", err)
	}
}

func TestChainsOfOperatorsAreRefused(t *testing.T) {
	for _, link := range []string{"!", "-", "a?", "1+"} {
		if _, err := readSampleLockFile(t, "provider \"a/b\" {\n  version = "+strings.Repeat(link, maxNesting)+"1\n}\n"); err == nil || !strings.Contains(err.Error(), "levels deep") {
			t.Errorf("a chain of %s: got %v", link, err)
		}
	}
}
