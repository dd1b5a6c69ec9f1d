package recorder

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTrimPlanKeepsStructureAndDropsLiterals(t *testing.T) {
	got, err := trimPlan(`{"format_version":"1.2",
		"variables":{"plain":{"value":"leaked"},"token":{"value":"t0ken"},"tags":{"value":{"a":"leaked","b":"unused"}}},
		"prior_state":{"values":{"x":"state"}},
		"output_changes":{"open":{"after":"leaked"},"closed":{"before":"gone","after":"leaked","after_sensitive":true}},
		"resource_changes":[{"change":{"after":{"tags_all":"is-leaked","n":1.10}}}],
		"configuration":{
			"provider_config":{"source":{"expressions":{"token":{"constant_value":"t0ken"}}}},
			"root_module":{
				"resources":[{"expressions":{"source":{"references":["var.a"]},"rule":[{"default":{"constant_value":"wo"}}]}}],
				"module_calls":{"default":{"source":"https://user:pw@example.com/m"}},
				"variables":{"plain":{"default":"d"},"token":{"sensitive":true},"tags":{"sensitive":true}}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	want := strings.Join(strings.Fields(`{"format_version":"1.2",
		"variables":{"tags":{"value":["leaked"]}},
		"output_changes":{"closed":{"after_sensitive":true,"after":["leaked"]}},
		"resource_changes":[{"change":{"after":{"tags_all":"is-leaked","n":1.10}}}],
		"configuration":{
			"provider_config":{"source":{"expressions":{"token":{}}}},
			"root_module":{
				"resources":[{"expressions":{"source":{"references":["var.a"]},"rule":[{"default":{}}]}}],
				"module_calls":{"default":{}},
				"variables":{"plain":{},"token":{"sensitive":true},"tags":{"sensitive":true}}}}}`), "")
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestTrimPlanRefusesOtherOutput(t *testing.T) {
	for _, output := range []string{"", `{"format_version":"1.2"`, `{"level":"info"}`} {
		if _, err := trimPlan(output); err == nil {
			t.Errorf("%q was taken for a plan", output)
		}
	}
}
