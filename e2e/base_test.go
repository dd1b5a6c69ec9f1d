//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// newRepository is a project at the top of a git work tree, on the branch main.
func newRepository(t *testing.T, program tool, configuration string) *project {
	p := newProject(t, program, configuration)
	git, err := exec.LookPath("git")
	p.must(err)
	p.env = append(p.env, "PATH="+filepath.Dir(p.binary)+":"+filepath.Dir(git)+":/bin", "GIT_CONFIG_NOSYSTEM=1")
	p.write(".gitignore", ".terraform\n*.tfstate*\napi\napi6\n")
	p.git("init", "--initial-branch=main")
	return p
}

func (p *project) git(args ...string) {
	p.Helper()
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}
	p.succeeded(p.start(p.command("git", slices.Concat(settings, args)...))())
}

func (p *project) commit() {
	p.Helper()
	p.git("add", "--all")
	p.git("commit", "--message=change")
}

// edit replaces each old text in a file with the new one that follows it.
func (p *project) edit(name string, oldAndNew ...string) {
	p.Helper()
	p.write(name, strings.NewReplacer(oldAndNew...).Replace(p.read(name)))
}

// comparison is what `plan --base main` says.
type comparison struct {
	since, verdicts map[string]string
	warnings        string
}

func (p *project) compared(args ...string) comparison {
	p.Helper()
	return p.decodeComparison(p.tftrace(slices.Concat([]string{"plan", "--base", "main", "--format", "json"}, args)...))
}

func (p *project) decodeComparison(r result) comparison {
	p.Helper()
	var decoded struct {
		Warnings []string
		Changes  []struct{ Address, Since, Verdict string }
	}
	p.must(json.Unmarshal([]byte(p.succeeded(r)), &decoded))
	got := comparison{since: map[string]string{}, verdicts: map[string]string{}, warnings: strings.Join(decoded.Warnings, " ")}
	for _, planned := range decoded.Changes {
		got.since[planned.Address] = planned.Since
		got.verdicts[planned.Address] = planned.Verdict
	}
	return got
}

func (p *project) expectWarning(got comparison, words string) {
	p.Helper()
	if !strings.Contains(got.warnings, words) {
		p.Errorf("want a warning with %q, got %q", words, got.warnings)
	}
}

func thingWith(name, argument string) string {
	return fmt.Sprintf("resource \"quirk_thing\" %[1]q {\n  name = %[1]q\n  %[2]s\n}\n", name, argument)
}

const twoQueues = `
resource "quirk_queue" "untouched" {
  name = "untouched"
}
resource "quirk_queue" "opted_out" {
  name = "opted-out"
}
`

func TestBaseTellsWhatEachChangeCameWith(t *testing.T) {
	for _, program := range []tool{oldest, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			resources := twoQueues + thingWith("edited", "size = 1") + thingWith("older", "size = 5")
			p := newRepository(t, program, quirks("1.0.0", "")+resources).applied()
			p.edit("main.tf", "size = 5", "size = 6")
			p.commit()
			p.git("switch", "--create", "pull-request")
			// 1.1.0 gives queues a default encryption.
			p.edit("main.tf", "1.0.0", "1.1.0", "size = 1", "size = 2", `"opted-out"`, `"opted-out"`+"\nencryption = \"none\"")
			// As in CI, the old version is not in the data directory.
			p.must(os.RemoveAll(filepath.Join(p.dir, ".terraform")))
			p.terraform("init", "-upgrade")
			p.commit()

			got := p.compared("--plugin-dir", mirror)
			equal(t, map[string]string{
				"quirk_queue.untouched": "upgrade", "quirk_queue.opted_out": "edit",
				"quirk_thing.edited": "edit", "quirk_thing.older": "base",
			}, got.since)
			equal(t, "spurious", got.verdicts["quirk_queue.untouched"])
			equal(t, "real", got.verdicts["quirk_queue.opted_out"])
			equal(t, "", got.warnings)
		})
	}
}

func TestBaseChangesPassFailOn(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+thingWith("a", "size = 1")).applied()
	p.edit("main.tf", "size = 1", "size = 2")
	p.write("builtin.tf", `resource "terraform_data" "seen_only_in_the_saved_plan" { input = 1 }`)
	p.commit()
	p.env = append(p.env, "TF_CLI_ARGS_plan=-out="+filepath.Join(t.TempDir(), "tfplan"))
	args := []string{"plan", "--base", "main", "--fail-on", "real,suspect,unknown"}
	p.succeeded(p.tftrace(args...))
	// The same path with another value is not the base's change.
	p.edit("main.tf", "size = 2", "size = 3")
	equal(t, 2, p.tftrace(args...).status)
}

