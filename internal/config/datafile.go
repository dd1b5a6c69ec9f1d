package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file follows a value into the file that file() reads.

// DataFile returns the user's own file that a call of file() reads, or nil. From then on it is among the tree's Files.
func (t *Tree) DataFile(x ScopedExpr) *File {
	call, isCall := x.Expr.(*hclsyntax.FunctionCallExpr)
	if !isCall || x.Stop != NotStopped || functionName(call) != "file" || len(call.Args) != 1 || x.Scope.Downloaded {
		return nil
	}
	named, isWhole := Resource{Tree: t}.newWalk().pathPrefix(x.Part(call.Args[0]))
	relative, err := filepath.Rel(t.dir, t.Abs(named))
	path := filepath.ToSlash(relative)
	isFetched := slices.Contains(strings.Split(path, "/"), ".terraform")
	if !isWhole || err != nil || isFetched || IsModuleFile(path) || strings.Contains(path, ".tfvars") {
		return nil
	}
	if _, tried := t.Files[path]; !tried {
		t.Files[path] = nil
		if content, isRead := t.read(path, min(t.bytesLeft, maxTextFile)); isRead {
			t.bytesLeft -= int64(len(content))
			t.Files[path] = &File{Path: path, Content: content, Body: hcl.EmptyBody(), IsData: true}
		}
	}
	if read := t.Files[path]; read != nil && read.IsData {
		return read
	}
	return nil
}

// ReadsFiles reports whether a call is of file() or its like, whose first argument is a path.
func ReadsFiles(call *hclsyntax.FunctionCallExpr) bool {
	return len(call.Args) > 0 && slices.Contains(fileFunctions, functionName(call))
}
