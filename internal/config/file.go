package config

import (
	"bytes"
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

// file is a well-formed .tf, .tofu or .tfvars file, in either syntax.
type file struct {
	// path is relative to the root module and has slashes. It is the Filename of each range in the file.
	path    string
	content []byte
	body    hcl.Body
}

func (f *file) isJSON() bool { return strings.HasSuffix(f.path, ".json") }

func (f *file) text(r hcl.Range) string { return string(r.SliceBytes(f.content)) }

// readFile returns nil for a file that is missing, broken, or past what is left of the tree's budget.
func (t *Tree) readFile(path string) *file {
	if known, tried := t.files[path]; tried {
		return known
	}
	t.files[path] = nil
	info, err := os.Stat(t.Abs(path))
	if err != nil || !info.Mode().IsRegular() || info.Size() > t.bytesLeft {
		return nil
	}
	t.bytesLeft -= info.Size()
	content, err := os.ReadFile(t.Abs(path))
	if err != nil {
		return nil
	}
	t.files[path] = parseFile(path, content)
	return t.files[path]
}

func parseFile(path string, content []byte) *file {
	read := &file{path: path, content: content}
	var parsed *hcl.File
	var problems hcl.Diagnostics
	switch {
	case read.isJSON() && stdjson.Valid(content): // Valid bounds the depth.
		parsed, problems = json.Parse(content, path)
	case !read.isJSON() && isShallow(content):
		parsed, problems = hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	}
	if parsed == nil || problems.HasErrors() {
		return nil
	}
	read.body = parsed.Body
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

// lineStart returns the offset at which the line that holds an offset begins.
func (f *file) lineStart(offset int) int { return bytes.LastIndexByte(f.content[:offset], '\n') + 1 }

// nextLine returns the offset just past the line that holds an offset.
func (f *file) nextLine(offset int) int {
	if width := bytes.IndexByte(f.content[offset:], '\n'); width >= 0 {
		return offset + width + 1
	}
	return len(f.content)
}

// indentAt returns the blanks with which the line that holds an offset begins.
func (f *file) indentAt(offset int) string {
	line := f.content[f.lineStart(offset):f.nextLine(offset)]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// beginsLine reports whether only blanks stand before an offset on its line.
func (f *file) beginsLine(offset int) bool {
	return f.lineStart(offset)+len(f.indentAt(offset)) == offset
}

// comments returns those that stand between two offsets.
func (f *file) comments(start, end int) []string {
	var found []string
	tokens, _ := hclsyntax.LexConfig(f.content[start:end], f.path, hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			found = append(found, strings.TrimRight(string(token.Bytes), "\r\n"))
		}
	}
	return found
}
