package config

import (
	"fmt"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

var stamped = files{
	"main.tf": `locals {
  now  = timestamp()
  tags = { Team = "a", At = local.now }
}
variable "force" { default = false }
provider "lab" {
  default_tags { tags = local.tags }
}
provider "lab" {
  alias = "west"
  default_tags { tags = { Team = "b" } }
}
resource "lab_thing" "a" {
  tags   = merge(local.tags, { Name = "a" })
  chosen = var.force ? uuid() : "fixed"
  mixed  = "${lab_thing.b.id}-${uuid()}"
}
resource "lab_thing" "b" { provider = lab.west }
module "plain" { source = "./m" }
module "west" {
  source    = "./m"
  providers = { lab = lab.west }
}`,
	"m/main.tf": `resource "lab_thing" "c" {}`,
}

func TestADerivationHasOnlyTheCallsBehindItsPath(t *testing.T) {
	resource := Open(stamped.write(t), &evidence.Run{}, nil).Resource("lab_thing.a")
	tag := func(key string) value.Path { return value.Attr("tags").Child(value.Step{Kind: value.Key, Name: key}) }
	for _, c := range []struct {
		path value.Path
		want string
	}{
		{tag("At"), "timestamp main.tf:2 false"}, {value.Attr("tags"), "timestamp main.tf:2 false"},
		{tag("Team"), " :0 false"}, {value.Attr("chosen"), " :0 false"}, {value.Attr("mixed"), "uuid main.tf:16 true"},
	} {
		derivation := resource.Derivation(c.path)
		call, _ := derivation.First("timestamp", "uuid")
		if got := fmt.Sprint(call.Function, " ", call.At, " ", derivation.FromResources); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
}

func TestAResourceGetsTheDefaultsOfItsOwnProviderBlock(t *testing.T) {
	tree := Open(stamped.write(t), &evidence.Run{}, nil)
	providers := tree.Providers()
	for instance, isStamped := range map[address.Instance]bool{
		"lab_thing.a": true, "lab_thing.b": false, "module.plain.lab_thing.c": true, "module.west.lab_thing.c": false,
	} {
		defaults := providers.DefaultsOf(tree.Resource(instance), instance.Config())
		if _, calls := defaults.First("timestamp"); calls != isStamped || defaults.MayHold("At") != isStamped {
			t.Errorf("%s: got %+v", instance, defaults)
		}
	}
}
