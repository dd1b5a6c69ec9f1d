package parser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
)

// The plan JSON has each address's values for certain, so it checks what the dump files alone gave.
func TestNoAddressGetsItsSiblingsValues(t *testing.T) {
	matched := 0
	for _, name := range fixtures.Names() {
		dir := fixtures.Unpack(t, name)
		truth := map[evidence.Key]*evidence.Detail{}
		for _, r := range parse(t, dir, read(t, dir, "plain.log"), parser.Options{Plan: filepath.Join(dir, "plan.json")})[0].Resources {
			truth[r.Key()] = r.Detail
		}
		for _, r := range parse(t, dir, read(t, dir, "trace.log"), parser.Options{})[0].Resources {
			if r.Detail == nil || !r.Action.Compares() || !r.Detail.Prior.Present() {
				continue
			}
			matched++
			for i, attribute := range r.Detail.Prior.Keys() {
				got, want := r.Detail.Prior.Items()[i], truth[r.Key()].Prior.Field(attribute)
				if got.Scalar() && got.Text != want.Text {
					t.Errorf("%s: %s has %s = %q, and the plan %q", name, r.Address, attribute, got.Text, want.Text)
				}
			}
		}
	}
	if matched < 100 {
		t.Errorf("only %d changes got their prior state", matched)
	}
}

func TestDumpFilesGiveEachStage(t *testing.T) {
	dir := fixtures.Unpack(t, "report-vault-1524")
	var got []string
	for _, r := range parse(t, dir, read(t, dir, "trace.log"), parser.Options{})[0].Resources {
		if d := r.Detail; r.Action.Changes() {
			for _, state := range []value.Value{d.Upgraded, d.Prior, d.Config, d.Proposed, d.Planned} {
				got = append(got, state.Field("max_ttl").Text)
			}
		}
	}
	equal(t, []string{"86400", "86400", "24h", "24h", "24h"}, got)
}

func TestLostDumpFilesAreWarnedOf(t *testing.T) {
	dir := fixtures.Copy(t, "report-vault-1524")
	log := read(t, dir, "trace.log")
	planned, _ := filepath.Glob(filepath.Join(dir, "protocol", "*_PlanResourceChange_Response_PlannedState.msgpack"))
	for _, path := range planned {
		if err := os.WriteFile(path, []byte(read(t, "", path)+"rest of a longer value"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	warns(t, parse(t, dir, log, parser.Options{})[0], "overwritten or corrupt")

	if err := os.RemoveAll(filepath.Join(dir, "protocol")); err != nil {
		t.Fatal(err)
	}
	runs := parse(t, dir, log, parser.Options{})
	equal(t, []string{"update vault_pki_secret_backend_role.web 5.9.0"}, changes(runs))
	warns(t, runs[0], "--protocol-dir")
}

func TestLockFiles(t *testing.T) {
	dir := fixtures.Unpack(t, "upgrade-random")
	log, old := read(t, dir, "plain.log"), filepath.Join(dir, "old.lock.hcl")
	versions := func(run *evidence.Run) [3]string {
		provider := run.Providers["registry.terraform.io/hashicorp/random"]
		return [3]string{provider.Previous, provider.Ran, provider.Locked}
	}
	run := parse(t, dir, log, parser.Options{PreviousLock: old})[0]
	equal(t, [3]string{"3.1.0", "3.4.2", "3.4.2"}, versions(run))
	warns(t, run, "")

	warns(t, parse(t, dir, log, parser.Options{Lock: old})[0], "3.4.2 ran, but the lock file has 3.1.0")
	warns(t, parse(t, dir, log, parser.Options{Lock: write(t, "")})[0], "no entry for hashicorp/random")
	warns(t, parse(t, t.TempDir(), log, parser.Options{})[0], "No .terraform.lock.hcl")

	_, err := tryParse(dir, log, parser.Options{Lock: write(t, `provider "a/b" {`)})
	refuses(t, err, "is no valid lock file")
}

func TestThePlanJSONMustBeTheLogs(t *testing.T) {
	dir := fixtures.Unpack(t, "log-forms")
	plan := read(t, dir, "plan.json")

	wrapped := write(t, "[command]/opt/terraform-bin show -json tfplan\n"+plan+"\n::debug::exitcode: 0\n")
	equal(t, true, parse(t, dir, read(t, dir, "trace.log"), parser.Options{Plan: wrapped})[0].Has(evidence.PlanJSON))

	for log, cause := range map[string]string{"forget.log": "its action for quirk_thing.dropped is delete", "moved-import.log": "it would create quirk_thing.added"} {
		_, err := tryParse(dir, read(t, dir, log), parser.Options{Plan: write(t, plan)})
		refuses(t, err, cause)
	}
	_, err := tryParse(dir, read(t, dir, "trace.log"), parser.Options{Plan: write(t, plan[:len(plan)/2])})
	refuses(t, err, "cut off")
}

// Else the JSON of an earlier, harmless plan would vouch for an edit made since.
func TestAPlanJSONWithTheSameActionsAndOtherValuesIsRefused(t *testing.T) {
	dir := fixtures.Unpack(t, "report-vault-1524")
	stale := write(t, strings.ReplaceAll(read(t, dir, "plan.json"), `"24h"`, `"1440m"`))
	_, err := tryParse(dir, read(t, dir, "trace.log"), parser.Options{Plan: stale})
	refuses(t, err, "its values for vault_pki_secret_backend_role.web are not those in the dump files")
}

func TestANewerRecordingIsRefusedByName(t *testing.T) {
	dir := fixtures.Unpack(t, "recording-v1")
	_, err := tryParse(dir, strings.Replace(read(t, dir, "after.log"), "format_version=1", "format_version=99", 1), parser.Options{})
	refuses(t, err, "format version 99")
}
