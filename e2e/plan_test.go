//go:build e2e && unix

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// mixed has both protocols, an alias, a module with an awkward key, and each kind of change.
const mixed = `
provider "quirk" {
  alias  = "south"
  folder = "api"
  region = "south"
}
resource "quirk_thing" "steady" { name = "twin" }
resource "quirk_thing" "south" {
  provider = quirk.south
  name     = "twin"
  size     = 2
}
resource "quirk_thing" "updated" {
  name    = "updated"
  value   = var.release
  members = ["b", "a"]
}
resource "quirk6_thing" "replaced" {
  name = "replaced"
  zone = var.release
}
resource "quirk6_thing" "each" {
  for_each = toset([var.release])
  name     = each.key
}
module "part" {
  for_each = toset(["a \"b\""])
  source   = "./part"
  release  = var.release
}
`

const part = `
terraform {
  required_providers {
    quirk6 = { source = "example.com/tftrace/quirk6" }
  }
}
variable "release" {}
resource "quirk6_thing" "inner" {
  name = "inner"
  tags = { release = var.release }
}
`

var mixedActions = map[string]string{
	"quirk_thing.updated":                       "update",
	"quirk6_thing.replaced":                     "replace",
	`quirk6_thing.each["old"]`:                  "delete",
	`quirk6_thing.each["new"]`:                  "create",
	`module.part["a \"b\""].quirk6_thing.inner`: "update",
}

func mixedProject(t *testing.T, program tool) *project {
	p := newProject(t, program, quirks("1.0.0", "")+mixed)
	p.write("part/main.tf", part)
	return p.applied()
}

func TestRecordedPlanEqualsAPlainPlan(t *testing.T) {
	for _, program := range []tool{oldest, middle, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p, out := mixedProject(t, program), t.TempDir()
			plain, recorded, log := filepath.Join(out, "plain"), filepath.Join(out, "recorded"), filepath.Join(out, "log")
			p.terraform("plan", "-var", "release=new", "-out="+plain)
			got := p.report("plan", "--save", log, "--", "-var", "release=new", "-detailed-exitcode", "-out="+recorded)

			equal(t, mixedActions, got.actions())
			equal(t, p.showJSON(plain), p.showJSON(recorded))
			if !slices.Contains(got.Evidence, "recording") {
				t.Errorf("evidence = %q", got.Evidence)
			}
			text := decodedRecording(p, log)
			for address, action := range mixedActions {
				tagged := regexp.MustCompile(`recorded address: call=\d+ data=` + regexp.QuoteMeta(address) + "\n")
				if action != "delete" && !tagged.MatchString(text) {
					t.Errorf("no call is tagged %s", address)
				}
			}
			if output := p.terraform("apply", recorded); strings.Contains(output, "tftrace call") {
				t.Errorf("a tag reached the user:\n%s", output)
			}
			p.terraform("plan", "-var", "release=new", "-detailed-exitcode")
		})
	}
}

// showJSON returns a saved plan, less the parts that differ between any two runs.
func (p *project) showJSON(file string) map[string]string {
	var parts map[string]json.RawMessage
	p.must(json.Unmarshal([]byte(p.terraform("show", "-json", file)), &parts))
	plan := map[string]string{}
	for name, part := range parts {
		plan[name] = string(part)
	}
	delete(plan, "timestamp")
	return plan
}

var dataField = regexp.MustCompile(`(?m)data="?([A-Za-z0-9+/=]+)"?$`)

// decodedRecording returns a recording with its base64 fields in the clear.
func decodedRecording(p *project, file string) string {
	text, err := os.ReadFile(file)
	p.must(err)
	return dataField.ReplaceAllStringFunc(string(text), func(field string) string {
		data, err := base64.StdEncoding.DecodeString(dataField.FindStringSubmatch(field)[1])
		p.must(err)
		return "data=" + string(data)
	})
}

func TestSavedRecordingGivesTheSameReportElsewhere(t *testing.T) {
	t.Parallel()
	p, log := mixedProject(t, latest), filepath.Join(t.TempDir(), "recording.log")
	here := p.tftrace("plan", "--format", "json", "--save", log, "--", "-var", "release=new")
	file, err := os.Open(log)
	p.must(err)
	defer file.Close()
	info, err := file.Stat()
	p.must(err)
	if info.Mode().Perm() != 0o600 || !strings.Contains(here.stderr, "secret") {
		t.Errorf("mode %v, with the words %q", info.Mode(), here.stderr)
	}
	p.must(os.RemoveAll(p.dir))
	elsewhere := p.command(tftrace, "--format", "json")
	elsewhere.Dir, elsewhere.Env, elsewhere.Stdin = t.TempDir(), []string{}, file
	// The lines that set a value are found in the configuration, of which a recording holds no text.
	withoutSources := regexp.MustCompile(`"source": \{[^}]*\}`).ReplaceAllString(p.succeeded(here), `"source": null`)
	equal(t, withoutSources, p.succeeded(p.start(elsewhere)()))
}

func TestChdirDataDirCacheTargetAndVarFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, "")
	p.write("stack/main.tf", quirks("1.0.0", "")+mixed)
	p.write("stack/part/main.tf", part)
	p.write("stack/new.tfvars", `release = "new"`)
	p.env = append(p.env, "TF_DATA_DIR=data", "TF_PLUGIN_CACHE_DIR="+t.TempDir())
	p.terraform("-chdir=stack", "init", "-plugin-dir="+mirror)
	p.terraform("-chdir=stack", "apply", "-auto-approve")
	long := filepath.Join(p.temp, strings.Repeat("long", 40))
	p.must(os.Mkdir(long, 0o700))
	p.env = append(p.env, "TMPDIR="+long, "PATH=")

	got := p.report("plan", "--binary", p.binary, "--", "-chdir=stack", "-var-file=new.tfvars", "-target=quirk_thing.updated")
	equal(t, map[string]string{"quirk_thing.updated": "update"}, got.actions())
}

func TestThousandInstancesGetTheirOwnValues(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+`
resource "quirk_thing" "many" {
  count = 1000
  name  = "thing-${count.index}"
  value = count.index % 200 == 7 ? "${var.release}-${count.index}" : "same"
}`).applied()

	want, got := map[string]string{}, map[string]string{}
	for i := 7; i < 1000; i += 200 {
		want[fmt.Sprintf("quirk_thing.many[%d]", i)] = fmt.Sprintf(`update value "old-%d" "new-%[1]d"`, i)
	}
	for _, planned := range p.report("plan", "--show-values", "--", "-var", "release=new").Changes {
		got[planned.Address] += planned.Action
		for _, differing := range planned.Attributes {
			got[planned.Address] += fmt.Sprintf(" %s %s %s", differing.Path, differing.Prior.Value, differing.Planned.Value)
		}
	}
	equal(t, want, got)
}

func TestTenMegabyteAttribute(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+`
resource "quirk6_thing" "large" {
  name  = "large"
  value = file("large.txt")
}`)
	p.write("large.txt", strings.Repeat("0123456789", 1<<20))
	p.terraform("init", "-plugin-dir="+mirror)
	// The plan text of such a value takes Terraform minutes to render.
	p.terraform("apply", "-auto-approve", "-json")
	p.write("large.txt", p.read("large.txt")+"!")

	got := p.report("plan")
	equal(t, map[string]string{"quirk6_thing.large": "update"}, got.actions())
	if len(got.Changes) != 1 || got.Changes[0].Verdict == "unknown" ||
		!slices.ContainsFunc(got.Changes[0].Attributes, func(a attribute) bool { return a.Path == "value" }) {
		t.Errorf("the attribute was not classified: %+v", got)
	}
}

func TestCredentialsAreNeverStored(t *testing.T) {
	for _, program := range []tool{latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, quirks("1.0.0", `token = join("-", ["NEVER-literal", var.token, var.other, var.fallback])`)+`
variable "token" { sensitive = true }
variable "other" {}
variable "fallback" { default = "NEVER-default" }
variable "fleeting" {
  ephemeral = true
  default   = "NEVER-ephemeral"
}
resource "quirk_thing" "a" {
  name      = "STORED"
  value     = var.release
  secret_wo = "NEVER-write-only"
}
resource "quirk6_thing" "b" {
  name      = "b"
  zone      = var.release
  secret_wo = var.fleeting
}`).applied("-var=token=x", "-var=other=x")
			log := filepath.Join(t.TempDir(), "log")
			p.env = append(p.env, "TF_CLI_ARGS_plan=-var other=NEVER-environment", "TF_LOG_SDK_PROTO_DATA_DIR="+p.temp, "TF_LOG_SDK=trace")
			p.report("plan", "--save", log, "--", "-var", "token=NEVER-argument", "-var=release=new")
			text := decodedRecording(p, log)
			if leaked := regexp.MustCompile(`NEVER-[a-z-]+`).FindAllString(text, -1); leaked != nil || !strings.Contains(text, "STORED") {
				t.Errorf("the recording holds %q, or lacks the states", leaked)
			}
		})
	}
}

