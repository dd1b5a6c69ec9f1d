package planjson

import (
	"fmt"
	"testing"
)

func TestSecretsThatNoChangeLists(t *testing.T) {
	plan, err := Parse([]byte(`{"resource_changes":[],
		"prior_state":{"values":{"root_module":{"child_modules":[{"resources":[
			{"address":"module.m.data.t.d","values":{"a":{"k":"read"},"b":"plain"},"sensitive_values":{"a":true}}]}]}}},
		"configuration":{"root_module":{"module_calls":{"m":{
			"expressions":{"a":{"constant_value":"given"},"c":{"constant_value":"plain"}},
			"module":{"resources":[{"address":"data.t.d"}],
				"variables":{"a":{"sensitive":true},"b":{"sensitive":true,"default":"default"},"c":{"default":"plain"}}}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(plan.Secrets); got != "[given default read]" {
		t.Errorf("got %s", got)
	}
}

func TestADestroyPlanGivesNoReasons(t *testing.T) {
	for _, c := range []struct {
		version, members string
		want             bool
	}{
		{"1.15.5", ``, true},
		{"1.15.5", `"action_reason":"delete_because_no_resource_config",`, false},
		{"1.15.5", `"deposed":"00000001",`, false},
		{"1.0.11", ``, false},
	} {
		plan, err := Parse(fmt.Appendf(nil, `{"terraform_version":%q,"resource_changes":[{"address":"t.r",%s"change":{"actions":["delete"]}}]}`,
			c.version, c.members))
		if err != nil || plan.Destroy != c.want {
			t.Errorf("%+v: got %+v, %v", c, plan, err)
		}
	}
}
