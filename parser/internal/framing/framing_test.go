package framing

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/tftrace/tftrace/fixtures"
)

// seen is what a Line tells, kept past the call.
type seen struct {
	Level Level
	Unit  string
	Text  string
	Time  Millis
}

func scan(log []byte) (lines []seen, err error) {
	err = Scan(bytes.NewReader(log), func(line *Line) {
		text := line.Message()
		if line.Level == Console {
			text = string(line.Unprefixed())
		}
		lines = append(lines, seen{line.Level, line.Unit, text, line.Time()})
	})
	return lines, err
}

func mustScan(t *testing.T, log []byte) []seen {
	t.Helper()
	lines, err := scan(log)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func logForm(t testing.TB, name string) []byte {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(fixtures.Unpack(t, "log-forms"), name))
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func zipped(log []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(log)
	writer.Close()
	return out.Bytes()
}

func utf16(order unicode.Endianness) func([]byte) []byte {
	return func(log []byte) []byte {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(log)
		return encoded
	}
}

// eachLine rewrites every line with a format that takes its number and its text.
func eachLine(format string) func([]byte) []byte {
	return func(log []byte) (out []byte) {
		for i, line := range bytes.Split(bytes.TrimSuffix(log, []byte("\n")), []byte("\n")) {
			out = fmt.Appendf(out, format+"\n", i, line)
		}
		return out
	}
}

var wrappings = map[string]func([]byte) []byte{
	"CRLF":            eachLine("%[2]s\r"),
	"byte-order mark": func(log []byte) []byte { return append([]byte("\ufeff"), log...) },
	"no final LF":     func(log []byte) []byte { return bytes.TrimSuffix(log, []byte("\n")) },
	"UTF-16LE":        utf16(unicode.LittleEndian),
	"UTF-16BE":        utf16(unicode.BigEndian),
	"gzip":            zipped,
	"gzipped UTF-16":  func(log []byte) []byte { return zipped(utf16(unicode.LittleEndian)(log)) },
	"colour":          eachLine("\x1b[0m\x1b[1;31m%[2]s\x1b[0m"),
	"colour after":    eachLine("%[2]s\x1b[K"),
	"caret colour":    eachLine("^[[0m%[2]s^[[0m"),
	"time":            eachLine("2031-03-01T00:00:00.%07dZ %s"),
	"job, step, time": eachLine("plan\tRun terraform plan\t2031-03-01T00:00:00.%07dZ %s"),
	"stream number":   eachLine("2031-03-01T00:00:00.%06dZ 01E %s"),
	"bracketed time":  eachLine("[2031-03-01T00:00:%d.123Z] %s"),
	"clock":           eachLine("12:00:00.%03d %s"),
	"service":         eachLine("\x1b[36mterraform-1  |\x1b[0m %[2]s"),
	"line number":     eachLine("%d:%s"),
	"padded number":   eachLine("%6d\t%s"),
	"indentation":     eachLine("    %[2]s"),
	"quotation":       eachLine("> %[2]s"),
}

func TestWrappingChangesNothing(t *testing.T) {
	for _, name := range []string{"debug-console.log", "json.log", "terraform-0.13.7.log", "terragrunt-key-value.log", "terragrunt-json.log"} {
		log := append(bytes.TrimRight(logForm(t, name), "\n"), '\n')
		want := mustScan(t, log)
		for wrapping, wrap := range wrappings {
			got := mustScan(t, wrap(log))
			for i := range want {
				// Terragrunt's own lines keep the prefix, which nothing reads.
				own := want[i].Level == Console && want[i].Unit == "" && strings.HasPrefix(name, "terragrunt")
				if len(got) != len(want) || (got[i] != want[i] && !own) {
					diff := cmp.Diff(want[i], got[min(i, len(got)-1)])
					t.Errorf("%s with %s: %d lines for %d; line %d:\n%s", name, wrapping, len(got), len(want), i+1, diff)
					break
				}
			}
		}
	}
}

func TestHeaders(t *testing.T) {
	const noon = 1930132800123 // 2031-03-01T12:00:00.123Z
	for text, want := range map[string]seen{
		"2031-03-01T12:00:00.123Z [INFO]  a":                                       {Info, "", "a", noon},
		"2031-03-01T21:00:00.123+0900 [TRACE] a":                                   {Trace, "", "a", noon},
		"2031-03-01T08:30:00.123-03:30 [ERROR] a":                                  {Error, "", "a", noon},
		"2031/03/01 12:00:00 [WARN] a":                                             {Warn, "", "a", 0},
		"2031-03-01T12:00:00.123Z [INFO]  provider.x: 2031/03/01 12:00:00 [TRACE]": {Info, "", "provider.x: 2031/03/01 12:00:00 [TRACE]", noon},
		"2031/03/01 12:00:00 [INFO] 2031-03-01T12:00:00.123Z [TRACE] a":            {Trace, "", "a", noon},
		"Refreshing...2031-03-01T12:00:00.123Z [DEBUG] a":                          {Debug, "", "a", noon},
		"12:00:00.123 TRACE  [./app] terraform: TF_LOG: a":                         {Trace, "app", "a", 0},
		"12:00:00.123 STDOUT [app] tofu:   # a":                                    {Console, "app", "  # a", 0},
		"time=now level=trace tf-path=terraform msg=TF_LOG: a":                     {Trace, "", "a", 0},
		"[WARN] a":                            {Console, "", "[WARN] a", 0},
		"2031-03-01T12:00:00.123Z [INFORM] a": {Console, "", "2031-03-01T12:00:00.123Z [INFORM] a", 0},
		`{"@level":"warn","@message":"a\nb","@timestamp":"2031-03-01T12:00:00.123456Z"}`: {Warn, "", "a\nb", noon},
	} {
		if diff := cmp.Diff([]seen{want}, mustScan(t, []byte(text))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", text, diff)
		}
	}
}

func TestAHeaderWithinAValueIsNoRecord(t *testing.T) {
	const record = "2031-03-01T12:00:00.123Z [TRACE] a\n"
	log := []byte(record + "  | " + record + "          + " + record + "  | 12:00:00.123 TRACE  terraform: TF_LOG: a\n")
	for name, wrap := range wrappings {
		for _, line := range mustScan(t, wrap(log))[1:] {
			if line.Level != Console {
				t.Errorf("with %s: %+v", name, line)
			}
		}
	}
}

func TestTerragruntUnitsAreToldApart(t *testing.T) {
	for _, name := range []string{"terragrunt-key-value.log", "terragrunt-json.log"} {
		updates := map[string]int{}
		for _, line := range mustScan(t, logForm(t, name)) {
			if line.Level == Trace && strings.HasPrefix(line.Text, "writeChange: recorded Update") {
				updates[filepath.Base(line.Unit)]++
			}
		}
		if diff := cmp.Diff(map[string]int{"app": 2, "db": 1}, updates); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestLongLinesComeWhole(t *testing.T) {
	for _, length := range []int{bufferSize - 1, bufferSize, bufferSize + 1, 5 << 20} {
		long := strings.Repeat("x", length)
		if got := mustScan(t, []byte(long+"\nshort\n"+long)); len(got) != 3 || got[0].Text != long || got[1].Text != "short" || got[2].Text != long {
			t.Errorf("length %d gave %d lines", length, len(got))
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestAnEndlessLineIsRefused(t *testing.T) {
	if err := Scan(endless{}, func(*Line) { t.Error("got a line") }); !errors.Is(err, ErrLongLine) {
		t.Errorf("got %v", err)
	}
}

func TestACutGzipGivesItsLines(t *testing.T) {
	whole := zipped(logForm(t, "trace.log"))
	if lines, err := scan(whole[:len(whole)/2]); !errors.Is(err, io.ErrUnexpectedEOF) || len(lines) < 100 {
		t.Errorf("got %d lines and %v", len(lines), err)
	}
}

func FuzzScan(f *testing.F) {
	for _, name := range []string{"trace.log", "json.log", "terraform-0.13.7.log", "terragrunt-key-value.log", "terragrunt-json.log"} {
		lines := bytes.SplitAfter(logForm(f, name), []byte("\n"))
		sample := bytes.Join(lines[len(lines)/2:][:2], nil)
		f.Add(sample)
		f.Add(wrappings["service"](sample))
	}
	f.Add([]byte("12:00:00.123 TRACE  [app] terraform: TF_LOG: a tf_rpc=\"b c\"\n"))
	f.Add([]byte("12:00:00.123 TRACE  [app] terraform: TF_LOG: a\n12:00:00.123 STDERR [app] terraform: b\n"))
	f.Add([]byte(`{"time":"", "tf-path":"", "msg":"a` + jsonFormat("db", "stdout", "b\nc") + `d"}`))
	f.Fuzz(func(t *testing.T, log []byte) {
		_ = Scan(bytes.NewReader(log), func(line *Line) {
			_, _, _, _ = line.Message(), line.Field("tf_rpc"), line.Time(), line.Unprefixed()
			if bytes.Contains(line.Head, []byte("\n")) || line.Level > Trace {
				t.Errorf("got %+v", line)
			}
		})
	})
}
