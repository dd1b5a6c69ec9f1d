package recorder

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/recording"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/parser"
)

func TestEachDeprecationIsRecordedOnceWithItsPlace(t *testing.T) {
	const at = `"range":{"filename":"main.tf","start":{"line":3}}`
	var log strings.Builder
	s := &session{journal: newJournal(&log), policy: redact.Knowing([]string{"hunter2hunter2"})}
	var said diagnostics
	said.read(strings.NewReader(`
{"diagnostic":{"severity":"warning","summary":"Old","detail":"hunter2hunter2 is deprecated.","address":"a.b[0]",`+at+`}}
{"diagnostic":{"severity":"warning","summary":"Old","detail":"hunter2hunter2 is deprecated.","address":"a.b[1]",`+at+`}}
{"diagnostic":{"severity":"warning","summary":"Resource targeting is in effect"}}
{"diagnostic":{"severity":"error","summary":"Deprecated and gone"}}`), s.journal)
	s.recordDeprecations(said.deprecations)
	s.journal.failure("Deprecated and gone")
	if err := s.journal.end(); err != nil {
		t.Fatal(err)
	}
	runs, err := parser.Parse(parser.Options{}, parser.Log{Reader: strings.NewReader(log.String())})
	if err != nil {
		t.Fatal(err)
	}
	detail := s.policy.Known("hunter2hunter2") + " is deprecated."
	want := []recording.Deprecation{{Summary: "Old", Detail: detail, File: "main.tf", Line: 3}}
	if diff := cmp.Diff(want, evidence.Open(evidence.Handle(runs[0])).Deprecations); diff != "" {
		t.Error(diff)
	}
}
