package tracelog

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/internal/recording"
)

const header = "2026-03-01T10:00:00.000Z [ERROR] "

func scanned(t *testing.T, log string) *Scanner {
	t.Helper()
	scanner := NewScanner()
	if err := scanner.Read(strings.NewReader(log), ""); err != nil {
		t.Fatal(err)
	}
	return scanner
}

func records(messages ...string) string {
	return header + strings.Join(messages, "\n"+header) + "\n"
}

func (f lineForm) sampleLine() string {
	switch f.source {
	case launcher:
		return `{"@level":"debug","@message":"` + f.prefix + f.sample + "\n"
	case provider:
		if f.versions == "plugin-testing" {
			return records("sdk.helper_resource: " + f.prefix + f.sample)
		}
		return records("provider.terraform-provider-a_v1.2.3: " + f.prefix + f.sample)
	default:
		return records(f.prefix + f.sample)
	}
}

func same(a, b *Scanner) bool {
	return cmp.Equal(a, b, cmp.Exporter(func(reflect.Type) bool { return true }))
}

var underWay = []string{"Terraform version: 1.9.8", `CLI command args: []string{"plan"}`, "backend/local: starting Plan operation"}

// The parser's tests check what is read, on whole logs. This keeps each row's sample true to its reader.
func TestEachFormReadsItsSample(t *testing.T) {
	graph := records(append(underWay, `ReferenceTransformer: "a.c" references: []`)...)
	recorded := records(ours+recording.Start+": format_version=1") + graph + records(ours+recording.Call+": call=1 rpc=ReadResource")
	applying := graph + records("Starting graph walk: walkApply", "provider: starting plugin: path=a", "Starting apply for a.b")
	inTest := records("sdk.helper_resource: Starting TestCase: test_name=TestAccA") + graph
	graph += records("provider.terraform-provider-a: Detected value change between proposed new state and prior state: " +
		"tf_req_id=2 tf_resource_type=a tf_attribute_path=length")
	for _, f := range lineForms {
		changed := false
		for _, before := range []string{records(underWay[0]), graph, recorded, applying, inTest} {
			// What a recording's first record says shows only in the run that follows it.
			for _, after := range []string{records(underWay[:2]...), records(underWay[1])} {
				changed = changed || !same(scanned(t, before+after), scanned(t, before+f.sampleLine()+after))
			}
		}
		if !changed || f.versions == "" {
			t.Errorf("%q needs its versions, and a sample that tells the scanner something", f.prefix)
		}
	}
}

func TestAProvidersLineNeverPassesForCores(t *testing.T) {
	const action = "writeChange: recorded Delete change for a.b"
	for _, forged := range []string{
		records("provider.terraform-provider-a_v1.2.3: " + action),
		`{"@level":"trace","@message":"` + action + `","@module":"a"}` + "\n",
		records("provider.terraform-provider-a_v1.2.3: response:") + "  | " + records(action),
	} {
		if scanned(t, records(underWay...)+forged).Units[""][0].HasActions() {
			t.Errorf("taken for core's line: %s", forged)
		}
	}
	if !scanned(t, records(append(underWay, action)...)).Units[""][0].HasActions() {
		t.Error("core's own line is not read")
	}
}
