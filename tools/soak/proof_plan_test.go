package main

import (
	"encoding/json"
	"testing"
)

func TestWhatCountsAsAChange(t *testing.T) {
	const lastFloat, pastFloat = "9007199254740992", "9007199254740993"
	for _, test := range []struct {
		name                         string
		done                         mutation
		earlierPrior, prior, planned literal
		want                         bool
	}{
		{"edit to a duplicate", mutation{edited: `["a","a"]`}, `["a","b"]`, `["a","b"]`, `["a","a"]`, true},
		{"edit from null to empty", mutation{edited: `""`}, null, null, `""`, true},
		{"edit beyond float64", mutation{edited: pastFloat}, lastFloat, lastFloat, pastFloat, true},
		{"edit that the provider ignores", mutation{edited: `""`}, null, null, null, false},
		{"unsetting what is not there", mutation{edited: null}, null, null, `""`, false},
		{"drift from null to empty", mutation{drifted: "[]"}, null, "[]", null, false},
		{
			"drift to empty in a block", mutation{drifted: `[{"a":""}]`},
			`[{"a":null}]`, `[{"a":""}]`, `[{"a":null}]`, false,
		},
		{"drift that adds an empty key", mutation{drifted: `{"a":""}`}, "{}", `{"a":""}`, "{}", true},
		{"drift that adds an empty block", mutation{drifted: "[{}]"}, "[]", "[{}]", "[]", true},
		{"drift from null to zero", mutation{drifted: "0"}, null, "0", null, true},
		{"drift inside a JSON string", mutation{drifted: `"[]"`}, `"null"`, `"[]"`, `"null"`, true},
		{"drift to the API's own format", mutation{drifted: `"1"`}, `"1"`, `"1"`, `"1.0"`, false},
		{"revert", mutation{unlogged: `"1.0"`}, `"1"`, `"1.0"`, `"1"`, true},
		{"revert of what the API normalised to one value", mutation{unlogged: `"1.00"`}, `"1"`, `"1"`, `"1.0"`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			holding := func(value literal) map[string]json.RawMessage {
				return map[string]json.RawMessage{"value": json.RawMessage(value)}
			}
			test.done.attribute = "value"
			earlier := plannedChange{Before: holding(test.earlierPrior)}
			later := plannedChange{
				Actions: []string{"update"}, Before: holding(test.prior), After: holding(test.planned),
			}
			if got := test.done.isChange(earlier, later); got != test.want {
				t.Errorf("isChange = %t, want %t", got, test.want)
			}
		})
	}
}
