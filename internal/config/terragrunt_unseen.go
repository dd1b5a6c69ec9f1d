package config

import (
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tftrace/tftrace/internal/value"
)

// This file takes the walk of unseen_walk.go into Terragrunt's files.

// surroundings are the functions whose result no file of the repository decides.
var surroundings = []string{
	"get_env", "run_cmd", "get_platform", "get_terraform_cli_args", "get_terragrunt_source_cli_flag",
	"get_aws_account_alias", "get_aws_account_id", "get_aws_caller_identity_arn", "get_aws_caller_identity_user_id",
}

// unitInput visits each `inputs` that may give a variable of the root module.
func (w *inputWalk) unitInput(name string, part value.Path) {
	w.terragruntFile(w.Unit.Own, slices.Concat(value.Attr("inputs"), value.Attr(name), part))
}

// terragruntFile visits a part of the object that a file stands for, such as locals.env.
func (w *inputWalk) terragruntFile(in *Instance, part value.Path) {
	for _, file := range in.Merged() {
		if file.broken {
			w.unverifiable("a Terragrunt file that tftrace cannot read")
			continue
		}
		w.source(file.Terragrunt.Path)
		inputs := file.Terragrunt.Body.Attributes["inputs"]
		switch {
		case part.Top() == "locals" && len(part) > 1:
			if local := file.locals[part[1].Name]; local != nil {
				w.expression(ScopedExpr{Expr: local, Scope: file.Top}, part[2:])
			}
		case part.Top() != "inputs":
			w.body(file.Terragrunt.Body, file.Top)
		case inputs != nil:
			w.expression(ScopedExpr{Expr: inputs.Expr, Scope: file.Top}, part[1:])
		}
	}
}

// terragruntReference reports false for a reference that a module may have too.
func (w *inputWalk) terragruntReference(x ScopedExpr, traversal hcl.Traversal, part value.Path) bool {
	in, root := x.Scope.Instance, traversal.RootName()
	if in.Terragrunt == nil || (root == "local" && len(traversal) > 1) {
		return false
	}
	w.addWords(traversal[1:])
	included, rest := in.Included(traversal)
	switch {
	case included != nil:
		w.terragruntFile(included, slices.Concat(stepsOf(rest), part))
	case root == "dependency" && len(traversal) > 1:
		// Its outputs are read from a state, as a data source's are.
		for _, file := range append(w.Unit.Own.Merged(), in) {
			for _, declared := range file.Blocks["dependency."+stepsOf(traversal[1:])[0].Name] {
				w.body(declared.Body, file.Top)
			}
		}
	default:
		w.unverifiable("Terragrunt's `" + root + "`")
	}
	return true
}

// terragruntCalls adds what the functions read that only Terragrunt has.
func (w *inputWalk) terragruntCalls(x ScopedExpr) {
	native, isNative := x.Expr.(hclsyntax.Expression)
	if x.Scope.Terragrunt == nil || !isNative {
		return
	}
	for _, call := range Calls(native) {
		switch read := w.ReadBy(x.Part(call)); {
		case read != nil:
			w.terragruntFile(read, nil)
		case slices.Contains(surroundings, call.Name):
			w.unverifiable(call.Name + "()")
		case (call.Name == "sops_decrypt_file" || call.Name == "read_tfvars_file") && len(call.Args) > 0:
			w.readsPath(x.Part(call.Args[0]), "")
		}
	}
}

// generatedBy visits the block that generates a file, if one does.
func (w *inputWalk) generatedBy(file string) {
	if name, isCached := w.inWorkingDir(file); isCached {
		if block := w.Unit.generator(name); block.Exists() {
			w.body(block.Parts[0].Body, block.Scope)
		}
	}
}

// placesOf returns where a path may lead that an expression gives to a function, a provider or a provisioner.
func (w *inputWalk) placesOf(x ScopedExpr, name string) []string {
	file := x.Scope.Terragrunt
	if file == nil || filepath.IsAbs(name) {
		return w.origins(name)
	}
	// Some of Terragrunt's functions start at the unit, and some at the file that calls them.
	return slices.Compact([]string{filepath.Join(file.dir, name), filepath.Join(filepath.Dir(w.Abs(file.Path)), name)})
}
