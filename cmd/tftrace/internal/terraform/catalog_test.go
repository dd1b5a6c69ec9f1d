package terraform

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tftrace/tftrace/internal/address"
)

// serve starts a registry that is also a network mirror, and that wants a token.
func serve(t *testing.T) *httptest.Server {
	documents := map[string]string{
		"/v1/services.json":        `{"modules.v1": "/m/", "login.v1": {"client": "x"}, "providers.v1": "providers/"}`,
		"/other/acme/lab/versions": `{"versions": [{"version": "4.0.0"}]}`,
		"/v1/providers/acme/lab/versions": fmt.Sprintf(`{"versions": [
			{"version": "1.0.0", "protocols": ["5.0"], "platforms": [{"os": %q, "arch": %q}]},
			{"version": "1.1.0", "platforms": [{"os": "other", "arch": "other"}]},
			{"version": "1.2.0"}]}`, runtime.GOOS, runtime.GOARCH),
		"/mirror/{host}/acme/lab/index.json": `{"versions": {"2.0.0": {}, "2.1.0": {}}}`,
	}
	routes := http.NewServeMux()
	// A service's URL starts at the document's last address, not its first.
	routes.Handle("/.well-known/terraform.json", http.RedirectHandler("/v1/services.json", http.StatusFound))
	routes.Handle("/old-mirror/", http.RedirectHandler("/mirror/any/acme/lab/index.json", http.StatusMovedPermanently))
	for route, document := range documents {
		routes.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if r.Header.Get("Authorization") != "Bearer let-me-in" {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, document)
		})
	}
	server := httptest.NewTLSServer(routes)
	t.Cleanup(server.Close)
	return server
}

func TestCatalog(t *testing.T) {
	server, mirror := serve(t), t.TempDir()
	host := server.Listener.Addr().String()
	provider := address.Provider(host + "/acme/lab")
	local := filepath.Join(mirror, string(provider))
	if err := errors.Join(
		os.MkdirAll(filepath.Join(local, "3.0.0", Platform), 0o700),
		os.MkdirAll(filepath.Join(local, "3.1.0", "other_other"), 0o700),
		os.WriteFile(filepath.Join(local, "terraform-provider-lab_3.2.0_"+Platform+".zip"), nil, 0o600),
	); err != nil {
		t.Fatal(err)
	}
	login := fmt.Sprintf("credentials %q { token = \"let-me-in\" }\n", host)
	methods := func(blocks string) string { return login + "provider_installation {\n" + blocks + "\n}" }
	for name, test := range map[string]struct{ settings, pluginDir, want string }{
		"registry":         {login, "", "1.0.0 1.2.0"},
		"no token":         {"", "", "401 Unauthorized"},
		"plugin directory": {login, mirror, "3.0.0 3.2.0"},
		"network mirror":   {methods(`network_mirror { url = "` + server.URL + `/mirror/" }`), "", "2.0.0 2.1.0"},
		"plain http": {methods(`network_mirror { url = "http://` + host + `/mirror/" }`), "",
			"needs an https URL"},
		"excluded": {methods(fmt.Sprintf("filesystem_mirror { path = %q }\ndirect { exclude = [\"*/acme/*\"] }", mirror)), "", "3.0.0 3.2.0"},
		"relative mirror": {methods(fmt.Sprintf("filesystem_mirror { path = %q }", filepath.Base(mirror))), "",
			"3.0.0 3.2.0"},
		"host block": {login + fmt.Sprintf(`host %q { services = { "providers.v1" = "%s/other/" } }`, host,
			server.URL), "", "4.0.0"},
		"moved mirror": {methods(`network_mirror { url = "` + server.URL + `/old-mirror/" }`), "", "2.0.0 2.1.0"},
		"not mirrored": {methods(`network_mirror { url = "` + server.URL + "/empty/\" }\ndirect {}"), "",
			"1.0.0 1.2.0"},
	} {
		file := filepath.Join(t.TempDir(), "cli.tfrc")
		if err := os.WriteFile(file, []byte(test.settings), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv("TF_CLI_CONFIG_FILE", file)
		catalog := NewCatalog(&WorkingDir{Invocation: Invocation{Env: os.Environ()}, Dir: filepath.Dir(mirror)},
			test.pluginDir)
		catalog.hosts.Transport = server.Client().Transport
		got, err := catalog.Versions(t.Context(), provider)
		slices.Sort(got)
		asWanted := strings.Join(got, " ") == test.want
		if err != nil {
			asWanted = strings.Contains(err.Error(), test.want)
		}
		if !asWanted {
			t.Errorf("%s: got %v, %v; want %s", name, got, err, test.want)
		}
	}
}
