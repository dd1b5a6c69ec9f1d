package main

import (
	"fmt"
	"strings"
)

// An editedUse is what a configuration does with the value that gets edited. In its blocks, NAME stands for the
// trial's name, VALUE for the value, and UNKNOWN for a value that is unknown in every plan.
type editedUse struct {
	name   string
	blocks []string
	// changes are the addresses whose planned change the edit makes or alters.
	changes []string
	// template is the text of NAME.tftpl.
	template string
	// added, if set, is the edit: this text takes the place of ADDED, and the value stays.
	added string
	// isPlainNoise marks a use that, unedited and with its value in git, a gate must let through.
	isPlainNoise bool
	isSecret     bool
}

// normalised is an argument that the API stores in upper case, so that its resource is in every plan.
const normalised = `protocol = "tcp"`

// inResource is a use by one resource of a quirk provider.
func inResource(description, resourceType string, lines ...string) editedUse {
	return editedUse{
		name:    description,
		blocks:  []string{quirkResource(resourceType, lines...)},
		changes: []string{resourceType + ".NAME"},
	}
}

func inTerraformData(description string, lines ...string) editedUse {
	return editedUse{
		name:    description,
		blocks:  []string{block(`resource "terraform_data" "NAME"`, lines...)},
		changes: []string{"terraform_data.NAME"},
	}
}

func inDeferredRead(description string, lines ...string) editedUse {
	use := inResource(description, "quirk_thing", "value = data.quirk_digest.NAME.hex")
	use.changes = append(use.changes, "data.quirk_digest.NAME")
	return use.with(block(`data "quirk_digest" "NAME"`, lines...))
}

func (u editedUse) with(anotherBlock string) editedUse {
	u.blocks = append(u.blocks, anotherBlock)
	return u
}

func (u editedUse) plainNoise() editedUse {
	u.isPlainNoise = true
	return u
}

func (u editedUse) secret() editedUse {
	u.isSecret = true
	return u
}

func (u editedUse) withTemplate(text string) editedUse {
	u.template = text
	return u
}

func (u editedUse) editedByAdding(text string) editedUse {
	u.added = text
	return u
}

func triggeredBy(address string) string {
	return fmt.Sprintf("lifecycle { replace_triggered_by = [%s] }", address)
}

const renderedTemplate = `templatefile("${path.module}/NAME.tftpl", { revision = UNKNOWN, value = VALUE })`

var editedUses = []editedUse{
	inResource("a resource without noise", "quirk_thing", "value = VALUE"),
	inResource("the noisy attribute", "quirk_setting", "protocol = VALUE").plainNoise(),
	inResource("another attribute of a noisy resource", "quirk_setting", normalised, "script = VALUE").plainNoise(),
	inResource("a secret of a resource that follows noise", "quirk_thing", "value = UNKNOWN", "secret = VALUE").
		secret(),
	inResource("a resource that is always planned", "quirk_function", "code = VALUE").plainNoise(),
	inResource("a resource that confuses null and empty", "quirk6_profile", "description = VALUE"),

	inResource("an attribute beside an unknown one", "quirk_thing", "value = UNKNOWN", "items = [VALUE]"),
	inResource("a map with an unknown element", "quirk_thing", "tags = { revision = UNKNOWN, app = VALUE }"),
	inResource("a list with an unknown element", "quirk_thing", "items = [UNKNOWN, VALUE]"),
	inResource("a set with an unknown element", "quirk_thing", "members = [UNKNOWN, VALUE]"),
	inResource("a framework set with an unknown element", "quirk6_thing", "members = [UNKNOWN, VALUE]"),
	inResource("a set block with an unknown argument", "quirk_thing", block("mount", "path = UNKNOWN", "mode = VALUE")),
	inTerraformData("an object with an unknown attribute", "input = { revision = UNKNOWN, app = VALUE }"),
	inResource("a new element beside an unknown one", "quirk_thing", "members = [UNKNOWN, VALUE, ADDED]").
		editedByAdding(`"added"`),

	inResource("a string with an unknown part", "quirk_thing", `value = "${VALUE}-${UNKNOWN}"`),
	inResource("JSON with an unknown part", "quirk6_thing", "value = jsonencode({ revision = UNKNOWN, app = VALUE })"),
	inResource("a local with an unknown part", "quirk_thing", "value = local.NAME_joined").
		with(block("locals", `NAME_joined = join("-", [VALUE, UNKNOWN])`)),
	inTerraformData("an argument of a template with an unknown part", "input = "+renderedTemplate).
		withTemplate("run ${value} ${revision}"),
	inResource("the text of a template with an unknown part", "quirk_thing", "value = "+renderedTemplate).
		withTemplate("run ${value} ${revision} ADDED").editedByAdding("--force"),

	inDeferredRead("a data source deferred by depends_on", "input = VALUE", "depends_on = ["+alwaysPlanned+"]"),
	inDeferredRead("a data source deferred by its input", `input = "${VALUE}-${UNKNOWN}"`),

	inResource("the trigger of a noisy resource", "quirk_setting", normalised, triggeredBy("terraform_data.NAME")).
		with(block(`resource "terraform_data" "NAME"`, "input = VALUE")),
	inResource("a new replace_triggered_by", "quirk_thing", "value = VALUE", "ADDED").
		editedByAdding(triggeredBy(alwaysPlanned)),
	inResource("a new replace_triggered_by on a noisy resource", "quirk_setting", "protocol = VALUE", "ADDED").
		editedByAdding(triggeredBy(alwaysPlanned)),
	inResource("a resource that noise replaces", "quirk_thing", "value = VALUE", triggeredBy(alwaysPlanned)),
	inTerraformData("the provisioner of a resource that noise replaces", "triggers_replace = UNKNOWN",
		block(`provisioner "local-exec"`, `command = "true '${VALUE}'"`)),
}

// write adds the use to a module, and returns the addresses that its edit changes.
func (u editedUse) write(m module, name, value string, isEdited bool) []string {
	added := ""
	if isEdited {
		added = u.added
	}
	fill := strings.NewReplacer("NAME", name, "VALUE", value, "UNKNOWN", alwaysPlanned+".revision", "ADDED", added)
	for _, text := range u.blocks {
		m.write(name, fill.Replace(text))
	}
	if u.template != "" {
		m.add(m.path(name+".tftpl"), "%s", fill.Replace(u.template))
	}
	var addresses []string
	for _, address := range u.changes {
		addresses = append(addresses, m.address(fill.Replace(address)))
	}
	return addresses
}
