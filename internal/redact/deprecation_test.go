package redact

import "testing"

func TestADeprecationKeepsNamesAndNoValue(t *testing.T) {
	policy := Knowing([]string{"swordfish"})
	for text, want := range map[string]string{
		"**NOTE**: This is deprecated, use `numeric` instead.": "This is deprecated, use numeric instead.",
		`The attribute "name_prefix" is deprecated.`:           "The attribute name_prefix is deprecated.",
		"Deprecated variable got a value":                      "Deprecated variable got a value",
		`The runtime "internal" is deprecated.`:                "The runtime " + Placeholder + " is deprecated.",
		`Do not use "swordfish" here.`:                         "Do not use " + Placeholder + " here.",
		`Do not use "x7k2m9q4" here.`:                          "Do not use " + Placeholder + " here.",
	} {
		if got := policy.Deprecation(text); got != want {
			t.Errorf("%s: got %s", text, got)
		}
	}
}
