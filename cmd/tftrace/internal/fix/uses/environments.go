package uses

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/fspath"
	"github.com/tftrace/tftrace/internal/text"
	"github.com/tftrace/tftrace/internal/value"
)

// This file tells whether other workspaces, var files, instances and callers get what the planned one gets.

// maxScript bounds the size of a script that is read.
const maxScript = 1 << 20

// scriptName matches the files in which pipelines, shells and Terragrunt set variables.
var scriptName = regexp.MustCompile(
	`(?i)(\.(hcl|ya?ml|sh|bash|ps1|mk|toml|env|envrc)|(make|just|jenkins)file)$|^\.env\.`)

var usesWorkspace = regexp.MustCompile(`\b(terraform|tofu)\.workspace\b`)

// SameEverywhere reports whether an expression in a resource's block has the planned value in every workspace,
// with every var file, in every instance and for every caller. mayCopy must allow each literal that gives the value.
func (p *Project) SameEverywhere(resource config.Resource, x hcl.Expression, planned value.Value,
	mayCopy func(hcl.Range) bool) bool {
	if p.search([]Patch{{Spans: []Span{{File: x.Range().Filename}}}}) != nil {
		return false
	}
	header := resource.Block.Parts[0]
	name, id := strings.Join(header.Labels, "."), p.BlockID(resource.Block)
	for i, in := range p.roots {
		t := p.newTracer(in, nil, nil)
		t.findsVarying = true
		literals := comparison{in.tree, func(at hcl.Range) bool { return i > 0 || mayCopy(at) }}
		for _, module := range t.instances(in.tree.Root) {
			if in.blockID(module.Block(name)) != id {
				continue
			}
			varies := len(t.expr(x, &scope{Instance: module})) > 0
			if varies || !literals.equal(config.ScopedExpr{Expr: x, Scope: module.Top}, planned) {
				return false
			}
		}
	}
	return true
}

// instances returns a module and all that it calls, once for each call.
func (t *tracer) instances(in *config.Instance) []*config.Instance {
	all := []*config.Instance{in}
	for _, call := range blocksOf(in, "module.") {
		if called := t.tree.Child(in, call.Parts[0].Labels[0], cty.NilVal); called != nil && !t.isRecursive(called) {
			all = append(all, t.instances(called)...)
		}
	}
	return all
}

// comparison compares what is written in one root module with a value of the plan.
type comparison struct {
	*config.Tree
	mayCopy func(hcl.Range) bool
}

func (c comparison) equal(x config.ScopedExpr, planned value.Value) bool {
	x = c.Follow(x)
	if document, isEncoded := config.Encoded(x); isEncoded {
		content, isJSON := planned.Content()
		return isJSON && c.equal(document, content)
	}
	members := c.CollectionOf(x)
	switch {
	case planned.Unset():
		return c.IsNull(x)
	case planned.Scalar():
		return x.IsLiteral() && c.Agreement(x, planned) > 0 && c.mayCopy(x.Expr.Range())
	case members == nil || len(members.Items) != len(planned.Items()) || members.IsObject != (planned.Kind == value.Map):
		return false
	}
	for i, item := range planned.Items() {
		isItem := func(written config.ScopedExpr) bool { return c.equal(written, item) }
		var found bool
		switch {
		case members.IsObject:
			found = isItem(c.Member(x, planned.Keys()[i]))
		case planned.Form == value.Set:
			found = slices.ContainsFunc(members.Items, isItem)
		default:
			found = isItem(members.Items[i])
		}
		if !found {
			return false
		}
	}
	return planned.Kind == value.List || planned.Kind == value.Map
}

// varFilesFor returns the var files that a root module may be given: all but those within another module.
func (p *Project) varFilesFor(in *root) []string {
	isAboveRoot := func(dir string) bool { return fspath.IsWithin(in.dir, dir) || dir == filepath.Dir(dir) }
	files := slices.DeleteFunc(slices.Clone(p.varFiles), func(file string) bool {
		for dir := filepath.Dir(file); !isAboveRoot(dir); dir = filepath.Dir(dir) {
			if _, isModule := p.calls[dir]; isModule {
				return true
			}
		}
		return false
	})
	if in == p.roots[0] {
		for _, option := range p.run.VariableOptions {
			if option.File != "" {
				files = append(files, in.tree.Abs(option.File))
			}
		}
	}
	return files
}

