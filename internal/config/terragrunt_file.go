package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file reads one file of Terragrunt's. It is an Instance, so that references are followed in it as in a module.

// TerragruntFile is a unit's own file, one that it includes, or one that read_terragrunt_config() reads.
type TerragruntFile struct {
	// Path starts at the unit. Body is empty if the file is missing, broken or in JSON, and the Module is then broken.
	Path string
	Body *hclsyntax.Body
	// Includes are in the order in which they are merged, the weakest first.
	Includes []Include
	// dir is what get_terragrunt_dir() gives: for an included file, the directory of the one that includes it.
	dir        string
	isIncluded bool
}

// Include is an include block, with the file that it names.
type Include struct {
	*Instance
	Name string
	// strategy is shallow, deep or no_merge.
	strategy string
}

func (t *Tree) readTerragruntFile(file, dir string, isIncluded bool) *Instance {
	in := newInstance(&Module{Blocks: map[string][]*hcl.Block{}, locals: map[string]hcl.Expression{}, broken: true})
	in.Terragrunt = &TerragruntFile{Body: &hclsyntax.Body{}, dir: dir, isIncluded: isIncluded}
	if file == "" {
		return in
	}
	in.Terragrunt.Path = t.relative(file)
	if read := t.readFile(in.Terragrunt.Path); read != nil && !read.IsJSON() {
		in.Terragrunt.Body, in.broken = read.Body.(*hclsyntax.Body), false
	}
	for _, block := range in.Terragrunt.Body.Blocks {
		if block.Type == "locals" {
			in.declare(block.AsHCLBlock())
			continue
		}
		name := strings.Join(append([]string{block.Type}, block.Labels...), ".")
		in.Blocks[name] = append(in.Blocks[name], block.AsHCLBlock())
	}
	return in
}

// relative returns the path of a file from the tree's directory.
func (t *Tree) relative(file string) string {
	if relative, err := filepath.Rel(t.dir, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

// readIncludes goes one level deep, as Terragrunt does.
func (t *Tree) readIncludes(in *Instance) {
	for _, written := range in.Terragrunt.Body.Blocks {
		if written.Type != "include" {
			continue
		}
		block := Block{Parts: []*hcl.Block{written.AsHCLBlock()}, Scope: in.Top}
		var file string
		if path, isWritten := block.Expr("path"); isWritten {
			file, _ = t.pathIn(path)
		}
		include := Include{
			Instance: t.readTerragruntFile(file, in.Terragrunt.dir, true), Name: strings.Join(written.Labels, ""),
		}
		if strategy, isWritten := block.Expr("merge_strategy"); isWritten {
			include.strategy, _ = t.Text(strategy)
		}
		in.Terragrunt.Includes = append(in.Terragrunt.Includes, include)
	}
}

// pathIn returns the absolute path that an expression in a Terragrunt file gives.
func (t *Tree) pathIn(x ScopedExpr) (string, bool) {
	path, isKnown := t.Text(x)
	switch {
	case !isKnown:
		return "", false
	case filepath.IsAbs(path):
		return filepath.Clean(path), true
	default:
		return filepath.Join(x.Scope.Terragrunt.dir, path), true
	}
}

// Merged returns a Terragrunt file and the files whose settings it inherits, the strongest first.
func (in *Instance) Merged() []*Instance {
	files := []*Instance{in}
	for _, include := range slices.Backward(in.Terragrunt.Includes) {
		if include.strategy != "no_merge" {
			files = append(files, include.Instance)
		}
	}
	return files
}

// Inputs returns the `inputs` of a Terragrunt file and of those that it inherits from, the strongest first.
func (in *Instance) Inputs() []ScopedExpr { return in.settings("inputs") }

func (in *Instance) settings(name string) []ScopedExpr {
	var found []ScopedExpr
	for _, file := range in.Merged() {
		if written := file.Terragrunt.Body.Attributes[name]; written != nil {
			found = append(found, ScopedExpr{Expr: written.Expr, Scope: file.Top})
		}
	}
	return found
}

// LocalNames returns those of the local values, sorted.
func (m *Module) LocalNames() []string { return slices.Sorted(maps.Keys(m.locals)) }

// Included returns the file that a reference such as include.root.locals.env leads into, and the steps within it.
// It returns nil for any other reference.
func (in *Instance) Included(traversal hcl.Traversal) (*Instance, hcl.Traversal) {
	if in.Terragrunt == nil || traversal.RootName() != "include" {
		return nil, nil
	}
	for _, include := range in.Terragrunt.Includes {
		if include.Name == "" {
			return include.Instance, traversal[1:]
		}
		if steps := stepsOf(traversal[1:]); len(steps) > 0 && steps[0].Name == include.Name {
			return include.Instance, traversal[2:]
		}
	}
	return nil, nil
}

// ReadBy returns the file that a call of read_terragrunt_config() reads, and nil for any other expression.
// The file is broken if its path cannot be told, and nil if it is known to be missing, so that the default applies.
func (t *Tree) ReadBy(x ScopedExpr) *Instance {
	call, isCall := x.Expr.(*hclsyntax.FunctionCallExpr)
	if !isCall || x.Scope.Terragrunt == nil || call.Name != "read_terragrunt_config" || len(call.Args) == 0 {
		return nil
	}
	file, isKnown := t.pathIn(x.Part(call.Args[0]))
	if isKnown && !isThere(file) {
		return nil
	}
	if isKnown && unitFile(file) != "" {
		file = filepath.Join(file, unitFile(file))
	}
	if t.Unit.read[file] == nil {
		t.Unit.read[file] = t.readTerragruntFile(file, filepath.Dir(file), false)
		t.readIncludes(t.Unit.read[file])
	}
	return t.Unit.read[file]
}

// exposed returns a Terragrunt file as the object that another one refers to.
func exposed(at ScopedExpr, in *Instance) ScopedExpr {
	locals := map[string]ScopedExpr{}
	for name, local := range in.locals {
		locals[name] = ScopedExpr{Expr: local, Scope: in.Top}
	}
	members := map[string]ScopedExpr{"locals": {Expr: at.Expr, Scope: at.Scope, Members: objectOf(locals)}}
	members["locals"].Members.Partial = in.broken
	if inputs := in.Inputs(); len(inputs) == 1 {
		members["inputs"] = inputs[0]
	}
	object := objectOf(members)
	object.Partial = true
	return ScopedExpr{Expr: at.Expr, Scope: at.Scope, Members: object}
}
