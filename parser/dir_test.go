package parser_test

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/parser"
)

func TestDirStandsInForTheWorkingDirectory(t *testing.T) {
	dir := fixtures.Unpack(t, "upgrade-random")
	log := read(t, dir, "trace.log")
	for name, test := range map[string]struct {
		options parser.Options
		want    []evidence.Source
	}{
		"found": {parser.Options{}, []evidence.Source{evidence.LockFile, evidence.ProtocolData}},
		"named": {
			parser.Options{Plan: "plan.json", Lock: ".terraform.lock.hcl", PreviousLock: "old.lock.hcl", ProtocolDir: "protocol"},
			[]evidence.Source{evidence.PlanJSON, evidence.LockFile, evidence.PreviousLock, evidence.ProtocolData},
		},
	} {
		test.options.Dir = dir
		runs, err := parser.Parse(test.options, parser.Log{Reader: strings.NewReader(log)})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for _, source := range test.want {
			if !evidence.Open(evidence.Handle(runs[0])).Has(source) {
				t.Errorf("%s: the run lacks its %s", name, source)
			}
		}
	}
}

func TestDirHidesTheWorkingDirectory(t *testing.T) {
	dir := fixtures.Unpack(t, "upgrade-random")
	t.Chdir(dir)
	for elsewhere, found := range map[string]bool{"": true, t.TempDir(): false} {
		runs, err := parser.Parse(parser.Options{Dir: elsewhere}, parser.Log{Reader: strings.NewReader(read(t, dir, "trace.log"))})
		if err != nil {
			t.Fatal(err)
		}
		run := evidence.Open(evidence.Handle(runs[0]))
		equal(t, []bool{found, found}, []bool{run.Has(evidence.LockFile), run.Has(evidence.ProtocolData)})
	}
}
