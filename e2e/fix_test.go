//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// fault is an argument at which a quirk provider plans a change for ever.
type fault struct {
	resource, argument string
	// written is a literal. It goes through jsonencode() where encoded is set.
	written string
	encoded bool
	// onlyIgnored is set where no value can agree with the provider.
	onlyIgnored bool
}

var perpetualFaults = map[string]fault{
	"json":          {resource: "quirk_setting", argument: "policy", written: `"{ \"Version\": \"1\", \"Effect\": \"Allow\" }"`},
	"yaml":          {resource: "quirk_setting", argument: "manifest", written: `"{replicas: 2, image: web}"`},
	"number":        {resource: "quirk_setting", argument: "threshold", written: `"0.0"`},
	"duration":      {resource: "quirk_setting", argument: "ttl", written: `"24h"`},
	"instant":       {resource: "quirk_setting", argument: "expires_at", written: `"2031-03-01T09:00:00+09:00"`},
	"size":          {resource: "quirk_setting", argument: "memory", written: `"2Gi"`},
	"dot":           {resource: "quirk_setting", argument: "hostname", written: `"www.example.com"`},
	"newline":       {resource: "quirk_setting", argument: "script", written: `"echo ready\n"`},
	"case":          {resource: "quirk_setting", argument: "protocol", written: `"https"`},
	"server_fields": {resource: "quirk_setting", argument: "container", written: `{ image = "web" }`, encoded: true},
	"list_order":    {resource: "quirk_setting", argument: "servers", written: `["c.example.com", "a.example.com", "b.example.com"]`},
	"json_order":    {resource: "quirk_setting", argument: "actions", written: `["write", "list", "read"]`, encoded: true},
	"lazy_duration": {resource: "quirk_lazy_setting", argument: "ttl", written: `"90m"`},
	"lazy_case":     {resource: "quirk_lazy_setting", argument: "protocol", written: `"tcp"`},
	"timeout_off":   {resource: "quirk_service", argument: "timeout", written: `0`},
	"empty_string":  {resource: "quirk6_profile", argument: "description", written: `""`},
	"null_list":     {resource: "quirk6_profile", argument: "aliases", written: `null`},
	"empty_map":     {resource: "quirk6_profile", argument: "labels", written: `{}`},
	"empty_block":   {resource: "quirk_bucket", argument: "name", written: `"bucket-WAY"`},
	"unread":        {resource: "quirk6_profile", argument: "bootstrap", written: `"first-boot"`, onlyIgnored: true},
	"unread_note":   {resource: "quirk_account", argument: "note", written: `"billing contact"`, onlyIgnored: true},
	"masked":        {resource: "quirk_account", argument: "connection_url", written: `"postgres://db.example.com/app"`, onlyIgnored: true},
}

// block writes the fault's resource, with an expression for its argument.
func (f fault) block(name, expression string) string {
	if f.encoded {
		expression = "jsonencode(" + expression + ")"
	}
	arguments := map[string]string{"name": fmt.Sprintf("%q", name)}
	if f.resource == "quirk6_profile" {
		arguments["aliases"] = `["a"]`
	}
	arguments[f.argument] = expression
	text := fmt.Sprintf("\nresource %q %q {\n", f.resource, name)
	for _, key := range slices.Sorted(maps.Keys(arguments)) {
		text += fmt.Sprintf("  %s = %s # kept\n", key, arguments[key])
	}
	return text + "}\n"
}

const requiresQuirks = `
terraform {
  required_providers {
    quirk  = { source = "example.com/tftrace/quirk" }
    quirk6 = { source = "example.com/tftrace/quirk6" }
  }
}
`

