// Package config reads the files of a root module and of the modules that it calls. It finds where a value is written,
// and the edits that change it. It starts no process, and writes no file.
package config

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/text"
)

// maxFile bounds the size of a file that is read.
const maxFile = 16 << 20

// Arguments are what a command line says of variables.
type Arguments struct {
	// Assignments are the NAME=VALUE of each -var.
	Assignments []string
	// Files are the paths of each -var-file, which start at the root module.
	Files []string
}

// Secrets returns the strings and numbers within every value that the root module's sensitive and ephemeral variables are given:
// by default, TF_VAR_, a var file or -var. An overridden value is a secret too.
// What cannot be read is passed over, since Terraform says better what is wrong with it.
func Secrets(dir string, given Arguments) []string {
	var secrets []string
	sensitive := map[string]bool{}
	declared := declarations(dir)
	for _, variable := range declared {
		// An override file may mark a variable that another file gives a default.
		if variable.sensitive {
			sensitive[variable.name] = true
		}
	}
	if len(sensitive) == 0 {
		return nil
	}
	for _, variable := range declared {
		if sensitive[variable.name] && variable.fallback != nil {
			secrets = append(secrets, scalars(variable.fallback.Expr)...)
		}
	}
	for name := range sensitive {
		secrets = append(secrets, typedIn(os.Getenv("TF_VAR_"+name))...)
	}
	for _, assignment := range given.Assignments {
		if name, text, _ := strings.Cut(assignment, "="); sensitive[strings.TrimSpace(name)] {
			secrets = append(secrets, typedIn(text)...)
		}
	}
	for _, path := range varFiles(dir, given.Files) {
		assigned, _ := parse(path, read(path)).JustAttributes()
		for name, attribute := range assigned {
			if sensitive[name] {
				secrets = append(secrets, scalars(attribute.Expr)...)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(secrets)))
}

// declaration is one variable block.
type declaration struct {
	name      string
	sensitive bool
	fallback  *hcl.Attribute
}

var (
	moduleSchema   = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "variable", LabelNames: []string{"name"}}}}
	variableSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "sensitive"}, {Name: "ephemeral"}, {Name: "default"}}}
)

func declarations(dir string) []declaration {
	var declared []declaration
	for _, path := range filesEndingIn(dir, ".tf", ".tf.json", ".tofu", ".tofu.json") {
		text := read(path)
		if !bytes.Contains(text, []byte("variable")) {
			continue
		}
		module, _, _ := parse(path, text).PartialContent(moduleSchema)
		for _, block := range module.Blocks {
			variable, _, _ := block.Body.PartialContent(variableSchema)
			sensitive := MayBeTrue(variable.Attributes["sensitive"]) || MayBeTrue(variable.Attributes["ephemeral"])
			declared = append(declared, declaration{block.Labels[0], sensitive, variable.Attributes["default"]})
		}
	}
	return declared
}

// MayBeTrue reports whether an argument is set to anything but false.
func MayBeTrue(attribute *hcl.Attribute) bool {
	if attribute == nil {
		return false
	}
	set, _ := attribute.Expr.Value(nil)
	return !set.RawEquals(cty.False)
}

// varFiles returns those that Terraform reads unasked, and the named ones.
func varFiles(dir string, named []string) []string {
	paths := filesEndingIn(dir, ".auto.tfvars", ".auto.tfvars.json")
	for _, path := range append([]string{"terraform.tfvars", "terraform.tfvars.json"}, named...) {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		paths = append(paths, path)
	}
	return paths
}

func filesEndingIn(dir string, endings ...string) []string {
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(entry.Name(), ending) }) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// read leaves a pipe alone: it can be read once, and Terraform needs it.
func read(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := text.ReadFile(path, maxFile)
	return content
}

// parse returns as much of a file as is well formed.
func parse(path string, text []byte) hcl.Body {
	if strings.HasSuffix(path, ".json") {
		file, _ := json.Parse(text, path)
		return file.Body
	}
	file, _ := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
	return file.Body
}

// typedIn reads a value from the command line or the environment, which is a string or, by the variable's type, an expression.
func typedIn(text string) []string {
	if text == "" {
		return nil
	}
	expression, problems := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	isCollection := strings.IndexAny(strings.TrimSpace(text), "[{") == 0
	if problems.HasErrors() || !isCollection {
		return []string{text}
	}
	return append(scalars(expression), text)
}

func scalars(expression hcl.Expression) []string {
	var texts []string
	whole, _ := expression.Value(nil)
	for _, part := range cty.DeepValues(whole) {
		switch {
		case part.IsNull() || !part.IsKnown():
		case part.Type() == cty.String:
			texts = append(texts, part.AsString())
		case part.Type() == cty.Number:
			texts = append(texts, part.AsBigFloat().Text('f', -1))
		}
	}
	return texts
}
