package terraform

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/auth"
)

// byHost holds a block of settings for each host, in the form that svchost takes.
type byHost map[svchost.Hostname]map[string]any

// add skips a name that is no host, as Terraform does.
func (b byHost) add(name string, block map[string]any) {
	if host, err := svchost.ForComparison(svchost.ForDisplay(name)); err == nil {
		b[host] = block
	}
}

// credentialsHelper is a program that is asked for a host's token.
type credentialsHelper struct {
	Name string   `hcl:"-"`
	Args []string `hcl:"args"`
}

// credentials asks the environment first, then the configuration files, and then the helper.
func (c CLIConfig) credentials() auth.CredentialsSource {
	sources := auth.Credentials{
		auth.StaticCredentialsSource(environmentLogins(c.dirs.env)), auth.StaticCredentialsSource(c.logins),
	}
	if program := c.helper.find(c.dirs); program != "" {
		helper := auth.HelperProgramCredentialsSource(program, c.helper.Args...)
		sources = append(sources, auth.CachingCredentialsSource(helper))
	}
	return sources
}

// environmentLogins reads the TF_TOKEN_ variables, in whose names _ stands for a dot and __ for a hyphen.
func environmentLogins(env Env) byHost {
	found := byHost{}
	asHost := strings.NewReplacer("__", "-", "_", ".")
	for _, variable := range env {
		name, token, _ := strings.Cut(variable, "=")
		if encoded, isToken := strings.CutPrefix(name, "TF_TOKEN_"); isToken {
			found.add(asHost.Replace(encoded), map[string]any{"token": token})
		}
	}
	return found
}

// find returns the newest terraform-credentials-NAME, which may end in _vVERSION, or "" if none is installed.
func (h credentialsHelper) find(dirs userDirs) string {
	if h.Name == "" {
		return ""
	}
	var newest string
	var newestVersion *version.Version
	for _, plugins := range dirs.pluginDirs() {
		for _, dir := range []string{plugins, filepath.Join(plugins, Platform)} {
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries {
				name, release := pluginName(entry.Name())
				isNewer := newestVersion == nil || release.GreaterThan(newestVersion)
				if name == "terraform-credentials-"+h.Name && isNewer {
					newest, _ = filepath.Abs(filepath.Join(dir, entry.Name()))
					newestVersion = release
				}
			}
		}
	}
	return newest
}

// pluginName takes a file without a version for version 0.
func pluginName(file string) (string, *version.Version) {
	name, suffix, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(file), ".exe"), "_v")
	release, err := version.NewVersion(suffix)
	if err != nil {
		release = version.Must(version.NewVersion("0"))
	}
	return name, release
}
