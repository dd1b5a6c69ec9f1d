package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

func TestEveryWayOfNestingIsRefusedPastTheLimit(t *testing.T) {
	for name, shape := range map[string]struct{ file, before, opening, middle, closing, after string }{
		"brackets":        {"a.tf", "a = ", "[", "", "]", ""},
		"unclosed":        {"a.tfvars", "a = ", "[", "", "", ""},
		"parentheses":     {"a.tf", "a = ", "(", "1", ")", ""},
		"calls":           {"a.tf", "a = ", "f(1, ", "1", ")", ""},
		"objects":         {"a.tf", "a = ", "{a = ", "1", "}", ""},
		"blocks":          {"a.tf", "", "a {\n", "", "}\n", ""},
		"interpolations":  {"a.tf", "a = ", `"${`, "1", `}"`, ""},
		"directives":      {"a.tf", `a = "`, "%{for a, b in c}", "", "%{endfor}", `"`},
		"negations":       {"a.tf", "a = ", "!", "true", "", ""},
		"conditionals":    {"a.tf", "a = ", "a ? 1 : ", "1", "", ""},
		"sums":            {"a.tf", "a = (", "1 +\n", "1", "", ")"},
		"comparisons":     {"a.tf", "a = ", "1 == ", "1", "", ""},
		"indexes":         {"a.tf", "a = a", "[b].c", "", "", ""},
		"splats":          {"a.tf", "a = a", "[*]", "", "", ""},
		"JSON":            {"a.tf.json", `{"a": `, "[[", "", "]]", "}"},
		"a JSON template": {"a.tf.json", `{"a": "#${`, `\u0028`, "1", ")", `}"}`},
		"a JSON type":     {"a.tf.json", `{"type": "`, "list(", "any", ")", `"}`},
	} {
		nested := func(levels int) error {
			source := strings.Repeat(shape.opening, levels) + shape.middle + strings.Repeat(shape.closing, levels)
			_, err := parse(shape.file, []byte(shape.before+source+shape.after))
			return err
		}
		if err := nested(maxNesting + 1); err == nil || strings.HasPrefix(err.Error(), "line") {
			t.Errorf("%s reached the parser: %v", name, err)
		}
		if err := nested(50); err != nil && name != "unclosed" {
			t.Errorf("%s, 50 deep: %v", name, err)
		}
	}
}

func TestChainsWithinChainsAddUp(t *testing.T) {
	sum := strings.Repeat("+1", maxNesting/2)
	if _, err := parse("a.tf", []byte("a = ((1"+sum+")"+sum+")"+sum)); !errors.Is(err, errTooDeep) {
		t.Errorf("got %v", err)
	}
}

func TestALongFileIsNotDeepAndKeepsItsSecrets(t *testing.T) {
	dir := files{
		"main.tf": strings.Repeat("a { b = c ? -1 : d[*] }\n", maxNesting+1) + `variable "key" { sensitive = true }`,
		"a.auto.tfvars": "key = \"from-file\"\nlist = [" + strings.Repeat("-1, ", maxNesting+1) + "]\n" +
			"map = {\n" + strings.Repeat("a : [1]\n", maxNesting+1) + "}\n",
		"deep.tf": `variable "deep" { default = ` + strings.Repeat("[", 200_000),
	}.write(t)
	deep := strings.Repeat("[", 200_000)
	got := Secrets(dir, Arguments{
		Env: []string{"TF_VAR_key=from-env"}, Assignments: []string{"key=" + deep},
		Files: []string{"/dev/fd/63"}, Contents: map[string][]byte{"/dev/fd/63": []byte(`key = "from-pipe"`)},
	})
	if !slices.Equal(got, []string{deep, "from-env", "from-file", "from-pipe"}) {
		t.Errorf("got %.20q", got)
	}
}

func TestALongChainOfLocalsEndsAtALine(t *testing.T) {
	var source strings.Builder
	source.WriteString("resource \"t\" \"r\" { ttl = local.a0 }\nlocals {\n")
	for i := range 1000 {
		fmt.Fprintf(&source, "a%d = local.a%d\n", i, (i+1)%1000)
	}
	tree := Open(files{"main.tf": source.String() + "}\n"}.write(t), &evidence.Run{}, nil)
	if got := tree.Resource("t.r").Source(&evidence.Resource{}, value.Attr("ttl")); got.Line == 0 || got.Line > 2*maxDepth {
		t.Errorf("got %s", got)
	}
}
