package experiment

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tftrace/tftrace/cmd/tftrace/internal/terraform"
)

// Mirror is a private likeness of a configuration, in which files can be changed and planned.
//
// It repeats the folder's whole absolute path below Root, so that every relative path leads where it does for the user.
// A plan may write files, as archive_file does, so the repository's files are copies. What lies around it is linked.
type Mirror struct {
	// Root stands for the root of the file system. Dir and DataDir are the folder's own, below it.
	Root, Dir, DataDir string

	folder *terraform.WorkingDir
	// original and dataDir are the user's own, with no link in their paths.
	original, dataDir string
	// stateFiles are those that the user has named.
	stateFiles []string
	// copied counts what has been taken from the budget.
	copied struct{ files, bytes int64 }
}

// NewMirror mirrors an initialised folder. The caller must Remove it.
func NewMirror(folder *terraform.WorkingDir) (*Mirror, error) {
	root, err := os.MkdirTemp("", "tftrace-mirror")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	m := &Mirror{Root: physical(root), folder: folder, original: physical(folder.Dir)}
	// A data directory that is a link keeps its name, so that the mirror has its own in that place.
	m.dataDir = filepath.Join(physical(filepath.Dir(folder.DataDir)), filepath.Base(folder.DataDir))
	for _, path := range folder.NamedStates() {
		m.stateFiles = append(m.stateFiles, physical(path))
	}
	m.Dir = m.path(m.original)
	m.DataDir = m.path(m.dataDir)
	if err := m.fill(); err != nil {
		m.Remove()
		return nil, err
	}
	return m, nil
}

// Remove deletes the mirror, and nothing that it links to.
func (m *Mirror) Remove() { _ = os.RemoveAll(m.Root) }

// Write replaces or adds the mirror's copy of one of the user's files, whose path may start at the root module.
func (m *Mirror) Write(path string, content []byte) error {
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.original, path)
	}
	return m.put(physical(path), content)
}

// put is Write for an absolute path whose last part is replaced even if it is a link.
func (m *Mirror) put(path string, content []byte) error {
	if err := m.clear(path); err != nil {
		return err
	}
	return os.WriteFile(m.path(path), content, 0o600)
}

// fill copies first what a plan is most likely to write in, since the budget may run out.
func (m *Mirror) fill() error {
	trees := []string{m.original}
	for _, dir := range installedModules(m.folder.DataDir) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(m.original, dir)
		}
		trees = append(trees, physical(dir))
	}
	trees = append(trees, m.dataDir, repositoryOf(m.original))
	err := m.copyTrees(trees)
	if err == nil {
		err = m.ownModuleList()
	}
	if err != nil {
		return fmt.Errorf("cannot copy the configuration to a temporary folder: %w", err)
	}
	return nil
}

// ownModuleList lets `get` install modules in the mirror without reaching the user's, whatever the budget allowed.
func (m *Mirror) ownModuleList() error {
	list := moduleList(m.dataDir)
	content, err := os.ReadFile(list)
	if errors.Is(err, fs.ErrNotExist) {
		return m.clear(list)
	}
	// A module has an absolute folder if a link or the data directory has. Terraform would read and write the user's files there.
	for _, dir := range gjson.GetBytes(content, "Modules.#.Dir").Array() {
		if path := filepath.FromSlash(dir.Str); filepath.IsAbs(path) {
			own, _ := json.Marshal(filepath.ToSlash(m.path(physical(path))))
			content = bytes.Replace(content, []byte(`"Dir":`+dir.Raw), append([]byte(`"Dir":`), own...), 1)
		}
	}
	return cmp.Or(err, m.put(list, content))
}

// path returns the mirror's counterpart of an absolute path.
func (m *Mirror) path(original string) string {
	return filepath.Join(m.Root, strings.TrimPrefix(original, filepath.VolumeName(original)))
}

// withoutRoot makes a message about the mirror's files read as one about the user's.
func (m *Mirror) withoutRoot(message string) string { return strings.ReplaceAll(message, m.Root, "") }

func moduleList(dataDir string) string { return filepath.Join(dataDir, "modules", "modules.json") }

// installedModules returns the folder of each module, as `init` noted it: absolute, or starting at the root module.
func installedModules(dataDir string) []string {
	list, _ := os.ReadFile(moduleList(dataDir))
	var dirs []string
	for _, dir := range gjson.GetBytes(list, "Modules.#.Dir").Array() {
		dirs = append(dirs, filepath.FromSlash(dir.Str))
	}
	return dirs
}

// repositoryOf returns the top of the git work tree that holds dir, or else dir.
func repositoryOf(dir string) string {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		if isRepository(top) {
			return top
		}
	}
	return dir
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// physical makes a path absolute, and resolves the links in as much of it as exists.
func physical(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(physical(parent), filepath.Base(path))
	}
	return path
}

// isWithin reports whether path is dir or lies below it.
func isWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
