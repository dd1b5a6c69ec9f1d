//go:build e2e && unix

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/fixtures"
)

// plantedName opens the name of every object in a scenario.
const plantedName = "marmalade-"

// scenarioProject has applied the resources of a scenario under version 1.0.0.
func scenarioProject(t *testing.T, name string) *project {
	p := newProject(t, latest, quirks("1.0.0", `token = "Zt4-wolverine-9Qx"`))
	resources, err := os.ReadFile(fixtures.Dir("scenarios", name, "main.tf"))
	p.must(err)
	p.write("resources.tf", regexp.MustCompile(`(?m)^(  name +=) "`).ReplaceAllString(string(resources), `$1 "`+plantedName))
	return p.applied()
}

// recordThenLoseRemote saves a plan, and removes the objects that the quirk providers keep.
func (p *project) recordThenLoseRemote() string {
	p.Helper()
	recording := p.recording()
	p.must(errors.Join(os.RemoveAll(filepath.Join(p.dir, "api")), os.RemoveAll(filepath.Join(p.dir, "api6"))))
	return recording
}

func (p *project) recording() string {
	p.Helper()
	path := filepath.Join(p.TempDir(), "recording.log")
	p.succeeded(p.tftrace("plan", "--save", path))
	return path
}

// reproduction is a directory that `tftrace repro` wrote, as a project of the maintainer's.
type reproduction struct {
	*project
	result
}

// repro runs the command for a test, which may be one of several that share the project.
func (p *project) repro(t *testing.T, address string, args ...string) reproduction {
	t.Helper()
	written := newProject(t, latest, "")
	written.binary = p.binary
	written.must(os.Remove(filepath.Join(written.dir, "main.tf")))
	command := p.command(tftrace, slices.Concat([]string{"repro", address, "--dir", written.dir}, args)...)
	command.Env = append(slices.Clip(p.env), "TMPDIR="+written.temp)
	ended := written.start(command)()
	if left, _ := os.ReadDir(written.temp); len(left) > 0 {
		t.Errorf("left in the temporary directory: %v", left)
	}
	return reproduction{written, ended}
}

// text is every file of the directory, with the private bytes decoded.
func (r reproduction) text() string {
	entries, err := os.ReadDir(r.dir)
	r.must(err)
	var names []string
	var all strings.Builder
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			names = append(names, entry.Name())
		}
		all.WriteString(r.read(entry.Name()))
	}
	equal(r, []string{"ISSUE.md", "README.md", "main.tf", "terraform.tfstate"}, names)
	for _, match := range regexp.MustCompile(`"private": "(.*)"`).FindAllStringSubmatch(all.String(), -1) {
		private, _ := base64.StdEncoding.DecodeString(match[1])
		all.Write(private)
	}
	return all.String()
}

func (r reproduction) expectNowhere(planted ...string) {
	r.Helper()
	all := strings.ToLower(r.text() + r.stdout)
	all = strings.ReplaceAll(all, strings.ToLower(r.dir)+".\n", "")
	for _, word := range append(planted, r.temp, toolsDir, mirror) {
		if strings.Contains(all, strings.ToLower(word)) {
			r.Errorf("%q is in the directory or the output:\n%s", word, all)
		}
	}
}

func (r reproduction) expectInReadme(words string) {
	r.Helper()
	if readme := r.read("README.md"); !strings.Contains(readme, words) {
		r.Errorf("the README lacks %q:\n%s", words, readme)
	}
}

