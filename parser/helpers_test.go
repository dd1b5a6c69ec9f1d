package parser_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
)

// read joins files of a case, as cat does.
func read(t testing.TB, dir string, names ...string) string {
	t.Helper()
	var text strings.Builder
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		text.Write(data)
	}
	return text.String()
}

// tryParse reads a log as if it lay in the directory.
func tryParse(dir, log string, options parser.Options) ([]parser.Run, error) {
	return parser.Parse(options, parser.Log{Reader: strings.NewReader(log), Path: filepath.Join(dir, "trace.log")})
}

func parse(t *testing.T, dir, log string, options parser.Options) []*evidence.Run {
	t.Helper()
	sealed, err := tryParse(dir, log, options)
	if err != nil {
		t.Fatal(err)
	}
	var runs []*evidence.Run
	for _, run := range sealed {
		runs = append(runs, evidence.Open(evidence.Handle(run)))
	}
	return runs
}

// changes lists each change as "[UNIT] ACTION ADDRESS [deposed] [VERSION]", sorted.
func changes(runs []*evidence.Run) []string {
	var list []string
	for _, run := range runs {
		for _, r := range run.Resources {
			words := []string{run.Unit, r.Unit, string(r.Action), string(r.Address), "", run.VersionOf(r)}
			if r.Deposed != "" {
				words[4] = "deposed"
			}
			if r.Action.Changes() {
				list = append(list, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
			}
		}
	}
	slices.Sort(list)
	return list
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(value.Value{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// warns checks that the run has a warning with the text or, for "", that it has none.
func warns(t *testing.T, run *evidence.Run, text string) {
	t.Helper()
	if all := strings.Join(run.Warnings, "\n"); !strings.Contains(all, text) || text == "" && all != "" {
		t.Errorf("want the warning %q, got %q", text, all)
	}
}

func refuses(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("want an error with %q, got %v", cause, err)
	}
}

func write(t *testing.T, text string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
