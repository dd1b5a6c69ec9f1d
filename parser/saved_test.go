package parser_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

func eachLine(change func(number int, line string) string) func(string) string {
	return func(log string) string {
		var changed strings.Builder
		for number, line := range strings.Split(strings.TrimSuffix(log, "\n"), "\n") {
			changed.WriteString(change(number, line) + "\n")
		}
		return changed.String()
	}
}

// prefixed puts the line's number where the prefix has a %d, as a clock would change.
func prefixed(prefix string) func(string) string {
	return eachLine(func(number int, line string) string {
		return strings.ReplaceAll(prefix, "%d", fmt.Sprintf("%03d", number%1000)) + line
	})
}

var (
	utc          = regexp.MustCompile(`T(\d\d:\d\d:\d\d\.\d\d\d)Z`)
	loggedPath   = regexp.MustCompile(`(path|tf_proto_data_file)=\S+`)
	providerFile = regexp.MustCompile(`(terraform-provider-\w+_v[\d.]+(_x\d)?)`)
)

var waysOfSaving = map[string]func(string) string{
	"CRLF":               eachLine(func(_ int, line string) string { return line + "\r" }),
	"CRLF on some lines": eachLine(func(number int, line string) string { return line + strings.Repeat("\r", number%2) }),
	"byte-order mark":    func(log string) string { return "\ufeff" + log },
	"UTF-16": func(log string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
		return encoded
	},
	"gzip": func(log string) string {
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write([]byte(log))
		writer.Close()
		return packed.String()
	},
	"colour":     eachLine(func(_ int, line string) string { return "\x1b[31m" + line + "\x1b[0m" }),
	"time zone":  func(log string) string { return utc.ReplaceAllString(log, "T$1-0330") },
	"code fence": func(log string) string { return "Here is my log:\n\n```text\n" + log + "```\nThanks!\n" },
	"Windows": func(log string) string {
		return loggedPath.ReplaceAllStringFunc(providerFile.ReplaceAllString(log, "$1.exe"), strings.NewReplacer("/", `\`).Replace)
	},
	"a line of megabytes": func(log string) string { return strings.Replace(log, "\n", "\n"+strings.Repeat("x", 5<<20)+"\n", 1) },
	"GitHub Actions":      prefixed("2026-03-01T10:00:00.%d4567Z "),
	"gh run view":         prefixed("plan\tRun terraform plan\t2026-03-01T10:00:00.%d4567Z "),
	"GitLab":              prefixed("2026-03-01T10:00:00.%d456Z 01E "),
	"Jenkins":             prefixed("[2026-03-01T10:00:00.%dZ] "),
	"docker compose":      prefixed("terraform-1  | "),
}

func TestAnyWayOfSavingGivesTheSameReport(t *testing.T) {
	dir := fixtures.Unpack(t, "cascade")
	asJSON := func(t *testing.T, log string) string {
		runs, err := tryParse(dir, log, parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		built, err := report.Build(runs, report.Options{ShowValues: true})
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := built.WriteJSON(&out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	for source, log := range map[string]string{"protocol-data": read(t, dir, "trace.log"), "plan-text": read(t, dir, "plain.log", "plan.txt")} {
		clean := asJSON(t, log)
		if !strings.Contains(clean, `"`+source+`"`) {
			t.Fatalf("the clean report lacks %s", source)
		}
		for name, save := range waysOfSaving {
			t.Run(source+"/"+name, func(t *testing.T) {
				t.Parallel()
				equal(t, clean, asJSON(t, save(log)))
			})
		}
	}
}

// FuzzParse splices into a real log, so that the lines reach a run that is under way.
func FuzzParse(f *testing.F) {
	dir := fixtures.Unpack(f, "log-forms")
	lines := strings.SplitAfter(read(f, dir, "failing.log"), "\n")
	for at := 0; at < len(lines); at += 25 {
		f.Add(uint(at), strings.Join(lines[at:min(at+3, len(lines))], ""))
	}
	f.Fuzz(func(t *testing.T, at uint, spliced string) {
		at %= uint(len(lines))
		runs, err := tryParse(dir, strings.Join(lines[:at], "")+spliced+strings.Join(lines[at:], ""), parser.Options{})
		if err != nil {
			return
		}
		built, err := report.Build(runs, report.Options{})
		var table strings.Builder
		if err != nil || built.WriteTable(&table) != nil || strings.Contains(table.String(), "\x1b") {
			t.Errorf("error %v, report %q", err, table.String())
		}
	})
}
