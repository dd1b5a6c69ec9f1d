package terraform

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	svchost "github.com/hashicorp/terraform-svchost"
)

func load(t *testing.T, text string) CLIConfig {
	t.Helper()
	file := filepath.Join(t.TempDir(), "cli.tfrc")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TF_CLI_CONFIG_FILE", file)
	return loadCLIConfig(userDirs{env: os.Environ()}, "", nil)
}

func TestInstallationMethods(t *testing.T) {
	config := load(t, `
		provider_installation {
		  dev_overrides { "Acme/lab" = "/build" }
		  filesystem_mirror {
		    path    = "/mirror"
		    include = ["example.com/*/*"]
		    exclude = ["example.com/acme/old"]
		  }
		  direct {}
		}`)
	want := []InstallationMethod{
		{Kind: FilesystemMirror, Path: "/mirror", Include: []string{"example.com/*/*"},
			Exclude: []string{"example.com/acme/old"}},
		{Kind: Direct},
	}
	if diff := cmp.Diff(want, config.Methods); diff != "" {
		t.Fatal(diff)
	}
	if !config.Overrides("registry.terraform.io/acme/lab") || config.Overrides("example.com/acme/lab") {
		t.Error("a short address should mean the default registry's provider alone")
	}
	if mirror := config.Methods[0]; !mirror.Serves("example.com/acme/lab") ||
		mirror.Serves("example.com/acme/old") || mirror.Serves("example.org/acme/lab") {
		t.Error("include or exclude was not applied")
	}
}

func TestTokens(t *testing.T) {
	t.Setenv("TF_TOKEN_my__host_example", "from the environment")
	config := load(t, `{"credentials": {"a.example": {"token": "from the file"}, "my-host.example": {"token": "overruled"}}}`)
	for host, want := range map[string]string{"a.example": "from the file",
		"my-host.example": "from the environment", "b.example": ""} {
		got := ""
		if login, _ := config.credentials().ForHost(svchost.Hostname(host)); login != nil {
			got = login.Token()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", host, got, want)
		}
	}
}

func TestBrokenFileIsSkipped(t *testing.T) {
	if config := load(t, "provider_installation { direct {"); config.Methods != nil {
		t.Errorf("got %+v", config.Methods)
	}
}
