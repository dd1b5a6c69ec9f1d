package edit

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
	"github.com/tftrace/tftrace/internal/value/valuetest"
)

var sampleSchema = func() *value.Schema {
	optional := func(of cty.Type) *tfjson.SchemaAttribute {
		return &tfjson.SchemaAttribute{Optional: true, AttributeType: of}
	}
	inner := &value.Schema{Attributes: map[string]*tfjson.SchemaAttribute{"ttl": optional(cty.String), "port": optional(cty.Number)}}
	return &value.Schema{
		Attributes: map[string]*tfjson.SchemaAttribute{
			"ttl": optional(cty.String), "items": optional(cty.List(cty.String)), "tags": optional(cty.Map(cty.String)),
			"revision": {Computed: true},
		},
		NestedBlocks: map[string]*tfjson.SchemaBlockType{
			"rule":  {NestingMode: tfjson.SchemaNestingModeList, Block: inner},
			"mount": {NestingMode: tfjson.SchemaNestingModeSet, Block: inner},
		},
	}
}()

// revision is how a sample shows both its forms: «before→after».
var revision = regexp.MustCompile(`(?s)«(.*?)→(.*?)»`)

func (f files) revised(side string) files {
	revised := files{}
	for name, content := range f {
		revised[name] = revision.ReplaceAllString(content, side)
	}
	return revised
}

func (f files) withCRLF() files {
	saved := files{}
	for name, content := range f {
		saved[name] = strings.ReplaceAll(content, "\n", "\r\n")
	}
	return saved
}

