package config

import (
	"bytes"
	"cmp"
	"io"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/text"
)

// This file finds and reads the files of a configuration, as Terraform does.

// maxBytes bounds one file, and also all the files that a Tree keeps parsed.
const maxBytes = 16 << 20

// loader knows where a root module's files are. Its paths are absolute, or start at the root module and have slashes.
type loader struct {
	dir string
	// dataDir is where `init` installs: .terraform, unless TF_DATA_DIR names another.
	dataDir  string
	openTofu bool
	// snapshot is set where the files are those within a saved plan.
	snapshot *snapshot
	// rootDir is a Terragrunt unit's root module, and rootFiles has the path of each of its files, by name.
	rootDir   string
	rootFiles map[string]string
}

// Abs returns where a file is whose path starts at the root module.
func (l loader) Abs(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(l.dir, filepath.FromSlash(file))
}

// read fails for a file of more than limit bytes, and for a pipe: that can be read once, and Terraform needs it.
func (l loader) read(file string, limit int64) ([]byte, bool) {
	if l.snapshot != nil {
		return l.snapshot.read(file, limit)
	}
	content, err := fspath.ReadRegular(l.Abs(file), limit)
	return content, err == nil
}

// readText is read for a caller that needs no offsets, and so can honour a byte-order mark.
func (l loader) readText(file string) []byte {
	content, _ := l.read(file, maxBytes)
	content, _ = io.ReadAll(text.AsUTF8(bytes.NewReader(content)))
	return content
}

// blocks yields the top-level blocks of the schema's types, from as much of each file as is well formed.
// A file with none of the keywords is not parsed, which spares those that only hold resources.
func (l loader) blocks(dir string, names []string, schema *hcl.BodySchema, keywords ...string) iter.Seq[*hcl.Block] {
	return func(yield func(*hcl.Block) bool) {
		for _, name := range names {
			content := l.readText(path.Join(dir, name))
			if !slices.ContainsFunc(keywords, func(word string) bool { return bytes.Contains(content, []byte(word)) }) {
				continue
			}
			body, _ := parse(name, content)
			found, _, _ := body.PartialContent(schema)
			for _, block := range found.Blocks {
				if !yield(block) {
					return
				}
			}
		}
	}
}

// IsModuleFile reports whether Terraform or OpenTofu reads a file of that name as part of a module.
func IsModuleFile(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu"
}

// ModuleFiles returns the names of a module's files in the order in which they take effect: override files come last.
func (l loader) ModuleFiles(dir string) []string {
	names := l.fileNames(dir)
	var primary, overrides []string
	for _, name := range names {
		native := strings.TrimSuffix(name, ".json")
		extension := path.Ext(native)
		stem := strings.TrimSuffix(native, extension)
		// OpenTofu reads x.tofu in place of x.tf.
		shadowed := l.openTofu && slices.Contains(names, stem+".tofu"+name[len(native):])
		isRead := (extension == ".tf" && !shadowed) || (extension == ".tofu" && l.openTofu)
		switch {
		case !isRead || strings.HasPrefix(name, "."):
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			primary = append(primary, name)
		}
	}
	return append(primary, overrides...)
}

// IsVarFile reports whether a file is named as var files are.
func IsVarFile(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
}

// IsAutoVarFile reports whether Terraform reads a file of that name in the root module without -var-file.
func IsAutoVarFile(name string) bool {
	return isDefaultVarFile(name) || strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars")
}

func isDefaultVarFile(name string) bool {
	return strings.TrimSuffix(name, ".json") == "terraform.tfvars"
}

// autoVarFiles returns the var files that Terraform reads unasked, the weakest first.
func (l loader) autoVarFiles() []string {
	var standard, auto []string
	for _, name := range l.fileNames(cmp.Or(l.rootDir, ".")) {
		switch {
		case isDefaultVarFile(name):
			standard = append(standard, name)
		case IsAutoVarFile(name):
			auto = append(auto, name)
		}
	}
	return append(standard, auto...)
}

// fileNames returns those of a directory, sorted.
func (l loader) fileNames(dir string) []string {
	if l.snapshot != nil {
		return l.snapshot.fileNames(dir)
	}
	if l.rootFiles != nil && dir == l.rootDir {
		return slices.Sorted(maps.Keys(l.rootFiles))
	}
	var names []string
	entries, _ := os.ReadDir(l.Abs(dir))
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// ModuleManifest returns the path of the file in which `init` notes where each module lies.
func ModuleManifest(dataDir string) string { return filepath.Join(dataDir, "modules", "modules.json") }

// installedModules maps each module call, such as "network.subnets", to the directory that `init` gave it.
func (l loader) installedModules() map[string]string {
	manifest := l.readText(ModuleManifest(cmp.Or(l.dataDir, ".terraform")))
	dirs := map[string]string{}
	for _, entry := range gjson.GetBytes(manifest, "Modules").Array() {
		dirs[entry.Get("Key").String()] = entry.Get("Dir").String()
	}
	return dirs
}

// InstalledModules returns each module's directory as `init` noted it, sorted: absolute, or starting at the root
// module.
func InstalledModules(dataDir string) []string {
	var dirs []string
	for _, dir := range (loader{dataDir: dataDir}).installedModules() {
		dirs = append(dirs, filepath.FromSlash(dir))
	}
	slices.Sort(dirs)
	return dirs
}

// lookupEnv is os.LookupEnv for a list of NAME=VALUE, in which the last counts.
func lookupEnv(env []string, name string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if setting, found := strings.CutPrefix(entry, name+"="); found {
			return setting, true
		}
	}
	return "", false
}
