package config

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

const (
	includesRoot = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"
	usesModule   = "terraform { source = \"../modules//app\" }\n"
	usesRegistry = "terraform { source = \"tfr:///acme/app/t?version=${get_env(\"V\")}\" }\n"
	appModule    = "variable \"ttl\" { default = \"1m\" }\nresource \"t\" \"r\" { ttl = var.ttl }\n"
)

// openUnit adds a module and a root.hcl, unless the files have them. A name that starts with CACHE/ is in the
// directory in which Terraform runs.
func (f files) openUnit(t *testing.T, env ...string) *Tree {
	t.Helper()
	all := files{"../.git/HEAD": "", "../root.hcl": "", "../modules/app/main.tf": appModule, "CACHE/" + unitManifest: ""}
	maps.Copy(all, f)
	all["CACHE/"+UnitFileName] = f[UnitFileName]
	dir := all.write(t)
	cache := filepath.Join(dir, CacheDirName, cacheKeys(dir)[0], "source")
	if err := os.MkdirAll(filepath.Dir(cache), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(filepath.Join(dir, "CACHE"), cache); err != nil {
		t.Fatal(err)
	}
	return OpenUnit(dir, env)
}

func TestASourceLeadsIntoTerragruntsFilesAndNeverIntoItsCache(t *testing.T) {
	for name, f := range map[string]files{
		"an input": {UnitFileName: usesModule + "inputs = {\n ttl = \"1h\" # HERE\n}"},
		"a local":  {UnitFileName: usesModule + "locals {\n t = \"1h\" # HERE\n}\ninputs = { ttl = local.t }"},
		"an include's input": {
			UnitFileName: includesRoot + usesModule + "inputs = {}", "../root.hcl": "\ninputs = { ttl = \"1h\" } # HERE",
		},
		"an input that overrides an include's": {
			UnitFileName: includesRoot + usesModule + "inputs = { ttl = \"1h\" } # HERE", "../root.hcl": `inputs = { ttl = "2h" }`,
		},
		"an exposed local": {
			UnitFileName:  includesRoot + usesModule + "inputs = { ttl = include.root.locals.t }",
			"../root.hcl": "locals {\n t = \"1h\" # HERE\n}",
		},
		"a file that an include reads": {
			UnitFileName: includesRoot + usesModule, "../env.hcl": "locals {\n ttl = \"1h\" # HERE\n}",
			"../root.hcl": "locals { env = read_terragrunt_config(find_in_parent_folders(\"env.hcl\")) }\n" +
				"inputs = merge(local.env.locals, { other = 1 })",
		},
		"a dependency's output": {UnitFileName: usesModule + "inputs = {\n ttl = dependency.db.outputs.ttl # HERE\n}"},
		"a var file, which beats an input": {
			UnitFileName: usesModule + `inputs = { ttl = "2h" }`, "terraform.tfvars": `ttl = "1h" # HERE`,
		},
		"the default of a module that an include names": {
			UnitFileName: includesRoot, "../root.hcl": `terraform { source = "${get_repo_root()}/modules//app" }`,
			"../modules/app/main.tf": "# none\nvariable \"ttl\" { default = \"1h\" } # HERE\nresource \"t\" \"r\" { ttl = var.ttl }",
		},
		"an include that is not merged": {
			UnitFileName:  "include \"root\" {\n path = \"../root.hcl\"\n merge_strategy = \"no_merge\"\n}\n" + usesModule,
			"../root.hcl": `inputs = { ttl = "2h" }`, "../modules/app/main.tf": strings.Replace(appModule, "\n", " # HERE\n", 1),
		},
		"an input of a fetched module": {UnitFileName: usesRegistry + "inputs = { ttl = \"1h\" } # HERE", "CACHE/main.tf": appModule},
		"a fetched module's default":   {UnitFileName: usesRegistry + "inputs = { # HERE\n}", "CACHE/main.tf": appModule},
		"a fetched module's literal":   {UnitFileName: "\n# none\n" + strings.TrimSpace(usesRegistry) + " # HERE", "CACHE/main.tf": `resource "t" "r" { ttl = "1h" }`},
		"a module that is not fetched": {UnitFileName: "\n" + strings.TrimSpace(usesRegistry) + " # HERE"},
		"a generated file": {
			UnitFileName: usesModule + "generate \"r\" { # HERE\n path = \"r.tf\"\n}", "../modules/app/main.tf": "",
			"CACHE/r.tf": `resource "t" "r" { ttl = "1h" }`,
		},
	} {
		resource := &evidence.Resource{Address: "t.r"}
		if got := f.openUnit(t).Resource("t.r").Source(resource, value.Attr("ttl")); got != f.marked() {
			t.Errorf("%s: got %s, want %s", name, got, f.marked())
		}
	}
}

func TestTheEnvironmentBeatsAnInput(t *testing.T) {
	const inputs = `inputs = { ttl = "1h" }`
	for name, tree := range map[string]*Tree{
		"TF_VAR_":                        files{UnitFileName: usesModule + inputs}.openUnit(t, "TF_VAR_ttl=2h"),
		"env_vars":                       files{UnitFileName: includesRoot + usesModule + inputs, "../root.hcl": "terraform {\nextra_arguments \"a\" { env_vars = { TF_VAR_ttl = 2 } }\n}"}.openUnit(t),
		"an include that cannot be read": files{UnitFileName: includesRoot, "../root.hcl": "{", "CACHE/main.tf": appModule}.openUnit(t),
	} {
		if written, _ := tree.Resource("t.r").Block.Expr("ttl"); tree.Follow(written).Stop != AtCommandLine {
			t.Errorf("%s: the value is taken to be at %s", name, tree.Follow(written).Expr.Range())
		}
	}
}

func TestTheInputOfASensitiveVariableIsASecret(t *testing.T) {
	tree := files{
		UnitFileName:             usesModule + "locals { key = \"from-a-local\" }\ninputs = { key = local.key, ttl = \"1h\" }",
		"../modules/app/main.tf": appModule + `variable "key" { sensitive = true }`,
	}.openUnit(t)
	got := Secrets(tree.dir, Arguments{Assignments: []string{"key=from-a-flag"}})
	if !slices.Equal(got, []string{"from-a-flag", "from-a-local"}) {
		t.Errorf("got %q", got)
	}
}

func unseenOf(tree *Tree) Inputs {
	unknown := value.MapOf(map[string]value.Value{"ttl": {Kind: value.Unknown}})
	resource := &evidence.Resource{Address: "t.r", Action: evidence.Update, Detail: &evidence.Detail{}}
	resource.Detail.Config = unknown
	return tree.Resource("t.r").Unseen(resource)
}

func TestAnEditOfTerragruntsFilesShowsBehindAnUnknownValue(t *testing.T) {
	for name, f := range map[string]files{
		"an input":       {UnitFileName: usesModule + `inputs = { ttl = "OLD" }`},
		"a local":        {UnitFileName: usesModule + "locals { t = \"OLD\" }\ninputs = { ttl = upper(local.t) }"},
		"an exposed one": {UnitFileName: includesRoot + usesModule + `inputs = { ttl = include.root.locals.t }`, "../root.hcl": `locals { t = "OLD" }`},
		"a read one":     {UnitFileName: usesModule + `inputs = { ttl = upper(read_terragrunt_config("../root.hcl").locals.t) }`, "../root.hcl": `locals { t = "OLD" }`},
		"a mock":         {UnitFileName: usesModule + "dependency \"d\" { mock_outputs = { t = \"OLD\" } }\ninputs = { ttl = dependency.d.outputs.t }"},
		"a deep merge": {
			UnitFileName:  "include \"root\" {\n path = \"../root.hcl\"\n merge_strategy = \"deep\"\n}\n" + usesModule + `inputs = { ttl = ["a"] }`,
			"../root.hcl": `inputs = { ttl = ["OLD"] }`,
		},
		"a default beside computed inputs": {
			UnitFileName: usesModule + `inputs = yamldecode("{}")`, "../modules/app/main.tf": strings.Replace(appModule, "1m", "OLD", 1),
		},
	} {
		edited := files{}
		for file, content := range f {
			edited[file] = strings.ReplaceAll(content, "OLD", "NEW")
		}
		before := unseenOf(f.openUnit(t))
		if before.Text == unseenOf(edited.openUnit(t)).Text || before.Text != unseenOf(f.openUnit(t)).Text || before.Unverifiable != nil {
			t.Errorf("%s: %+v", name, before)
		}
	}
	unedited := func(other string) string {
		return unseenOf(files{UnitFileName: usesModule + `inputs = { ttl = "1h", other = "` + other + `" }`}.openUnit(t)).Text
	}
	if unedited("a") != unedited("b") {
		t.Error("an edit of another input counts")
	}
}

func TestWhatTerragruntTakesFromItsSurroundingsIsUnverifiable(t *testing.T) {
	for want, input := range map[string]string{
		"get_env()": `get_env("TTL")`, "run_cmd()": `"${run_cmd("date")}s"`, "Terragrunt's `feature`": "feature.ttl.value",
		"Terragrunt's `values`":                      "values.ttl",
		"a Terragrunt file that tftrace cannot read": `read_terragrunt_config(format("%s.hcl", "env")).locals.ttl`,
	} {
		got := unseenOf(files{UnitFileName: usesModule + "inputs = { ttl = " + input + " }"}.openUnit(t)).Unverifiable
		if !slices.Contains(got, want) {
			t.Errorf("%s: got %q", input, got)
		}
	}
	generated := files{
		UnitFileName:             usesModule + "generate \"r\" {\n path = \"r.tf\"\n contents = get_env(\"R\")\n}",
		"../modules/app/main.tf": "", "CACHE/r.tf": `resource "t" "r" { ttl = "1h" }`,
	}
	if got := unseenOf(generated.openUnit(t)).Unverifiable; !slices.Contains(got, "get_env()") {
		t.Errorf("a generated file: got %q", got)
	}
}

func TestAFileIsLookedForWhereTerragruntTakesItFrom(t *testing.T) {
	reads := func(expression string) string { return `resource "t" "r" { ttl = ` + expression + ` }` }
	for want, f := range map[string]files{
		"../modules/app/a.txt": {"../modules/app/main.tf": reads(`file("a.txt")`), "../modules/app/a.txt": ""},
		"b.txt":                {"../modules/app/main.tf": reads(`file("${path.module}/b.txt")`), "b.txt": ""},
		"source/c.txt":         {"../modules/app/main.tf": reads(`file("c.txt")`), "CACHE/c.txt": ""},
		"d.yaml":               {UnitFileName: `inputs = yamldecode(sops_decrypt_file("d.yaml"))`},
	} {
		f[UnitFileName] = usesModule + f[UnitFileName]
		tree := f.openUnit(t)
		got := unseenOf(tree).Files
		if len(got) != 1 || strings.TrimPrefix(tree.relative(got[0]), strings.TrimSuffix(tree.Unit.Cache, "source")) != want {
			t.Errorf("want %s, got %q", want, got)
		}
	}
}

func TestAUnitIsFoundByTheDigestOfItsPath(t *testing.T) {
	top := files{"db/" + UnitFileName: "", "web/" + UnitFileName: ""}.write(t)
	web := filepath.Join(top, "web")
	// It is SHA-1, in base64 for URLs.
	if got := cacheKeys("/live/web")[0]; filepath.Separator == '/' && got != "l9KOplrMxvK6oFCHH4GHkavmLB4" {
		t.Errorf("got the digest %s", got)
	}
	elsewhere := filepath.Join(files{cacheKeys(web)[0] + "/source/app/" + unitManifest: ""}.write(t), cacheKeys(web)[0], "source/app")
	for dir, want := range map[string]string{
		filepath.Join(web, CacheDirName, cacheKeys(web)[0], "source"): web,
		filepath.Join(web, CacheDirName, "12345"):                     web,
		elsewhere: web,
		web:       "",
	} {
		if got := UnitOf(dir, top); got != want {
			t.Errorf("%s: got %q", dir, got)
		}
	}
}

func TestACopyOfATerragruntFileActsOnNothingOutsideIt(t *testing.T) {
	const written = `download_dir = "/cache"
terraform {
  source = "../app"
  before_hook "a" {
    execute = ["notify", run_cmd("/old/hook")]
  }
  after_hook "b" { execute = ["notify"] }
  error_hook "c" { execute = ["notify"] }
}
engine { source = "remote" }
inputs = { a = run_cmd("sh", "-c", "${local.dir}/old/x > /old/y"), b = "/old/z", engine = "db" }
`
	want := "\nterraform {\n  source = \"../app\"\n  \n\n\n  \n  \n}\n\n" +
		`inputs = { a = run_cmd("sh", "-c", "${local.dir}/old/x > /new/y"), b = "/old/z", engine = "db" }` + "\n"
	move := func(text string) string { return strings.ReplaceAll(text, "/old", "/new") }
	if got, err := WithoutEffects("root.hcl", []byte(written), move); err != nil || string(got) != want {
		t.Errorf("got %v:\n%s", err, got)
	}
	if _, err := WithoutEffects("root.hcl.json", []byte(`{"terraform": {"after_hook": {}}}`), move); err == nil {
		t.Error("a hook in JSON passes")
	}
}

func TestAPathThatMayLeaveTheCopyIsFound(t *testing.T) {
	for written, isUnconfined := range map[string]bool{
		`include { path = get_env("ROOT") }`:                    true,
		`generate "a" { path = "/etc/a.tf" }`:                   true,
		`generate "a" { path = "${get_env("HOME")}/a" }`:        true,
		`generate "a" { path = "${get_terragrunt_dir()}/a" }`:   false,
		`generate "a" { path = "provider-${get_env("A")}.tf" }`: false,
		includesRoot: false,
	} {
		tree := files{UnitFileName: written}.openUnit(t)
		if got := tree.Unit.Unconfined(tree.Abs("..")); (got.File != "") != isUnconfined {
			t.Errorf("%s: got %v", written, got)
		}
	}
}
