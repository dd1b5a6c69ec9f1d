package config

import (
	stdjson "encoding/json"
	"os"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
)

// This file reads one file of a configuration, byte for byte, so that a place in it can be edited.

// The HCL parser recurses into each bracket and operator. These keep it within its stack.
const (
	maxNesting   = 200
	maxOperators = 20_000
)

// File is a well-formed .tf, .tofu or .tfvars file, in either syntax.
type File struct {
	// Path is relative to the root module and has slashes. It is the Filename of each range in the file.
	Path    string
	Content []byte
	Body    hcl.Body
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
	info, err := os.Stat(t.Abs(path))
	if err != nil || !info.Mode().IsRegular() || info.Size() > t.bytesLeft {
		return nil
	}
	t.bytesLeft -= info.Size()
	content, err := os.ReadFile(t.Abs(path))
	if err != nil {
		return nil
	}
	t.Files[path] = parseFile(path, content)
	return t.Files[path]
}

func parseFile(path string, content []byte) *File {
	read := &File{Path: path, Content: content}
	var parsed *hcl.File
	var problems hcl.Diagnostics
	switch {
	case read.IsJSON() && stdjson.Valid(content): // Valid bounds the depth.
		parsed, problems = json.Parse(content, path)
	case !read.IsJSON() && isShallow(content):
		parsed, problems = hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	}
	if parsed == nil || problems.HasErrors() {
		return nil
	}
	read.Body = parsed.Body
	return read
}

// isShallow reports whether native syntax is safe to parse.
func isShallow(content []byte) bool {
	// Most files have too few brackets and operators to be worth lexing twice.
	const fewMarks = 2000
	marks := 0
	for _, char := range content {
		if strings.IndexByte("([{!-?*", char) >= 0 {
			marks++
		}
	}
	if marks < fewMarks {
		return true
	}
	tokens, _ := hclsyntax.LexConfig(content, "", hcl.InitialPos)
	depth, operators := 0, 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			depth++
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			depth = max(depth-1, 0)
		case hclsyntax.TokenTemplateControl:
			depth++
			operators++
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion, hclsyntax.TokenStar:
			operators++
		}
		if depth > maxNesting || operators > maxOperators {
			return false
		}
	}
	return true
}
