package uses

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file finds the expressions that may read a file which is not itself configuration, such as a policy.

// Readers returns a span for each expression of the planned modules that may read a file. A patch of the file changes
// what they give. It fails where anything else in the project may read the file too.
func (p *Project) Readers(file string) ([]Span, error) {
	if err := p.search([]Patch{{Spans: []Span{{File: file}}}}); err != nil {
		return nil, err
	}
	planned := p.roots[0]
	target := dataFile(planned.realPath(file))
	alsoRead := func(by string) error {
		relative, _ := filepath.Rel(planned.dir, by)
		return fmt.Errorf("%s may read that file too", filepath.ToSlash(relative))
	}
	for _, dir := range slices.Sorted(maps.Keys(p.links)) {
		if slices.Contains(p.links[dir], string(target)) {
			return nil, alsoRead(dir)
		}
	}
	for _, other := range slices.Concat(p.scripts, p.varFiles) {
		if fspath.IsRegular(other) && other != string(target) {
			if content, _ := os.ReadFile(other); target.isNamedIn(content) {
				return nil, alsoRead(other)
			}
		}
	}
	var spans []Span
	for _, dir := range slices.Sorted(maps.Keys(p.calls)) {
		tree := p.open(dir, nil)
		for _, name := range slices.Sorted(maps.Keys(tree.Files)) {
			read, path := tree.Files[name], tree.Abs(name)
			if read == nil {
				continue
			}
			body, isNative := read.Body.(*hclsyntax.Body)
			if !isNative {
				if target.isNamedIn(read.Content) {
					return nil, alsoRead(path)
				}
				continue
			}
			for _, at := range target.readersIn(body, read.Content, dir) {
				if !slices.Contains(planned.modules, dir) {
					return nil, alsoRead(path)
				}
				spans = append(spans, Span{File: path, Start: at.Start.Byte, End: at.End.Byte})
			}
		}
	}
	return spans, nil
}

// dataFile is the real path of a file.
type dataFile string

func (f dataFile) isNamedIn(text []byte) bool {
	return bytes.Contains(text, []byte(filepath.Base(string(f))))
}

// readersIn returns the calls whose path may be the file's, the strings that name it, and the arguments that name a
// directory which holds it. dir is that of the module.
func (f dataFile) readersIn(body *hclsyntax.Body, content []byte, dir string) (found []hcl.Range) {
	isArgument := map[hclsyntax.Node]bool{}
	// The callback returns no diagnostics.
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.Block:
			if source := node.Body.Attributes["source"]; source != nil && node.Type == "module" {
				isArgument[source] = true
			}
		case *hclsyntax.Attribute:
			if !isArgument[node] && f.liesIn(pathOf(node.Expr, dir), dir) {
				found = append(found, node.Expr.Range())
			}
		case *hclsyntax.FunctionCallExpr:
			if !config.ReadsFiles(node) {
				break
			}
			isArgument[node.Args[0]] = true
			path := pathOf(node.Args[0], dir)
			if strings.HasSuffix(node.Name, "fileset") {
				path = writtenPath{start: path.start + "/"}
			}
			// A span that leaves the argument out stands for the text as it is, and not for a computed value.
			if f.mayBe(path) && node.Name == "file" {
				found = append(found, node.NameRange)
			} else if f.mayBe(path) {
				found = append(found, node.Range())
			}
		case *hclsyntax.TemplateExpr:
			// It may be a command, and not a path.
			path := pathOf(node, dir)
			isAnother := path.isWhole && !strings.Contains(path.end, " ") && !f.mayBe(path)
			if !isArgument[node] && f.isNamedIn(node.Range().SliceBytes(content)) && !isAnother {
				found = append(found, node.Range())
			}
		}
		return nil
	})
	return found
}

// writtenPath is the text before the first computed part of a path, and that after the last reference.
type writtenPath struct {
	start, end string
	isWhole    bool
}

// pathOf evaluates nothing but path.module, since a variable may be another in another plan.
func pathOf(expr hclsyntax.Expression, dir string) writtenPath {
	parts := []hclsyntax.Expression{expr}
	switch expr := expr.(type) {
	case *hclsyntax.TemplateExpr:
		parts = expr.Parts
	case *hclsyntax.TemplateWrapExpr:
		parts[0] = expr.Wrapped
	}
	path := writtenPath{isWhole: true}
	for _, part := range parts {
		text := ""
		switch steps, _ := hcl.AbsTraversalForExpr(part); {
		case !config.IsInterpolation(part):
			text, _ = config.TextOf(config.ValueOf(part))
			path.end += text
		case len(steps) == 2 && steps.RootName() == "path" && nameOf(steps[1]) == "module":
			text, path.end = dir, ""
		default:
			path.isWhole, path.end = false, ""
		}
		if path.isWhole {
			path.start += text
		}
	}
	return path
}

func (f dataFile) mayBe(path writtenPath) bool {
	file := filepath.ToSlash(string(f))
	switch {
	case path.isWhole && filepath.IsAbs(path.start):
		return fspath.Real(path.start) == string(f)
	case filepath.IsAbs(path.start) && !fspath.IsWithin(string(f), fspath.Real(filepath.Dir(path.start+"x"))):
		return false
	default:
		// A relative path starts at whichever root module is planned.
		return strings.HasSuffix(file, path.end[strings.LastIndexByte(path.end, '/')+1:])
	}
}

// liesIn reports whether a path is that of a directory which holds the file, as the source of an archive may be.
func (f dataFile) liesIn(path writtenPath, dir string) bool {
	named := path.start
	// An absolute path that is written out, such as "/", is the remote side's.
	if !path.isWhole || named == "" || (filepath.IsAbs(named) && named == path.end) {
		return false
	}
	if !filepath.IsAbs(named) {
		named = filepath.Join(dir, named)
	}
	named = filepath.Clean(named)
	return named != string(f) && fspath.IsWithin(string(f), named)
}