// varies reports whether a root module's variable may have more than one value.
func (p *Project) varies(in *root, name string) bool {
	if _, isKnown := in.varying[name]; !isKnown {
		in.varying[name] = p.isSetOutsideFiles(name) || p.differsByVarFile(in, name)
	}
	return in.varying[name]
}

func (p *Project) differsByVarFile(in *root, name string) bool {
	var values []cty.Value
	isAlwaysSet := true
	for _, source := range p.open(in.dir, p.varFilesFor(in)).RootAssignments() {
		switch assigned := source.InFile[name]; {
		case source.InFile == nil:
			// A file that cannot be read may set it.
			return true
		case assigned == nil:
			isAlwaysSet = false
		default:
			values = append(values, config.ValueOf(assigned.Expr))
		}
	}
	setsIt := func(source config.Assignments) bool { return source.InFile[name] != nil }
	switch fallback := in.tree.Root.Block("var." + name).Argument("default"); {
	case slices.ContainsFunc(p.open(in.dir, nil).RootAssignments(), setsIt):
		// Terraform always reads that file, so the default never applies.
	case fallback != nil:
		values = append(values, config.ValueOf(fallback.Expr))
	case !isAlwaysSet:
		return true
	}
	differs := func(v cty.Value) bool { return !v.IsWhollyKnown() || !v.RawEquals(values[0]) }
	return len(values) == 0 || slices.ContainsFunc(values, differs)
}

// isSetOutsideFiles reports whether this run, or any script, passes a variable by -var, TF_VAR_ or Terragrunt's inputs.
func (p *Project) isSetOutsideFiles(name string) bool {
	isInEnv := slices.ContainsFunc(p.env, func(entry string) bool {
		return strings.HasPrefix(entry, "TF_VAR_"+name+"=")
	})
	if isInEnv || slices.Contains(p.run.VariableOptions, evidence.VariableOption{Name: name}) {
		return true
	}
	quoted := regexp.QuoteMeta(name)
	passes := regexp.MustCompile(`TF_VAR_` + quoted + `\b|-var\W+` + quoted + `=`)
	isInput := regexp.MustCompile(`\b` + quoted + `"?\s*=`)
	return slices.ContainsFunc(p.scripts, func(script string) bool {
		if !fspath.IsRegular(script) {
			return false
		}
		content, _ := text.ReadFile(script, maxScript)
		isTerragrunt := filepath.Ext(script) == ".hcl" && !strings.HasSuffix(script, ".lock.hcl")
		return passes.Match(content) || (isTerragrunt && isInput.Match(content))
	})
}

// OtherEnvironment names something besides the planned objects that is deployed from the spans' files, or returns "".
// Find must have seen the spans.
func (p *Project) OtherEnvironment(spans []Span) string {
	planned := p.roots[0]
	for _, other := range p.roots[1:] {
		if p.reads(other, spans) {
			return "the root module " + p.display(other, ".")
		}
	}
	if len(p.run.Targets) > 0 {
		return "what -target leaves out"
	}
	isShared := func(span Span) bool {
		return !slices.ContainsFunc(p.run.VariableOptions, func(option evidence.VariableOption) bool {
			return option.File != "" && planned.realPath(option.File) == planned.realPath(span.File)
		})
	}
	if !slices.ContainsFunc(spans, isShared) {
		return ""
	}
	if p.hasWorkspaces() {
		return "other workspaces"
	}
	read := p.plannedVarFiles()
	for _, file := range p.varFilesFor(planned) {
		if info, err := os.Stat(file); err == nil && info.Size() > 0 && !slices.Contains(read, fspath.Real(file)) {
			relative, _ := filepath.Rel(planned.dir, file)
			return "plans with " + filepath.ToSlash(relative)
		}
	}
	return ""
}

func (p *Project) hasWorkspaces() bool {
	tree := p.roots[0].tree
	// Terraform writes the second once a workspace has been selected.
	for _, sign := range []string{"terraform.tfstate.d", ".terraform/environment"} {
		if tree.Unit != nil {
			sign = filepath.Join(tree.Unit.Cache, sign)
		}
		if _, err := os.Stat(tree.Abs(sign)); err == nil {
			return true
		}
	}
	for _, read := range tree.Files {
		if read != nil && usesWorkspace.Match(read.Content) {
			return true
		}
	}
	return slices.ContainsFunc(p.env, func(entry string) bool { return strings.HasPrefix(entry, "TF_WORKSPACE=") })
}
