package config

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestRequirementsBindALockedVersion(t *testing.T) {
	needs := func(entry string) string { return "terraform {\n required_providers {\n " + entry + "\n }\n}\n" }
	const manifest = `{"Modules":[{"Key":"a","Dir":"a"},{"Key":"a.b","Dir":"b"}]}`
	for name, test := range map[string]struct {
		files           map[string]string
		openTofu, allow bool
	}{
		"met":              {files: map[string]string{"main.tf": needs(`aws = { version = ">= 5.1, < 6" }`)}, allow: true},
		"broken":           {files: map[string]string{"main.tf": needs(`aws = { version = "~> 5.1.0", configuration_aliases = [aws.a] }`)}},
		"a major alone":    {files: map[string]string{"main.tf": needs(`aws = "~> 4"`)}},
		"another name":     {files: map[string]string{"main.tf": needs(`cloud = { source = "hashicorp/aws", version = "6.0.0" }`)}},
		"a namesake":       {files: map[string]string{"main.tf": needs(`aws = { source = "other/aws", version = "6.0.0" }`)}, allow: true},
		"a provider block": {files: map[string]string{"main.tf": `provider "aws" { version = "4.0.0" }`}},
		"JSON":             {files: map[string]string{"a.tf.json": `{"terraform":{"required_providers":{"aws":{"version":"4.0.0"}}}}`}},
		"overridden":       {files: map[string]string{"z.tf": needs(`aws = "4.0.0"`), "override.tf": needs(`aws = "5.2.0"`)}, allow: true},
		"shadowed":         {files: map[string]string{"a.tf": needs(`aws = "4.0.0"`), "a.tofu": ""}, openTofu: true, allow: true},
		"not shadowed":     {files: map[string]string{"a.tf": needs(`aws = "4.0.0"`), "a.tofu": ""}},
		"a nested module": {files: map[string]string{
			"main.tf": `module "a" {}`, "a/main.tf": `module "b" {}`, "b/main.tf": needs(`aws = "4.0.0"`),
		}},
		"a module that is no longer called": {files: map[string]string{"a/main.tf": needs(`aws = "4.0.0"`)}, allow: true},
	} {
		files := fstest.MapFS{"data/modules/modules.json": {Data: []byte(manifest)}}
		for path, text := range test.files {
			files[path] = &fstest.MapFile{Data: []byte(text)}
		}
		dir := t.TempDir()
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		if got := Requirements(dir, dir+"/data", test.openTofu).Allow("registry.terraform.io/hashicorp/aws", "5.2.0"); got != test.allow {
			t.Errorf("%s: allowed is %v", name, got)
		}
	}
}
