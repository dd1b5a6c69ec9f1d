package report_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tftrace/tftrace/parser"
)

func TestAPrintedDestroyPlanIsToldFromARemovedBlock(t *testing.T) {
	printed := func(remark string) string {
		return "Terraform will perform the following actions:\n\n  # terraform_data.a will be destroyed\n" + remark +
			"  - resource \"terraform_data\" \"a\" {\n      - id = \"1\" -> null\n    }\n\n" +
			"Plan: 0 to add, 0 to change, 1 to destroy.\n"
	}
	streamed := func(version, reason string) string {
		const start = `{"@level":"info","@message":"","@module":"terraform.ui",`
		return start + `"terraform":"` + version + `","type":"version","ui":"1.2"}` + "\n" +
			start + `"change":{"resource":{"addr":"terraform_data.a"},"action":"delete"` + reason +
			`},"type":"planned_change"}` + "\n" +
			start + `"changes":{"add":0,"change":0,"remove":1,"operation":"plan"},"type":"change_summary"}` + "\n"
	}
	const destroy, removed = "destroy-requested", "removed-from-config"
	for name, c := range map[string]struct{ input, want string }{
		"text":                {printed(""), destroy},
		"text with a reason":  {printed("  # (because terraform_data.a is not in configuration)\n"), removed},
		"an excerpt":          {"  # terraform_data.a will be destroyed\n", removed},
		"JSON":                {streamed("1.15.5", ""), destroy},
		"JSON with a reason":  {streamed("1.15.5", `,"reason":"delete_because_no_resource_config"`), removed},
		"JSON before reasons": {streamed("1.0.11", ""), removed},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "plan"), []byte(c.input), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := changesOf(t, parse(t, dir, parser.Options{}, "plan"))["terraform_data.a"].Cause; got != c.want {
			t.Errorf("%s: got %q, want %s", name, got, c.want)
		}
	}
}
