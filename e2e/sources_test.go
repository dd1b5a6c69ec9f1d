//go:build e2e && unix

package e2e

import (
	"archive/zip"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

const (
	platform = runtime.GOOS + "_" + runtime.GOARCH
	// certificate is replaced by 1.1.0 alone.
	certificate = `
resource "quirk_certificate" "site" {
  name      = "site"
  algorithm = "rsa"
}`
	middleIsBad = "1.0.0 clean, 1.1.0 changes, 1.2.0 clean; first bad 1.1.0"
)

// networkMirror serves the quirk provider by the network mirror protocol, to clients that have the token.
func networkMirror(t *testing.T, token string) http.Handler {
	const base = "/example.com/tftrace/quirk/"
	routes := http.NewServeMux()
	document := func(name, text string) {
		routes.HandleFunc(base+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if r.Header.Get("Authorization") != "Bearer "+token {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, text)
		})
	}
	document("index.json", `{"versions": {"1.0.0": {}, "1.1.0": {}, "1.2.0": {}}}`)
	for _, version := range []string{"1.0.0", "1.1.0", "1.2.0"} {
		document(version+".json", fmt.Sprintf(`{"archives": {%q: {"url": "%s.zip"}}}`, platform, version))
		routes.HandleFunc(base+version+".zip", func(w http.ResponseWriter, _ *http.Request) {
			archive := zip.NewWriter(w)
			defer archive.Close()
			if err := archive.AddFS(os.DirFS(filepath.Join(toolsDir, "quirk/plugins", base, version, platform))); err != nil {
				t.Error(err)
			}
		})
	}
	return routes
}

func TestBisectUsesANetworkMirrorAndItsCredentials(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+certificate).applied()
	host, settings := p.serve(networkMirror(t, "let-me-in")), filepath.Join(t.TempDir(), "cli.tfrc")
	p.env = append(p.env, "TF_CLI_CONFIG_FILE="+settings)
	logIn := func(token string) {
		p.must(os.WriteFile(settings, fmt.Appendf(nil, "credentials %q { token = %q }\nprovider_installation {\nnetwork_mirror { url = %q }\n}\n",
			host, token, "https://"+host+"/"), 0o600))
	}

	logIn("let-me-in")
	equal(t, middleIsBad, p.report("bisect", "quirk", "--versions", "1.0.0..2.0.0").results())
	logIn("stale")
	p.expectFailure(p.tftrace("bisect", "quirk", "--versions", "1.0.0..2.0.0"), "cannot list the versions", "401")
}

func TestBisectUsesTheWorkingDirectorysMirror(t *testing.T) {
	t.Parallel()
	p := newProject(t, latest, quirks("1.0.0", "")+certificate).applied()
	p.must(os.Mkdir(filepath.Join(p.dir, "terraform.d"), 0o700))
	p.must(os.Symlink(mirror, filepath.Join(p.dir, "terraform.d/plugins")))
	// Terraform looks there only when no installation method is configured.
	p.env = append(p.env, "TF_CLI_CONFIG_FILE=")
	equal(t, middleIsBad, p.report("bisect", "quirk", "--versions", "1.0.0..1.2.0").results())
}
