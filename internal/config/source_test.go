package config

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/value/valuetest"
)

// files maps paths, which start at the root module, to their contents.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "root")
	fixtures.WriteFiles(t, dir, f)
	return dir
}

// marked returns the line that holds the word HERE.
func (f files) marked() Source {
	for name, content := range f {
		if before, _, found := strings.Cut(content, "HERE"); found {
			return Source{name, strings.Count(before, "\n") + 1}
		}
	}
	return Source{}
}

const (
	usesVariable = "resource \"t\" \"r\" {\n  ttl = var.ttl\n}\n"
	withDefault  = "variable \"ttl\" {\n  default = \"1h\"\n}\n"
	installed    = `{"Modules": [{"Key": "m", "Source": "example.com/acme/m/t", "Dir": ".terraform/modules/m"}]}`
)

func downloaded(call, module string) files {
	return files{"main.tf": call, ".terraform/modules/modules.json": installed, ".terraform/modules/m/main.tf": module}
}

func TestSourceIsTheMarkedLine(t *testing.T) {
	file := func(name string) evidence.VariableOption { return evidence.VariableOption{File: name} }
	for name, test := range map[string]struct {
		files
		address, path, config, prior string
		run                          evidence.Run
	}{
		"literal":  {files: files{"main.tf": "\ufeffresource \"t\" \"r\" {\r\n  ttl = \"HERE\"\r\n}\r\n"}},
		"unset":    {files: files{"main.tf": "\nresource \"t\" \"r\" { # HERE\n}\n"}},
		"default":  {files: files{"main.tf": usesVariable + "variable \"ttl\" {\n  default = \"HERE\"\n}\n"}},
		"computed": {files: files{"main.tf": "resource \"t\" \"r\" { ttl = local.a.ttl }\nlocals {\n  a = yamldecode(file(\"HERE\"))\n}\n"}},
		"locals and a condition": {files: files{"main.tf": `resource "t" "r" { ttl = "${local.long ? local.ttls["b"] : "1h"}" }
			locals {
			  long = 2 > 1
			  ttls = {
			    a = "1h"
			    b = "HERE"
			  }
			}`}},
		"auto.tfvars beats tfvars, the last name first": {files: files{
			"main.tf": usesVariable + withDefault, "terraform.tfvars": `ttl = "2h"`, "a.auto.tfvars": `ttl = "3h"`,
			"b.auto.tfvars.json": "{\n\"ttl\": \"HERE\"}",
		}},
		"the last option wins": {
			files: files{"main.tf": usesVariable + withDefault, "z.auto.tfvars": `ttl = "2h"`, "a.tfvars": `ttl = "3h"`, "../b.tfvars": `ttl = "HERE"`},
			run:   evidence.Run{VariableOptions: []evidence.VariableOption{file("a.tfvars"), {Name: "ttl"}, file("../b.tfvars")}},
		},
		"-var has no literal": {
			files: files{"main.tf": "resource \"t\" \"r\" {\n  ttl = var.ttl # HERE\n}\n" + withDefault, "a.tfvars": `ttl = "3h"`},
			run:   evidence.Run{VariableOptions: []evidence.VariableOption{file("a.tfvars"), {Name: "ttl"}}},
		},
		"a default that something beat": {
			files: files{"main.tf": "resource \"t\" \"r\" {\n  ttl = var.ttl # HERE\n}\n" + withDefault}, config: `{"ttl": "9h"}`,
		},
		"override file": {files: files{"main.tf": usesVariable + withDefault, "a_override.tf": `resource "t" "r" { ttl = "HERE" }`}},
		"tofu file": {
			files: files{"main.tf": `resource "t" "r" { ttl = "1h" }`, "main.tofu": `resource "t" "r" { ttl = "HERE" }`},
			run:   evidence.Run{Tool: evidence.Tool{Name: "opentofu"}},
		},
		"tofu file under Terraform": {files: files{"main.tf": `resource "t" "r" { ttl = "HERE" }`, "main.tofu": `resource "t" "r" {}`}},
		"JSON": {path: "rule[0].ttl", files: files{
			"main.tf.json": `{"resource": {"t": {"r": {"rule": {"ttl": "${local.ttl}"}}}},` + "\n" + `"locals": {"ttl": "HERE"}}`,
		}},
		"for_each over a for expression, with an optional attribute": {address: `t.r["b"]`, files: files{
			"main.tf": `resource "t" "r" {
				  for_each = { for s in var.all : s.name => s if s.name != "c" }
				  ttl      = each.value.ttl
				}
				variable "all" {
				  type = list(object({
				    name = string
				    ttl  = optional(string, "HERE")
				  }))
				}`,
			"terraform.tfvars": `all = [{ name = "a", ttl = "1h" }, { name = "b" }]`,
		}},
		"count": {address: "t.r[1]", files: files{
			"main.tf": "resource \"t\" \"r\" {\n count = 2\n ttl = concat([\"1h\"],\n [\"HERE\"])[count.index]\n}\n",
		}},
		"merge": {path: `tags["a"]`, files: files{
			"main.tf": "resource \"t\" \"r\" {\n tags = merge({ a = 1 },\n { a = \"HERE\" },\n { b = 2 })\n}\n",
		}},
		"merge with a computed argument": {path: `tags["a"]`, files: files{
			"main.tf": "resource \"t\" \"r\" {\n tags = merge( # HERE\n { a = 1 },\n other.one.tags)\n}\n",
		}},
		"lookup's default": {files: files{"main.tf": "resource \"t\" \"r\" {\n ttl = lookup({ a = 1 }, \"b\",\n \"HERE\")\n}\n"}},
		"dynamic block": {path: "rule[1].ttl", files: files{"main.tf": `resource "t" "r" {
			  rule { ttl = "1h" }
			  dynamic "rule" {
			    for_each = local.rules
			    iterator = it
			    content { ttl = it.value }
			  }
			}
			locals { rules = ["HERE"] }`}},
		"block that the state lacks": {path: "rule", prior: `{"rule": [{"ttl": "1h"}]}`, files: files{
			"main.tf": "resource \"t\" \"r\" {\n rule { ttl = \"1h\" }\n rule { ttl = \"HERE\" }\n}\n",
		}},
		"field of jsonencode": {path: "policy", config: `{"policy": "{\"a\":1,\"b\":\"HERE\"}"}`, prior: `{"policy": "{\"a\":1,\"b\":\"here\"}"}`,
			files: files{"main.tf": "resource \"t\" \"r\" {\n policy = jsonencode({\n a = 1\n b = \"HERE\"\n })\n}\n"}},
		"module input": {address: `module.m["x"].t.r`, files: files{
			"main.tf":      "module \"m\" {\n source = \"../m\"\n for_each = {\n x = \"HERE\" }\n ttl = each.value\n}\n",
			"../m/main.tf": usesVariable + withDefault,
		}},
		"downloaded module's input": {address: "module.m.t.r", files: downloaded(
			"module \"m\" {\n source = \"example.com/acme/m/t\"\n ttl = \"HERE\"\n}\n",
			`resource "t" "r" { ttl = upper(local.ttl) }`+"\nlocals { ttl = var.ttl }\n"+withDefault)},
		"downloaded module's default": {address: "module.m.t.r", files: downloaded(
			"module \"m\" { # HERE\n source = \"example.com/acme/m/t\"\n}\n", usesVariable+withDefault)},
		"module that is not installed": {address: "module.m.module.n.t.r", files: files{
			"main.tf": "module \"m\" { # HERE\n source = \"example.com/acme/m/t\"\n}\n",
		}},
		"cycle":         {files: files{"main.tf": "resource \"t\" \"r\" { ttl = local.a }\nlocals { a = local.a } # HERE\n"}},
		"no such block": {files: files{"main.tf": `resource "t" "other" {}`}},
		"broken file":   {files: files{"main.tf": usesVariable, "override.tf": `resource "t" "r" {`}},
		"deep file":     {files: files{"main.tf": usesVariable + "locals { a = " + strings.Repeat("[", 50_000)}},
	} {
		t.Run(name, func(t *testing.T) {
			if test.address == "" {
				test.address = "t.r"
			}
			if test.path == "" {
				test.path = "ttl"
			}
			resource := &evidence.Resource{Address: address.Instance(test.address)}
			resource.Details().States = evidence.States{Config: valuetest.FromJSON(t, test.config), Prior: valuetest.FromJSON(t, test.prior)}
			got := Open(test.write(t), &test.run, nil).Resource(resource.Address).Source(resource, valuetest.Path(t, test.path))
			if want := test.marked(); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestTheEnvironmentBeatsOnlyTheDefault(t *testing.T) {
	for _, tree := range []files{
		{"main.tf": "resource \"t\" \"r\" {\n  ttl = var.ttl # HERE\n}\n" + withDefault},
		{"main.tf": usesVariable + withDefault, "terraform.tfvars": `ttl = "HERE"`},
	} {
		got := Open(tree.write(t), &evidence.Run{}, []string{"TF_VAR_ttl=9h"}).Resource("t.r").Source(&evidence.Resource{}, value.Attr("ttl"))
		if want := tree.marked(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestGrowthThatDoublesAtEachStepEnds(t *testing.T) {
	text := "resource \"t\" \"r\" { ttl = local.l[local.s] }\nlocals {\n l = concat(local.l" + strings.Repeat("x", 60) + ")\n s = 0\n lx = [1]\n"
	for i := 2; i <= 60; i++ {
		text += " l" + strings.Repeat("x", i) + " = concat(" + strings.Repeat("local.l"+strings.Repeat("x", i-1)+", ", 2) + ")\n"
	}
	got := Open(files{"main.tf": text + "}\n"}.write(t), &evidence.Run{}, nil).Resource("t.r").Source(&evidence.Resource{}, value.Attr("ttl"))
	if got.File != "main.tf" {
		t.Errorf("got %v", got)
	}
}

func TestAnotherConfigurationIsKnown(t *testing.T) {
	run := &evidence.Run{}
	for _, name := range []string{"a", "b", "c"} {
		resource := &evidence.Resource{Address: address.Instance("t." + name), Action: evidence.Update}
		resource.Details().Config = valuetest.FromJSON(t, `{"name": "prod", "size": 1}`)
		run.Resources = append(run.Resources, resource)
	}
	block := func(name, environment string) string {
		return "resource \"t\" \"" + name + "\" {\n name = \"" + environment + "\"\n size = \"1.0\"\n}\n"
	}
	for text, want := range map[string]bool{
		block("a", "prod") + block("b", "prod") + block("c", "prod"):   true,
		block("a", "prod") + block("b", "prod") + block("c", "edited"): true,
		block("a", "dev") + block("b", "dev") + block("c", "dev"):      false,
		block("a", "prod") + block("x", "prod") + block("y", "prod"):   false,
	} {
		if got := Open(files{"main.tf": text}.write(t), run, nil).Describes(run); got != want {
			t.Errorf("got %t for\n%s", got, text)
		}
	}
}
