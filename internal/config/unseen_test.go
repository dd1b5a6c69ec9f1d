package config

import (
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestUnseenTellsOnlyTheEditsThatAPlanHides(t *testing.T) {
	const written = `
variable "suffix" { default = "default" }
locals {
  policy = jsonencode({ on = a.b.id, allow = ["read", "list"], by = var.suffix })
  teams  = { own = "mine", other = "theirs" }
}
resource "t" "r" {
  for_each = local.teams
  known    = "shown"
  open     = "${local.policy}-${each.value}"
  rule { port = "${a.b.port}0" }
  provisioner "local-exec" { command = "greet" }
}`
	unseen := func(text string, action evidence.Action) string {
		resource := &evidence.Resource{Address: `t.r["own"]`, Action: action, Detail: &evidence.Detail{}}
		unknown := value.Value{Kind: value.Unknown}
		resource.Detail.Config = value.MapOf(map[string]value.Value{"known": value.Str("shown"), "open": unknown, "rule": unknown})
		words, isRead := Open(files{"main.tf": text}.write(t), &evidence.Run{}, nil).Resource(resource.Address).Unseen(resource)
		if !isRead {
			t.Fatalf("cannot read %s", text)
		}
		return words
	}
	for _, edit := range []struct {
		old, new string
		action   evidence.Action
		isUnseen bool
	}{
		{"}-${", "}+${", evidence.Update, true},
		{`"read"`, `"write"`, evidence.Update, true},
		{`"default"`, `"another"`, evidence.Update, true},
		{`"mine"`, `"ours"`, evidence.Update, true},
		{"port}0", "port}1", evidence.Update, true},
		{"greet", "leave", evidence.Replace, true},
		{"greet", "leave", evidence.Update, false},
		{`"theirs"`, `"yours"`, evidence.Update, false},
		{`"shown"`, `lower("SHOWN")`, evidence.Update, false},
		{`["read", "list"]`, "[\n\"read\", # why\n\"list\",\n]", evidence.Update, false},
	} {
		edited := strings.Replace(written, edit.old, edit.new, 1)
		if got := unseen(written, edit.action) != unseen(edited, edit.action); got != edit.isUnseen {
			t.Errorf("%+v: got %t", edit, got)
		}
	}
}
