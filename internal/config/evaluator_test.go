package config

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// A fixed seed makes every run test the same inputs. -rapid.seed draws others.
func init() { _ = flag.Set("rapid.seed", "1") }

// The parser's tests compare the evaluator with Terraform's own plan. These are of what it must leave absent.

// writtenIn evaluates a_b.c in a directory whose one file has that name.
func writtenIn(t interface{ Fatalf(string, ...any) }, dir, name, source string) Written {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o600); err != nil {
		t.Fatalf("%v", err)
	}
	run := &evidence.Run{Resources: []*evidence.Resource{{Address: "a_b.c", Action: evidence.Update}}}
	evaluator := NewEvaluator(dir, run, Outside{
		Defaulted: map[string]bool{"secret": true, "fleeting": true},
		Stored:    func(address.Instance) (value.Value, []value.Path) { return value.Value{}, nil },
	})
	if evaluator == nil {
		t.Fatalf("the configuration is not read:\n%s", source)
	}
	return evaluator.Written("a_b.c")
}

const declaredBeside = `
variable "secret" {
  default   = "hunter2"
  sensitive = true
}
variable "fleeting" {
  default   = "hunter2"
  ephemeral = true
}
variable "unseen" { default = 1 }
resource "a_b" "other" {}
locals {
  loop = local.loop
  wide = join("", [for i in range(1000) : "0123456789"])
`

func writtenArgument(t interface{ Fatalf(string, ...any) }, dir, locals, expression string) Written {
	source := fmt.Sprintf("%s%s}\nresource \"a_b\" \"c\" {\n  x = %s\n}\n", declaredBeside, locals, expression)
	return writtenIn(t, dir, "main.tf", source)
}

func TestWhatCannotBeEvaluatedIsAbsentAndTakesNoFallback(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "outside")
	if err := os.WriteFile(outside, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	relative, _ := filepath.Rel(dir, outside)
	for _, expression := range []string{
		"var.unseen", "var.fleeting", "local.loop", "a_b.other.id", "data.a_b.c.id", "module.m.x", "ephemeral.a.b.c",
		"path.cwd", "terraform.workspace", "plantimestamp()", "provider::a::b(1)", `file("missing")`,
		fmt.Sprintf("file(%q)", outside), fmt.Sprintf("file(%q)", relative),
	} {
		for _, form := range []string{"%s", `try(%s, "fallback")`, `coalesce(%s, "fallback")`, `"a${%s}"`} {
			whole := fmt.Sprintf(form, expression)
			if got := writtenArgument(t, dir, "", whole).Value.Field("x"); got.Present() {
				t.Errorf("%s gives %+v", whole, got)
			}
		}
	}
}

func TestAValueMadeOfASecretIsMarked(t *testing.T) {
	for _, expression := range []string{
		"md5(var.secret)", `replace(var.secret, "h", "")`, `format("%s", var.secret)`, `join("", [var.secret])`,
		`lookup({ a = var.secret }, "a")`, "length(var.secret)", "coalesce(var.secret)", "one([var.secret])",
		`try(var.secret, "")`, `[for c in split("", var.secret) : c]`, `sensitive("a")`, "jsonencode([var.secret])",
	} {
		written := writtenArgument(t, t.TempDir(), "", expression)
		if !written.Value.Field("x").Present() || !value.NewPathSet(written.Marks).Overlaps(value.Attr("x")) {
			t.Errorf("%s is absent, or not marked", expression)
		}
	}
}

func TestBlocksMadeOfASecretsKeysAreMarked(t *testing.T) {
	for collection, isSecret := range map[string]bool{
		"toset([var.secret])": true, "{ (var.secret) = 1 }": true, `toset(["a"])`: false,
	} {
		written := writtenIn(t, t.TempDir(), "main.tf", declaredBeside+`}
resource "a_b" "c" {
  dynamic "x" {
    for_each = `+collection+`
    content { name = x.key }
  }
}`)
		isMarked := value.NewPathSet(written.Marks).Overlaps(value.Attr("x"))
		if !written.Value.Field("x").Present() || isMarked != isSecret {
			t.Errorf("%s gives %+v", collection, written)
		}
	}
}

func TestAValueThatGrowsWithoutBoundIsAbsent(t *testing.T) {
	var doubling strings.Builder
	doubling.WriteString("l0 = local.wide\n")
	for i := range 40 {
		fmt.Fprintf(&doubling, "l%d = \"${local.l%d}${local.l%[2]d}\"\n", i+1, i)
	}
	for _, expression := range []string{
		"local.l40", `"${1e99999999} "`, `format("%999999999d", 1)`, `replace(local.l8, "", local.l8)`,
		"[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : local.l9]]]",
	} {
		if got := writtenArgument(t, t.TempDir(), doubling.String(), expression).Value.Field("x"); got.Present() {
			t.Errorf("%s gives a value of %d nodes", expression, got.Nodes())
		}
	}
}

func TestJSONSyntaxIsEvaluated(t *testing.T) {
	written := writtenIn(t, t.TempDir(), "main.tf.json", `{
		"locals": {"n": 2},
		"resource": {"a_b": {"c": {"x": "${local.n + 1}", "y": {"z": ["n${local.n}"]}, "i": 1,
			"lifecycle": {"ignore_changes": ["i"]}}}}
	}`)
	if got, _ := written.Value.MarshalJSON(); string(got) != `{"i":null,"x":3,"y":{"z":["n2"]}}` {
		t.Errorf("got %s", got)
	}
}

func TestAnyCallOfAFunctionKeepsASecretMarked(t *testing.T) {
	names := []string{"file", "templatefile", "filemd5"}
	for name := range pureFunctions {
		if name != "nonsensitive" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	leaves := rapid.SampledFrom([]string{
		"null", "1", "-1", `""`, `"a"`, "true", "[]", "{}", "var.secret", "[var.secret]", "{ a = var.secret }",
		"var.unseen", "[var.unseen]", "timestamp()", `toset(["a"])`,
	})
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		var calls []string
		for range 20 {
			call := leaves.Draw(t, "first")
			for range rapid.IntRange(1, 2).Draw(t, "depth") {
				arguments := append([]string{call}, rapid.SliceOfN(leaves, 0, 2).Draw(t, "rest")...)
				call = rapid.SampledFrom(names).Draw(t, "name") + "(" + strings.Join(arguments, ", ") + ")"
			}
			calls = append(calls, "try("+call+", 0)")
		}
		written := writtenArgument(t, dir, "", "["+strings.Join(calls, ",")+"]")
		marks := value.NewPathSet(written.Marks)
		written.Value.Walk(func(path value.Path, v value.Value) bool {
			if strings.Contains(strings.ToLower(v.Text), "hunter2") && !marks.Overlaps(path) {
				t.Fatalf("%s holds the secret without a mark", path)
			}
			return true
		})
	})
}
