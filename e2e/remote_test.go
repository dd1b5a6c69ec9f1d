//go:build e2e && unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// remoteBackend answers as much of the API as a plan needs. It gives every remote run the same output.
func remoteBackend(executionMode, state, output string) http.Handler {
	object := func(kind, id, attributes string) string {
		return fmt.Sprintf(`{"data": {"type": %q, "id": %q, "attributes": {%s}}}`, kind, id, attributes)
	}
	workspace := fmt.Sprintf(`{"data": {"type": "workspaces", "id": "ws-1",
		"attributes": {"name": "w", "execution-mode": %q, "terraform-version": "latest", "permissions": {"can-queue-run": true}},
		"relationships": {"organization": {"data": {"type": "organizations", "id": "o"}}}}}`, executionMode)
	upload := object("configuration-versions", "cv-1", `"status": "uploaded", "upload-url": "BASE/upload"`)
	run := `{"data": {"type": "runs", "id": "run-1",
		"attributes": {"status": "planned_and_finished", "has-changes": true, "actions": {}, "permissions": {}},
		"relationships": {"plan": {"data": {"type": "plans", "id": "plan-1"}}}}}`
	routes := http.NewServeMux()
	for route, document := range map[string]string{
		"/.well-known/terraform.json":                 `{"tfe.v2.1": "/api/", "tfe.v2": "/api/"}`,
		"/api/ping":                                   "",
		"/api/organizations/o/entitlement-set":        object("entitlement-sets", "o", `"operations": true`),
		"/api/organizations/o/workspaces":             `{"data": [{"type": "workspaces", "id": "ws-1", "attributes": {"name": "w"}}], "meta": {"pagination": {}}}`,
		"/api/organizations/o/workspaces/w":           workspace,
		"/api/workspaces/ws-1/actions/":               workspace,
		"/api/workspaces/ws-1/current-state-version":  object("state-versions", "sv-1", `"hosted-state-download-url": "BASE/state"`),
		"/api/workspaces/ws-1/configuration-versions": upload,
		"/api/configuration-versions/cv-1":            upload,
		"/api/runs":                                   run,
		"/api/runs/run-1":                             run,
		"/api/plans/plan-1":                           object("plans", "plan-1", `"status": "finished", "log-read-url": "BASE/log"`),
		"/upload":                                     "",
		"/state":                                      state,
	} {
		routes.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("TFP-API-Version", "2.6")
			fmt.Fprint(w, strings.ReplaceAll(document, "BASE", "https://"+r.Host))
		})
	}
	routes.HandleFunc("/log", func(w http.ResponseWriter, r *http.Request) {
		framed := "\x02" + output + "\x03"
		offset, _ := strconv.Atoi(r.FormValue("offset"))
		limit, _ := strconv.Atoi(r.FormValue("limit"))
		fmt.Fprint(w, framed[min(offset, len(framed)):min(offset+limit, len(framed))])
	})
	return routes
}

// remoteProject has its state in a remote backend, and plans to update quirk_thing.a.
func remoteProject(t *testing.T, executionMode string) *project {
	p := newProject(t, latest, quirks("1.0.0", "")+twoThings).applied("-var=release=older")
	host := p.serve(remoteBackend(executionMode, p.read("terraform.tfstate"), p.terraform("plan")))
	p.must(os.Remove(filepath.Join(p.dir, "terraform.tfstate")))
	p.write("backend.tf", fmt.Sprintf(`
terraform {
  backend "remote" {
    hostname     = %q
    organization = "o"
    token        = "let-me-in"
    workspaces { name = "w" }
  }
}`, host))
	p.terraform("init", "-input=false", "-plugin-dir="+mirror)
	return p
}

func TestRemoteRunFallsBackToThePlanText(t *testing.T) {
	t.Parallel()
	p := remoteProject(t, "remote")
	got := p.report("plan")
	equal(t, map[string]string{"quirk_thing.a": "update"}, got.actions())
	if !strings.Contains(strings.Join(got.Warnings, " "), "saw no provider call") || len(got.Changes[0].Attributes) == 0 {
		t.Errorf("want a warning and the plan's values, got %+v", got)
	}
	p.expectFailure(p.tftrace("bisect", "quirk", "--versions", "1.0.0,1.1.0"), "the plan runs remotely")
}

func TestLocalRunOnARemoteStateIsRecorded(t *testing.T) {
	t.Parallel()
	got := remoteProject(t, "local").report("plan")
	equal(t, map[string]string{"quirk_thing.a": "update"}, got.actions())
	// The plan text alone cannot tell an edit from an outside change.
	equal(t, "real", got.Changes[0].Verdict)
}
