package config

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file finds the files that an expression reads.

const computedPath = "a file whose path is computed"

var fileCall = regexp.MustCompile(`\b(` + strings.Join(fileFunctions, "|") + `)\s*\(`)

// fileCalls adds what each call of file() and its like reads.
func (w *inputWalk) fileCalls(x ScopedExpr) {
	native, isNative := x.Expr.(hclsyntax.Expression)
	if !isNative {
		if file := w.Files[x.Expr.Range().Filename]; file == nil || fileCall.MatchString(file.Text(x.Expr.Range())) {
			w.unverifiable(computedPath)
		}
		return
	}
	for _, call := range Calls(native) {
		if len(call.Args) == 0 || !slices.Contains(fileFunctions, functionName(call)) {
			continue
		}
		var below string
		if functionName(call) == "fileset" && len(call.Args) > 1 {
			pattern, _ := w.Text(x.Part(call.Args[1]))
			fixed := pattern[:strings.IndexAny(pattern+"*", "*?[{")]
			below, _ = path.Split(fixed)
		}
		read := w.readsPath(x.Part(call.Args[0]), below)
		if functionName(call) == "templatefile" && fileCall.Match(w.readText(read)) {
			w.unverifiable("a file that a template reads")
		}
	}
}

// readsPath adds the file that an expression names, or else the directory that it is known to lie in, and returns that.
func (w *inputWalk) readsPath(x ScopedExpr, below string) string {
	if w.IsNull(x) || w.isOutputPath(x) {
		return ""
	}
	named, isWhole := w.pathPrefix(x)
	if !isWhole {
		named, _ = path.Split(named)
		below = ""
	}
	if named == "" || strings.HasPrefix(named, "~") {
		w.unverifiable(computedPath)
		return ""
	}
	places := w.placesOf(x, filepath.Join(named, below))
	w.found.Files = append(w.found.Files, places...)
	return places[0]
}

// isOutputPath knows data.archive_file.app.output_path: that file has the inputs of its data source.
func (w *inputWalk) isOutputPath(x ScopedExpr) bool {
	reference, isReference := w.Follow(x).Expr.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || reference.Traversal.RootName() != "data" {
		return false
	}
	attribute, _ := keyOf(reference.Traversal[len(reference.Traversal)-1])
	return PathUseOf("", attribute) == WrittenPath
}

// pathPrefix returns as much of the start of a string as can be told, path.module and the like included.
func (w *inputWalk) pathPrefix(x ScopedExpr) (prefix string, isWhole bool) {
	if text, isKnown := w.Text(x); isKnown {
		return text, true
	}
	if x = w.Follow(x); !w.Enter() {
		return "", false
	}
	defer w.Leave()
	switch expr := x.Expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		switch pathAttribute(expr) {
		case "module":
			return w.Abs(x.Scope.Dir), true
		case "root":
			return w.Abs(w.Root.Dir), true
		case "cwd":
			return lookupEnv(w.env, "PWD")
		}
	case *hclsyntax.FunctionCallExpr:
		if functionName(expr) == "abspath" && len(expr.Args) == 1 && x.Stop == NotStopped {
			return w.pathPrefix(x.Part(expr.Args[0]))
		}
	case *hclsyntax.TemplateExpr:
		for _, part := range expr.Parts {
			text, isWhole := w.pathPrefix(x.Part(part))
			if prefix += text; !isWhole || len(prefix) > maxText {
				return prefix, false
			}
		}
		return prefix, true
	}
	return "", false
}

// maybeFiles adds each word of a string that is the path of a file, as in "bash ./deploy.sh".
// A directory needs a slash.
func (w *inputWalk) maybeFiles(x ScopedExpr) {
	if w.derivation != nil {
		return
	}
	text, _ := w.pathPrefix(x)
	for _, word := range slices.Compact(append(strings.Fields(text), text)) {
		// A network path would contact its host.
		if !strings.ContainsAny(word, "./") || strings.HasPrefix(filepath.ToSlash(word), "//") {
			continue
		}
		for _, place := range w.placesOf(x, word) {
			if info, err := os.Stat(place); err == nil && (!info.IsDir() || strings.Contains(word, "/")) {
				w.found.MaybeFiles = append(w.found.MaybeFiles, filepath.Clean(place))
			}
		}
	}
}
