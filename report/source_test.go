package report_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// sourceLines returns the line of each change's first causing attribute in the demo's report, beside a configuration.
// No source is line 0.
func sourceLines(t *testing.T, configuration []byte) map[string]int {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	must(os.WriteFile(filepath.Join(dir, "main.tf"), configuration, 0o600))
	log, err := os.ReadFile(fixtures.Dir("demo", "trace.log"))
	must(err)
	runs, err := parser.Parse(parser.Options{Dir: dir, ProtocolDir: fixtures.Dir("demo", "protocol")}, parser.Log{Reader: bytes.NewReader(log)})
	must(err)
	built, err := report.Build(runs, report.Options{})
	must(err)
	var written bytes.Buffer
	must(built.WriteJSON(&written))
	var decoded struct {
		Changes []struct {
			Address    string
			Attributes []struct{ Source struct{ Line int } }
		}
	}
	must(json.Unmarshal(written.Bytes(), &decoded))
	lines := map[string]int{}
	for _, change := range decoded.Changes {
		if len(change.Attributes) > 0 {
			lines[change.Address] = change.Attributes[0].Source.Line
		}
	}
	return lines
}

func TestAttributesHaveASourceOnlyInTheirOwnConfiguration(t *testing.T) {
	own, err := os.ReadFile(fixtures.Dir("scenarios", "demo", "main.tf"))
	if err != nil {
		t.Fatal(err)
	}
	if got := sourceLines(t, own); got["random_password.db"] != 14 || got["random_string.suffix"] != 24 {
		t.Errorf("want the blocks that leave the root unset, got %v", got)
	}
	for _, other := range []string{`resource "random_password" "db" {}`, string(own) + "}"} {
		got, none := sourceLines(t, []byte(other)), map[string]int{}
		for address := range got {
			none[address] = 0
		}
		if diff := cmp.Diff(none, got); diff != "" || len(got) == 0 {
			t.Errorf("beside %q (-want +got):\n%s", other, diff)
		}
	}
}
