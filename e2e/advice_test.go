//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// advised is what a report says of one change.
type advised struct {
	Address, Cause string
	Next           string `json:"next_step"`
	Otherwise      *advised
	Attributes     []attribute
}

// advice plans, and returns the changes by address. Where a change may be an edit or drift, it takes the other story.
func (p *project) advice() map[string]advised {
	p.Helper()
	var decoded struct{ Changes []advised }
	output := p.succeeded(p.tftrace("plan", "--format", "json", "--show-values"))
	p.must(json.Unmarshal([]byte(output), &decoded))
	byAddress := map[string]advised{}
	for _, c := range decoded.Changes {
		if c.Otherwise != nil {
			c.Cause, c.Next = c.Otherwise.Cause, c.Otherwise.Next
		}
		byAddress[c.Address] = c
	}
	return byAddress
}

// adviceCase is a resource that changes in every plan, and how a user reads the fix that is printed for it.
type adviceCase struct {
	resource, body, cause string
	// says is the words of the fix that follow acts on. follow returns the block's new body.
	says   string
	follow func(body string, printed advised) string
}

var (
	quotedAtEnd    = regexp.MustCompile("^[^\n]*?: `([^`]+)`\\.")
	lifecycleBlock = regexp.MustCompile(`(?s)lifecycle \{.*?\}`)
)

// writeStored sets the causing argument to the value that the fix quotes, or else to the prior that the report shows.
func writeStored(_ string, printed advised) string {
	first := printed.Attributes[0]
	written := string(first.Prior.Value)
	if quoted := quotedAtEnd.FindStringSubmatch(printed.Next); quoted != nil {
		written = quoted[1]
	}
	return first.Path + " = " + written
}

func addPrintedBlock(body string, printed advised) string {
	return body + "\n" + lifecycleBlock.FindString(printed.Next)
}

func replacing(oldAndNew ...string) func(string, advised) string {
	return func(body string, _ advised) string { return strings.NewReplacer(oldAndNew...).Replace(body) }
}

const (
	asStored         = "as the provider stores it"
	memberA, memberB = "member {\n name = \"a\"\n}\n", "member {\n name = \"b\"\n weight = 2\n}\n"
)

var adviceCases = map[string]adviceCase{
	"yaml":      {"quirk_setting", `manifest = "{replicas: 2, image: web}"`, "yaml-formatting", asStored, writeStored},
	"number":    {"quirk_setting", `threshold = "0.0"`, "number-spelling", asStored, writeStored},
	"duration":  {"quirk_setting", `ttl = "24h"`, "duration-spelling", asStored, writeStored},
	"instant":   {"quirk_setting", `expires_at = "2031-03-01T09:00:00+09:00"`, "time-spelling", asStored, writeStored},
	"size":      {"quirk_setting", `memory = "2Gi"`, "unit-spelling", asStored, writeStored},
	"dot":       {"quirk_setting", `hostname = "www.example.com"`, "trailing-dot", asStored, writeStored},
	"newline":   {"quirk_setting", `script = "echo ready\n"`, "whitespace", asStored, writeStored},
	"case":      {"quirk_lazy_setting", `protocol = "https"`, "letter-case", asStored, writeStored},
	"off":       {"quirk_service", `timeout = 0`, "number-vs-string", asStored, writeStored},
	"resolved":  {"quirk_board", `type = "DECIMAL"`, "resolved-name", asStored, writeStored},
	"escape":    {"quirk_board", `host = "*.example.com"`, "octal-escape", asStored, writeStored},
	"order":     {"quirk_setting", `servers = ["b", "a"]`, "list-order", "in the order that the state has", writeStored},
	"tier":      {"quirk_account", `tier = "gold"`, "read-back-differently", "as the API returns it", writeStored},
	"chart":     {"quirk_chart", `release = "1.0.0"`, "planned-against-config", "as the provider plans it", writeStored},
	"empty":     {"quirk6_profile", "aliases = []\nlabels = {}", "null-vs-empty", "leave it out", replacing("labels = {}", "")},
	"unread":    {"quirk_account", `note = "billing"`, "not-read-back", "`ignore_changes`", addPrintedBlock},
	"block":     {"quirk_bucket", "", "empty-block", "add one", func(string, advised) string { return "logging {}" }},
	"traded":    {"quirk_pool", memberB + memberA, "list-order", "state's order", replacing(memberA, memberB, memberB, memberA)},
	"elsewhere": {"quirk_server", `groups = ["sg-0123456"]`, "read-back-elsewhere", "to `group_ids`", replacing("groups", "group_ids")},
	"json": {
		"quirk_setting", `policy = "{ \"b\": 1, \"a\": 2 }"`, "json-formatting", "`jsonencode()`",
		func(string, advised) string { return "policy = jsonencode({ b = 1, a = 2 })" },
	},
	"added": {
		"quirk_setting", `container = jsonencode({ image = "web" })`, "server-added-fields", "the fields that the API adds",
		replacing(`"web"`, `"web", essential = true, network = "bridge"`),
	},
	"zeros": {
		"quirk_board", `layout = jsonencode({ rows = 2, locked = false })`, "dropped-zero-fields", "take the fields",
		replacing(", locked = false", ""),
	},
	"stamp": {"quirk_thing", `value = timestamp()`, "unstable-input", "a fixed value", replacing("timestamp()", `"2031"`)},
}

