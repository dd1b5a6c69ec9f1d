package calls

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser/internal/tracelog"
)

func TestPlaces(t *testing.T) {
	for logged, want := range map[string][]string{
		"/ci/dumps":      {"logs/dumps", "dumps", "/ci/dumps"},
		`out\dumps`:      {"logs/dumps", "dumps", "logs/out/dumps", "out/dumps"},
		`\\server\dumps`: {"logs/dumps", "dumps"},
	} {
		if got := DumpDirCandidates(logged, "logs"); !slices.EqualFunc(got, want, func(a, b string) bool { return filepath.ToSlash(a) == b }) {
			t.Errorf("%s: got %q", logged, got)
		}
	}
}

func TestRecordedDumpsAreRead(t *testing.T) {
	dumps := DumpDir{Dir: filepath.Join(fixtures.Unpack(t, "report-local-145"), "protocol")}
	paths, _ := filepath.Glob(filepath.Join(dumps.Dir, "*_PlannedState.msgpack"))
	for _, path := range paths {
		name := tracelog.DumpName(filepath.Base(path))
		if state := dumps.Read(name); !dumps.Holds(name) || state.Field("filename").Kind != value.String {
			t.Errorf("%s: got %+v", name, state)
		}
	}
	if len(paths) == 0 {
		t.Error("the case has no planned state")
	}
}

func TestUnusableFilesAreCounted(t *testing.T) {
	dumps := DumpDir{Dir: t.TempDir()}
	for name, data := range map[string]string{
		"whole.json": `{"a":1}`, "torn.json": `{"a":1}}`, "torn.msgpack": "\x01\x02", "claims.msgpack": "\xdd\xff\xff\xff\xff", "large.msgpack": "",
	} {
		if err := os.WriteFile(filepath.Join(dumps.Dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Truncate(filepath.Join(dumps.Dir, "large.msgpack"), value.MaxMsgpackSize+1); err != nil {
		t.Fatal(err)
	}
	for _, name := range []tracelog.DumpName{"whole.json", "torn.json", "torn.msgpack", "claims.msgpack", "large.msgpack", "absent.msgpack", "."} {
		if got := dumps.Read(name); got.Present() != (name == "whole.json") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if dumps.Corrupt != 3 || dumps.TooLarge != 1 || dumps.Missing != 2 {
		t.Errorf("got %+v", dumps)
	}
	dumps.nodes = maxNodes + 1
	if got := dumps.Read("whole.json"); got.Present() || dumps.TooLarge != 2 {
		t.Errorf("past the directory's limit: got %+v", got)
	}
}
