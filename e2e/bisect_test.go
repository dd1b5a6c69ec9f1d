//go:build e2e && unix

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func (r report) results() string {
	var results []string
	for _, trial := range r.Versions {
		results = append(results, trial.Version+" "+trial.Result)
	}
	return strings.Join(results, ", ") + "; first bad " + r.FirstBad
}

func TestBisectPublishedRandom(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, random("3.1.0")).applied()
	got := p.report("bisect", "hashicorp/random", "--versions", "3.1.0,3.4.1,3.4.2,3.4.3", "--plugin-dir", mirror)
	equal(t, "3.1.0 clean, 3.4.1 clean, 3.4.2 changes, 3.4.3 clean; first bad 3.4.2", got.results())
}

func TestBisectFindsAMiddleVersionBesideTheUsersEdit(t *testing.T) {
	for _, program := range []tool{oldest, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, quirks("1.0.0", "")+twoThings+certificate).applied()
			// With no --plugin-dir, the range is listed and installed from the CLI configuration's mirror.
			got := p.report("bisect", "quirk", "--versions", "1.0.0..1.2.0", "--", "-var", "release=new")
			equal(t, middleIsBad, got.results())
		})
	}
}

func TestBisectProvesWhatTheVersionBrought(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+certificate+`
resource "quirk_database" "main" {
  name     = "main"
  snapshot = "monday"
}`).applied()
	got := p.report("bisect", "quirk", "--versions", "1.0.0,1.1.0")
	verdicts := map[string]string{}
	for _, planned := range got.Changes {
		verdicts[planned.Address] = planned.Verdict + " in " + planned.Stage
	}
	equal(t, map[string]string{"quirk_certificate.site": "spurious in plan", "quirk_database.main": "spurious in upgrade"}, verdicts)
	equal(t, []string{}, got.Warnings)
}

func TestBisectExplainsVersionsThatCannotPlan(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.1.0", "")+`resource "quirk_database" "main" { name = "main" }`).applied()
	args := []string{"quirk", "--versions", "1.0.0,1.1.0,1.2.0,9.0.0", "--plugin-dir", mirror}
	equal(t, "1.0.0 error, 1.1.0 clean, 1.2.0 clean, 9.0.0 error; first bad ", p.report("bisect", args...).results())

	table := strings.Join(strings.Fields(p.tftrace(append([]string{"bisect"}, args...)...).stdout), " ")
	for _, words := range []string{"written by a newer version", "could not be installed: Failed to query available provider packages: Could not"} {
		if !strings.Contains(table, words) {
			t.Errorf("the table lacks %q: %s", words, table)
		}
	}
}

func TestBisectRefusesAProviderThatThePlanNeverCalls(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied()
	p.expectFailure(p.tftrace("bisect", "quirk6", "--versions", "1.0.0,1.1.0", "--", "-target=quirk_thing.a"), "never called")
}

func TestBisectLooksPastDevOverrides(t *testing.T) {
	for _, program := range []tool{oldest, latest, openTofu} {
		t.Run(program.name(), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, program, quirks("1.0.0", "")+certificate)
			build := filepath.Join(mirror, "example.com/tftrace/quirk/1.0.0", runtime.GOOS+"_"+runtime.GOARCH)
			p.configureCLI(fmt.Sprintf(`dev_overrides { "example.com/tftrace/quirk" = %q }`, build))
			got := p.applied().report("bisect", "quirk", "--versions", "1.0.0..1.2.0")
			equal(t, middleIsBad, got.results())
			equal(t, "1.1.0", got.Changes[0].ProviderVersion)
		})
	}
}

func TestBisectTakesARelativeMirrorFromTheRootModule(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+certificate).applied()
	p.must(os.Symlink(mirror, filepath.Join(p.dir, "vendor")))
	p.write("cli.tfrc", "provider_installation {\n filesystem_mirror { path = \"vendor\" }\n}")
	p.env = append(p.env, "TF_CLI_CONFIG_FILE=cli.tfrc")
	equal(t, middleIsBad, p.report("bisect", "quirk", "--versions", "1.0.0..1.2.0").results())
}