func (c adviceCase) block(name, body string) string {
	return fmt.Sprintf("resource %q %q {\nname = %[2]q\n%s\n}\n", c.resource, name, body)
}

func (p *project) expectAdvice(printed advised, cause, says string) {
	p.Helper()
	if printed.Cause != cause || !strings.Contains(printed.Next, says) {
		p.Errorf("want %s and %q, got %+v", cause, says, printed)
	}
}

func TestFollowingThePrintedFixEndsTheDiff(t *testing.T) {
	t.Parallel()
	names, text := slices.Sorted(maps.Keys(adviceCases)), quirks("1.0.0", "")
	for _, name := range names {
		text += adviceCases[name].block(name, adviceCases[name].body)
	}
	p := newProject(t, latest, text).applied()
	printed := p.advice()
	text = quirks("1.0.0", "")
	for _, name := range names {
		c := adviceCases[name]
		own := printed[c.resource+"."+name]
		if p.expectAdvice(own, c.cause, c.says); t.Failed() {
			continue
		}
		text += c.block(name, c.follow(c.body, own))
	}
	if t.Failed() {
		return
	}
	p.write("main.tf", text)
	// Its fix says to apply once.
	p.expectPlainPlan([]string{"quirk_thing.stamp"})
	p.terraform("apply", "-auto-approve")
	p.expectPlainPlan(nil)
}

const (
	ruleOwner = `
resource "quirk_firewall_rule" "web" {
  firewall = quirk_firewall.main.name
  rule     = "443"
}`
	secondOwner = `
resource "quirk_thing" "second" {
  name       = "shared"
  value      = "theirs"
  depends_on = [quirk_thing.first]
}`
	firstOwners = `
resource "quirk_firewall" "main" {
  name  = "main"
  rules = ["22"]
}
resource "quirk_thing" "first" {
  name  = "shared"
  value = "ours"
}
resource "quirk_verbatim_setting" "script" {
  name   = "script"
  script = file("${path.module}/boot.sh")
}`
)

func removedBlock(address string) string {
	return "\nremoved {\n  from = " + address + "\n  lifecycle { destroy = false }\n}\n"
}

func TestFollowingTheFixForTwoOwnersAndForACRLFCheckout(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+firstOwners+ruleOwner+secondOwner)
	p.write("boot.sh", "a\nb\n")
	p.applied().write("boot.sh", "a\r\nb\r\n")
	printed := p.advice()
	p.expectAdvice(printed["quirk_firewall.main"], "two-owners", "in place of `quirk_firewall_rule.web`")
	p.expectAdvice(printed["quirk_thing.first"], "two-owners", "in place of `quirk_thing.second`")
	p.expectAdvice(printed["quirk_verbatim_setting.script"], "line-endings", "to LF")

	p.write("boot.sh", "a\nb\n")
	p.edit("main.tf", `["22"]`, `["22", "443"]`, ruleOwner, removedBlock("quirk_firewall_rule.web"),
		secondOwner, removedBlock("quirk_thing.second"))
	p.terraform("apply", "-auto-approve")
	p.expectPlainPlan(nil)
}

const (
	kept = `
resource "quirk_thing" "marked" {
  name  = "marked"
  value = "plain"
}
resource "quirk_thing" "tainted" { name = "tainted" }`
	adopted = `
import {
  to = quirk_thing.adopted
  id = "adopted"
}
resource "quirk_thing" "adopted" {
  name = "adopted"
  zone = "east"
}`
)

