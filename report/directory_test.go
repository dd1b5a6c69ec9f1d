package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// inOwnDirectory returns a directory with the configuration and the state of a case, as its plan found them.
func inOwnDirectory(t *testing.T, recorded string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "project")
	state, err := os.ReadFile(filepath.Join(recorded, "stored.tfstate"))
	if err == nil {
		err = os.CopyFS(dir, os.DirFS(filepath.Join(recorded, "config")))
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "terraform.tfstate"), state, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// piped parses logs as from standard input, in a working directory.
func piped(t *testing.T, dir string, paths ...string) []parser.Run {
	t.Helper()
	var whole strings.Builder
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		whole.Write(content)
	}
	runs, err := parser.Parse(parser.Options{Dir: dir}, parser.Log{Reader: strings.NewReader(whole.String())})
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func TestTheFiguresOfAPlainLogInItsDirectory(t *testing.T) {
	for label, files := range map[string][]string{
		"Log, state and configuration":            {"plain.log"},
		"Log, plan text, state and configuration": {"plain.log", "plan.txt"},
	} {
		var changes, right, wrong, noise, caught int
		for _, name := range fixtures.Names() {
			recorded := fixtures.Unpack(t, name)
			if _, err := os.Stat(filepath.Join(recorded, "stored.tfstate")); err != nil {
				continue
			}
			var paths []string
			for _, file := range files {
				paths = append(paths, filepath.Join(recorded, file))
			}
			found := changesOf(t, piped(t, inOwnDirectory(t, recorded), paths...))
			for _, want := range fixtures.Expected(t, recorded).Changes {
				verdict := found[want.Address].Verdict
				changes++
				switch {
				case verdict == "spurious" || verdict == "":
					t.Errorf("%s: %s has the verdict %q, though these files prove nothing", name, want.Address, verdict)
				case want.Accepts(verdict):
					right++
				case verdict != "unknown":
					wrong++
				}
				if want.Verdict == "spurious" {
					if noise++; verdict == "suspect" {
						caught++
					}
				}
			}
		}
		row := fmt.Sprintf("%d of %d | %d | %d of %d | 0 |", right, changes, wrong, caught, noise)
		wantInPage(t, "docs/figures.md", "| "+label+" | ", row, "\n")
	}
}

func TestTheFilesBesideALogLendNoSecretEvenWhereTheStateMarksNone(t *testing.T) {
	dir := fixtures.Copy(t, "directory")
	path := filepath.Join(dir, "terraform.tfstate")
	state, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	// An older state lacks the marks of the schema, and an attribute's name need not say secret.
	unmarked := strings.NewReplacer(`"sensitive_attributes"`, `"unread"`, `"secret":`, `"harmless":`).Replace(string(state))
	if err := os.WriteFile(path, []byte(unmarked), 0o600); err != nil {
		t.Fatal(err)
	}
	const hashOfNewPhrase = "266f83e7cbff51d553378bf548c4e4120ddc19ee"
	for _, logs := range [][]string{{"plain.log"}, {"plain.log", "plan.txt"}, {"saved.log"}, {"tfplan"}} {
		runs := parse(t, dir, parser.Options{}, logs...)
		var printed strings.Builder
		for _, options := range []report.Options{{ShowUnmarked: true}, {ShowValues: true}} {
			fmt.Fprint(&printed, formats(t, runs, options))
		}
		states, err := report.Show(runs, "quirk_thing.hidden")
		if err == nil {
			err = states.Write(&printed, report.Layout{})
		}
		if err != nil {
			t.Fatal(err)
		}
		if text := printed.String(); strings.Contains(text, "CANARY") || strings.Contains(text, hashOfNewPhrase) {
			t.Errorf("%v print a secret:\n%s", logs, text)
		}
	}
}
