package uses

import (
	"maps"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

const (
	sourcesApp  = "terraform { source = \"../modules//app\" }\n"
	includesTop = "include \"top\" { path = \"../top.hcl\" }\n"
	appModule   = "variable \"a\" {}\nvariable \"b\" {}\nresource \"t\" \"r\" {\n a = var.a\n b = var.b\n}\n"
)

func TestAPatchIsFollowedThroughTerragruntsFiles(t *testing.T) {
	for _, test := range []struct {
		unit, top string
		want      []string
	}{
		{`inputs = { a = "EDITED", b = dependency.db.outputs.b }`, "", []string{"t.r a"}},
		{"locals { x = \"EDITED\" }\ninputs = { a = local.x, b = \"-${local.x}\" }", "", []string{"t.r a", "t.r b computed"}},
		{includesTop + `inputs = { b = include.top.locals.x }`, "locals { x = \"EDITED\" }\ninputs = { a = local.x }", []string{"t.r a", "t.r b"}},
		{`inputs = { a = read_terragrunt_config("../top.hcl").locals.x }`, `locals { x = "EDITED" }`, []string{"t.r a"}},
		{includesTop + `inputs = { b = read_terragrunt_config(get_env("F")).locals.x }`, `inputs = { a = "EDITED" }`, []string{"t.r a", "t.r b computed"}},
		{
			"locals { x = \"EDITED\" }\ninputs = { a = local.x }\niam_role = local.x\nremote_state { config = { key = local.x } }", "",
			[]string{"iam_role  meta", "remote_state config.key meta", "t.r a"},
		},
	} {
		f := files{"terragrunt.hcl": sourcesApp + test.unit, "../top.hcl": test.top, "../modules/app/main.tf": appModule}
		f.expectUses(t, evidence.Run{}, test.want...)
	}
}

func TestAFileThatAnotherUnitMayReadIsFound(t *testing.T) {
	const module, child, top, own = "../modules/app/main.tf", "../modules/db/main.tf", "../top.hcl", "terragrunt.hcl"
	for _, test := range []struct {
		patched, other string
		isShared       bool
	}{
		{module, sourcesApp, true},
		{child, sourcesApp, true},
		{module, `terraform { source = "../modules//db" }`, false},
		{module, `terraform { source = "git::https://example.com/m.git?ref=${get_env("V")}" }`, false},
		{module, `terraform { source = get_env("MODULE") }`, true},
		{top, includesTop, true},
		{top, `locals { top = read_terragrunt_config("../top.hcl") }`, true},
		{top, `locals { top = read_terragrunt_config(get_env("F")) }`, true},
		{top, sourcesApp, false},
		{own, `locals { other = read_terragrunt_config("../root") }`, true},
		{own, includesTop + sourcesApp, false},
		{"../common.tfvars", sourcesApp, true},
		{"terraform.tfvars", sourcesApp, false},
	} {
		f := files{own: includesTop + sourcesApp, top: "", child: "", module: `module "db" { source = "../db" }`}
		maps.Copy(f, files{"../other/terragrunt.hcl": test.other})
		project, _ := f.open(t, evidence.Run{})
		spans := []Span{{File: test.patched}}
		if _, err := project.Find([]Patch{{Spans: spans}}); err != nil {
			t.Fatal(err)
		}
		if got := project.OtherUnit(spans); (got == "../other") != test.isShared {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
