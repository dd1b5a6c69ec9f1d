package config

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/fspath"
)

// This file evaluates the functions with which Terragrunt files name each other, and their modules.

// pathFunction fails for any other function, and where an argument is not known.
func (t *Tree) pathFunction(x ScopedExpr, call *hclsyntax.FunctionCallExpr) (string, bool) {
	file := x.Scope.Terragrunt
	var args [2]string
	if file == nil || len(call.Args) > len(args) {
		return "", false
	}
	for i, argument := range call.Args {
		var isKnown bool
		if args[i], isKnown = t.Text(x.Part(argument)); !isKnown {
			return "", false
		}
	}
	switch call.Name {
	case "get_terragrunt_dir":
		return file.dir, true
	case "get_original_terragrunt_dir":
		return t.dir, true
	case "get_parent_terragrunt_dir":
		return t.includedDir(file, args[0]), true
	case "path_relative_to_include":
		return relativePath(t.includedDir(file, args[0]), file.dir)
	case "path_relative_from_include":
		return relativePath(file.dir, t.includedDir(file, args[0]))
	case "get_repo_root":
		top := fspath.RepositoryOf(file.dir)
		return top, top != ""
	case "get_path_from_repo_root":
		return relativePath(fspath.RepositoryOf(file.dir), file.dir)
	case "get_path_to_repo_root":
		return relativePath(file.dir, fspath.RepositoryOf(file.dir))
	case "find_in_parent_folders":
		if found := findInParents(file.dir, args[0]); found != "" {
			return found, true
		}
		return args[1], len(call.Args) == 2
	case "dirname":
		return filepath.Dir(args[0]), true
	case "basename":
		return filepath.Base(args[0]), true
	default:
		return "", false
	}
}

func relativePath(from, to string) (string, bool) {
	path, err := filepath.Rel(from, to)
	return filepath.ToSlash(path), err == nil
}

// includedDir returns the directory of the included file that a name, which may be empty, stands for.
func (t *Tree) includedDir(file *TerragruntFile, name string) string {
	for _, include := range file.Includes {
		if include.Name == name || len(file.Includes) == 1 {
			file = include.Terragrunt
			break
		}
	}
	if !file.isIncluded {
		return file.dir
	}
	return filepath.Dir(t.Abs(file.Path))
}

func findInParents(dir, name string) string {
	if name == "" {
		name = UnitFileName
	}
	for dir != filepath.Dir(dir) {
		if dir = filepath.Dir(dir); isThere(filepath.Join(dir, name)) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}
