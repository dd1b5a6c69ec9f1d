package parser_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/parser"
)

// These tests are of the files beside a log: the saved plan, the state and the configuration.

func resourcesOf(run *evidence.Run) map[address.Instance]*evidence.Resource {
	byAddress := map[address.Instance]*evidence.Resource{}
	for _, resource := range run.Resources {
		byAddress[resource.Address] = resource
	}
	return byAddress
}

func edit(t *testing.T, path string, change func(string) string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(change(read(t, filepath.Dir(path), filepath.Base(path)))), 0o600); err != nil {
		t.Fatal(err)
	}
}

func rename(t *testing.T, dir, from, to string) {
	t.Helper()
	if err := os.Rename(filepath.Join(dir, from), filepath.Join(dir, to)); err != nil {
		t.Fatal(err)
	}
}

func asJSON(v value.Value) string {
	text, _ := v.MarshalJSON()
	return string(text)
}

// sameAsJSON allows for a fraction, which msgpack holds as a string.
func sameAsJSON(t *testing.T, what string, want, got value.Value) {
	t.Helper()
	if !value.Equal(want, got) {
		t.Errorf("%s: want %s, got %s", what, asJSON(want), asJSON(got))
	}
}

func TestASavedPlanHoldsWhatItsJSONDoes(t *testing.T) {
	root := fixtures.Unpack(t, "directory")
	dirs := []string{root, fixtures.Unpack(t, "plan-forms")}
	for _, release := range []string{"terraform-0.13.7", "terraform-1.3.9", "opentofu-1.11.5"} {
		dirs = append(dirs, filepath.Join(root, release))
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			saved, shown := alone(t, dir, "tfplan"), alone(t, dir, "plan.json")
			equal(t, true, saved.Has(evidence.SavedPlan))
			equal(t, shown.Tool, saved.Tool)
			want, got := resourcesOf(shown), resourcesOf(saved)
			equal(t, slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got)))
			for addr, resource := range want {
				own := got[addr]
				equal(t, resource.Action, own.Action)
				equal(t, resource.Reason, own.Reason)
				equal(t, resource.Provider, own.Provider)
				equal(t, resource.Detail.ReplacePaths, own.Detail.ReplacePaths)
				equal(t, false, own.Detail.MarksKnown)
				sameAsJSON(t, string(addr)+" prior", resource.Detail.Prior, own.Detail.Prior)
				sameAsJSON(t, string(addr)+" planned", resource.Detail.Planned, own.Detail.Planned)
				sameAsJSON(t, string(addr)+" stored", resource.Detail.Upgraded, own.Detail.Upgraded)
			}
		})
	}
}

func TestASavedPlanHasItsOwnReferencesAndVersions(t *testing.T) {
	saved := parse(t, t.TempDir(), read(t, fixtures.Unpack(t, "directory"), "tfplan"), parser.Options{})[0]
	equal(t, []address.Config{"quirk_thing.replaced"}, saved.References["quirk_thing.follows_unknown"])
	equal(t, []address.Config{"var.release"}, saved.References["local.tags"])
	equal(t, []address.Config{"each.value", "var.sizes"}, saved.References["module.service.var.size"])
	equal(t, "1.0.0", saved.Providers["example.com/tftrace/quirk"].Version())
	equal(t, true, slices.Contains(saved.Secrets, "CANARY-the-new-phrase"))
}

func TestALogTakesThePlanThatItSaved(t *testing.T) {
	root := fixtures.Unpack(t, "directory")
	for _, release := range []string{".", "terraform-1.3.9", "opentofu-1.11.5"} {
		run := alone(t, filepath.Join(root, release), "saved.log")
		equal(t, []evidence.UsedFile{{Source: evidence.SavedPlan, Name: "tfplan"}}, run.Used)
	}
}

func TestASavedPlanThatIsNotTheLogsLendsNothing(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(log string) string { return strings.ReplaceAll(log, old, with) }
	}
	for name, alter := range map[string]func(dir string){
		"a later plan":    func(dir string) { rename(t, dir, "later.tfplan", "tfplan") },
		"another -var":    func(dir string) { edit(t, dir+"/saved.log", replace(`"-out=`, `"-var=passphrase=x", "-out=`)) },
		"another state":   func(dir string) { edit(t, dir+"/saved.log", replace(`" serial `, `" serial 1`)) },
		"other actions":   func(dir string) { edit(t, dir+"/saved.log", replace("recorded Update", "recorded NoOp")) },
		"another version": func(dir string) { edit(t, dir+"/saved.log", replace("version: 1.15.5", "version: 1.15.4")) },
	} {
		t.Run(name, func(t *testing.T) {
			dir := fixtures.Copy(t, "directory")
			alter(dir)
			run := alone(t, dir, "saved.log")
			equal(t, false, run.Has(evidence.SavedPlan))
			warns(t, run, "tfplan is not used: it does not match the log")
		})
	}
}

func TestEncryptedFilesAreNamed(t *testing.T) {
	dir := filepath.Join(fixtures.Unpack(t, "directory"), "encrypted")
	run := alone(t, dir, "saved.log")
	warns(t, run, "tfplan is not used: it is encrypted")
	warns(t, run, "terraform.tfstate is not used: it is encrypted")
	_, err := tryParse(dir, read(t, dir, "tfplan"), parser.Options{})
	refuses(t, err, "it is encrypted")
}

