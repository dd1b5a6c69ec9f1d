//go:build e2e && unix

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const needsItsArguments = `
variable "ttl" {}
variable "name" {}

resource "quirk_setting" "cache" {
  name = var.name
  ttl  = var.ttl
}
`

func TestEachPrintedCommandRunsFromWhereTheUserStands(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, "").withShell()
	p.write("envs/the prod/main.tf", quirks("1.0.0", "")+needsItsArguments)
	p.write("envs/the prod/it's.tfvars", "ttl = \"24h\"\n")
	const chdir, arguments = `-chdir='envs/the prod'`, ` -var-file="it's.tfvars" -var name=cache`
	tool := filepath.Base(p.binary) + " " + chdir
	p.succeeded(p.shell(tool + " init -plugin-dir=" + mirror + " && " + tool + " apply -auto-approve" + arguments))
	p.succeeded(p.shell("git init -b main && git add '*.tf' '*.tfvars' && " +
		"git -c user.name=test -c user.email=test@example.com commit -m applied"))

	table := p.succeeded(p.shell("tftrace plan -- " + chdir + arguments))
	// A command follows the colon of its sentence, and takes all the indented lines below.
	var commands []string
	for _, step := range regexp.MustCompile(`(?m)^To [^:.]*:(.*\n(?:  .*\n)*)`).FindAllStringSubmatch(table, -1) {
		commands = append(commands, step[1])
	}
	if len(commands) != 2 {
		t.Fatalf("want a fix and a confirmation in:\n%s", table)
	}
	const asTheUser = "export TF_VAR_name=cache; "
	if patch := p.succeeded(p.shell(asTheUser + commands[0])); !strings.Contains(patch, "+ttl") {
		t.Errorf("%s gave no patch:\n%s", commands[0], patch)
	}
	if confirmed := p.succeeded(p.shell(asTheUser + "echo yes | " + commands[1])); !strings.Contains(confirmed, "1 spurious") {
		t.Errorf("%s proved nothing:\n%s", commands[1], confirmed)
	}
}
