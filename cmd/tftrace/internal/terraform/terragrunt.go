package terraform

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// binarySetting is Terragrunt's terraform_binary, with its value if that is a plain string.
var binarySetting = regexp.MustCompile(`(?m)^\s*terraform_binary\s*=\s*(?:"([^"]*)")?`)

// BypassingSettings lists Terragrunt's files below dir whose terraform_binary may lead past the shims.
// Only a bare terraform or tofu is looked for on PATH. Terragrunt's variables overrule the setting.
func BypassingSettings(dir string, env []string) []string {
	isSet := func(variable string) bool { return Env(env).Get(variable) != "" }
	if slices.ContainsFunc(terragruntVariables, isSet) {
		return nil
	}
	var files []string
	// What cannot be read is passed over.
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != dir && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type().IsRegular() && filepath.Ext(path) == ".hcl":
			text, _ := os.ReadFile(path)
			if setting := binarySetting.FindSubmatch(text); setting != nil && !slices.Contains(programNames, string(setting[1])) {
				files = append(files, path)
			}
		}
		return nil
	})
	return files
}
