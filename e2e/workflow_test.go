//go:build e2e && unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// This file tests the GitHub Actions job in docs/ci.md, as the page prints it.

const (
	actionlint tool = "actionlint-1.7.12/bin/actionlint"
	jq         tool = "jq-1.8.1/bin/jq"
)

func documentedWorkflow(t *testing.T) string { return documentedBlock(t, "## GitHub Actions", "yaml") }

// documentedBlock returns the first block of code in a language below a heading.
func documentedBlock(t *testing.T, heading, language string) string {
	t.Helper()
	page, err := os.ReadFile("../docs/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), heading)
	_, block, _ := strings.Cut(section, "```"+language+"\n")
	workflow, _, found := strings.Cut(block, "```")
	if !found {
		t.Fatalf("docs/ci.md has no %s below %q", language, heading)
	}
	return workflow
}

func TestTheWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, "")
	p.write("plan.yml", documentedWorkflow(t))
	p.write("drift.yml", documentedBlock(t, driftSection, "yaml"))
	p.succeeded(p.start(p.command(filepath.Join(toolsDir, string(actionlint)), "plan.yml", "drift.yml"))())
}

// fakeGH answers the three calls of the job from the file $COMMENTS, and fails on any other.
const fakeGH = `#!/usr/bin/env bash
set -eu
store() { jq --rawfile body "${2#body=@}" "$1" "$COMMENTS" > "$COMMENTS.new" && mv "$COMMENTS.new" "$COMMENTS"; }
test "$GH_TOKEN" = token
case "$*" in
"api --paginate repos/team/infra/issues/7/comments --jq "*) jq -r "$5" "$COMMENTS" ;;
"api --silent --method POST repos/team/infra/issues/7/comments --field body=@"*)
  store '. + [{id: (length + 1), user: {login: "github-actions[bot]"}, body: $body}]' "$7" ;;
"api --silent --method PATCH repos/team/infra/issues/comments/"*" --field body=@"*)
  store "map(if .id == ${5##*/} then .body = \$body else . end)" "$7" ;;
*) exit 1 ;;
esac
`

// othersComments are a person's that quotes the marker, and another job's.
const othersComments = `[
  {"id": 1, "user": {"login": "someone"}, "body": "<!-- tftrace-comment --> is the marker"},
  {"id": 2, "user": {"login": "github-actions[bot]"}, "body": "Lint passed"}
]`

type workflowStep struct {
	Name, Run, If string
	Env, With     map[string]string
}

// runner is a checkout of a pull request, as GitHub's runner makes it.
type runner struct {
	*project
	steps    []workflowStep
	comments string
}

// newRunner checks out the merge of a pull request's branch into main. The copied files stand in for a backend and a cloud.
func newRunner(origin *project, branch string) runner {
	var workflow struct {
		Jobs struct {
			Plan struct{ Steps []workflowStep }
		}
	}
	origin.must(yaml.Unmarshal([]byte(documentedWorkflow(origin.T)), &workflow))
	origin.git("checkout", "-b", "merged", "main")
	origin.git("merge", "--no-ff", "--no-edit", branch)

	checkout := *origin
	checkout.dir = origin.TempDir()
	r := runner{project: &checkout, steps: workflow.Jobs.Plan.Steps, comments: filepath.Join(origin.TempDir(), "comments.json")}
	r.git("init")
	r.git("fetch", "--depth="+r.steps[0].With["fetch-depth"], "file://"+origin.dir, "merged")
	r.git("checkout", "--detach", "FETCH_HEAD")
	r.write("terraform.tfstate", origin.read("terraform.tfstate"))
	r.must(os.CopyFS(filepath.Join(r.dir, "api"), os.DirFS(filepath.Join(origin.dir, "api"))))

	programs := r.TempDir()
	r.must(os.WriteFile(filepath.Join(programs, "gh"), []byte(fakeGH), 0o700))
	r.must(os.WriteFile(r.comments, []byte(othersComments), 0o600))
	path := []string{
		programs, filepath.Dir(tftrace), filepath.Dir(r.binary), filepath.Dir(filepath.Join(toolsDir, string(jq))), os.Getenv("PATH"),
	}
	r.env = slices.Concat(r.env, []string{
		"PATH=" + strings.Join(path, ":"), "COMMENTS=" + r.comments, "GITHUB_BASE_REF=main", "GITHUB_REPOSITORY=team/infra",
		"TF_CLI_ARGS_init=-plugin-dir=" + mirror,
	})
	return r
}

var expressions = strings.NewReplacer("${{ github.token }}", "token", "${{ github.event.pull_request.number }}", "7")

// runJob returns the exit status of each shell step that ran, and the pull request's comments afterwards.
func (r runner) runJob() (statuses map[string]int, comments []struct{ Body string }) {
	r.Helper()
	statuses = map[string]int{}
	temp := r.TempDir()
	failed := false
	for _, step := range r.steps {
		if step.Run == "" || step.Name == "Install tftrace" || (failed && step.If == "") {
			continue
		}
		command := r.command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		command.Env = slices.Concat(r.env, []string{"RUNNER_TEMP=" + temp})
		for name, text := range step.Env {
			command.Env = append(command.Env, name+"="+expressions.Replace(text))
		}
		ended := r.start(command)()
		r.Log(step.Name, ended)
		statuses[step.Name] = ended.status
		failed = failed || ended.status != 0
	}
	stored, err := os.ReadFile(r.comments)
	r.must(err)
	r.must(json.Unmarshal(stored, &comments))
	return statuses, comments
}

func TestTheWorkflowCommentsOnAnUpgrade(t *testing.T) {
	t.Parallel()
	origin := newRepository(t, latest, quirks("1.0.0", "")+certificate).applied()
	origin.commit()
	origin.git("checkout", "-b", "upgrade")
	origin.edit("main.tf", `"1.0.0"`, `"1.1.0"`)
	origin.terraform("init", "-upgrade", "-plugin-dir="+mirror)
	origin.commit()
	r := newRunner(origin, "upgrade")

	statuses, comments := r.runJob()
	equal(t, map[string]int{"Initialise": 0, "Plan": 2, "Comment": 0}, statuses)
	if len(comments) != 3 {
		t.Fatalf("comments: %q", comments)
	}
	for _, words := range []string{"quirk_certificate.site", "1.0.0 → 1.1.0", "spurious"} {
		if !strings.Contains(comments[2].Body, words) {
			t.Errorf("the comment lacks %q:\n%s", words, comments[2].Body)
		}
	}

	// A later push that cannot be planned must not leave the earlier report standing.
	r.write("broken.tf", "resource {")
	statuses, later := r.runJob()
	equal(t, map[string]int{"Initialise": 1, "Comment": 0}, statuses)
	if len(later) != 3 || !strings.Contains(later[2].Body, "There is no plan") {
		t.Fatalf("comments: %q", later)
	}
	equal(t, comments[:2], later[:2])
}
