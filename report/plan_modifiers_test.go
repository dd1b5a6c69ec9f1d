package report_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/parser"
	"github.com/tftrace/tftrace/report"
)

// The framework logs the modifiers of every attribute, changed or not.
func TestAPlainLogNamesWhatForcesAReplacement(t *testing.T) {
	runs := parse(t, fixtures.Unpack(t, "replacements"), parser.Options{}, "plain.log")
	var parsed struct {
		Changes []struct {
			Address, Verdict string
			Attributes       []struct {
				Path   string
				Forces bool `json:"forces_replacement"`
			}
		}
	}
	if err := json.Unmarshal([]byte(formats(t, runs, report.Options{})[".json"]), &parsed); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, change := range parsed.Changes {
		for _, attribute := range change.Attributes {
			if attribute.Forces {
				got = append(got, change.Address+" "+attribute.Path+" "+change.Verdict)
			}
		}
	}
	want := []string{
		"local_file.pubkey content unknown", "random_id.edited byte_length unknown", "tls_private_key.cbd ecdsa_curve unknown",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