// everyFaultInEveryWay writes each fault directly, through a variable's default, through .tfvars and through a module input.
func everyFaultInEveryWay(t *testing.T) (p *project, onlyIgnored []string) {
	root, module := quirks("1.0.0", "")+twoThings, requiresQuirks
	tfvars, inputs := "release = \"old\"\n", ""
	for _, name := range slices.Sorted(maps.Keys(perpetualFaults)) {
		f := perpetualFaults[name]
		written := func(way string) string { return strings.ReplaceAll(f.written, "WAY", way) }
		root += f.block(name+"_direct", written("direct"))
		root += f.block(name+"_default", "var."+name+"_default")
		root += fmt.Sprintf("variable \"%s_default\" {\n  default = %s # kept\n}\n", name, written("default"))
		root += f.block(name+"_tfvars", "var."+name) + fmt.Sprintf("variable %q {}\n", name)
		tfvars += fmt.Sprintf("%s = %s # kept\n", name, written("tfvars"))
		module += f.block(name+"_input", "var."+name) + fmt.Sprintf("variable %q {}\n", name)
		inputs += fmt.Sprintf("  %s = %s # kept\n", name, written("input"))
		if address := f.resource + "." + name; f.onlyIgnored {
			onlyIgnored = append(onlyIgnored, address+"_direct", address+"_default", address+"_tfvars", "module.m."+address+"_input")
		}
	}
	p = newRepository(t, latest, root+"module \"m\" {\n  source = \"./m\"\n"+inputs+"}\n")
	p.write("terraform.tfvars", tfvars)
	p.write("m/main.tf", module)
	return p, onlyIgnored
}

// appliedWithHistory returns the log of the apply. One call at a time loses no dump file.
func (p *project) appliedWithHistory() string {
	p.Helper()
	p.terraform("init", "-plugin-dir="+mirror)
	dumps, log := p.TempDir(), filepath.Join(p.TempDir(), "apply.log")
	apply := p.command(p.binary, "apply", "-auto-approve", "-parallelism=1")
	apply.Env = append(slices.Clip(apply.Env), "TF_LOG=trace", "TF_LOG_PATH="+log, "TF_LOG_SDK_PROTO_DATA_DIR="+dumps)
	p.succeeded(p.start(apply)())
	return log
}

// applyPatch runs `git apply`, after any arguments for git itself.
func (p *project) applyPatch(patch string, args ...string) {
	p.Helper()
	command := p.command("git", append(args, "apply")...)
	command.Stdin = strings.NewReader(patch)
	p.succeeded(p.start(command)())
}

