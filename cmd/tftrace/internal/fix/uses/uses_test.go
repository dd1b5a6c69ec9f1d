package uses

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/value"
)

// edited is the literal that each sample's patch replaces.
const edited = `"EDITED"`

// files maps paths, which start at the planned root module, to contents. "-> PATH" is a link.
type files map[string]string

// open writes the files in a repository.
func (f files) open(t *testing.T, run evidence.Run) (*Project, *config.Tree) {
	t.Helper()
	dir := filepath.Join(fspath.Real(t.TempDir()), "root")
	f["../.git/HEAD"] = ""
	for name, content := range f {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(content, "-> "); err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	tree := config.Open(dir, &run, nil)
	return Open(tree, &run, nil), tree
}

func (f files) patch() Patch {
	for name, content := range f {
		if at := strings.Index(content, edited); at >= 0 {
			return Patch{Spans: []Span{{File: name, Start: at, End: at + len(edited)}}}
		}
	}
	return Patch{}
}

func summary(use Use) string {
	text := use.Name + " " + strings.Join(use.Path, ".")
	if use.Key != "" {
		text += " for " + use.Key
	}
	for i, isSet := range []bool{use.Meta, use.Computed, use.ViaResource} {
		if isSet {
			text += []string{" meta", " computed", " indirect"}[i]
		}
	}
	return text
}

func (f files) expectUses(t *testing.T, run evidence.Run, want ...string) {
	t.Helper()
	project, _ := f.open(t, run)
	found, err := project.Find([]Patch{f.patch()})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, use := range found[0].Uses {
		got = append(got, summary(use))
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, slices.Compact(got), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%v\n(-want +got):\n%s", f, diff)
	}
}

const locals = `
locals {
  x    = local.map.a.host
  map  = { a = { host = "EDITED", port = 1 }, b = { host = "b", port = 2 } }
  list = [local.map.a, local.map.b]
}
`

func TestExpressions(t *testing.T) {
	const same, computed = "t.r a", "t.r a computed"
	for expression, want := range map[string]string{
		`local.x`: same, `"${(local.x)}"`: same, `false ? local.x : 1`: same, `try(1, local.x)`: same,
		`local.map[terraform.workspace].host`: same, `lookup(local.map, "z", local.x)`: same,
		`local.list[*].host`: same, `[for v in local.map : v.host]`: same, `jsonencode(local.map)`: same,
		`values(local.map)[1].host`: same, `flatten([local.list])[0].host`: same, `one([local.x])`: same,
		`merge(local.list...).host`: same, `{ k = local.x }`: "t.r a.k",
		`"${t.new.id}${local.x}"`: computed, `templatefile("f", { v = local.x })`: computed,
		`local.x == "a" ? 1 : 2`: computed, `{ (local.x) = 1 }`: computed, `local.other[local.x]`: computed,
		`{ for v in local.list : v.host => 1 }`: computed, `[for v in local.list : 1 if v.host != ""]`: computed,
		`"%{for v in local.list}${v.host}%{endfor}"`: computed, `-local.x`: computed,
		`local.map.b.host`: "", `local.map.a.port`: "", `keys(local.map)`: "", `length(local.list)`: "",
		`local.list[*].port`: "", `[for k, v in local.map : k]`: "", `local.map.a == null`: "",
		`lookup(local.map.a, "port", 0)`: "",
	} {
		f := files{"main.tf": locals + `resource "t" "r" { a = ` + expression + " }"}
		f.expectUses(t, evidence.Run{}, strings.FieldsFunc(want, func(r rune) bool { return r == ',' })...)
	}
}

func TestBlocks(t *testing.T) {
	for text, want := range map[string][]string{
		`output "o" { value = local.x }`:                   {"output.o value"},
		`provider "p" { host = local.x }`:                  {"provider.p host meta"},
		`import { id = local.x }`:                          {"import id meta"},
		`resource "t" "r" { count = length(local.x) }`:     {"t.r count meta computed"},
		`resource "t" "r" { for_each = toset([local.x]) }`: {"t.r for_each meta"},
		`resource "t" "r" {
		  for_each = local.map
		  name     = each.key
		  port     = each.value.port
		  host     = each.value.host
		}`: {"t.r host for a"},
		`resource "t" "r" {
		  dynamic "rule" {
		    for_each = local.list
		    iterator = it
		    content {
		      host = it.value.host
		      port = it.value.port
		    }
		  }
		}`: {"t.r rule.host"},
		`resource "t" "r" {
		  provisioner "local-exec" { command = local.x }
		}`: {"t.r provisioner.command meta"},
		`resource "t" "r" { host = local.x }
		resource "t" "host" { a = t.r.host }
		resource "t" "id" {
		  a          = t.r.id
		  depends_on = [t.r]
		}`: {"t.host a indirect", "t.r host"},
		`data "t" "d" { host = local.x }
		resource "t" "r" { a = data.t.d.id }`: {"data.t.d host", "t.r a indirect"},
		`module "m" {
		  source = "example.com/not/installed/t"
		  host   = local.x
		}`: {"module.m host meta"},
	} {
		files{"main.tf": locals + text}.expectUses(t, evidence.Run{}, want...)
	}
	const inJSON = `{"resource": {"t": {"r": {"a": "${local.x}", "b": "x${local.x}"}}}, "provider": {"p": {"c": "${local.x}"}}}`
	files{"main.tf": locals, "more.tf.json": inJSON}.
		expectUses(t, evidence.Run{}, "provider  meta", "t.r a", "t.r b computed")
}

func call(name, source, arguments string) string {
	return `module "` + name + "\" {\n  source = \"" + source + "\"\n" + arguments + "\n}\n"
}

func TestModulesAndOtherRootModules(t *testing.T) {
	const (
		passesOn  = "resource \"t\" \"r\" { a = var.x }\noutput \"x\" { value = var.x }\n"
		declares  = "variable \"x\" {}\n"
		byDefault = "variable \"x\" { default = " + edited + " }\n"
		uses      = `resource "t" "other" { a = var.x }`
	)
	var none evidence.Run
	files{
		"main.tf": call("a", "./m", "x = "+edited) + call("b", "./m", "x = 1") +
			"output \"a\" { value = module.a.x }\noutput \"b\" { value = module.b.x }",
		"m/main.tf": declares + passesOn,
	}.expectUses(t, none, "module.a.t.r a", "output.a value")
	files{
		"main.tf":         call("a", "../m", "") + call("b", "../m", "x = 1"),
		"../prod/main.tf": call("p", "../m", "") + `resource "t" "other" { a = module.p.x }`,
		"../m/main.tf":    byDefault + passesOn,
	}.expectUses(t, none, "module.a.t.r a", "module.p.t.r a", "t.other a")
	files{
		"main.tf":   call("m", "./m", "x = {}"),
		"m/main.tf": "variable \"x\" { type = object({ k = optional(string, " + edited + ") }) }\n" + passesOn,
	}.expectUses(t, none, "module.m.t.r a.k")
	files{"common.tf": byDefault, "../prod/common.tf": "-> ../root/common.tf", "../prod/main.tf": uses}.
		expectUses(t, none, "t.other a")
	files{"main.tf": declares, "../all.tfvars": "x = " + edited, "../prod/main.tf": declares + uses}.
		expectUses(t, evidence.Run{VariableOptions: []evidence.VariableOption{{File: "../all.tfvars"}}}, "t.other a")
	files{"main.tf": declares, "terraform.tfvars": "x = " + edited, "../prod/main.tf": declares + uses}.expectUses(t, none)
	files{
		"main.tf": call("m", "../m", ""), "../m/main.tf": byDefault + call("self", "./", ""),
		"../prod/main.tf": call("m", "../m", ""), "../prod/broken.tf": "{",
	}.expectUses(t, none, "a module that cannot be read  meta")
}

func TestAnAddedKeyChangesTheKeysAndNoOtherMember(t *testing.T) {
	const text = `locals { o = { a = 1 } }
	resource "t" "r" {
	  for_each = local.o
	  a        = local.o.a
	  b        = lookup(local.o, "b", 0)
	}`
	project, _ := files{"main.tf": text}.open(t, evidence.Run{})
	at := strings.Index(text, " } }")
	var got []string
	for _, use := range project.FindHere([]Patch{{Spans: []Span{{"main.tf", at, at, []string{"b"}}}}})[0].Uses {
		got = append(got, summary(use))
	}
	if diff := cmp.Diff([]string{"t.r b", "t.r for_each meta"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSameEverywhere(t *testing.T) {
	const (
		resource = `resource "t" "r" { a = var.x }` + "\n"
		root     = resource + `variable "x" { default = "v" }` + "\n"
		module   = resource + `variable "x" {}`
	)
	inModule := func(f files) files {
		f["../m/main.tf"] = module
		return f
	}
	for name, test := range map[string]struct {
		files
		isSecret bool
		want     bool
	}{
		"a default":             {files: files{"main.tf": root}, want: true},
		"a secret":              {files: files{"main.tf": root}, isSecret: true},
		"var files that agree":  {files: files{"main.tf": root, "prod.tfvars": `x = "v"`}, want: true},
		"another var file":      {files: files{"main.tf": root, "../vars/prod.tfvars": `x = "w"`}},
		"an unreadable one":     {files: files{"main.tf": root, "prod.tfvars": "{"}},
		"another module's":      {files: files{"main.tf": root, "../b/main.tf": "", "../b/a.tfvars": `x = "w"`}, want: true},
		"an overridden default": {files: files{"main.tf": resource + `variable "x" { default = 1 }`, "terraform.tfvars": `x = "v"`}, want: true},
		"a pipeline":            {files: files{"main.tf": root, "../.github/deploy.yml": "TF_VAR_x: w"}},
		"a script":              {files: files{"main.tf": root, "Makefile": "terraform plan -var 'x=w'"}},
		"Terragrunt":            {files: files{"main.tf": root, "../live/terragrunt.hcl": `inputs = { x = "w" }`}},
		"callers that agree": {files: inModule(files{
			"main.tf": call("m", "../m", `x = "v"`), "../prod/main.tf": call("m", "../m", `x = "v"`)}), want: true},
		"another call": {files: inModule(files{"main.tf": call("m", "../m", `x = "v"`) + call("n", "../m", `x = "w"`)})},
		"another root": {files: inModule(files{
			"main.tf": call("m", "../m", `x = "v"`), "../prod/main.tf": call("m", "../m", `x = "w"`)})},
		"a condition": {files: inModule(files{
			"main.tf":     call("m", "../m", `x = var.dev ? "v" : "w"`) + `variable "dev" { default = true }`,
			"prod.tfvars": "dev = false"})},
		"an instance": {files: inModule(files{"main.tf": call("m", "../m", "for_each = toset([\"v\"])\nx = each.key")})},
		"a workspace": {files: inModule(files{"main.tf": call("m", "../m", `x = { a = "v" }[terraform.workspace]`)})},
	} {
		project, tree := test.open(t, evidence.Run{})
		instance := address.Instance("t.r")
		if test.files["../m/main.tf"] != "" {
			instance = "module.m.t.r"
		}
		found := tree.Resource(instance)
		mayCopy := func(hcl.Range) bool { return !test.isSecret }
		if got := project.SameEverywhere(found, found.Block.Argument("a").Expr, value.Str("v"), mayCopy); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestOtherEnvironment(t *testing.T) {
	const literal = "locals { x = " + edited + " }\n"
	withOwnFile := evidence.Run{VariableOptions: []evidence.VariableOption{{File: "dev.tfvars"}}}
	for _, test := range []struct {
		files
		run  evidence.Run
		want string
	}{
		{files: files{"main.tf": literal, "terraform.tfvars": "y = 1"}},
		{files: files{"main.tf": literal, "prod.tfvars": "y = 1"}, want: "plans with prod.tfvars"},
		{files: files{"main.tf": "", "dev.tfvars": "y = " + edited, "prod.tfvars": "y = 1"}, run: withOwnFile},
		{files: files{"main.tf": literal, "terraform.tfstate.d/prod/x": ""}, want: "other workspaces"},
		{files: files{"main.tf": literal, "../b/main.tf": call("m", "../root", "")}, want: "the root module ../b"},
		{files{"main.tf": literal}, evidence.Run{Targets: []address.Instance{"t.r"}}, "what -target leaves out"},
	} {
		project, _ := test.open(t, test.run)
		if _, err := project.Find([]Patch{test.patch()}); err != nil {
			t.Fatal(err)
		}
		if got := project.OtherEnvironment(test.patch().Spans); got != test.want {
			t.Errorf("%v: got %q", test.files, got)
		}
	}
}

func TestCollectionsAreTheSameOnlyInEveryMember(t *testing.T) {
	planned, _ := value.FromJSON([]byte(`{"list": ["a", "b"], "none": null, "text": "{\"k\":1}"}`))
	for other, want := range map[string]bool{
		`{ list = ["a", "b"], none = null, text = jsonencode({ k = 1 }) }`:           true,
		`{ list = ["b", "a"], none = null, text = jsonencode({ k = 1 }) }`:           false,
		`{ list = ["a", "b"], none = "", text = jsonencode({ k = 1 }) }`:             false,
		`{ list = ["a", "b"], none = null, text = jsonencode({ k = 2 }) }`:           false,
		`{ list = ["a", "b"], none = null, text = jsonencode({ k = 1 }), more = 1 }`: false,
	} {
		project, tree := files{
			"main.tf":   call("m", "./m", "x = "+other),
			"m/main.tf": "variable \"x\" {}\nresource \"t\" \"r\" { a = var.x }",
		}.open(t, evidence.Run{})
		found, mayCopy := tree.Resource("module.m.t.r"), func(hcl.Range) bool { return true }
		if got := project.SameEverywhere(found, found.Block.Argument("a").Expr, planned, mayCopy); got != want {
			t.Errorf("%s: got %t", other, got)
		}
	}
}

func TestOtherRootModulesAreFoundOutsideGit(t *testing.T) {
	f := files{
		"main.tf": call("m", "../m", ""), "../m/main.tf": `output "o" { value = ` + edited + " }",
		"../prod/main.tf": call("m", "../m", "") + `resource "t" "r" { a = module.m.o }`,
	}
	project, tree := f.open(t, evidence.Run{})
	if err := os.RemoveAll(tree.Abs("../.git")); err != nil {
		t.Fatal(err)
	}
	found, err := project.Find([]Patch{f.patch()})
	if err != nil || len(found[0].Uses) != 1 || found[0].Uses[0].Source.File != "../prod/main.tf" {
		t.Errorf("got %v, %v", found, err)
	}
}
