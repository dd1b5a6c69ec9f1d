package report_test

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// parse reads those of the logs that the case has.
func parse(t *testing.T, dir string, options parser.Options, names ...string) []parser.Run {
	t.Helper()
	var logs []parser.Log
	for _, name := range names {
		if file, err := os.Open(filepath.Join(dir, name)); err == nil {
			defer file.Close()
			logs = append(logs, parser.Log{Reader: file, Path: file.Name()})
		}
	}
	runs, err := parser.Parse(options, logs...)
	if err != nil {
		t.Fatal(err)
	}
	return runs
}

func allEvidence(t *testing.T, dir string) []parser.Run {
	t.Helper()
	options := parser.Options{Plan: filepath.Join(dir, "plan.json")}
	if _, err := os.Stat(filepath.Join(dir, "old.lock.hcl")); err == nil {
		options.PreviousLock = filepath.Join(dir, "old.lock.hcl")
	}
	return parse(t, dir, options, "old/trace.log", "trace.log")
}

// eachTier reads a case with each amount of evidence that users bring.
func eachTier(t *testing.T, dir string) map[string][]parser.Run {
	t.Helper()
	return map[string][]parser.Run{
		"log":     parse(t, dir, parser.Options{}, "plain.log"),
		"console": parse(t, dir, parser.Options{}, "plain.log", "plan.txt"),
		"states":  parse(t, dir, parser.Options{}, "trace.log"),
		"full":    allEvidence(t, dir),
	}
}

// formats returns the report in each format, by file extension.
func formats(t *testing.T, runs []parser.Run, options report.Options) map[string]string {
	t.Helper()
	built, err := report.Build(runs, options)
	if err != nil {
		t.Fatal(err)
	}
	outputs := map[string]string{}
	for extension, write := range map[string]func(io.Writer) error{".txt": built.WriteTable, ".md": built.WriteMarkdown,
		".json": built.WriteJSON} {
		var out strings.Builder
		if err := write(&out); err != nil {
			t.Fatal(err)
		}
		outputs[extension] = out.String()
	}
	return outputs
}

// everyOutput holds each tier's reports, and last those of the full evidence with its values shown.
func everyOutput(t *testing.T, dir string) []map[string]string {
	t.Helper()
	var all []map[string]string
	tiers := eachTier(t, dir)
	for _, runs := range tiers {
		all = append(all, formats(t, runs, report.Options{}))
	}
	return append(all, formats(t, tiers["full"], report.Options{ShowValues: true}))
}

func TestGoldenReports(t *testing.T) {
	for _, name := range []string{"report-core-28593", "upgrade-random", "cascade", "count-shift"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for extension, got := range formats(t, allEvidence(t, fixtures.Unpack(t, name)), report.Options{}) {
				golden := filepath.Join("testdata", name+extension)
				if *update {
					if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				want, err := os.ReadFile(golden)
				if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
					t.Errorf("%s: %v; if this is meant, run `go test ./report -update`\n%s", golden, err, diff)
				}
			}
		})
	}
}

var hclBlock = regexp.MustCompile("(?ms)^```hcl\n(.*?)^```$")

func TestEveryFixtureGivesWellFormedReports(t *testing.T) {
	schema := jsonschema.NewCompiler().MustCompile("../docs/report.schema.json")
	for _, name := range fixtures.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, outputs := range everyOutput(t, fixtures.Unpack(t, name)) {
				instance, err := jsonschema.UnmarshalJSON(strings.NewReader(outputs[".json"]))
				if err == nil {
					err = schema.Validate(instance)
				}
				if err != nil {
					t.Error(err)
				}
				if strings.Contains(outputs[".md"], "--format markdown") {
					t.Error("the bug report tells its reader how to get a bug report")
				}
				checkHCL(t, outputs[".md"])
				checkWidth(t, outputs[".txt"], outputs[".md"])
			}
		})
	}
}

func checkHCL(t *testing.T, markdown string) {
	t.Helper()
	for _, block := range hclBlock.FindAllStringSubmatch(markdown, -1) {
		if _, problems := hclsyntax.ParseConfig([]byte(block[1]), "main.tf", hcl.InitialPos); problems.HasErrors() {
			t.Errorf("%v in:\n%s", problems, block[1])
		}
	}
}

// checkWidth skips HCL, which is never broken. The Markdown tells which lines those are.
func checkWidth(t *testing.T, table, markdown string) {
	t.Helper()
	blocks := strings.Join(hclBlock.FindAllString(markdown, -1), "")
	for line := range strings.Lines(table) {
		if text.Width(line) > 80 && !strings.Contains(blocks, strings.TrimSpace(line)) {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestNoReportOfAFixturePrintsItsSecrets(t *testing.T) {
	for _, name := range fixtures.Names() {
		dir := fixtures.Unpack(t, name)
		for _, outputs := range everyOutput(t, dir) {
			for _, secret := range fixtures.Expected(t, dir).Secrets {
				for extension, output := range outputs {
					if strings.Contains(output, secret) {
						t.Errorf("%s%s prints %q", name, extension, secret)
					}
				}
			}
		}
	}
}

func TestBuildRefusesNoRuns(t *testing.T) {
	if _, err := report.Build(nil, report.Options{}); err == nil {
		t.Error("no runs passed for a plan with no changes")
	}
}