// expectPlainPlan checks which objects Terraform alone would change.
func (p *project) expectPlainPlan(want []string, args ...string) {
	p.Helper()
	var got []string
	for line := range strings.Lines(p.terraform(append([]string{"plan", "-json"}, args...)...)) {
		var event struct {
			Type   string
			Change struct{ Resource struct{ Addr string } }
		}
		if json.Unmarshal([]byte(line), &event) == nil && event.Type == "planned_change" {
			got = append(got, event.Change.Resource.Addr)
		}
	}
	equal(p, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
}

// expectLines checks that standard error has a line for each address, with these words.
func (p *project) expectLines(r result, words map[string]string) {
	p.Helper()
	for address, want := range words {
		_, line, _ := strings.Cut("\n"+r.stderr, "\n"+address+": ")
		if line, _, _ = strings.Cut(line, "\n"); !strings.Contains(line, want) {
			p.Errorf("%s: want %q, got %q", address, want, line)
		}
	}
}

func TestFixEndsEveryFaultWrittenInEveryWay(t *testing.T) {
	t.Parallel()
	p, onlyIgnored := everyFaultInEveryWay(t)
	history := p.appliedWithHistory()
	p.commit()
	p.edit("terraform.tfvars", `"old"`, `"new"`)
	comments := func() int {
		return strings.Count(p.read("main.tf")+p.read("terraform.tfvars")+p.read("m/main.tf"), "# kept")
	}
	before := comments()

	byValue := p.tftrace("fix", history)
	p.expectLines(byValue, map[string]string{"quirk_thing.a": "left alone", onlyIgnored[0]: "--ignore-changes"})
	p.applyPatch(p.succeeded(byValue))
	p.expectPlainPlan(append(onlyIgnored, "quirk_thing.a"))
	p.commit()

	lastResort := p.tftrace("fix", "--ignore-changes", history)
	p.expectLines(lastResort, map[string]string{onlyIgnored[0]: "will hide every later change to `connection_url`"})
	p.applyPatch(p.succeeded(lastResort))
	p.expectPlainPlan([]string{"quirk_thing.a"})
	equal(t, before, comments())
}

const intents = `
variable "ttl" { default = "24h" }
variable "protocol" { default = "tcp" }
variable "memory" {}
variable "servers" { default = ["b", "a"] }
resource "quirk_setting" "both" {
  name     = "both"
  ttl      = "1h"
  hostname = "old.example.com."
}
resource "quirk_setting" "shared" {
  name = "shared"
  ttl  = var.ttl
}
resource "quirk_verbatim_setting" "shared" {
  name = "shared"
  ttl  = var.ttl
}
resource "quirk_setting" "twins" {
  count    = 2
  name     = "twin-${count.index}"
  protocol = var.protocol
}
data "quirk_digest" "deferred" {
  input      = "constant"
  depends_on = [quirk_setting.twins]
}
resource "quirk_thing" "downstream" {
  name  = "downstream"
  value = data.quirk_digest.deferred.hex
}
resource "quirk_setting" "shown" {
  name    = "shown"
  servers = var.servers
}
output "servers" { value = var.servers }
resource "quirk_setting" "outside" {
  name   = "outside"
  memory = var.memory
}
resource "quirk_setting" "computed" {
  name = "computed"
  ttl  = format("%dh", 2)
}
resource "quirk_setting" "vanishes" {
  name      = "vanishes"
  container = jsonencode({ image = "web" })
}
resource "quirk_verbatim_setting" "uncommitted" {
  name      = "uncommitted"
  threshold = "1.5"
}
resource "quirk_function" "unknown" {
  name = "unknown"
  code = "return 1"
}
resource "quirk_grant" "gone" { name = "gone" }
resource "quirk_account" "not_honoured" {
  name = "not-honoured"
  tier = "premium"
}
resource "quirk_thing" "located" {
  name  = "located"
  value = abspath(path.module)
}
`

func TestFixNeverUndoesIntent(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+intents).applied("-var=memory=2Gi")
	p.commit()
	p.edit("main.tf", `"1.5"`, `"1.50"`)
	p.edit("main.tf", "old.example.com.", "new.example.com.")

	r := p.tftrace("fix", "--", "-var=memory=2Gi", "-out=tfplan")
	p.expectLines(r, map[string]string{
		"quirk_setting.both":                 "left alone: it is `real`",
		"quirk_setting.shared":               "takes the place of a reference",
		"quirk_verbatim_setting.uncommitted": "a line of main.tf that is uncommitted",
		"quirk_setting.twins[1]":             "the patch undoes it",
		"quirk_thing.downstream":             "fixed and verified",
		"quirk_setting.shown":                "takes the place of a reference",
		"quirk_setting.outside":              "comes from -var",
		"quirk_setting.computed":             "is computed",
		"quirk_setting.vanishes":             "--unedited",
		"quirk_function.unknown":             "report it",
		"quirk_grant.gone":                   "left alone",
		"quirk_account.not_honoured":         "left alone",
	})
	if strings.Contains(r.stderr, "located") {
		t.Errorf("the copy's own path passed for a change: %s", r.stderr)
	}
	want := strings.NewReplacer(`"tcp"`, `"TCP"`, "servers = var.servers", `servers = ["a", "b"]`).Replace(p.read("main.tf"))
	want = strings.Replace(want, "ttl  = var.ttl", `ttl  = "86400"`, 1)
	p.applyPatch(p.succeeded(r))
	equal(t, want, p.read("main.tf"))
}

const secrets = `
variable "ttl" {}
variable "protocol" {}
variable "word" {}
resource "quirk_setting" "shrunk" {
  name = "shrunk"
  ttl  = var.ttl
}
resource "quirk_setting" "blocked" {
  name     = "blocked"
  protocol = var.protocol
}
resource "quirk_thing" "unchanged" {
  name      = "unchanged"
  secret    = "hunter2-marked"
  secret_wo = var.word
}
resource "quirk_setting" "next" {
  ttl  = "2h"
  name = "next"
}
resource "quirk_setting" "itself" {
  name     = "itself"
  hostname = sensitive("hunter2.example.com")
}
`

