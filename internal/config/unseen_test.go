package config

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestUnseenTellsOnlyTheEditsThatAPlanHides(t *testing.T) {
	const written = `
variable "suffix" { default = "default" }
locals {
  policy = jsonencode({ on = a.b.id, allow = ["read", "list"], by = var.suffix })
  teams  = { own = "mine", other = "theirs" }
}
data "d" "e" { name = "parameter" }
resource "t" "r" {
  for_each = local.teams
  known    = "shown"
  open     = "${local.policy}-${each.value}"
  key_wo   = "never shown"
  read     = "${a.b.id}${data.d.e.value}"
  rule { port = "${a.b.port}0" }
  provisioner "local-exec" { command = "greet" }
}`
	unseen := func(text string, action evidence.Action) string {
		resource := &evidence.Resource{Address: `t.r["own"]`, Action: action, Detail: &evidence.Detail{}}
		unknown := value.Value{Kind: value.Unknown}
		resource.Detail.Config = value.MapOf(map[string]value.Value{
			"known": value.Str("shown"), "open": unknown, "rule": unknown, "read": unknown, "key_wo": value.Of(value.Null),
		})
		return Open(files{"main.tf": text}.write(t), &evidence.Run{}, nil).Resource(resource.Address).Unseen(resource).Text
	}
	for _, edit := range []struct {
		old, new string
		action   evidence.Action
		isUnseen bool
	}{
		{"}-${", "}+${", evidence.Update, true},
		{`"read"`, `"write"`, evidence.Update, true},
		{`"default"`, `"another"`, evidence.Update, true},
		{`"mine"`, `"ours"`, evidence.Update, true},
		{`"parameter"`, `"another"`, evidence.Update, true},
		{"never shown", "rotated", evidence.Create, true},
		{"greet", "leave", evidence.Delete, true},
		{"port}0", "port}1", evidence.Update, true},
		{"greet", "leave", evidence.Replace, true},
		{"greet", "leave", evidence.Update, false},
		{`"theirs"`, `"yours"`, evidence.Update, false},
		{`"shown"`, `lower("SHOWN")`, evidence.Update, false},
		{`["read", "list"]`, "[\n\"read\", # why\n\"list\",\n]", evidence.Update, false},
	} {
		edited := strings.Replace(written, edit.old, edit.new, 1)
		if got := unseen(written, edit.action) != unseen(edited, edit.action); got != edit.isUnseen {
			t.Errorf("%+v: got %t", edit, got)
		}
	}
}

func TestInputsOfAValue(t *testing.T) {
	const declared = `
variable "generated" {}
variable "given" {}
locals { names = { a = "a.txt", b = var.given } }
provider "p" {
  default_tags { tags = { commit = var.generated } }
}
data "archive_file" "app" {
  source_dir  = "${path.module}/src"
  output_path = "./app.zip"
}
data "external" "build" {}
module "m" {
  source = "./m"
  in     = var.generated
}
resource "a" "b" {}
`
	for expression, want := range map[string]string{
		`"plain"`:                                    "",
		`{ key = local.names.a, x = var.given }`:     "",
		`merge(local.names, { key = a.b.id })`:       "a.b",
		`var.generated ? "a" : "b"`:                  "ci.auto.tfvars",
		`local.names["b"]`:                           "var.given",
		`module.m.out`:                               "ci.auto.tfvars m/main.tf m/own.txt",
		`module.missing.out`:                         "module.missing",
		`file(local.names.a)`:                        "a.txt",
		`file("${path.root}/keys/${a.b.id}")`:        "keys a.b",
		`file(a.b.id)`:                               "a.b " + computedPath,
		`fileset(path.module, "site/**")`:            "site",
		`templatefile("nested.tftpl", {})`:           "nested.tftpl a file that a template reads",
		`"sh nested.tftpl"`:                          "nested.tftpl",
		`filemd5(data.archive_file.app.output_path)`: "src",
		`data.external.build.result`:                 `the result of data source "external"`,
		`null`:                                       "ci.auto.tfvars",
	} {
		argument := "tags"
		if expression == "null" {
			argument = "tags_all"
		}
		dir := files{
			"main.tf": declared + `resource "t" "r" { tags = ` + expression + " }", "ci.auto.tfvars": "generated = true",
			"m/main.tf":    "variable \"in\" {}\noutput \"out\" { value = [var.in, file(\"${path.module}/own.txt\")] }",
			"nested.tftpl": `${file("other")}`, "app.zip": "",
		}.write(t)
		resource := &evidence.Resource{Address: "t.r", Action: evidence.Update, Detail: &evidence.Detail{}}
		resource.Detail.Config = value.MapOf(map[string]value.Value{argument: value.Of(value.Null)})
		path := value.Attr(argument)
		if strings.Contains(expression, "key =") {
			path = path.Child(value.Step{Kind: value.Key, Name: "key"})
		}
		inputs := Open(dir, &evidence.Run{}, nil).Resource("t.r").Inputs(resource, []value.Path{path})
		var got []string
		for _, file := range slices.Concat(inputs.Sources, inputs.Files, inputs.MaybeFiles) {
			if name, _ := filepath.Rel(dir, file); name != "main.tf" {
				got = append(got, filepath.ToSlash(name))
			}
		}
		for _, referred := range inputs.Resources {
			got = append(got, string(referred))
		}
		if got := strings.Join(append(got, inputs.Unverifiable...), " "); got != want {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestInputsOfAnObjectThatComesOrGoes(t *testing.T) {
	dir := files{"generated.tf": "", "main.tf": `
variable "region" {}
variable "count_of" {}
provider "t" { region = var.region }
resource "t" "r" { count = var.count_of }`}.write(t)
	for want, resource := range map[string]*evidence.Resource{
		"var.region":   {Address: "t.r[0]", Action: evidence.Create, InState: evidence.Yes},
		"var.count_of": {Address: "t.r[3]", Action: evidence.Delete},
		"generated.tf": {Address: "t.removed", Action: evidence.Delete},
	} {
		inputs := Open(dir, &evidence.Run{}, nil).Resource(resource.Address).Inputs(resource, nil)
		if got := strings.Join(append(inputs.Sources, inputs.Unverifiable...), " "); !strings.Contains(got, want) {
			t.Errorf("%s: got %s", want, got)
		}
	}
}

func TestAReplacementDrawsOnEachOfItsTriggers(t *testing.T) {
	dir := files{"main.tf": `module "m" { source = "./m" }`, "m/main.tf": `
resource "t" "a" {}
resource "t" "b" {}
resource "t" "r" {
  lifecycle { replace_triggered_by = [t.a, t.b[0].id] }
}`}.write(t)
	resource := &evidence.Resource{Address: "module.m.t.r", Action: evidence.Replace}
	got := Open(dir, &evidence.Run{}, nil).Resource(resource.Address).Unseen(resource).Resources
	if len(got) != 2 || got[0] != "module.m.t.a" || got[1] != "module.m.t.b" {
		t.Error(got)
	}
}
