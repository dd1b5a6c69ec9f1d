package terraform

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSecretsComeFromEverySourceOfASensitiveVariable(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.tf": `variable "a" { sensitive = true }
variable "b" { default = { key = ["default", 1234] } }
variable "plain" { default = "harmless" }
variable "open" { sensitive = false }`,
		"override.tf":           "\ufeffvariable \"b\" {\r\n  ephemeral = true\r\n}\r\n",
		"more.tf.json":          `{"variable": {"c": {"sensitive": true}}}`,
		"broken.tf":             `variable "d" {`,
		"broken.tf.json":        `{"variable": `,
		"terraform.tfvars":      "a = \"tfvars\"\nplain = \"harmless\"\nopen = \"harmless\"",
		"terraform.tfvars.json": `{"c": "json"}`,
		"x.auto.tfvars":         `b = ["auto"]`,
		"x.auto.tfvars.json":    `{"a": {"key": "autojson"}}`,
		"named.tfvars":          `a = "named"`,
		"two words.tfvars":      `a = "spaced"`,
		"unused.tfvars":         `a = "unused"`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("TF_VAR_a", "environment")
	t.Setenv("TF_VAR_plain", "harmless")
	t.Setenv("TF_CLI_ARGS", `-var 'c=general'`)
	t.Setenv("TF_CLI_ARGS_plan", `-var-file="two words.tfvars"`)
	got := invocationOf(t, "", "-chdir="+dir, "-var", `b=["listed"]`, "--var=a=x=y", "-var=plain=harmless",
		"-var-file=named.tfvars", "-var-file=gone").Secrets()
	want := strings.Fields(`1234 ["listed"] auto autojson default environment general json listed named spaced tfvars x=y`)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