func TestFixShowsNoSecret(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+secrets)
	p.write("terraform.tfvars", "ttl = \"1h\"\r\n# more\r\nprotocol = \"tcp\"\r\nword = \"hunter2-write-only\"\r\n")
	p.applied()

	r := p.tftrace("fix", "--unedited", "--format", "json")
	if strings.Contains(strings.ToLower(p.succeeded(r)+r.stderr), "hunter2") {
		t.Errorf("a secret is shown: %v", r)
	}
	p.expectLines(r, map[string]string{"quirk_setting.blocked": "terraform.tfvars:3", "quirk_setting.itself": "is secret"})
	var decoded struct {
		Changes []struct {
			Fix struct {
				Verified bool
				Patch    string
			}
		}
	}
	p.must(json.Unmarshal([]byte(r.stdout), &decoded))
	for _, planned := range decoded.Changes {
		if planned.Fix.Verified {
			p.applyPatch(planned.Fix.Patch)
		}
	}
	p.expectPlainPlan([]string{"quirk_setting.blocked", "quirk_setting.itself"})
}

func TestFixInASubdirectoryOfARepository(t *testing.T) {
	t.Parallel()
	const setting = "resource \"quirk_setting\" \"s\" {\n  name = %q\n  ttl  = %s\n}\n"
	p := newRepository(t, openTofu, "")
	p.write("modules/m/main.tf", requiresQuirks+"variable \"ttl\" { default = \"1h\" }\n"+fmt.Sprintf(setting, "inner", "var.ttl"))
	p.write("stack/main.tofu", quirks("1.0.0", "")+fmt.Sprintf(setting, "outer", "var.release")+`module "m" { source = "../modules/m" }`)
	p.write("stack/prod values.tfvars", `release = "2h"`)
	p.dir = filepath.Join(p.dir, "stack")
	values := "-var-file=" + filepath.Join(p.dir, "prod values.tfvars")
	p.applied(values)
	p.commit()

	p.applyPatch(p.succeeded(p.tftrace("fix", "--", values, "-target=quirk_setting.s")))
	p.expectPlainPlan([]string{"module.m.quirk_setting.s"}, values)

	above := p.tftrace("fix", "--", values)
	if !strings.Contains(above.stderr, "`git -C .. apply`") {
		t.Errorf("want the command for a file above the directory, got %v", above)
	}
	p.applyPatch(p.succeeded(above), "-C", "..")
	p.expectPlainPlan(nil, values)
	equal(t, "", p.succeeded(p.tftrace("fix", "--", values)))
}

func TestFixEditsOnlyTheCallOfADownloadedModule(t *testing.T) {
	t.Parallel()
	library := newRepository(t, latest, requiresQuirks+`
variable "ttl" { default = "1h" }
resource "quirk_setting" "by_default" {
  name = "by-default"
  ttl  = var.ttl
}
resource "quirk_setting" "within" {
  name     = "within"
  protocol = "tcp"
}
`)
	library.commit()
	p := newRepository(t, latest, quirks("1.0.0", "")+fmt.Sprintf("module \"m\" { source = \"git::file://%s\" }\n", library.dir))

	p.applied().commit()

	r := p.tftrace("fix", "--ignore-changes")
	p.expectLines(r, map[string]string{"module.m.quirk_setting.within": "is set within a downloaded module"})
	if strings.Contains(r.stdout, ".terraform") {
		t.Errorf("the patch edits the module: %s", r.stdout)
	}
	p.applyPatch(p.succeeded(r))
	p.expectPlainPlan([]string{"module.m.quirk_setting.within"})
}

func TestFixOfAPlanThatFails(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied()
	p.write("more.tf", `resource "quirk_thing" "c" {}`)
	r := p.tftrace("fix")
	p.expectFailure(r, "the plan failed", "Missing required argument")
	equal(t, "", r.stdout)
}
