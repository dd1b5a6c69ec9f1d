package config

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/value"
)

// This file lets a copy of a configuration be planned as if it lay where the original does.

// Location says where a copy lies, and where it is to seem to.
type Location struct {
	// Root stands for the root of the file system in the copy, and Dir is the root module below it.
	Root, Dir string
	// UsersDir and UsersCwd are what abspath(path.root) and path.cwd are for the user.
	UsersDir, UsersCwd string
	// HasAbsoluteModules is set if path.module can be absolute, as under an absolute TF_DATA_DIR.
	HasAbsoluteModules bool
}

// fileFunctions read the file or directory that their first argument names.
var fileFunctions = []string{
	"file", "filebase64", "filebase64sha256", "filebase64sha512", "fileexists", "filemd5", "fileset",
	"filesha1", "filesha256", "filesha512", "templatefile",
}

func functionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

var (
	mayUseLocation = regexp.MustCompile(`abspath|path\.(cwd|module)|file\w*\s*\(`)
	jsonString     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
)

// Rewrite returns the module files that depend on their location, by path, rewritten so that abspath(), path.cwd and
// path.module give the user's paths, and file() and its like read the copy's files. Every line keeps its number.
func (l Location) Rewrite(dirs []string, openTofu bool) map[string][]byte {
	rewritten := map[string][]byte{}
	for _, dir := range dirs {
		module := loader{dir: dir, openTofu: openTofu}
		for _, name := range module.ModuleFiles(".") {
			path, text := module.Abs(name), module.readText(name)
			if !mayUseLocation.Match(text) {
				continue
			}
			var edited []byte
			body, broken := parse(path, text)
			if native, isNative := body.(*hclsyntax.Body); isNative {
				edited = l.rewrite(text, native)
			} else {
				edited = jsonString.ReplaceAllFunc(text, l.rewriteJSONString)
			}
			if broken == nil && !slices.Equal(edited, text) {
				rewritten[path] = edited
			}
		}
	}
	return rewritten
}

func (l Location) rewriteJSONString(quoted []byte) []byte {
	var template string
	if !mayUseLocation.Match(quoted) || json.Unmarshal(quoted, &template) != nil {
		return quoted
	}
	parsed, isParsed := parseTemplate(template, hcl.Range{Start: hcl.InitialPos})
	if !isParsed {
		return quoted
	}
	if edited := string(l.rewrite([]byte(template), parsed.(hclsyntax.Node))); edited != template {
		quoted, _ = json.Marshal(edited)
	}
	return quoted
}

func (l Location) rewrite(text []byte, node hclsyntax.Node) []byte {
	type insertion struct {
		at, order int
		text      string
	}
	var insertions []insertion
	// replace surrounds a range with a call of replace(). A later call for the same range goes inside an earlier one.
	replace := func(where hcl.Range, old, replacement string) {
		order := len(insertions)
		insertions = append(insertions, insertion{where.Start.Byte, order, "replace("},
			insertion{where.End.Byte, -order, ", " + value.HCLString(old) + ", " + value.HCLString(replacement) + ")"})
	}
	root, volume := filepath.ToSlash(l.Root), filepath.VolumeName(l.UsersDir)
	// The callback returns no diagnostics.
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		switch {
		case pathAttribute(node) == "cwd":
			replace(node.Range(), "/^.+$/", strings.ReplaceAll(filepath.ToSlash(l.UsersCwd), "$", "$$"))
		case pathAttribute(node) == "module" && l.HasAbsoluteModules:
			replace(node.Range(), root, volume)
		case !isCall || len(call.Args) == 0 || call.ExpandFinal:
		case functionName(call) == "abspath":
			replace(call.Range(), root, volume)
			replace(call.Range(), filepath.ToSlash(l.Dir), filepath.ToSlash(l.UsersDir))
		case slices.Contains(fileFunctions, functionName(call)) && !l.isRelative(call.Args[0]):
			replace(call.Args[0].Range(), `/^`+volume+`[\/\\]/`, strings.ReplaceAll(root, "$", "$$")+"/")
		}
		return nil
	})
	slices.SortFunc(insertions, func(a, b insertion) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.order, b.order))
	})
	var edited []byte
	done := 0
	for _, each := range insertions {
		edited = append(append(edited, text[done:each.at]...), each.text...)
		done = each.at
	}
	return append(edited, text[done:]...)
}

// pathAttribute returns "module" for path.module, and so on. For any other node it returns "".
func pathAttribute(node hclsyntax.Node) string {
	reference, isReference := node.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || len(reference.Traversal) != 2 || reference.Traversal.RootName() != "path" {
		return ""
	}
	name, _ := keyOf(reference.Traversal[1])
	return name
}

// isRelative reports whether an expression is plainly a relative path, as "${path.module}/boot.sh" is.
func (l Location) isRelative(expr hclsyntax.Expression) bool {
	if template, isTemplate := expr.(*hclsyntax.TemplateExpr); isTemplate && len(template.Parts) > 0 {
		expr = template.Parts[0]
	}
	if literal, isLiteral := expr.(*hclsyntax.LiteralValueExpr); isLiteral && literal.Val.Type() == cty.String {
		return literal.Val.AsString() != "" && !filepath.IsAbs(literal.Val.AsString())
	}
	return pathAttribute(expr) == "root" || (pathAttribute(expr) == "module" && !l.HasAbsoluteModules)
}