func TestTheStateIsTheOneThatTheLogRead(t *testing.T) {
	dir := fixtures.Copy(t, "directory")
	run := alone(t, dir, "plain.log")
	equal(t, []evidence.UsedFile{{Source: evidence.StateFile, Name: "terraform.tfstate"}}, run.Used)
	edited := resourcesOf(run)["quirk_thing.edited"]
	equal(t, "5", edited.StoredState().Field("size").Text)
	equal(t, false, edited.Detail.IsExact() || edited.Detail.MarksKnown)

	rename(t, dir, "terraform.tfstate", "terraform.tfstate.backup")
	equal(t, "terraform.tfstate.backup", alone(t, dir, "plain.log").Used[0].Name)

	state := read(t, dir, "terraform.tfstate.backup")
	for _, member := range []string{`"serial": `, `"lineage": "`} {
		edit(t, dir+"/terraform.tfstate.backup", func(string) string { return strings.Replace(state, member, member+"1", 1) })
		run = alone(t, dir, "plain.log")
		equal(t, false, run.Has(evidence.StateFile) || run.Has(evidence.Configuration))
		warns(t, run, "it is not the one that the log read")
	}
}

func TestOnlyRegularFilesWithinTheLimitAreOpened(t *testing.T) {
	dir := fixtures.Copy(t, "directory")
	for _, name := range []string{"tfplan", "terraform.tfstate"} {
		if err := os.Truncate(filepath.Join(dir, name), 129<<20); err != nil {
			t.Fatal(err)
		}
	}
	run := alone(t, dir, "saved.log")
	warns(t, run, "tfplan is not used: it is larger than the limit of 128 MiB")
	warns(t, run, "terraform.tfstate is not used: it is larger than the limit of 128 MiB")

	for _, name := range []string{"tfplan", "terraform.tfstate"} {
		rename(t, dir, name, name+".gone")
		if err := os.Mkdir(filepath.Join(dir, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, 0, len(alone(t, dir, "saved.log").Warnings))
}

func TestAnotherConfigurationIsNotEvaluated(t *testing.T) {
	dir := fixtures.Copy(t, "directory")
	edit(t, dir+"/main.tf", func(string) string { return `resource "quirk_thing" "edited" { size = 99 }` })
	run := alone(t, dir, "plain.log")
	equal(t, []bool{true, false}, []bool{run.Has(evidence.StateFile), run.Has(evidence.Configuration)})
}

func TestTheConfigurationIsEvaluatedAsTerraformDid(t *testing.T) {
	dir := fixtures.Unpack(t, "directory")
	evaluated, planned := resourcesOf(alone(t, dir, "plain.log")), resourcesOf(alone(t, dir, "plan.json"))
	written := func(addr address.Instance) value.Value { return evaluated[addr].Detail.Directory.Written }

	input := written("terraform_data.functions").Field("input")
	want := planned["terraform_data.functions"].Detail.Planned.Field("input")
	equal(t, want.Keys(), input.Keys())
	for _, key := range want.Keys() {
		if key != "not_evaluated" {
			sameAsJSON(t, key, want.Field(key), input.Field(key))
		}
	}
	equal(t, []value.Value{{}, {}}, input.Field("not_evaluated").Items())

	equal(t, `{"members":["beta","alpha"],"mount":[{"path":"/alpha"},{"path":"/beta"}],"name":"edited","size":10,"value":7}`,
		asJSON(written("quirk_thing.edited")))
	equal(t, `{"name":"abc-0","size":4}`, asJSON(written(`module.service["a \"b\" $${c}"].quirk_thing.this[0]`)))
	equal(t, value.Unknown, written("quirk_thing.follows_unknown").Field("value").Kind)
	equal(t, "in zone-2", written("quirk_thing.follows_value").Field("value").Text)
	equal(t, true, value.NewPathSet(evaluated["quirk_thing.hidden"].Detail.Marks()).Overlaps(value.Attr("value")))

	// One came from the environment and not from its default, and the other is ignored.
	drifts := written("quirk_thing.drifts")
	equal(t, []bool{false, false, true}, []bool{
		drifts.Field("size").Present(), drifts.Field("tags").Field("Release").Present(),
		drifts.Field("tags").Field("Team").Present(),
	})
}

func TestTheRedactedPlanJSONIsReadAndProvesNothingOfASecret(t *testing.T) {
	dir := fixtures.Unpack(t, "directory")
	redacted := strings.Replace(read(t, dir, "plan.json"), `"format_version"`, `"plan_format_version"`, 1)
	got := resourcesOf(parse(t, dir, redacted, parser.Options{})[0])
	equal(t, []bool{true, false}, []bool{got["quirk_setting.noise"].Detail.IsExact(), got["quirk_thing.hidden"].Detail.IsExact()})
}

func TestAPlanInTheOldLayoutIsRefusedByName(t *testing.T) {
	for _, change := range []string{
		"  + a_b.c\n      id:   <computed>\n", "  - module.m.a_b.c[1]\n",
		"-/+ a_b.c (new resource required)\n      id: \"1\" => <computed> (forces new resource)\n",
	} {
		text := "Terraform will perform the following actions:\n\n" + change + "\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n"
		_, err := tryParse(t.TempDir(), text, parser.Options{})
		refuses(t, err, "0.11")
	}
}