const sizedModule = `
terraform {
  required_providers {
    quirk = { source = "example.com/tftrace/quirk" }
  }
}
variable "name" {}
resource "quirk_thing" "inner" {
  name = var.name
  size = 1
}
`

// The root module is in a subdirectory, in a workspace, and each of its changes has another way in.
func TestBaseTakesFromGitOnlyWhatGitHas(t *testing.T) {
	t.Parallel()
	library := newRepository(t, latest, sizedModule)
	library.commit()
	library.git("tag", "v1")
	library.edit("main.tf", "size = 1", "size = 2")
	library.commit()
	library.git("tag", "v2")

	p := newRepository(t, latest, "")
	stack := quirks("1.0.0", "") + fmt.Sprintf(`
module "above" {
  source = "../modules/above"
  name   = "above"
}
module "pinned" {
  source = "git::file://%s?ref=v1"
  name   = "pinned"
}
`, library.dir) + thingWith("overridden", "size = 1")
	for _, name := range []string{"tracked", "outside", "ignored"} {
		stack += fmt.Sprintf("variable %q { default = 1 }\n", name) + thingWith(name, "size = var."+name)
	}
	p.write("stack/main.tf", stack)
	p.write("stack/prod.tfvars", "tracked = 1")
	p.write("modules/above/main.tf", sizedModule)
	p.write(".gitattributes", "modules export-ignore\n")
	p.edit(".gitignore", "api6", "*.auto.tfvars\n*override.tf")
	for _, args := range [][]string{{"init", "-plugin-dir=" + mirror}, {"workspace", "new", "prod"}, {"apply", "-auto-approve"}} {
		p.terraform(append([]string{"-chdir=stack"}, args...)...)
	}
	p.commit()

	outside := filepath.Join(t.TempDir(), "outside.tfvars")
	p.must(os.WriteFile(outside, []byte("outside = 2"), 0o600))
	p.write("stack/local.auto.tfvars", "ignored = 2")
	p.write("stack/override.tf", thingWith("overridden", "size = 2"))
	p.write("stack/prod.tfvars", "tracked = 2")
	p.write("stack/new.tf", `variable "added" {}`+"\n"+thingWith("added", "size = var.added"))
	p.edit("modules/above/main.tf", "size = 1", "size = 2")
	p.edit("stack/main.tf", "ref=v1", "ref=v2")
	p.terraform("-chdir=stack", "get")

	got := p.compared("--", "-chdir=stack", "-var-file=prod.tfvars", "-var-file="+outside, "-var", "added=1")
	equal(t, map[string]string{
		"module.above.quirk_thing.inner": "edit", "module.pinned.quirk_thing.inner": "edit",
		"quirk_thing.tracked": "edit", "quirk_thing.added": "edit",
		"quirk_thing.outside": "edit", "quirk_thing.ignored": "edit", "quirk_thing.overridden": "edit",
	}, got.since)
	p.expectWarning(got, "3 changes may be new")
}

// olderAndEdited commits an unapplied change, edits another resource, and returns what each came with.
func (p *project) olderAndEdited() map[string]string {
	p.edit("main.tf", "size = 5", "size = 6")
	p.commit()
	p.edit("main.tf", "size = 1", "size = 2")
	return map[string]string{"quirk_thing.older": "base", "quirk_thing.edited": "edit"}
}

var olderAndEditedThings = thingWith("edited", "size = 1") + thingWith("older", "size = 5")

func TestBaseReadsTheLocalStateOfTheWorkTreeAndSavesNoPlan(t *testing.T) {
	t.Parallel()
	const backend = "terraform {\n  backend \"local\" { path = \"states/committed.json\" }\n}\n"
	p := newRepository(t, latest, quirks("1.0.0", "")+backend+olderAndEditedThings+thingWith("applied", "size = 7")).applied()
	want := p.olderAndEdited()
	// With the state of the base revision, this one's change would have another prior value.
	p.terraform("apply", "-auto-approve", "-target=quirk_thing.older")
	delete(want, "quirk_thing.older")
	p.write("api/north/thing/applied.json", strings.Replace(p.read("api/north/thing/applied.json"), "7", "8", 1))
	want["quirk_thing.applied"] = "base"

	saved := filepath.Join(t.TempDir(), "tfplan")
	equal(t, want, p.compared("--", "-out", saved).since)
	if shown := p.terraform("show", "-no-color", saved); !strings.Contains(shown, "1 -> 2") {
		t.Errorf("the saved plan is not the work tree's: %s", shown)
	}
}

// httpBackend keeps one state.
func httpBackend(t *testing.T) string {
	var mutex sync.Mutex
	var state []byte
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		if r.Method == http.MethodPost {
			state, _ = io.ReadAll(r.Body)
		} else {
			_, _ = w.Write(state)
		}
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf("terraform {\n  backend \"http\" { address = %q }\n}\n", server.URL)
}