func (f files) expectEdits(t *testing.T, edit func(*config.Tree) ([]Edit, error)) {
	t.Helper()
	got := f.revised("$1")
	edits, err := edit(config.Open(got.write(t), &evidence.Run{}, nil))
	if err == nil {
		edits, err = Merge(edits)
	}
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range got {
		var own []Edit
		for _, edit := range edits {
			if edit.File == name {
				own = append(own, edit)
			}
		}
		got[name] = string(Apply([]byte(content), own))
	}
	if diff := cmp.Diff(f.revised("$2"), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func resourceWith(body string) files {
	return files{"main.tf": "resource \"t\" \"r\" {\n" + body + "}\n"}
}

// rewriting makes each differing path a causing attribute.
func rewriting(t *testing.T, instance, planned, prior string, style Style) func(*config.Tree) ([]Edit, error) {
	detail := &evidence.Detail{Schema: sampleSchema}
	detail.Planned = value.Annotate(sampleSchema, valuetest.FromJSON(t, planned))
	detail.Prior = value.Annotate(sampleSchema, valuetest.FromJSON(t, prior))
	var causing []value.Path
	for _, d := range value.Diff(detail.Prior, detail.Planned) {
		causing = append(causing, d.Path)
	}
	if instance == "" {
		instance = "t.r"
	}
	return func(tree *config.Tree) ([]Edit, error) {
		return Rewrite(tree.Resource(address.Instance(instance)), detail, causing, Options{Style: style})
	}
}

func TestRewrite(t *testing.T) {
	const hours, seconds = `{"ttl": "1h"}`, `{"ttl": "3600"}`
	for name, test := range map[string]struct {
		files
		address, planned, prior string
		style                   Style
	}{
		"literal":  {files: resourceWith("\tttl   =  «\"1h\"→\"3600\"» # why\n"), planned: hours, prior: seconds},
		"template": {files: resourceWith("  ttl = «\"1h\"→\"$$${a}\\n\"»\n"), planned: hours, prior: `{"ttl": "$${a}\n"}`},
		"end of a template": {files: resourceWith("  ttl = \"${other.one.id}.example.com«→.»\"\n"),
			planned: `{"ttl": "a.example.com"}`, prior: `{"ttl": "a.example.com."}`},
		"yamlencode": {files: resourceWith("  ttl = «yamlencode({ a = 1 })→\"a: 1\"»\n"),
			planned: `{"ttl": "\"a\": 1\n"}`, prior: `{"ttl": "a: 1"}`},
		"var file":  {files: files{"main.tf": usesVariable + withDefault, "terraform.tfvars": "ttl = «\"1h\"→\"3600\"»"}, planned: hours, prior: seconds},
		"JSON file": {files: files{"main.tf.json": `{"resource": {"t": {"r": {"ttl": «"1h"→"3600"»}}}}`}, planned: hours, prior: seconds},
		"default of a downloaded module": {address: "module.m.t.r", planned: hours, prior: seconds, files: downloaded(
			"module \"m\" {\n  source = \"example.com/acme/m/t\"\n«→  ttl    = \"3600\"\n»}\n", usesVariable+withDefault)},
		"empty argument": {files: resourceWith("  «ttl = \"\" →»# why\n«  items = []\n→»"), planned: `{"ttl": "", "items": []}`,
			prior: `{"ttl": null, "items": null}`},
		"empty default": {files: files{"main.tf": usesVariable + "variable \"ttl\" { default = «\"\"→null» }\n"}, planned: `{"ttl": ""}`,
			prior: `{"ttl": null}`},
		"default written out on one line": {files: files{"main.tf": "resource \"t\" \"r\" {« →\n  »name = \"a\"« →\n  ttl  = \"1h\"\n»}\n"},
			planned: `{"ttl": null}`, prior: hours},
		"empty block dropped": {files: resourceWith("  ttl = 1\n«  rule {}\n→»"), planned: `{"rule": [{"ttl": null}]}`, prior: `{"rule": []}`},
		"empty block added":   {files: resourceWith("  ttl = 1\n«→\n  rule {}\n»"), planned: `{"rule": []}`, prior: `{"rule": [{"ttl": ""}]}`},
		"order, with comments": {
			files:   resourceWith("  items = [\n«    # first\n    \"b\", # bee\n    local.a\n→    local.a,\n    # first\n    \"b\" # bee\n»  ]\n"),
			planned: `{"items": ["b", "a"]}`, prior: `{"items": ["a", "b"]}`,
		},
		"order and case": {files: resourceWith("  items = [«\"b\", \"A\", \"c\"→\"a\", \"c\", \"b\"»]\n"),
			planned: `{"items": ["b", "A", "c"]}`, prior: `{"items": ["a", "c", "b"]}`},
		"order of blocks": {files: resourceWith("  rule { port = «2→1» }\n\n  rule { port = «1→2» }\n"),
			planned: `{"rule": [{"port": 2}, {"port": 1}]}`, prior: `{"rule": [{"port": 1}, {"port": 2}]}`},
		"element of a set": {
			files:   resourceWith("  mount {\n    port = 2\n    ttl = \"1h\"\n  }\n  mount {\n    port = 1\n    ttl = «\"1h\"→\"3600\"»\n  }\n"),
			planned: `{"mount": [{"port": 1, "ttl": "1h"}, {"port": 2, "ttl": "1h"}]}`,
			prior:   `{"mount": [{"port": 1, "ttl": "3600"}, {"port": 2, "ttl": "1h"}]}`,
		},
		"key added to merge": {files: resourceWith("  tags = merge(other.one.tags, { a = \"1\"«→, \"b.c\" = \"2\"» })\n"),
			planned: `{"tags": {"a": "1"}}`, prior: `{"tags": {"a": "1", "b.c": "2"}}`},
		"fields of jsonencode": {
			files:   resourceWith("  ttl = jsonencode([{\n    image = other.one.id # why\n«    empty = []\n→    port  = 0\n»  }])\n"),
			planned: `{"ttl": "[{\"empty\":[],\"image\":\"i\"}]"}`, prior: `{"ttl": "[{\"image\":\"i\",\"port\":0}]"}`,
		},
		"the provider's own text": {files: resourceWith("  ttl = «jsonencode([2, 1])→\"[1, 2]\"»\n"), style: Verbatim,
			planned: `{"ttl": "[2,1]"}`, prior: `{"ttl": "[1, 2]"}`},
		"JSON in a heredoc": {files: resourceWith("  ttl = «<<EOT\n{ \"a\": 1 }\nEOT→jsonencode({ a = 1 })»\n"),
			planned: `{"ttl": "{ \"a\": 1 }\n"}`, prior: `{"ttl": "{\"a\":1}"}`},
	} {
		t.Run(name, func(t *testing.T) {
			test.expectEdits(t, rewriting(t, test.address, test.planned, test.prior, test.style))
			test.withCRLF().expectEdits(t, rewriting(t, test.address, test.planned, test.prior, test.style))
		})
	}
}

func TestAHeredocStaysOne(t *testing.T) {
	resourceWith("  ttl = <<-EOT\n    «{a: 1}→a:\n      b: 1»\n  EOT\n").
		expectEdits(t, rewriting(t, "", `{"ttl": "{a: 1}\n"}`, `{"ttl": "a:\n  b: 1\n"}`, ByField))
	resourceWith("  ttl = «→chomp(»<<EOT\nready\nEOT«→\n  )»\n").
		expectEdits(t, rewriting(t, "", `{"ttl": "ready\n"}`, `{"ttl": "ready"}`, ByField))
}

func TestValuesThatAreNotEditable(t *testing.T) {
	const hours, seconds = `{"ttl": "1h"}`, `{"ttl": "3600"}`
	for _, test := range []struct {
		reason string
		files
		address, planned, prior string
	}{
		{isComputed, resourceWith("  ttl = \"${1}h\" # HERE\n"), "", hours, seconds},
		{isComputed, resourceWith("  ttl = \"${1}h\" # HERE\n"), "", hours, `{"ttl": "100"}`},
		{isOutside, files{"main.tf": "variable \"ttl\" {}\nresource \"t\" \"r\" { ttl = var.ttl } # HERE\n"}, "", hours, seconds},
		{isTypedNumber, files{"main.tf": usesVariable + "variable \"ttl\" {\n type = number\n default = 0 # HERE\n}\n"}, "", `{"ttl": "0"}`, hours},
		{wouldBeDropped, resourceWith("  ttl = \"1h\" # HERE\n"), "", hours, `{"ttl": null}`},
		{wouldBeDropped, resourceWith("  items = [\"a\", \"b\"] # HERE\n"), "", `{"items": ["a", "b"]}`, `{"items": ["a"]}`},
		{wouldBeDropped, resourceWith("  rule { port = 1 } # HERE\n"), "", `{"rule": [{"port": 1}]}`, `{"rule": []}`},
		{wouldBeDropped, resourceWith("  ttl = jsonencode({ a = 1 }) # HERE\n"), "", `{"ttl": "{\"a\":1}"}`, `{"ttl": "{}"}`},
		{isBlanked, resourceWith("  ttl = true # HERE\n"), "", `{"ttl": "true"}`, `{"ttl": "false"}`},
		{isBlanked, resourceWith("  rule { port = 22 } # HERE\n"), "", `{"rule": [{"port": 22}]}`, `{"rule": [{"port": 0}]}`},
		{isBlanked, resourceWith("  ttl = jsonencode({ a = true }) # HERE\n"), "",
			`{"ttl": "{\"a\":true}"}`, `{"ttl": "{\"a\":false}"}`},
		{isBlanked, files{"main.tf": `resource "t" "r" {} # HERE`}, "", `{"ttl": "30"}`, `{"ttl": "0"}`},
		{isAnothers, resourceWith("  rule { # HERE\n ttl = \"b\"\n port = 2\n}\nrule {\n ttl = \"a\"\n port = 1\n}\n"), "",
			`{"rule": [{"ttl": "b", "port": 2}, {"ttl": "a", "port": 1}]}`,
			`{"rule": [{"ttl": "a", "port": 2}, {"ttl": "b", "port": 1}]}`},
		{isAnothers, resourceWith("  ttl = jsonencode([{ a = \"x\", b = 1 }, { a = \"y\", b = 2 }]) # HERE\n"), "",
			`{"ttl": "[{\"a\":\"x\",\"b\":1},{\"a\":\"y\",\"b\":2}]"}`,
			`{"ttl": "[{\"a\":\"y\",\"b\":1},{\"a\":\"x\",\"b\":2}]"}`},
		{isProviders, files{"main.tf": `resource "t" "r" {} # HERE`}, "", `{"revision": "1"}`, `{"revision": "2"}`},
		{isDownloaded, downloaded("module \"m\" { # HERE\n source = \"example.com/acme/m/t\"\n}\n", `resource "t" "r" { ttl = "1h" }`),
			"module.m.t.r", hours, seconds},
	} {
		_, err := rewriting(t, test.address, test.planned, test.prior, ByField)(config.Open(test.write(t), &evidence.Run{}, nil))
		if failure, _ := errors.AsType[*NotEditableError](err); failure == nil || *failure != (NotEditableError{test.reason, test.marked()}) {
			t.Errorf("%v: got %#v, want that it %s", test.files, err, test.reason)
		}
	}
}

func TestIgnore(t *testing.T) {
	const both = `rule[0].ttl, tags["a.b"]`
	for _, tree := range []files{
		resourceWith("  ttl = 1\n«→\n  lifecycle {\n    ignore_changes = [" + both + "]\n  }\n»"),
		{"main.tf": "resource \"t\" \"r\" {«→\n  lifecycle {\n    ignore_changes = [" + both + "]\n  }\n»}"},
		resourceWith("  lifecycle {\n    prevent_destroy = true\n«→    ignore_changes  = [" + both + "]\n»  }\n"),
		resourceWith("  lifecycle { ignore_changes = [ttl«→, " + both + "»] }\n"),
		resourceWith("  lifecycle {\n    ignore_changes = [\n      ttl«→,» # why\n«→      rule[0].ttl,\n      tags[\"a.b\"],\n»    ]\n  }\n"),
	} {
		tree.expectEdits(t, func(tree *config.Tree) ([]Edit, error) {
			return Ignore(tree.Resource("t.r"), []value.Path{valuetest.Path(t, `tags["a.b"]`), valuetest.Path(t, "rule[0].ttl")})
		})
	}
}

func TestOneLiteralCannotTakeTwoValues(t *testing.T) {
	tree := config.Open(resourceWith("  ttl = \"1h\"\n").write(t), &evidence.Run{}, nil)
	one, _ := rewriting(t, "", `{"ttl": "1h"}`, `{"ttl": "3600"}`, ByField)(tree)
	other, _ := rewriting(t, "", `{"ttl": "1h"}`, `{"ttl": "60m"}`, ByField)(tree)
	if merged, err := Merge(append(one, one...)); err != nil || len(merged) != 1 {
		t.Errorf("the same edit twice: got %v, %v", merged, err)
	}
	if _, err := Merge(append(one, other...)); !errors.Is(err, ErrConflict) {
		t.Errorf("two edits: got %v", err)
	}
}
