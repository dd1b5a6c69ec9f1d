package uses

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file finds the other root modules that share a file with the planned one.

// maxEntries bounds the files and directories that one search lists.
const maxEntries = 500_000

// skipped are the directories that hold what a tool has fetched.
var skipped = []string{".git", ".terraform", config.CacheDirName, "node_modules"}

// ErrNotSearched is returned where other users of a file cannot be ruled out.
var ErrNotSearched = errors.New("the directories around it are too large to search for other root modules")

// Project is the planned root module and its surroundings: its repository or, outside git, the directory that holds
// both it and the files in question.
type Project struct {
	run *evidence.Run
	env []string
	// roots holds the planned root module, and then the others that share a file with it.
	roots []*root

	// searched are the directories that have been listed. The other fields hold what was found in them, by real paths.
	searched []string
	// calls holds, for the directory of each module, those of the local modules that it calls.
	calls map[string][]string
	// links holds, by directory, the files that its links lead to.
	links map[string][]string
	// varFiles are named as they were found, and scripts are the files that may pass a variable in another way.
	varFiles, scripts []string
	// units are the directories of Terragrunt's, and opened holds those that have been read.
	units  []string
	opened map[string]*root
}

// root is a root module.
type root struct {
	dir  string
	tree *config.Tree
	// modules are the directories of the local modules that it loads, its own among them.
	// files are those that it may read from anywhere else.
	modules, files []string
	realPaths      map[string]string
	// varying remembers Project.varies.
	varying map[string]bool
}

func newRoot(tree *config.Tree) *root {
	return &root{
		dir: fspath.Real(tree.Abs(".")), tree: tree,
		realPaths: map[string]string{}, varying: map[string]bool{},
	}
}

func (r *root) realPath(file string) string {
	if r.realPaths[file] == "" {
		r.realPaths[file] = fspath.Real(r.tree.Abs(file))
	}
	return r.realPaths[file]
}

func (r *root) blockID(b config.Block) BlockID {
	if !b.Exists() {
		return BlockID{}
	}
	return BlockID{r.realPath(b.Header().Filename), b.Header().Start.Byte}
}

// Open takes the configuration that the run planned, and the plan's environment.
func Open(tree *config.Tree, run *evidence.Run, env []string) *Project {
	return &Project{
		run: run, env: env, roots: []*root{newRoot(tree)},
		calls: map[string][]string{}, links: map[string][]string{}, opened: map[string]*root{},
	}
}

// display returns the path from the planned root module to a file of any.
func (p *Project) display(in *root, file string) string {
	if in == p.roots[0] {
		return file
	}
	relative, _ := filepath.Rel(p.roots[0].dir, in.realPath(file))
	return filepath.ToSlash(relative)
}

// reads reports whether a root module may read the file of any of the spans.
func (p *Project) reads(in *root, spans []Span) bool {
	return in == p.roots[0] || slices.ContainsFunc(spans, func(span Span) bool {
		file := p.roots[0].realPath(span.File)
		return slices.Contains(in.files, file) ||
			(!config.IsVarFile(file) && slices.Contains(in.modules, filepath.Dir(file)))
	})
}

// search lists the surroundings of the root module and of each patched file, unless that is done.
func (p *Project) search(patches []Patch) error {
	planned := p.roots[0]
	areas := []string{cmp.Or(fspath.RepositoryOf(planned.dir), planned.dir)}
	for _, patch := range patches {
		for _, span := range patch.Spans {
			if dir := filepath.Dir(planned.realPath(span.File)); !fspath.IsWithin(dir, areas[0]) {
				areas = append(areas, cmp.Or(fspath.RepositoryOf(dir), commonParent(dir, planned.dir)))
			}
		}
	}
	count := len(p.searched)
	for _, area := range areas {
		if slices.ContainsFunc(p.searched, func(done string) bool { return fspath.IsWithin(area, done) }) {
			continue
		}
		if err := p.list(area); err != nil {
			return err
		}
		p.searched = append(p.searched, area)
	}
	if len(p.searched) > count {
		p.findRoots()
	}
	return nil
}

func commonParent(a, b string) string {
	for !fspath.IsWithin(b, a) && a != filepath.Dir(a) {
		a = filepath.Dir(a)
	}
	return a
}

func (p *Project) list(area string) error {
	if area == filepath.Dir(area) {
		return ErrNotSearched
	}
	entries := 0
	// A directory that cannot be listed holds nothing that this user could plan.
	return filepath.WalkDir(area, func(path string, entry fs.DirEntry, err error) error {
		switch entries++; {
		case entries > maxEntries:
			return ErrNotSearched
		case err != nil:
		case entry.IsDir() && (slices.Contains(skipped, entry.Name()) || slices.Contains(p.searched, path)):
			return filepath.SkipDir
		case !entry.IsDir():
			p.note(path, entry)
		}
		return nil
	})
}

