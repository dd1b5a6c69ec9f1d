//go:build linux

package terraform

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// homeWith makes a home directory with the files, whose XDG directories are config, data and shared.
func homeWith(t *testing.T, files map[string]string) string {
	t.Helper()
	home := t.TempDir()
	for name, dir := range map[string]string{"HOME": "", "XDG_CONFIG_HOME": "config", "XDG_DATA_HOME": "data",
		"XDG_DATA_DIRS": "shared"} {
		t.Setenv(name, filepath.Join(home, dir))
	}
	t.Setenv("TF_CLI_CONFIG_FILE", "")
	t.Setenv("TERRAFORM_CONFIG", "")
	for name, content := range files {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestWhichConfigurationFilesAreRead(t *testing.T) {
	const xdg = "config/opentofu/tofurc config/opentofu/credentials.tfrc.json"
	for name, test := range map[string]struct {
		openTofu      bool
		present, want string
	}{
		"Terraform ignores XDG": {false, xdg + " .terraformrc", ".terraformrc"},
		"OpenTofu falls back":   {true, xdg, xdg},
		"the home directory wins": {true, xdg + " .terraformrc .terraform.d/a.tfrc",
			".terraformrc .terraform.d/a.tfrc"},
		"OpenTofu's own first": {true, ".terraformrc .tofurc", ".tofurc"},
		"by name": {false, ".terraformrc .terraform.d/b.tfrc .terraform.d/a.tfrc.json .terraform.d/c.json",
			".terraformrc .terraform.d/a.tfrc.json .terraform.d/b.tfrc"},
	} {
		files := map[string]string{}
		for file := range strings.FieldsSeq(test.present) {
			files[file] = ""
		}
		home := homeWith(t, files)
		if got := strings.ReplaceAll(strings.Join(userDirs{test.openTofu, os.Environ()}.configFiles(), " "),
			home+"/", ""); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestImpliedMirrors(t *testing.T) {
	files := map[string]string{}
	for mirror, version := range map[string]string{
		"stack/terraform.d": "1.0.0", ".terraform.d": "2.0.0",
		"data/terraform": "3.0.0", "shared/terraform": "4.0.0", "data/opentofu": "5.0.0",
	} {
		files[mirror+"/plugins/localhost/acme/lab/"+version+"/"+Platform+"/terraform-provider-lab"] = ""
	}
	home := homeWith(t, files)
	for binary, want := range map[string]string{"terraform": "1.0.0 2.0.0 3.0.0 4.0.0",
		"tofu": "1.0.0 2.0.0 3.0.0 4.0.0 5.0.0"} {
		opened := &WorkingDir{
			Invocation: Invocation{Binary: filepath.Join(home, binary), Env: os.Environ()},
			Dir:        filepath.Join(home, "stack"),
		}
		got, err := NewCatalog(opened, "").Versions(t.Context(), "localhost/acme/lab")
		slices.Sort(got)
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, %v; want %s", binary, got, err, want)
		}
	}
}

func TestNewestCredentialsHelperIsAskedLast(t *testing.T) {
	const script = "#!/bin/sh\necho \"{\\\"token\\\": \\\"RELEASE $*\\\"}\"\n"
	homeWith(t, map[string]string{
		".terraformrc": `credentials_helper "safe" { args = ["--quiet"] }` + "\n" + `credentials "a.example" { token = "from the file" }`,
		".terraform.d/plugins/terraform-credentials-safe_v1.9.0":  strings.Replace(script, "RELEASE", "old", 1),
		".terraform.d/plugins/terraform-credentials-safe_v1.10.0": strings.Replace(script, "RELEASE", "new", 1),
	})
	credentials := loadCLIConfig(userDirs{env: os.Environ()}, "", nil).credentials()
	fromFile, _ := credentials.ForHost("a.example")
	fromHelper, err := credentials.ForHost("b.example")
	if err != nil || fromFile.Token() != "from the file" || fromHelper.Token() != "new --quiet get b.example" {
		t.Errorf("got %v, %v, %v", fromFile, fromHelper, err)
	}
}

func TestOnlyOverridesAreLeftOut(t *testing.T) {
	want := load(t, `
		credentials "a.example" { token = "t" }
		credentials_helper "safe" { args = ["--quiet"] }
		host "a.example" { services = { "providers.v1" = "https://b.example/" } }
		provider_installation {
		  dev_overrides { "acme/lab" = "/build" }
		  network_mirror { url = "https://c.example/", include = ["acme/*"] }
		  direct { exclude = ["acme/*"] }
		}`)
	got := load(t, string(want.withoutOverrides()))
	want.Overridden, want.dirs.env, got.dirs.env = nil, nil, nil
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(CLIConfig{}, userDirs{})); diff != "" || len(got.services) != 1 {
		t.Errorf("%s\n%+v", diff, got)
	}
}
