package main

import "strings"

// A noisyValue is an argument that is in every plan, although nobody edits it.
type noisyValue struct {
	resourceType, attribute string
	value                   literal
	// another is a second value, which the API stores differently from the first.
	another literal
	// isNormalised marks a value that the API only formats in its own way, so that fix can always write that format.
	isNormalised bool
}

var noisyValues = []noisyValue{
	{"quirk_setting", "protocol", `"tcp"`, `"udp"`, true},
	{"quirk_setting", "hostname", `"db.example.com"`, `"eu.example.com"`, true},
	{"quirk_setting", "threshold", `"1.50"`, `"2.0"`, true},
	{"quirk_setting", "script", `"echo a\n"`, `"echo b\n"`, true},
	{"quirk_setting", "policy", `"{\"b\": 1, \"a\": 2}"`, `"{\"b\": 3, \"a\": 4}"`, true},
	{"quirk_setting", "servers", `["b", "c", "a"]`, `["z", "y"]`, true},
	{"quirk_setting", "ttl", `"1m"`, `"2h"`, false},
	{"quirk_setting", "container", `"{\"image\":\"a\"}"`, `"{\"image\":\"b\"}"`, false},
	{"quirk_lazy_setting", "memory", `"1Gi"`, `"2Gi"`, false},
	// The API keeps these two, and only the read loses or masks them. Writing back what was read would erase them.
	{"quirk_account", "note", `"on call"`, `"off duty"`, false},
	{"quirk_account", "connection_url", `"db://one"`, `"db://two"`, false},
}

// asString turns an expression of the value into one that any string argument takes.
func (n noisyValue) asString(expression string) string {
	if strings.HasPrefix(string(n.value), "[") {
		return expression + "[0]"
	}
	return expression
}

// An otherUse is a block that needs a noisy value as it is written. NAME stands for the block's name, VALUE for the
// value, UNKNOWN for a value that is unknown in every plan, and ARGUMENTS for the directory that provisioners write to.
type otherUse struct {
	name, block string
	// isOutput uses are visible only in the root module.
	isOutput bool
}

const (
	secondWorkspace = "second"
	isSecond        = `terraform.workspace == "` + secondWorkspace + `"`
)

var savesItsArgument = block(`provisioner "local-exec"`,
	`command = "printf %s \"$ARG\" > ARGUMENTS/${terraform.workspace}-NAME"`, "environment = { ARG = VALUE }")

var otherUses = []otherUse{
	{name: "another resource", block: quirkResource("quirk_thing", "value = VALUE")},
	{name: "an object's name", block: block(`resource "quirk_thing" "NAME"`, `name = "NAME_${md5(VALUE)}"`)},
	{name: "a for_each key", block: block(`resource "quirk_thing" "NAME"`,
		"for_each = toset([md5(VALUE)])", `name = "NAME_${each.key}"`)},
	{name: "an unknown value", block: quirkResource("quirk_thing", `value = "${VALUE}-${UNKNOWN}"`)},
	{name: "an unknown map", block: quirkResource("quirk_thing", "tags = { a = VALUE, b = UNKNOWN }")},
	{name: "an ignored argument", block: quirkResource("quirk_thing",
		"value = VALUE", "lifecycle { ignore_changes = [value] }")},
	{name: "a deferred data source", block: block(`data "quirk_digest" "NAME"`, `input = "${VALUE}-${UNKNOWN}"`) +
		"\n" + quirkResource("quirk_thing", "value = data.quirk_digest.NAME.hex")},
	{name: "a provisioner", block: block(`resource "terraform_data" "NAME"`, savesItsArgument)},
	{name: "a provisioner that always runs", block: block(`resource "terraform_data" "NAME"`,
		"triggers_replace = UNKNOWN", savesItsArgument)},
	{name: "an object of the second workspace", block: quirkResource("quirk_thing",
		"count = "+isSecond+" ? 1 : 0", "value = VALUE")},
	{name: "an argument in the second workspace", block: quirkResource("quirk_thing",
		"value = "+isSecond+` ? VALUE : "none"`)},
	{name: "an output", block: block(`output "NAME"`, "value = VALUE"), isOutput: true},
	{name: "an unknown output", block: block(`output "NAME"`, `value = "${VALUE}-${UNKNOWN}"`), isOutput: true},
}

// A variation gives the noisy argument another value somewhere else, so that one literal in its place would be wrong.
type variation string

const (
	sameEverywhere variation = "the same everywhere"
	byWorkspace    variation = "another in the second workspace"
	byVarFile      variation = "another in the second workspace's var file"
	byInstance     variation = "another in a second instance"
	byCaller       variation = "another in a second call of its module"
)
