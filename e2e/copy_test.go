//go:build e2e && unix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBaseFindsTheEditsThatBothPlansHide(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+`
provider "quirk" {
  alias  = "far"
  folder = "api-old"
}
resource "quirk_thing" "near" { name = "near" }
resource "quirk_thing" "far" {
  provider = quirk.far
  name     = "far"
}
resource "terraform_data" "unedited" { input = "${quirk_thing.near.id}-same" }
resource "terraform_data" "behind_unknown" { input = "${quirk_thing.near.id}-old" }
resource "terraform_data" "provisioned" {
  provisioner "local-exec" { command = "echo text-old" }
}
module "linked" { source = "./link/m" }
`)
	p.write("modules/m/main.tf", `resource "terraform_data" "it" { input = "text-old" }`)
	p.must(os.Symlink(filepath.Join(p.dir, "modules"), filepath.Join(p.dir, "link")))
	p.terraform("init", "-plugin-dir="+mirror)
	p.commit()
	p.edit("main.tf", "-old", "-new")
	p.edit("modules/m/main.tf", "-old", "-new")
	equal(t, map[string]string{
		"quirk_thing.near": "base", "terraform_data.unedited": "base",
		"quirk_thing.far": "edit", "terraform_data.behind_unknown": "edit", "terraform_data.provisioned": "edit",
		"module.linked.terraform_data.it": "edit",
	}, p.compared().since)
}

func TestFixReadsOnlyItsCopy(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+`
module "linked" { source = "./link/m" }
resource "terraform_data" "digest" { input = md5(abspath(path.root)) }
resource "terraform_data" "path" { input = abspath(path.root) }
resource "terraform_data" "path_trigger" { triggers_replace = [path.cwd] }
variable "protocol" { default = "tcp" }
resource "quirk_setting" "counted" {
  count    = var.protocol == "tcp" ? 1 : 0
  name     = "counted"
  protocol = var.protocol
}
resource "terraform_data" "where" {
  lifecycle {
    precondition {
      condition     = abspath(path.root) == path.cwd
      error_message = "A file written to path.cwd would land outside the copy."
    }
  }
}
`)
	p.write("modules/m/main.tf", requiresQuirks+perpetualFaults["duration"].block("it", `"24h"`))
	p.must(os.Symlink(filepath.Join(p.dir, "modules"), filepath.Join(p.dir, "link")))
	r := p.applied().tftrace("fix", "--unedited")
	if !strings.Contains(p.succeeded(r), "+++ b/modules/m/main.tf") {
		t.Fatal(r)
	}
	if strings.Contains(r.stderr, "terraform_data.") {
		t.Errorf("the copy's own path is taken for a change: %s", r.stderr)
	}
	p.expectLines(r, map[string]string{"quirk_setting.counted[0]": "takes the place of a reference"})
	p.applyPatch(r.stdout)
	p.expectPlainPlan(nil)
}
