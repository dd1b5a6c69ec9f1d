package framing

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
)

// A logFormat writes one read of a pipe as Terragrunt does.
type logFormat func(unit, label, read string) string

var rewritten = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}\S*\s*\[([A-Z]+)\]\s*(.+\S)$`)

func withReset(text string) string {
	if strings.Contains(text, "\x1b[") {
		return text + "\x1b[0m"
	}
	return text
}

func textFormat(layout string, formatLevel func(string) string) logFormat {
	return func(unit, label, read string) string {
		var out strings.Builder
		for line := range strings.SplitSeq(read, "\n") {
			level := label
			if record := rewritten.FindStringSubmatch(line); record != nil {
				level, line = record[1], "TF_LOG: "+record[2]
			}
			if line != "" {
				fmt.Fprintf(&out, layout, formatLevel(level), unit, withReset(line))
			}
		}
		return out.String()
	}
}

func jsonFormat(unit, label, read string) string {
	message, _ := json.Marshal(withReset(read))
	return fmt.Sprintf(`{"time":"now", "level":%q, "working-dir":%q, "tf-path":"terraform", "msg":%s}`+"\n", label, unit, message)
}

var logFormats = map[string]logFormat{
	"pretty":    textFormat("12:00:00.123 %-6s [%s] terraform: %s\n", strings.ToUpper),
	"key-value": textFormat("time=now level=%s prefix=%s tf-path=terraform msg=%s\n", strings.ToLower),
	"json":      jsonFormat,
}

// textsOf returns what the lines of the unit app say.
func textsOf(t *testing.T, log string) (texts []string) {
	for _, line := range mustScan(t, []byte(log)) {
		if text := strings.TrimSpace(line.Text); line.Unit == "app" && text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// checkCuts cuts each line that the pattern matches at a random byte, with another unit's line between the parts.
func checkCuts(t *testing.T, label, output string, within *regexp.Regexp) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range []string{"pretty", "key-value", "json"} {
		write := logFormats[name]
		want := textsOf(t, write("app", label, output))
		for range 5 {
			var log strings.Builder
			from := 0
			for _, span := range within.FindAllStringIndex(output, -1) {
				cut := span[0] + 1 + random.IntN(span[1]-span[0])
				log.WriteString(write("app", label, output[from:cut]) + write("db", label, "other\n"))
				from = cut
			}
			log.WriteString(write("app", label, output[from:]))
			if diff := cmp.Diff(want, textsOf(t, log.String())); diff != "" || from == 0 {
				t.Fatalf("%s (-want +got):\n%s", name, diff)
			}
		}
	}
}

func TestARecordThatTerragruntCutsIsRejoined(t *testing.T) {
	var records []string
	for line := range strings.Lines(string(logForm(t, "trace.log"))) {
		if strings.Contains(line, "[TRACE] vertex") || strings.Contains(line, "[TRACE] writeChange") {
			records = append(records, line)
		}
	}
	checkCuts(t, "stderr", strings.Join(records, ""), regexp.MustCompile(`(?m)^.* writeChange: .*$`))
}

func TestAPlanThatTerragruntCutsIsRejoined(t *testing.T) {
	plan, err := os.ReadFile(filepath.Join(fixtures.Unpack(t, "plan-texts"), "terraform-1.15.5.colour"))
	if err != nil {
		t.Fatal(err)
	}
	checkCuts(t, "stdout", string(plan), regexp.MustCompile(`(?m)(# \w+\.\w.* be .*|resource ".*|= \d+ .*|\d+ to add.*)$`))
}

func TestACutWithinIndentationIsToldFromAnEmptyLineOfAString(t *testing.T) {
	const start = "Terraform will perform the following actions:\n      ~ a = <<-EOT\n"
	write := logFormats["pretty"]
	for reads, want := range map[[2]string]string{
		{"      ", "      text\n"}:               "            text",
		{"            \n", "          - text\n"}: "          - text",
	} {
		lines := mustScan(t, []byte(write("app", "stdout", start+reads[0])+write("app", "stdout", reads[1])))
		if got := lines[len(lines)-1].Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheLaterLinesOfARecordAreNotJoinedToIt(t *testing.T) {
	const stamp = "2031-03-01T12:00:00.123Z "
	for _, output := range []string{
		stamp + "[TRACE] with new graph:\nroot - node\nother - node\n",
		stamp + "[TRACE] a\n" + stamp + "[WARN]  Provider produced a value.\n    The problems:\n      - .a: was\n      - .b: was\n",
		stamp + "[TRACE] a\n" + stamp + "[ERROR] summary\ndetail\n",
		// At the default level Terragrunt has dropped the record that these lines belong to.
		stamp + "[INFO]  starting Plan operation\nroot - node\n",
	} {
		if got := textsOf(t, logFormats["pretty"]("app", "stderr", output)); len(got) != strings.Count(output, "\n") {
			t.Errorf("%q gives %q", output, got)
		}
	}
}

func TestRecordsThatAreWrittenIntoEachOther(t *testing.T) {
	outer, inner := jsonFormat("app", "stderr", "one\ntwo\n"), jsonFormat("db", "stdout", "three\n")
	cut := strings.Index(outer, "two")
	if got := textsOf(t, outer[:cut]+inner+inner+outer[cut:]); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %q", got)
	}
	long := jsonFormat("db", "stdout", strings.Repeat("x", atomicWrite))
	for _, log := range []string{outer[:cut] + inner, outer[:cut] + long[:len(long)-10] + outer[cut:] + long[len(long)-10:]} {
		lost := false
		_ = Scan(bytes.NewReader([]byte(log)), func(line *Line) { lost = lost || line.Lost })
		if got := textsOf(t, log); !lost || len(got) > 0 {
			t.Errorf("lost is %v, with %q", lost, got)
		}
	}
}
