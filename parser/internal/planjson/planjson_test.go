package planjson

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func recorded(t *testing.T, name, file string) map[string]*evidence.Resource {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(fixtures.Unpack(t, name), file))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	resources := map[string]*evidence.Resource{}
	for _, resource := range plan.Resources {
		resources[string(resource.Address)] = resource
	}
	return resources
}

func TestEveryCaseHasItsExpectedChanges(t *testing.T) {
	for _, name := range fixtures.Names() {
		resources := recorded(t, name, "plan.json")
		for _, want := range fixtures.Expected(t, fixtures.Unpack(t, name)).Changes {
			got := resources[want.Address]
			if got == nil || string(got.Action) != want.Action || string(got.Provider) != want.Provider {
				t.Fatalf("%s: %s is %+v", name, want.Address, got)
			}
			var differing []string
			for _, d := range value.Diff(got.Detail.Prior, got.Detail.Planned) {
				differing = append(differing, d.Path.Top())
			}
			if differing = slices.Compact(differing); got.Action.Compares() && !slices.Equal(differing, want.Attributes) {
				t.Errorf("%s: %s differs in %v, want %v", name, want.Address, differing, want.Attributes)
			}
			delete(resources, want.Address)
		}
		for addr, resource := range resources {
			if resource.Action != evidence.NoOp {
				t.Errorf("%s: %s is a change", name, addr)
			}
		}
	}
}

func TestDetails(t *testing.T) {
	resources := recorded(t, "plan-texts", "terraform-1.15.5.json")
	collections, replaced := resources["quirk6_thing.collections"].Detail, resources["quirk_thing.replaced"]
	got := fmt.Sprintln(collections.Prior.Field("size").Text,
		collections.Planned.Field("items").Items()[4].Kind == value.Unknown,
		collections.Planned.Field("tags").Field("later").Kind == value.Unknown, collections.PlannedMarks,
		collections.Arguments["items"], replaced.CreateFirst, replaced.Detail.ReplacePaths)
	if want := "9007199254740993 true true [login[\"phrase\"] secret] [local.e local.pending] true [zone]\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestDriftGivesTheStoredValue(t *testing.T) {
	resources := recorded(t, "quirk-lookalikes", "plan.json")
	detail := resources["quirk_verbatim_setting.case_changed"].Detail
	if stored, prior := detail.Upgraded.Field("script"), detail.Prior.Field("script"); stored.Text != "/srv/data" || prior.Text != "/srv/Data" {
		t.Errorf("stored %+v, prior %+v", stored, prior)
	}
}

func TestSecretsAndReferences(t *testing.T) {
	plan, err := Parse([]byte(`{"format_version":"1.2","variables":{"a":{"value":{"k":["one"]}},"b":{"value":"plain"}},
		"output_changes":{"o":{"before":"two","before_sensitive":true,"after":"plain","after_sensitive":false}},
		"resource_changes":[{"address":"module.m[0].t.r[\"k\"]","change":{"actions":["update"]}}],
		"configuration":{"root_module":{"variables":{"a":{"sensitive":true},"b":{}},"module_calls":{"m":{"module":{"resources":[{"address":"t.r","expressions":{
			"rule":[{"port":{"references":["data.t.d[0].port","module.n[1].out.x","t.s[\"a.b\"].id"]}}],
			"references":{"constant_value":{"references":["t.no"]}}}}]}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(plan.Secrets, plan.Resources[0].Detail.Arguments)
	if diff := cmp.Diff("[one two] map[references:[] rule:[module.m.data.t.d module.m.module.n.output.out module.m.t.s]]", got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestRefusalsGiveTheCauseAndNoValue(t *testing.T) {
	const ui = `{"@module":"terraform.ui","@message":"hunter2"}` + "\n"
	for text, cause := range map[string]string{
		"PK\x03\x04hunter2": "saved plan", ui + ui: "plan -json", `{"a":"hunter2`: "not one whole JSON", "": "not one whole JSON", `["hunter2"]`: "no plan",
		`{"format_version":"1.0","values":{"a":"hunter2"}}`: "no plan", strings.Repeat(",", maxCommas+1): "limit",
		`{"resource_changes":[` + strings.Repeat("{},", maxResources) + `{}]}`: "limit of 200000 resources",
		`{"format_version":"2.0","planned_values":{}}`:                         "newer",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40s: got %v, want %s", text, err, cause)
		}
	}
}
