package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// This file reads one file of a configuration, byte for byte, so that a place in it can be edited.

// File is a well-formed .tf, .tofu or .tfvars file, in either syntax.
type File struct {
	// Path is relative to the root module and has slashes. It is the Filename of each range in the file.
	Path    string
	Content []byte
	Body    hcl.Body
	// IsData is set for a file that file() reads, which may hold any text. Its Body is empty.
	IsData bool
}

// IsJSON reports whether the file is in JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Path, ".json") }

// Text returns what is written in a range.
func (f *File) Text(r hcl.Range) string { return string(r.SliceBytes(f.Content)) }

// readFile returns nil for a file that is missing, broken, or past what is left of the tree's budget.
func (t *Tree) readFile(path string) *File {
	if known, tried := t.Files[path]; tried {
		return known
	}
	t.Files[path] = nil
	content, isRead := t.read(path, t.bytesLeft)
	if !isRead {
		return nil
	}
	t.bytesLeft -= int64(len(content))
	if body, err := parse(path, content); err == nil {
		t.Files[path] = &File{Path: path, Content: content, Body: body}
	}
	return t.Files[path]
}