// plan does what the README says, and returns the action with the attributes that differ and are known.
func (r reproduction) plan() string {
	r.Helper()
	r.terraform("init", "-upgrade", "-plugin-dir="+mirror)
	r.terraform("plan", "-refresh=false", "-out=plan")
	var plan struct {
		Changes []struct {
			Change struct {
				Actions       []string
				Before, After map[string]json.RawMessage
			}
		} `json:"resource_changes"`
	}
	r.must(json.Unmarshal([]byte(r.terraform("show", "-json", "plan")), &plan))
	planned := plan.Changes[0].Change
	words := []string{strings.Join(planned.Actions, "+")}
	for _, name := range slices.Sorted(maps.Keys(planned.After)) {
		if string(planned.Before[name]) != string(planned.After[name]) {
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}

// planWith follows the README to another version.
func (r reproduction) planWith(old, version string) string {
	r.Helper()
	r.write("main.tf", strings.Replace(r.read("main.tf"), `"`+old+`"`, `"`+version+`"`, 1))
	return r.plan()
}

func TestReproOfEachPerpetualFault(t *testing.T) {
	t.Parallel()
	p := scenarioProject(t, "quirk-perpetual")
	p.write("resources.tf", strings.Replace(p.read("resources.tf"), `"eu-central"`, `sensitive("eu-central")`, 1))
	p.write("api/north/database/legacy.json", `{"name": "legacy", "size": 20, "endpoint": "legacy.north.example.com"}`)
	imported, err := os.ReadFile(fixtures.Dir("scenarios", "quirk-perpetual", "import.tf"))
	p.must(err)
	p.write("import.tf", string(imported))
	recording := p.recordThenLoseRemote()

	for address, want := range map[string]struct{ plan, cause string }{
		"quirk_setting.json":          {"update policy", "json-formatting"},
		"quirk_setting.yaml":          {"update manifest", "yaml-formatting"},
		"quirk_setting.number":        {"update threshold", "number-spelling"},
		"quirk_setting.duration":      {"update ttl", "duration-spelling"},
		"quirk_setting.instant":       {"update expires_at", "time-spelling"},
		"quirk_setting.size":          {"update memory", "unit-spelling"},
		"quirk_setting.dot":           {"update hostname", "trailing-dot"},
		"quirk_setting.newline":       {"update script", "whitespace"},
		"quirk_setting.case":          {"update protocol", "letter-case"},
		"quirk_setting.server_fields": {"update container", "server-added-fields"},
		"quirk_setting.list_order":    {"update servers", "list-order"},
		"quirk_setting.json_order":    {"update actions", "list-order"},
		"quirk_lazy_setting.duration": {"update ttl", "duration-spelling"},
		"quirk_lazy_setting.case":     {"update protocol", "letter-case"},
		"quirk6_profile.empty_string": {"update description", "null-vs-empty"},
		"quirk6_profile.null_list":    {"update aliases", "null-vs-empty"},
		"quirk6_profile.empty_map":    {"update labels", "null-vs-empty"},
		"quirk6_thing.marked":         {"update", "sensitivity-only"},
		"quirk_bucket.empty_block":    {"update logging", "empty-block"},
		"quirk_function.unknown":      {"update", "provider-plans-unknown"},
		// What the read or the import did is not in a plan without either.
		"quirk6_profile.unread":      {plan: "update bootstrap"},
		"quirk_account.masked":       {plan: "update connection_url"},
		"quirk_account.unread":       {plan: "update note"},
		"quirk_account.not_honoured": {plan: "update tier"},
		"quirk_service.timeout_off":  {plan: "update timeout"},
		"quirk_firewall.shared":      {plan: "update rules"},
		"quirk_database.imported":    {plan: "delete+create snapshot"},
	} {
		t.Run(address, func(t *testing.T) {
			t.Parallel()
			r := p.repro(t, address, recording)
			r.succeeded(r.result)
			r.expectNowhere("marmalade", "kestrel", "wolverine", "billing", "nightly", "legacy", "central", "premium", `"api`)
			equal(t, want.plan, r.plan())
			if want.cause != "" {
				var diagnosed struct{ Changes []struct{ Cause string } }
				r.write("plan.json", r.terraform("show", "-json", "plan"))
				r.must(json.Unmarshal([]byte(r.succeeded(r.tftrace("--format", "json", "plan.json"))), &diagnosed))
				equal(t, want.cause, diagnosed.Changes[0].Cause)
			}
		})
	}
	for address, words := range map[string]string{
		"quirk_grant.gone":           "the refresh found no object",
		"quirk_thing.downstream":     "only follows from",
		"data.quirk_digest.deferred": "only follows from quirk_setting.duration",
		"quirk_thing.stamped":        "leaves value unknown until apply",
		"quirk_thing.untouched":      "no diff to reproduce",
		"quirk_thing.untouchd":       "the closest are",
	} {
		t.Run(address, func(t *testing.T) {
			r := p.repro(t, address, recording)
			r.expectFailure(r.result, words)
			equal(t, 2, len(r.snapshot())) // the two empty directories
		})
	}
}

func TestReproOfEachUpgradeFault(t *testing.T) {
	t.Parallel()
	p := scenarioProject(t, "quirk-upgrade")
	before := p.recording()
	p.write("main.tf", quirks("1.1.0", ""))
	p.terraform("init", "-upgrade", "-plugin-dir="+mirror)
	after := p.recordThenLoseRemote()
	for address, want := range map[string]string{
		"quirk_certificate.web":    "delete+create algorithm",
		"quirk_queue.jobs":         "update encryption",
		"quirk_database.main":      "delete+create snapshot",
		"quirk6_password.admin":    "update symbols",
		"quirk6_credential.deploy": "update",
	} {
		t.Run(address, func(t *testing.T) {
			t.Parallel()
			r := p.repro(t, address, before, after)
			r.succeeded(r.result)
			r.expectNowhere("marmalade", "nightly", "9f:31")
			r.expectInReadme("Try both 1.0.0 and 1.1.0")
			r.expectInReadme("Version 1.0.0 plans no change")
			equal(t, want, r.plan())
			equal(t, "no-op", r.planWith("1.1.0", "1.0.0"))
		})
	}
}

func TestReproOfPublishedRandomUpgrade(t *testing.T) {
	for _, program := range []tool{oldest, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, random("3.1.0")).applied()
			p.write("old.lock.hcl", p.read(".terraform.lock.hcl"))
			generated := regexp.MustCompile(`"result": ?"([^"]*)"`).FindStringSubmatch(p.read("terraform.tfstate"))[1]
			p.write("main.tf", random("3.4.2"))
			p.terraform("init", "-upgrade", "-plugin-dir="+mirror)

			defer p.expectNoTrace()()
			r := p.repro(t, "random_password.db", "--previous-lock", "old.lock.hcl", "--plugin-dir", mirror)
			r.succeeded(r.result)
			r.expectNowhere(generated, "random_password.db")
			r.expectInReadme("Version 3.1.0 plans no change")
			equal(t, "update override_special", r.plan())
			equal(t, "no-op", r.planWith("3.4.2", "3.1.0"))
		})
	}
}

