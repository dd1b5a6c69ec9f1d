package markdown

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/report/internal/document"
)

func TestResourceHCL(t *testing.T) {
	config, _ := value.FromJSON([]byte(`{"id": null, "password": "", "zone": "", "size": 1.5, "groups": [], "logging": [],
		"rule": [{"port": 80, "note": null, "match": []}], "tags": {"a.b": "${x}"}}`))
	config = config.With(value.Attr("password"), value.Value{Kind: value.Masked,
		Text: redact.Sensitive}).With(value.Attr("zone"), value.Of(value.Unknown))
	change := &document.Change{Address: `module.m["k"].lab_thing.a[0]`,
		Attributes: []document.Attribute{{Path: value.Attr("groups"), Causing: true}}}

	guessed := `resource "lab_thing" "a" {
  groups   = []
  password = "<sensitive>"
  size     = 1.5
  tags = {
    "a.b" = "$${x}"
  }
  zone = "<known after apply>"

  rule {
    port = 80
  }
}
`
	if diff := cmp.Diff(guessed, resourceHCL(change, config)); diff != "" {
		t.Errorf("without a schema:\n%s", diff)
	}

	change.Schema = &value.Schema{NestedBlocks: map[string]*tfjson.SchemaBlockType{
		"logging": {NestingMode: tfjson.SchemaNestingModeList}, "limits": {NestingMode: tfjson.SchemaNestingModeSingle},
	}}
	config, _ = value.FromJSON([]byte(`{"logging": [], "limits": {"cpu": 2}, "rule": [{"port": 80}]}`))
	bySchema := `resource "lab_thing" "a" {
  rule = [{
    port = 80
  }]

  limits {
    cpu = 2
  }
}
`
	if diff := cmp.Diff(bySchema, resourceHCL(change, config)); diff != "" {
		t.Errorf("with a schema:\n%s", diff)
	}
}

func TestAnyKeyAndStringReadBackFromTheHCL(t *testing.T) {
	awkward := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"for", "null", "true", "${a}", "$${a}", "%{if}", "a\nb", `"\`}))
	rapid.Check(t, func(t *rapid.T) {
		key, content := awkward.Draw(t, "key"), awkward.Draw(t, "content")
		config := value.MapOf(map[string]value.Value{"tags": value.MapOf(map[string]value.Value{key: value.Str(content)})})
		source := resourceHCL(&document.Change{Address: "lab_thing.a"}, config)
		file, problems := hclsyntax.ParseConfig([]byte(source), "main.tf", hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatalf("%v in:\n%s", problems, source)
		}
		got, problems := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["tags"].Expr.Value(nil)
		if problems.HasErrors() || !got.RawEquals(cty.ObjectVal(map[string]cty.Value{key: cty.StringVal(content)})) {
			t.Fatalf("%#v, %v from:\n%s", got, problems, source)
		}
	})
}
