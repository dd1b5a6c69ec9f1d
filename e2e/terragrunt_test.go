//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// stack is a repository whose units, db and web, share a module. web depends on db, and has a perpetual diff.
type stack struct{ *project }

func newStack(t *testing.T, program tool) stack {
	s := stack{newProject(t, program, "").withShell()}
	s.must(os.Remove(filepath.Join(s.dir, "main.tf")))
	s.env = append(s.env, "TF_CLI_ARGS_init=-plugin-dir="+mirror, "TG_NON_INTERACTIVE=true", "TG_NO_AUTO_PROVIDER_CACHE_DIR=true")
	s.write(".gitignore", ".terragrunt-cache\n*.tfstate*\napi\nplans.txt\n")
	s.write("root.hcl", fmt.Sprintf(`
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_terragrunt_dir()}/terraform.tfstate" }
}
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "provider \"quirk\" { folder = \"%[1]s/api\" }"
}
terraform {
  source = "${get_repo_root()}/modules//service"
  after_hook "count" {
    commands = ["plan"]
    execute  = ["sh", "-c", "echo ${path_relative_to_include()} >> %[1]s/plans.txt"]
  }
}
`, s.dir))
	s.write("modules/service/main.tf", `
terraform {
  required_providers {
    quirk = { source = "example.com/tftrace/quirk", version = "1.0.0" }
  }
}
variable "name" {}
variable "protocol" {}
variable "retention" { default = 7 }
resource "quirk_setting" "listener" {
  name     = var.name
  protocol = var.protocol
}
resource "quirk_queue" "jobs" {
  name      = var.name
  retention = var.retention
}
output "name" { value = quirk_queue.jobs.name }
`)
	const include = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"
	s.write("db/terragrunt.hcl", include+`inputs = { name = "db", protocol = "TCP" }`+"\n")
	s.write("web/terragrunt.hcl", include+`dependency "db" { config_path = "../db" }
inputs = {
  name     = "web-${dependency.db.outputs.name}"
  protocol = "tcp"
}
`)
	s.shell("git init -q -b main . && terragrunt run --all apply && git add -A && " +
		"git -c user.name=test -c user.email=test@example.com commit -qm first")
	return s
}

func (s stack) shell(script string) string {
	s.Helper()
	return s.succeeded(s.start(s.command("/bin/sh", "-ec", script))())
}

// since runs `plan --base main`, which leaves Terragrunt's cache as its own plan does.
func (s stack) since(args ...string) []string {
	s.Helper()
	var decoded struct {
		Changes []struct{ Unit, Address, Since string }
	}
	command := s.command(tftrace, slices.Concat([]string{"plan", "--base", "main", "--format", "json"}, args)...)
	s.must(json.Unmarshal([]byte(s.succeeded(s.start(command)())), &decoded))
	s.expectNothingLeft()
	var changes []string
	for _, c := range decoded.Changes {
		changes = append(changes, c.Unit+" "+c.Address+" "+c.Since)
	}
	slices.Sort(changes)
	return changes
}

func TestEveryCommandPlansAUnitThroughTerragrunt(t *testing.T) {
	for _, program := range []tool{latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			s := newStack(t, program)

			// Neither leaves a trace, so neither has run the hook.
			search := s.succeeded(s.tftrace("bisect", "quirk", "--versions", "1.0.0,1.1.0", "--", "-chdir=web"))
			for _, want := range []string{"1.1.0 is the first bad version", "`terragrunt --working-dir web init -upgrade`"} {
				if !strings.Contains(strings.Join(strings.Fields(search), " "), want) {
					t.Errorf("want %q in:\n%s", want, search)
				}
			}
			// The dependency's outputs are also read without its working directory.
			s.must(os.RemoveAll(filepath.Join(s.dir, "db", ".terragrunt-cache")))
			patch := s.succeeded(s.tftrace("fix", "--", "-chdir=web"))
			if strings.Count(patch, "+++ ") != 1 || !strings.Contains(patch, "+++ b/web/terragrunt.hcl") {
				t.Fatalf("want a patch of the unit's own file, got:\n%s", patch)
			}

			s.write("db/terragrunt.hcl", strings.Replace(s.read("db/terragrunt.hcl"), `"TCP"`, `"TCP", retention = 14`, 1))
			equal(t, []string{"db quirk_queue.jobs edit", "web quirk_setting.listener base"}, s.since("--all"))
			equal(t, "db\nweb\n", s.read("plans.txt"))
			equal(t, " M db/terragrunt.hcl\n", s.shell("git status --porcelain"))

			s.shell("cd web && " + tftrace + " repro quirk_setting.listener --dir " + filepath.Join(t.TempDir(), "bug"))

			s.write("noise.patch", patch)
			s.shell("git apply noise.patch && terragrunt --working-dir web plan -detailed-exitcode")
		})
	}
}

func TestAUnitsErrorNamesItsProvider(t *testing.T) {
	t.Parallel()
	s := newStack(t, latest)
	s.shell(`for package in db/.terragrunt-cache/*/*/service/.terraform/providers/example.com/tftrace/quirk/1.0.0/*; do
  rm "$package" && mkdir "$package" && echo changed > "$package/terraform-provider-quirk"
done`)
	result := s.start(s.command(tftrace, "plan", "--", "-chdir=db"))()
	s.expectFailure(result, "example.com/tftrace/quirk 1.0.0 matches none of the checksums")
	if strings.Contains(result.stderr, "package of (sensitive)") {
		t.Errorf("the provider's name is hidden:\n%s", result.stderr)
	}
}