func TestFollowingTheFixForAnImportATaintAndAMark(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+kept).applied()
	p.terraform("taint", "quirk_thing.tainted")
	p.write("api/north/thing/adopted.json", `{"name": "adopted", "zone": "west"}`)
	p.edit("main.tf", `"plain"`, `sensitive("plain")`, `{ name = "tainted" }`, `{ name = "tainted" }`+adopted)
	printed := p.advice()
	p.expectAdvice(printed["quirk_thing.adopted"], "import-mismatch", "as the provider reads it")
	p.expectAdvice(printed["quirk_thing.tainted"], "tainted", "untaint")
	p.expectAdvice(printed["quirk_thing.marked"], "sensitivity-only", "apply")

	p.edit("main.tf", `zone = "east"`, writeStored("", printed["quirk_thing.adopted"]))
	p.terraform("untaint", "quirk_thing.tainted")
	equal(t, map[string]string{"quirk_thing.marked": "update"}, p.report("plan").actions())
	p.terraform("apply", "-auto-approve")
	p.expectPlainPlan(nil)
}

const upgraded = `
resource "quirk_queue" "a" { name = "a" }
resource "quirk_database" "a" {
  name     = "a"
  snapshot = "monday"
}
resource "quirk_certificate" "a" {
  name      = "a"
  algorithm = "rsa"
}`

func TestFollowingTheFixAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+upgraded).applied()
	use := func(version string) {
		p.write("main.tf", quirks(version, "")+upgraded)
		p.terraform("init", "-upgrade", "-plugin-dir="+mirror)
	}
	use("1.1.0")
	printed := p.advice()
	p.expectAdvice(printed["quirk_queue.a"], "new-default", "one apply ends it")
	p.expectAdvice(printed["quirk_database.a"], "upgrade-gap", "pin")
	p.expectAdvice(printed["quirk_certificate.a"], "letter-case", "pin")
	use("1.0.0")
	p.expectPlainPlan(nil)
	use("1.1.0")
	p.terraform("apply", "-auto-approve", "-target=quirk_queue.a")
	p.expectPlainPlan([]string{"quirk_certificate.a", "quirk_database.a"})
}

const filesAndMoves = `
locals { policy = file("${path.module}/files/policy.json") }
resource "quirk_setting" "wrapped" {
  name   = "wrapped"
  policy = local.policy
}
resource "quirk_setting" "edited" {
  name      = "edited"
  container = file("${path.module}/files/container.json")
}
resource "quirk_setting" "shared" {
  name = "shared"
  ttl  = file("${path.module}/files/ttl")
}
resource "quirk_thing" "reader" {
  name  = "reader"
  value = "${quirk_thing.unknown.arn}${filemd5("files/ttl")}"
}
resource "quirk_thing" "unknown" {
  name = "unknown"
  zone = var.release
}
resource "quirk_setting" "secret" {
  name      = "secret"
  container = file("${path.module}/files/secret.json")
}
resource "quirk_server" "renamed" {
  name   = "renamed"
  groups = ["sg-0123456"]
}
resource "quirk_pool" "reordered" {
  name = "reordered"
` + memberB + memberA + "}\n"

func TestFixFollowsFilesAndMovesArguments(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+filesAndMoves)
	const policy, secret = "{\n  \"b\": 1,\n  \"a\": 2\n}\n", "CANARY-51f0c2"
	p.write("files/policy.json", policy)
	p.write("files/container.json", "{\n  \"image\": \"web\"\n}\n")
	p.write("files/secret.json", `{"env": [{"name": "DB_PASSWORD", "value": "`+secret+`"}]}`)
	p.write("files/ttl", "24h")
	p.applied().commit()

	fixed := p.tftrace("fix", "--unedited", "--", "-var=release=new")
	p.expectLines(fixed, map[string]string{"quirk_setting.shared": "quirk_thing.reader", "quirk_setting.secret": "secret"})
	if strings.Contains(fixed.stdout+fixed.stderr, secret) {
		t.Errorf("the secret is shown: %s", fixed)
	}
	p.applyPatch(p.succeeded(fixed))
	p.expectPlainPlan([]string{"quirk_setting.secret", "quirk_setting.shared"})
	equal(t, policy, p.read("files/policy.json"))

	// An uncommitted line of the file may be the user's edit.
	p.commit()
	p.write("files/container.json", `{"essential":true,"image":"WEB","network":"bridge"}`)
	p.expectLines(p.tftrace("fix"), map[string]string{"quirk_setting.edited": "may be your edit"})
}
