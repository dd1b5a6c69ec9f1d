package terraform

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

// cliConfigFiles lists the configuration files in the order that they are read.
func cliConfigFiles(openTofu bool) []string {
	if named := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); named != "" {
		return []string{named}
	}
	candidates := []string{inHome(".terraformrc", "terraform.rc")}
	if openTofu {
		candidates = []string{inHome(".tofurc", "tofu.rc"), candidates[0]}
		if xdg := os.Getenv("XDG_CONFIG_HOME"); xdg != "" {
			candidates = append(candidates, filepath.Join(xdg, "opentofu", "tofurc"))
		}
	}
	var found []string
	for _, candidate := range candidates {
		if _, err := os.Stat(candidate); err == nil {
			found = append(found, candidate)
			break
		}
	}
	for _, pattern := range []string{"*.tfrc", "*.tfrc.json"} {
		more, _ := filepath.Glob(filepath.Join(inHome(".terraform.d", "terraform.d"), pattern))
		found = append(found, more...)
	}
	return found
}

// impliedMirror is the folder in the user's home that serves as a mirror when no method is configured.
func impliedMirror() string { return filepath.Join(inHome(".terraform.d", "terraform.d"), "plugins") }

func inHome(unixName, windowsName string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("APPDATA"), windowsName)
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, unixName)
}