func TestBaseReadsTheRemoteStateOfTheWorkTree(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+olderAndEditedThings).applied()
	p.write("backend.tf", "terraform {\n  backend \"local\" {}\n}\n")
	want := p.olderAndEdited()
	p.write("backend.tf", httpBackend(t))
	p.terraform("init", "-force-copy", "-plugin-dir="+mirror)
	equal(t, want, p.compared().since)
}

func TestBaseIsNotPlannedRemotely(t *testing.T) {
	for mode, want := range map[string]string{"remote": "", "local": "base"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			p := remoteProject(t, mode)
			p.env = append(p.env, "PATH="+filepath.Dir(p.binary)+":"+os.Getenv("PATH"))
			p.git("init", "--initial-branch=main")
			p.commit()
			got := p.compared()
			equal(t, map[string]string{"quirk_thing.a": want}, got.since)
			equal(t, mode == "remote", strings.Contains(got.warnings, "main could not be planned"))
		})
	}
}

func TestBaseSeesPastItsOwnLocation(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+
		thingWith("older", "size = 5\nzone = md5(abspath(path.module))")+
		thingWith("edited", "size = 1\nvalue = path.cwd")+
		thingWith("read", `value = file("${path.cwd}/value.txt")`)+
		thingWith("steady", "zone = path.cwd")+
		thingWith("older_keyed", "size = 5\nfor_each = toset([path.cwd])")+
		thingWith("edited_keyed", "size = 1\nfor_each = toset([path.cwd])"))
	p.write("value.txt", "old")
	want := p.applied().olderAndEdited()
	p.write("value.txt", "new")
	want["quirk_thing.read"] = "edit"
	want[fmt.Sprintf("quirk_thing.older_keyed[%q]", p.dir)] = "base"
	want[fmt.Sprintf("quirk_thing.edited_keyed[%q]", p.dir)] = "edit"
	p.write("notes.txt", "not added")
	got := p.compared()
	equal(t, want, got.since)
	equal(t, "", got.warnings)
}

func TestBaseWithoutALockFileAndWithOtherProviders(t *testing.T) {
	t.Parallel()
	requiring := func(release, other string) string {
		return fmt.Sprintf(`
terraform {
  required_providers {
    quirk = { source = "example.com/tftrace/quirk", version = %q }
    %s
  }
}
provider "quirk" { folder = "api" }
resource "quirk_queue" "main" { name = "main" }
`, release, other)
	}
	before := requiring("~> 1.0.0", `quirk6 = { source = "example.com/tftrace/quirk6" }`)
	p := newRepository(t, latest, before).applied()
	p.write("main.tf", before+`provider "quirk6" { folder = "api6" }`+"\n"+`resource "quirk6_thing" "dropped" { name = "dropped" }`)
	p.edit(".gitignore", "api6", "api6\n.terraform.lock.hcl")
	p.commit()
	p.write("main.tf", requiring("1.1.0", "")+`resource "random_pet" "added" {}`)
	p.terraform("init", "-upgrade")

	got := p.compared()
	equal(t, map[string]string{"quirk_queue.main": "upgrade", "random_pet.added": "edit"}, got.since)
	p.expectWarning(got, "quirk, so it was planned with 1.0.0")
}

func TestBaseThatTheNewProviderRefusesStillShowsItsOwnChanges(t *testing.T) {
	t.Parallel()
	// 1.1.0 gives the attribute a default, with which the base's condition fails.
	const condition = `lifecycle {
  postcondition {
    condition     = !strcontains(jsonencode(self), "managed")
    error_message = "Not under this release."
  }
}`
	queue := "resource \"quirk_queue\" \"main\" {\nname = \"main\"\n" + condition + "\n}\n"
	p := newRepository(t, latest, quirks("1.0.0", "")+olderAndEditedThings+queue).applied()
	want := p.olderAndEdited()
	p.edit("main.tf", "1.0.0", "1.1.0", condition, "")
	p.terraform("init", "-upgrade")
	want["quirk_queue.main"] = "upgrade"
	got := p.compared()
	equal(t, want, got.since)
	p.expectWarning(got, "could not be planned with the new providers")
}

func TestBaseThatCannotBePlannedLeavesTheRest(t *testing.T) {
	t.Parallel()
	p := newRepository(t, latest, quirks("1.0.0", "")+thingWith("a", "size = 1")).applied()
	p.edit("main.tf", "size = 1", "size = var.missing")
	p.commit()
	p.edit("main.tf", "var.missing", "2")
	got := p.compared()
	equal(t, map[string]string{"quirk_thing.a": ""}, got.since)
	p.expectWarning(got, "main could not be planned")
	p.expectWarning(got, "undeclared input variable")
}
