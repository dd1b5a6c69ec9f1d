package fix

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/fix/edit"
	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/redact"
	"github.com/tftrace/tftrace/internal/value"
)

// patchOf returns the hunks that put NEW for each OLD in one of the files.
func patchOf(t *testing.T, patched string, files map[string]string) (string, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var edits []edit.Edit
	for at := range files[patched] {
		if strings.HasPrefix(files[patched][at:], "OLD") {
			edits = append(edits, edit.Edit{Source: config.Source{File: patched}, Start: at, End: at + 3, Text: "NEW"})
		}
	}
	run := &evidence.Run{Secrets: []string{"known to the plan"}}
	tree := config.Open(".", run, nil)
	patch, err := newPatcher(".", tree, edit.FindSecretLines(tree, run, secrecy{redact.New([]*evidence.Run{run}, true)})).diff(edits)
	_, hunks, _ := strings.Cut(patch, "+++ b/"+patched+"\n")
	return hunks, err
}

func TestHunks(t *testing.T) {
	for content, want := range map[string]string{
		"a = OLD":                       "@@ -1,1 +1,1 @@\n-a = OLD\n\\ No newline at end of file\n+a = NEW\n\\ No newline at end of file\n",
		"a = OLD\r\nb = [OLD, OLD]\r\n": "@@ -1,2 +1,2 @@\n-a = OLD\r\n+a = NEW\r\n-b = [OLD, OLD]\r\n+b = [NEW, NEW]\r\n",
		"a = OLD\n#2\n#3\n#4\n#5\n#6\n#7\n#8\nb = OLD\n": "@@ -1,4 +1,4 @@\n-a = OLD\n+a = NEW\n #2\n #3\n #4\n" +
			"@@ -6,4 +6,4 @@\n #6\n #7\n #8\n-b = OLD\n+b = NEW\n",
		"a = OLD\n#2\npassword = 1\nb = OLD\n": "@@ -1,2 +1,2 @@\n-a = OLD\n+a = NEW\n #2\n@@ -4,1 +4,1 @@\n-b = OLD\n+b = NEW\n",
	} {
		got, err := patchOf(t, "terraform.tfvars", map[string]string{"main.tf": `variable "password" {}`, "terraform.tfvars": content})
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", content, err, diff)
		}
	}
}

func TestContextStopsShortOfASecret(t *testing.T) {
	const patched = "locals { a = OLD }\n\n"
	for _, above := range []string{
		`locals { b = "known to the plan" }`,
		`locals { b = "known\u0020to the plan" }`,
		`locals { b = { api_key = "the plan" } }`,
		`locals { b = [{ name = "DB_PASSWORD", value = "the plan" }] }`,
		`locals { b = sensitive("the plan") }`,
		"locals { c = sensitive(local.b) }\nlocals { b = \"the plan\" }",
		"output \"o\" {\n  value = local.b\n  sensitive = true\n}\nlocals { b = \"the plan\" }",
		"output \"o\" {\n  sensitive = true\n  value = \"the plan\"\n}",
		"output \"o\" {\n  value = true ? 1 : local.b\n  sensitive = true\n}\nlocals { b = \"the plan\" }",
		"output \"o\" {\n  value = local.b[local.k]\n  sensitive = true\n}\n" +
			"locals {\n k = \"x\"\n b = {\n x = 1\n y = \"the plan\"\n }\n}",
		"output \"o\" {\n  value = var.given\n  sensitive = true\n}\nvariable \"given\" { default = \"the plan\" }",
		"# postgres://app:the-plan@db.example.com/app",
		"locals {\nb = <<EOT\n-----BEGIN PRIVATE KEY-----\nthe plan\nEOT\n}",
		"provider \"p\" {\n  anything = \"the plan\"\n}",
		"variable \"b\" {\n  sensitive = true\n  default = \"the plan\"\n}",
		"provider \"p\" {\n  # anything = \"the plan\"\n}",
		"variable \"b\" {\n  sensitive = true\n  # It was the plan.\n}",
		"variable \"b\" { sensitive = true }\n# b = \"the plan\"",
		"variable \"b\" { sensitive = true }\n/*\nb = \"the plan\"\n*/",
		"resource \"t\" \"r\" { value_wo = \"x${local.b}\" }\nlocals { b = \"the plan\" }",
		"module \"m\" {\n  source = \"./m\"\n  b = local.b\n}\nlocals { b = \"the plan\" }",
	} {
		files := map[string]string{"main.tf": above + "\n" + patched, "m/main.tf": `variable "b" { sensitive = true }`}
		files["terraform.tfvars"] = "given = 1"
		if got, err := patchOf(t, "main.tf", files); err != nil || strings.Contains(got, "plan") || !strings.Contains(got, "NEW") {
			t.Errorf("below %s: got %v\n%s", above, err, got)
		}
	}
	if got, _ := patchOf(t, "main.tf", map[string]string{"main.tf": "locals { b = \"the plan\" }\n" + patched}); !strings.Contains(got, "plan") {
		t.Errorf("a line without a secret is left out:\n%s", got)
	}
}

func TestNoHunkWithoutALineAfterIt(t *testing.T) {
	_, err := patchOf(t, "main.tf", map[string]string{"main.tf": "locals {\n  a = OLD\n  password = \"hunter2\"\n}\n"})
	if err == nil || !strings.Contains(err.Error(), "main.tf:2") {
		t.Errorf("got %v", err)
	}
}

func TestComesOrGoes(t *testing.T) {
	for pair, want := range map[string]bool{
		`["24h", "86400"]`: false, `[["a", "b"], ["b", "a"]]`: false, `["[1,2]", "[2, 1]"]`: false,
		`[null, "a"]`: true, `["", null]`: true, `[[], [{}]]`: true, `[["a"], ["a", "b"]]`: true,
		`["{\"a\":1}", "{}"]`: true, `["{\"a\":[]}", "{}"]`: true, `["{\"a\":1}", "{\"b\":1}"]`: true,
		`[[{"a": 1, "b": null}, {"a": 2}], [{"a": 2}, {"a": 1, "b": "x"}]]`: true,
	} {
		sides, _ := value.FromJSON([]byte(pair))
		if got := comesOrGoes(sides.Items()[0], sides.Items()[1]); got != want {
			t.Errorf("%s: got %t", pair, got)
		}
	}
}

func TestContextInJSONStopsShortOfASecret(t *testing.T) {
	const text = `{
"output": {"o": {"sensitive": true, "value": "${local.b}"}},
"provider": {"p": {"anything": "the plan"}},
"locals": {
  "b": "the plan",
  "a": "OLD",
  "c": 1,
  "password": "the plan"
}}`
	got, err := patchOf(t, "main.tf.json", map[string]string{"main.tf.json": text})
	if err != nil || strings.Contains(got, "plan") || !strings.Contains(got, "NEW") {
		t.Errorf("got %v\n%s", err, got)
	}
}
