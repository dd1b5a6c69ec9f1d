package value

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
)

func TestHCLLayouts(t *testing.T) {
	object, _ := FromJSON([]byte(`{"note": null, "tags": {"for": "${x}"}, "rule": {"web": {"cidr": "c"}, "idle": {}}}`))
	schema := &Schema{NestedBlocks: map[string]*tfjson.SchemaBlockType{
		"rule": {NestingMode: tfjson.SchemaNestingModeMap, Block: &Schema{}},
	}}
	for want, writer := range map[string]HCL{
		`thing "a" {
  tags = {
    "for" = "$${x}"
  }

  rule "idle" {
  }

  rule "web" {
    cidr = sensitive("c")
  }
}`: {Spaced: true, Sensitive: []string{"rule.cidr", "cidr"}},
		`thing "a" {
  tags = { "for" = "$${x}" }
  rule "idle" {}
  rule "web" {
    cidr = "c"
  }
}`: {Compact: true, Sensitive: []string{"cidr"}},
	} {
		if diff := cmp.Diff(want, writer.Block("thing", []string{"a"}, object, schema)); diff != "" {
			t.Errorf("%+v:\n%s", writer, diff)
		}
	}
}
