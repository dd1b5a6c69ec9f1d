package uses

import (
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/evidence"
)

func TestWhatMayReadAFile(t *testing.T) {
	const own = `resource "t" "r" { policy = local.policy }
locals { policy = file("${path.module}/docs/p.json") }
`
	with := func(argument string) files {
		return files{"main.tf": own + `resource "t" "o" { a = ` + argument + " }\n"}
	}
	beside := func(name, content string) files { return files{"main.tf": own, name: content} }
	const alone, shared = "t.r policy", "t.o a,t.r policy"
	for want, samples := range map[string][]files{
		alone: {
			with(`file("${path.module}/other/p.json")`), with(`file("${path.module}/docs/${var.n}.yaml")`), with(`"/"`),
			beside("../b/main.tf", `resource "t" "r" { a = file("${path.module}/docs/p.json") }`),
		},
		shared: {
			with(`filemd5("docs/p.json")`), with(`file("${path.module}/docs/${var.n}.json")`), with(`file(var.n)`),
			with(`fileset(path.module, "**")`), with(`"${path.module}/docs"`), with(`path.module`), with(`"cat docs/p.json | x"`),
		},
		"may read that file too": {
			beside("../b/main.tf", `resource "t" "r" { a = file("${path.module}/../root/docs/p.json") }`),
			beside("deploy.sh", "upload docs/p.json"), beside("prod.tfvars", `n = "docs/p.json"`),
			beside("../b/link.json", "-> ../root/docs/p.json"),
		},
	} {
		for _, sample := range samples {
			sample["docs/p.json"] = "{}"
			project, _ := sample.open(t, evidence.Run{})
			spans, err := project.Readers("docs/p.json")
			if err != nil {
				if !strings.HasSuffix(err.Error(), want) {
					t.Errorf("%v: %v, want %s", sample, err, want)
				}
				continue
			}
			var got []string
			for _, use := range project.FindHere([]Patch{{Spans: spans}})[0].Uses {
				if use.Name == "t.o" {
					use.Computed = false
				}
				got = append(got, summary(use))
			}
			if got := strings.Join(slices.Compact(slices.Sorted(slices.Values(got))), ","); got != want {
				t.Errorf("%v: got %q, want %q", sample, got, want)
			}
		}
	}
}
