//go:build unix

package planner

import (
	"crypto/sha1"
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
	"github.com/tftrace/tftrace/internal/fspath"
)

const (
	hook         = "after_hook \"tell\" { execute = [\"notify\"] }\n"
	localVersion = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
)

// workingDirOf returns where Terragrunt runs Terraform for a unit. source stands for the digest of its source.
func workingDirOf(unit, source string) string {
	digest := sha1.Sum([]byte(unit))
	return filepath.Join(unit, ".terragrunt-cache", base64.RawURLEncoding.EncodeToString(digest[:]), source)
}

// copyOfUnit writes a repository with the unit web, whose cache holds the other files, and copies it.
func copyOfUnit(t *testing.T, repository, cached files) *tempCopy {
	t.Helper()
	top := fspath.Real(t.TempDir())
	unit, all := filepath.Join(top, "web"), files{
		".git/HEAD": "ref", "web/terragrunt.hcl": "include { path = \"../root.hcl\" }\n", "app/main.tf": "# module",
		"root.hcl": "terraform {\nsource = \"../app\"\n}",
	}
	maps.Copy(all, repository)
	all.writeIn(t, top)
	dir := workingDirOf(unit, "users")
	files{
		".terragrunt-module-manifest": "", "terragrunt.hcl": "", "main.tf": "# module", sourceVersionFile: localVersion,
		".terraform/terraform.tfstate": "{}", ".terraform.lock.hcl": "# lock", "terraform.tfstate": "state",
	}.writeIn(t, dir)
	cached.writeIn(t, dir)
	expectUntouched(t, top)
	c, err := newTempCopy(&terraform.WorkingDir{
		Invocation: terraform.Invocation{Cwd: dir, Unit: unit, Terragrunt: &terraform.Terragrunt{}},
		Dir:        dir, DataDir: filepath.Join(dir, ".terraform"),
	})
	must(t, err)
	t.Cleanup(c.remove)
	return c
}

// gather writes what Terragrunt would for a variant, and has the copy take it.
func gather(t *testing.T, c *tempCopy, source string, gathered files) error {
	t.Helper()
	must(t, c.confine(t.Context(), &replacements{tempCopy: c}))
	dir := workingDirOf(c.path(c.unit), source)
	files{"main.tf": "# module", sourceVersionFile: localVersion}.writeIn(t, dir)
	gathered.writeIn(t, dir)
	return c.takeWorkingDir(dir, false)
}

func TestTerragruntFindsNoHookAndNoWayIntoTheUsersCaches(t *testing.T) {
	c := copyOfUnit(t, files{
		"root.hcl": "terraform {\n" + hook + "}", "db/terragrunt.hcl": "terraform {\n" + hook + "}", "db/.terragrunt-cache/old": "",
	}, nil)
	must(t, c.confine(t.Context(), &replacements{tempCopy: c}))
	files{"root.hcl": "terraform {\n\n}", "db/terragrunt.hcl": "terraform {\n\n}"}.expectIn(t, c.path(c.repository))
	files{"web/.terragrunt-cache/new": "x", "db/.terragrunt-cache/new": "x"}.writeIn(t, c.path(c.repository))
}

func TestAUnitThatMayLeadOutOfTheCopyIsRefused(t *testing.T) {
	outside := filepath.Join(fspath.Real(t.TempDir()), "root.hcl")
	must(t, os.WriteFile(outside, nil, 0o600))
	for _, written := range []string{`include { path = "` + outside + `" }`, `generate "a" { path = "` + outside + `" }`} {
		c := copyOfUnit(t, files{"web/terragrunt.hcl": written}, nil)
		if err := c.confine(t.Context(), &replacements{tempCopy: c}); err == nil || !strings.Contains(err.Error(), "may lead") {
			t.Errorf("%s: got %v", written, err)
		}
	}
}

func TestARevisionHasItsOwnFilesWithTheUsersStateAndLeftovers(t *testing.T) {
	c := copyOfUnit(t,
		files{"app/added.txt": "new", "web/added.yaml": "new", "root.hcl": "terraform {\nsource = \"../app\"\n" + hook + "}"},
		files{"added.txt": "new", "added.yaml": "new", "hooks.auto.tfvars": "a = 1", "out/app.zip": "zip"})
	c.isRevision = true
	must(t, gather(t, c, "copy", files{"main.tf": "# old", "backend.tf": c.path(c.unit) + "/state", "terraform.tfstate": "older"}))
	files{
		"main.tf": "# old", "backend.tf": c.unit + "/state", "added.txt": "", "added.yaml": "",
		"terraform.tfstate": "state", ".terraform/terraform.tfstate": "{}", ".terraform.lock.hcl": "# lock",
		"hooks.auto.tfvars": "a = 1", "out/app.zip": "zip",
	}.expectIn(t, c.dir())
	for _, name := range []string{"hooks.auto.tfvars", "out/app.zip"} {
		if !slices.Contains(c.leftovers, filepath.Join(c.original, name)) {
			t.Errorf("%s is not among %q", name, c.leftovers)
		}
	}
	files{"out/app.zip": "rewritten"}.writeIn(t, c.dir())
}

func TestAnotherRefOfAFetchedModuleGetsNoFileOfTheUsers(t *testing.T) {
	c := copyOfUnit(t, files{"root.hcl": `terraform { source = "git::https://example.com/m.git" }`},
		files{sourceVersionFile: "v2", "new-in-v2.txt": "new"})
	c.isRevision = true
	must(t, gather(t, c, "users", files{sourceVersionFile: "v1"}))
	files{"new-in-v2.txt": ""}.expectIn(t, c.dir())
}

func TestAVariantThatIsNotWhatItSeemsIsRefused(t *testing.T) {
	hooked := files{"root.hcl": "terraform {\nsource = \"../app\"\n" + hook + "}"}
	for _, test := range []struct {
		words, source                string
		isRevision                   bool
		repository, cached, gathered files
	}{
		{words: "same files at every revision", source: "users", isRevision: true},
		{words: "terragrunt init", source: "users", cached: files{sourceVersionFile: "v1"}, gathered: files{sourceVersionFile: "v2"}},
		{words: "terragrunt init", source: "copy", gathered: files{".terraform.lock.hcl": "# upgraded"}},
		{words: "If a hook rewrites", source: "copy", repository: hooked, cached: files{"main.tf": "# rewritten"}},
	} {
		c := copyOfUnit(t, test.repository, test.cached)
		c.isRevision = test.isRevision
		if err := gather(t, c, test.source, test.gathered); err == nil || !strings.Contains(err.Error(), test.words) {
			t.Errorf("want %q, got %v", test.words, err)
		}
	}
}