func TestUpgraderThatLosesAValueIsBlamed(t *testing.T) {
	t.Parallel()
	const database = `
resource "quirk_database" "main" {
  name     = "main"
  snapshot = "monday"
}`
	p := newProject(t, latest, quirks("1.0.0", "")+database).applied()
	p.write("main.tf", quirks("1.1.0", "")+database)
	p.terraform("init", "-upgrade", "-plugin-dir="+mirror)

	got := p.report("plan").Changes
	if len(got) != 1 {
		t.Fatalf("changes = %+v", got)
	}
	equal(t, []string{"replace", "provider", "upgrade", "1.1.0"}, []string{got[0].Action, got[0].Origin, got[0].Stage, got[0].ProviderVersion})
}

func random(version string) string {
	return fmt.Sprintf(`
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random", version = %q }
  }
}
resource "random_password" "db" { length = 16 }
resource "random_pet" "steady" {}
`, version)
}

func TestPublishedRandomUpgrade(t *testing.T) {
	for _, program := range []tool{oldest, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, random("3.1.0")).applied()
			equal(t, map[string]string{}, p.report("plan").actions())
			p.write("main.tf", random("3.4.2"))
			p.terraform("init", "-upgrade", "-plugin-dir="+mirror)

			got := p.report("plan", "--show-values")
			equal(t, map[string]string{"random_password.db": "update"}, got.actions())
			for _, planned := range got.Changes {
				equal(t, []string{"spurious", "provider", "3.4.2"}, []string{planned.Verdict, planned.Origin, planned.ProviderVersion})
			}
		})
	}
}

func TestArgumentsFromTheEnvironment(t *testing.T) {
	for _, program := range []tool{oldest, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p, saved := newProject(t, program, quirks("1.0.0", "")+twoThings).applied(), filepath.Join(t.TempDir(), "my plan")
			p.env = append(p.env, "TF_CLI_ARGS=-input=false", fmt.Sprintf("TF_CLI_ARGS_plan=-var release=new '-out=%s'", saved))
			got := p.report("plan")
			equal(t, map[string]string{"quirk_thing.a": "update"}, got.actions())
			equal(t, []string{"log", "plan-json", "recording"}, got.Evidence)
			_, err := os.Stat(saved)
			p.must(err)
			p.expectFailure(p.tftrace("bisect", "quirk", "--versions", "1.0.0,1.1.0"), "leave out -out")
		})
	}
}

func TestPlanWithoutResourceChangesIsWhole(t *testing.T) {
	t.Parallel()
	got := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied().report("plan", "--", "-refresh-only")
	equal(t, []string{"log", "plan-json", "recording"}, got.Evidence)
	if len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "refresh-only") {
		t.Errorf("want no warning but the one about the kind of plan, got %q", got.Warnings)
	}
}

func TestWrapperThatPrintsLinesOfItsOwn(t *testing.T) {
	t.Parallel()
	p, wrapper := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied(), filepath.Join(t.TempDir(), "terraform")
	p.must(os.WriteFile(wrapper, []byte("#!/bin/sh\necho \"[command]terraform $1\"\nterraform \"$@\" && echo ::debug::exitcode: 0\n"), 0o700))
	got := p.report("plan", "--binary", wrapper, "--", "-var", "release=new")
	equal(t, map[string]string{"quirk_thing.a": "update"}, got.actions())
	equal(t, []string{"log", "plan-json", "recording"}, got.Evidence)
}

func TestBugReportHoldsAValidConfiguration(t *testing.T) {
	t.Parallel()
	misbehaving, err := os.ReadFile("../fixtures/scenarios/quirk-perpetual/main.tf")
	p := newProject(t, latest, quirks("1.0.0", "")+string(misbehaving))
	p.must(err)
	p.applied()
	var configurations [][]string
	for _, values := range []string{"--show-values=false", "--show-values"} {
		markdown := p.succeeded(p.tftrace("plan", "--format", "markdown", values))
		found := regexp.MustCompile("(?s)```hcl\n(terraform {.*?)```").FindAllStringSubmatch(markdown, -1)
		issues, pointers := strings.Count(markdown, "\n### Versions\n"), strings.Count(markdown, "```sh\ntftrace repro ")
		if issues == 0 || len(found)+pointers < issues || strings.Contains(markdown, "<hidden>") {
			t.Fatalf("%d issues have %d configurations and %d ways to one:\n%s", issues, len(found), pointers, markdown)
		}
		configurations = append(configurations, found...)
	}
	if len(configurations) == 0 {
		t.Fatal("no issue has a configuration, even under --show-values")
	}
	for _, block := range configurations {
		maintainer := newProject(t, latest, block[1])
		maintainer.terraform("init", "-plugin-dir="+mirror)
		maintainer.terraform("validate")
	}
}
