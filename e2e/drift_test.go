//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// This file tests the scheduled job in docs/ci.md, as the page prints it.

const driftSection = "## A nightly job for drift"

// noisyEstate has seven kinds of noise, and two resources without any.
const noisyEstate = normalisedTTL + `
resource "quirk_function" "always_unknown" {
  name = "always_unknown"
  code = "v1"
}
resource "quirk_account" "not_read_back" {
  name = "not_read_back"
  note = "kept"
}
resource "quirk_account" "server_default" {
  name = "server_default"
  tier = "gold"
}
resource "quirk_lazy_setting" "reordered" {
  name    = "reordered"
  servers = ["b", "a"]
}
resource "quirk_grant" "never_found" { name = "never_found" }
resource "quirk_firewall" "two_owners" {
  name  = "two_owners"
  rules = ["inline"]
}
resource "quirk_firewall_rule" "two_owners" {
  firewall = quirk_firewall.two_owners.name
  rule     = "separate"
}

resource "quirk_thing" "web" {
  name  = "web"
  size  = 1
  value = "one"
  items = ["first", "second"]
  tags  = { team = "web" }
}
resource "quirk_firewall" "role" {
  name = "role"
  lifecycle { ignore_changes = [rules] }
}
`

// attachment is applied last, so that the state of the firewall lacks it.
const attachment = `
resource "quirk_firewall_rule" "attached" {
  firewall = quirk_firewall.role.name
  rule     = "read-only"
}
`

// changeRemote sets the fields of an object behind Terraform's back, or deletes it. It returns a function that undoes that.
func (p *project) changeRemote(object string, fields map[string]any) (undo func()) {
	p.Helper()
	name := filepath.Join("api", "north", object+".json")
	before := p.read(name)
	if fields == nil {
		p.must(os.Remove(filepath.Join(p.dir, name)))
	} else {
		var stored map[string]any
		p.must(json.Unmarshal([]byte(before), &stored))
		maps.Copy(stored, fields)
		encoded, err := json.Marshal(stored)
		p.must(err)
		p.write(name, string(encoded))
	}
	return func() { p.write(name, before) }
}

func TestTheNightlyJobFailsForEachOutsideChangeAndNothingElse(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+noisyEstate).applied().withShell()
	p.write("attachment.tf", attachment)
	p.env = append(p.env, "PATH="+strings.Join([]string{filepath.Dir(tftrace), filepath.Dir(p.binary), "/usr/bin", "/bin"}, ":"))
	p.succeeded(p.start(p.command("/bin/sh", "-ec", documentedBlock(t, driftSection, "sh")))())

	var workflow struct {
		Jobs struct {
			Drift struct{ Steps []workflowStep }
		}
	}
	p.must(yaml.Unmarshal([]byte(documentedBlock(t, driftSection, "yaml")), &workflow))
	p.write("comments.json", "[]")
	p.env = append(p.env, "TF_CLI_ARGS_init=-plugin-dir="+mirror, "GITHUB_STEP_SUMMARY="+filepath.Join(p.dir, "summary.md"))
	job := runner{project: p, steps: workflow.Jobs.Drift.Steps, comments: filepath.Join(p.dir, "comments.json")}
	const step = "Look for drift"
	statuses, _ := job.runJob()
	equal(t, map[string]int{"Initialise": 0, step: 0}, statuses)
	job.steps = slices.DeleteFunc(job.steps, func(s workflowStep) bool { return s.Name != step })

	// An ordinary plan passes with the same baseline.
	gate := []string{"plan", "--baseline", "tftrace-baseline.json", "--fail-on", "drift,suspect,spurious,unknown"}
	p.succeeded(p.tftrace(gate...))

	type fields = map[string]any
	p.changeRemote("thing/web", fields{"arn": "only computed"})
	p.changeRemote("setting/ttl", fields{"ttl": "1440m"})
	if statuses, _ := job.runJob(); statuses[step] != 0 {
		t.Errorf("a computed value and a normalisation end with status %d", statuses[step])
	}
	p.changeRemote("setting/ttl", fields{"ttl": "86400"})

	for _, outside := range []struct {
		name, object string
		fields       fields
		edit         []string
	}{
		{name: "another value", object: "thing/web", fields: fields{"size": 2}},
		{name: "beside a pending edit", object: "thing/web", fields: fields{"size": 2}, edit: []string{"size  = 1", "size  = 3"}},
		{name: "with no planned change", object: "firewall/role", fields: fields{"rules": []string{"read-only", "admin"}}},
		{name: "a removed value", object: "thing/web", fields: fields{"value": ""}},
		{name: "a new tag", object: "thing/web", fields: fields{"tags": fields{"team": "web", "owner": "x"}}},
		{name: "another order", object: "thing/web", fields: fields{"items": []string{"second", "first"}}},
		{name: "a deleted object", object: "thing/web"},
		{name: "known drift with another value", object: "account/server_default", fields: fields{"tier": "silver"}},
		{name: "a noisy value", object: "setting/ttl", fields: fields{"ttl": "60"}},
	} {
		configuration, undo := p.read("main.tf"), p.changeRemote(outside.object, outside.fields)
		if outside.edit != nil {
			p.edit("main.tf", outside.edit...)
		}
		p.write("summary.md", "")
		address := "quirk_" + strings.ReplaceAll(outside.object, "/", ".")
		if statuses, _ := job.runJob(); statuses[step] != 2 || !strings.Contains(p.read("summary.md"), address) {
			t.Errorf("%s: status %d, and the summary\n%s", outside.name, statuses[step], p.read("summary.md"))
		}
		if outside.object == "firewall/role" {
			if table := p.succeeded(p.tftrace(gate...)); !strings.Contains(table, "with nothing planned") {
				t.Errorf("an ordinary plan does not mention it:\n%s", table)
			}
		}
		undo()
		p.write("main.tf", configuration)
	}
}
