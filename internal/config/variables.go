// Package config reads the files of a root module and of the modules that it calls. It finds where a value is written,
// and the edits that change it. It starts no process, and writes no file.
package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Arguments are what a command line and its environment say of variables.
type Arguments struct {
	// Assignments are the NAME=VALUE of each -var.
	Assignments []string
	// Files are the paths of each -var-file, which start at the root module.
	Files []string
	// Contents holds what was read from those of the Files that are pipes.
	Contents map[string][]byte
	// Env is the plan's environment, as NAME=VALUE.
	Env []string
}

// Secrets returns the strings and numbers within every value that the root module's sensitive and ephemeral variables
// are given: by default, TF_VAR_, a var file or -var. An overridden value is a secret too. What cannot be read is
// skipped, since Terraform says better what is wrong with it.
func Secrets(dir string, given Arguments) []string {
	secrets := secretsOfModule(dir, given)
	if IsUnit(dir) {
		secrets = append(secrets, OpenUnit(dir, given.Env).Unit.secrets(given)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(secrets)))
}

func secretsOfModule(dir string, given Arguments) []string {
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
		setting, _ := lookupEnv(given.Env, "TF_VAR_"+name)
		secrets = append(secrets, typedIn(setting)...)
	}
	for _, assignment := range given.Assignments {
		if name, text, _ := strings.Cut(assignment, "="); sensitive[strings.TrimSpace(name)] {
			secrets = append(secrets, typedIn(text)...)
		}
	}
	root := loader{dir: dir}
	for _, path := range append(root.autoVarFiles(), given.Files...) {
		content, isPiped := given.Contents[path]
		if !isPiped {
			content = root.readText(path)
		}
		body, _ := parse(path, content)
		assigned, _ := body.JustAttributes()
		for name, attribute := range assigned {
			if sensitive[name] {
				secrets = append(secrets, scalars(attribute.Expr)...)
			}
		}
	}
	return secrets
}

// declaration is one variable block.
type declaration struct {
	name      string
	sensitive bool
	fallback  *hcl.Attribute
}

var (
	moduleSchema   = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "variable", LabelNames: []string{"name"}}}}
	variableSchema = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{
		{Name: "sensitive"}, {Name: "ephemeral"}, {Name: "default"},
	}}
)

// declarations reads the files of both tools, since a variable that either would mark is best treated as a secret.
func declarations(dir string) []declaration {
	var declared []declaration
	root := loader{dir: dir}
	names := slices.DeleteFunc(root.fileNames("."), func(name string) bool { return !IsModuleFile(name) })
	for block := range root.blocks(".", names, moduleSchema, "variable") {
		variable, _, _ := block.Body.PartialContent(variableSchema)
		sensitive := MayBeTrue(variable.Attributes["sensitive"]) || MayBeTrue(variable.Attributes["ephemeral"])
		declared = append(declared, declaration{block.Labels[0], sensitive, variable.Attributes["default"]})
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

// typedIn reads a value from the command line or the environment, which is a string or, by the variable's type, an
// expression.
func typedIn(text string) []string {
	if text == "" {
		return nil
	}
	expression, isParsed := parseExpression(text)
	isCollection := strings.IndexAny(strings.TrimSpace(text), "[{") == 0
	if !isParsed || !isCollection {
		return []string{text}
	}
	return append(scalars(expression), text)
}

func scalars(expression hcl.Expression) []string {
	var texts []string
	whole, _ := expression.Value(nil)
	for _, part := range cty.DeepValues(whole) {
		if part.Type() != cty.String && part.Type() != cty.Number {
			continue
		}
		if text, isKnown := TextOf(part); isKnown {
			texts = append(texts, text)
		}
	}
	return texts
}