const plantedModule = `
terraform {
  required_providers {
    quirk  = { source = "example.com/tftrace/quirk" }
    quirk6 = { source = "example.com/tftrace/quirk6" }
  }
}
variable "release" {}
resource "quirk6_thing" "ledger" {
  for_each  = toset(["zanzibar"])
  name      = "narwhal-${each.key}"
  value     = "narwhal/${var.release}"
  size      = 424242424242
  tags      = { "Pelican Team" = "${var.release}@ocelot.io" }
  login     = { user = "ocelot", phrase = "Hq3#wombat-${var.release}" }
  mounts    = [{ path = "/srv/narwhal", mode = var.release }]
  secret    = "Rk8!axolotl"
  secret_wo = "Wd2-capybara"
  rule {
    cidr = "203.0.113.77/32"
  }
}
resource "quirk_setting" "ledger" {
  name      = "narwhal"
  protocol  = sensitive("Gj5-pangolin")
  ttl       = sensitive("3917m")
  container = jsonencode({ image = "ocelot/narwhal", env = [{ name = "DB_PASSWORD", value = "Ty6-quokka!" }] })
}
`

func TestReproHoldsNoSecretAndNoName(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", `region = "atlantis"`)+`
module "tamarin" {
  source  = "./tamarin"
  release = var.release
}`)
	p.write("tamarin/main.tf", plantedModule)
	p.applied("-var=release=gazelle")
	planted := []string{
		"tamarin", "ledger", "zanzibar", "narwhal", "pelican", "ocelot", "gazelle", "atlantis", "424242424242", "113.77",
		"wombat", "axolotl", "capybara", "pangolin", "3917", "235020", "quokka",
	}
	dumps := p.TempDir()
	logged := p.command(p.binary, "plan", "-parallelism=1")
	logged.Env = append(slices.Clip(p.env), "TF_LOG=trace", "TF_LOG_SDK_PROTO_DATA_DIR="+dumps)
	output, err := logged.CombinedOutput()
	p.must(err)
	p.write("trace.log", string(output))
	recording := p.recordThenLoseRemote()

	const thing, setting = `module.tamarin.quirk6_thing.ledger["zanzibar"]`, "module.tamarin.quirk_setting.ledger"
	for name, test := range map[string]struct{ address, file, plan string }{
		"edits":                  {thing, recording, "update login mounts tags value"},
		"edits from dump files":  {thing, "trace.log", "update login mounts tags value"},
		"secrets normalised":     {setting, recording, "update container protocol ttl"},
		"secrets from dump file": {setting, "trace.log", "update container protocol ttl"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := p.repro(t, test.address, test.file)
			r.succeeded(r.result)
			r.expectNowhere(planted...)
			equal(t, test.plan, r.plan())
		})
	}
	t.Run("no provider", func(t *testing.T) {
		elsewhere := newProject(t, latest, "")
		elsewhere.write("trace.log", string(output))
		for _, file := range []string{recording, "trace.log"} {
			r := elsewhere.repro(t, thing, file, "--binary", "no-such-terraform")
			r.expectFailure(r.result, "Unverified", "is not available", "not known to show the diff")
			r.expectInReadme("Unverified")
			r.expectNowhere(planted...)
			if file == recording {
				equal(t, "update login mounts tags value", r.plan())
			} else {
				r.expectInReadme("is written as blocks")
			}
		}
	})
}

func TestReproFromAFormatOneRecording(t *testing.T) {
	t.Parallel()
	recordings, _ := filepath.Glob(filepath.Join(fixtures.Unpack(t, "recording-v1"), "*.log"))
	slices.Reverse(recordings) // before, after
	r := newProject(t, latest, "").repro(t, "quirk_database.main", recordings...)
	r.succeeded(r.result)
	r.expectInReadme("Version 1.0.0 plans no change")
	equal(t, "delete+create snapshot", r.plan())
}

func TestReproDoesNotClaimADiffThatTheSettingsMade(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+`resource "quirk_endpoint" "edge" { name = "edge" }`).applied()
	p.must(os.Rename(filepath.Join(p.dir, "api/north"), filepath.Join(p.dir, "api/atlantis")))
	// Were the environment passed on, the provider would plan this region again.
	p.env = append(p.env, "QUIRK_REGION=atlantis")
	r := p.repro(t, "quirk_endpoint.edge")
	r.expectFailure(r.result, "Unverified", "may depend on the provider's settings")
	r.expectNowhere("atlantis")
}