func (p *Project) note(path string, entry fs.DirEntry) {
	dir := filepath.Dir(path)
	switch _, isKnown := p.calls[dir]; {
	case config.IsModuleFile(path) && !isKnown:
		p.calls[dir] = p.localCalls(dir)
	case config.IsVarFile(path):
		p.varFiles = append(p.varFiles, path)
	case scriptName.MatchString(entry.Name()):
		p.scripts = append(p.scripts, path)
	}
	if strings.HasPrefix(entry.Name(), config.UnitFileName) && config.IsUnit(dir) {
		p.units = append(p.units, dir)
	}
	if entry.Type()&fs.ModeSymlink != 0 {
		p.links[dir] = append(p.links[dir], fspath.Real(path))
	}
}

// open reads a root module with these var files besides those that Terraform reads unasked.
func (p *Project) open(dir string, varFiles []string) *config.Tree {
	run := &evidence.Run{Tool: p.run.Tool}
	for _, file := range varFiles {
		run.VariableOptions = append(run.VariableOptions, evidence.VariableOption{File: file})
	}
	return config.Open(dir, run, nil)
}

func (p *Project) localCalls(dir string) []string {
	var called []string
	tree := p.open(dir, nil)
	for _, call := range blocksOf(tree.Root, "module.") {
		if source, isGiven := call.Expr("source"); isGiven {
			if from, _ := tree.Text(source); strings.HasPrefix(from, ".") {
				from = filepath.Join(tree.Abs(tree.Root.Dir), strings.ReplaceAll(from, `\`, "/"))
				called = append(called, fspath.Real(from))
			}
		}
	}
	return called
}

// loadedBy returns the directories of a module and of all that it calls.
func (p *Project) loadedBy(dir string) []string {
	dirs := []string{dir}
	for i := 0; i < len(dirs); i++ {
		for _, called := range p.calls[dirs[i]] {
			if !slices.Contains(dirs, called) {
				dirs = append(dirs, called)
			}
		}
	}
	return dirs
}

func (p *Project) linkedFrom(dirs []string) []string {
	var files []string
	for _, dir := range dirs {
		files = append(files, p.links[dir]...)
	}
	return files
}

// findRoots takes each module that no other calls for a root module.
func (p *Project) findRoots() {
	planned := p.roots[0]
	planned.modules = p.loadedBy(planned.realPath(planned.tree.Root.Dir))
	planned.files = p.linkedFrom(planned.modules)
	isPlanned := func(file string) bool {
		return slices.Contains(planned.modules, filepath.Dir(file)) || slices.Contains(planned.files, file)
	}
	isCalled := map[string]bool{planned.dir: true, planned.modules[0]: true}
	for _, called := range p.calls {
		for _, dir := range called {
			isCalled[dir] = true
		}
	}
	p.roots = p.roots[:1]
	for _, dir := range slices.Sorted(maps.Keys(p.calls)) {
		if isCalled[dir] {
			continue
		}
		modules, varFiles := p.loadedBy(dir), p.sharedVarFiles(dir)
		files := slices.Concat(p.linkedFrom(modules), varFiles)
		sharesModule := slices.ContainsFunc(modules, func(module string) bool {
			holdsLinked := slices.ContainsFunc(planned.files, func(file string) bool {
				return filepath.Dir(file) == module
			})
			return holdsLinked || slices.Contains(planned.modules, module)
		})
		if sharesModule || len(varFiles) > 0 || slices.ContainsFunc(files, isPlanned) {
			other := newRoot(p.open(dir, varFiles))
			other.modules, other.files = modules, files
			p.roots = append(p.roots, other)
		}
	}
}

// plannedVarFiles returns the real paths of the var files that the run read.
func (p *Project) plannedVarFiles() []string {
	var files []string
	for _, source := range p.roots[0].tree.RootAssignments() {
		for _, assigned := range source.InFile {
			files = append(files, p.roots[0].realPath(assigned.Range.Filename))
			break
		}
	}
	return files
}

// sharedVarFiles returns the run's var files that the root module in dir may be given too:
// those outside the planned root module, those above dir, and those that it links to.
func (p *Project) sharedVarFiles(dir string) []string {
	return slices.DeleteFunc(p.plannedVarFiles(), func(file string) bool {
		isPrivate := fspath.IsWithin(file, p.roots[0].dir) && !fspath.IsWithin(dir, filepath.Dir(file))
		return isPrivate && !slices.Contains(p.links[dir], file)
	})
}
