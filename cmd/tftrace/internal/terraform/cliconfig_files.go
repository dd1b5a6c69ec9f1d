package terraform

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/apparentlymart/go-userdirs/userdirs"
)

// userDirs says where a tool keeps a user's own files. Only OpenTofu looks for its configuration in the XDG
// directories.
type userDirs struct {
	openTofu bool
	env      Env
}

// configFiles lists the configuration files in the order that they are read.
func (p userDirs) configFiles() []string {
	if named := cmp.Or(p.env.Get(cliConfigVariable), p.env.Get("TERRAFORM_CONFIG")); named != "" {
		return []string{named}
	}
	mainFile := p.inHome(".terraformrc", "terraform.rc")
	if p.openTofu {
		mainFile = firstExisting(p.inHome(".tofurc", "tofu.rc"), mainFile, p.inXDG("XDG_CONFIG_HOME", "tofurc"))
	}
	found := []string{mainFile}
	dir := firstExisting(p.inHome(".terraform.d", "terraform.d"), p.inXDG("XDG_CONFIG_HOME", ""))
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}

// pluginDirs hold credentials helpers, and are implied mirrors.
func (p userDirs) pluginDirs() []string {
	dirs := []string{filepath.Join(p.inHome(".terraform.d", "terraform.d"), "plugins")}
	if xdg := p.inXDG("XDG_DATA_HOME", "plugins"); xdg != "" {
		dirs = append(dirs, xdg)
	}
	return dirs
}

// impliedMirrors serve as mirrors when no installation method is configured. Both tools use Terraform's names for the
// system's.
func (p userDirs) impliedMirrors() []string {
	system := userdirs.ForApp("Terraform", "HashiCorp", "io.terraform")
	return slices.Concat(p.pluginDirs(), system.DataSearchPaths("plugins"))
}

// inXDG returns a path in OpenTofu's directory below the one that the variable names, or "" where that does not apply.
func (p userDirs) inXDG(variable, name string) string {
	if !p.openTofu || runtime.GOOS == "windows" || p.env.Get(variable) == "" {
		return ""
	}
	return filepath.Join(p.env.Get(variable), "opentofu", name)
}

func (p userDirs) inHome(unixName, windowsName string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(p.env.Get("APPDATA"), windowsName)
	}
	return filepath.Join(p.env.Get("HOME"), unixName)
}

func firstExisting(paths ...string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
