package config

import (
	"regexp"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tftrace/tftrace/internal/address"
)

// Required is what the modules of a configuration demand of their providers' versions.
type Required []requirement

type requirement struct{ source, constraint string }

// Requirements reads the root module in dir, and each module that it calls. What cannot be read demands nothing.
func Requirements(dir, dataDir string, openTofu bool) Required {
	files := loader{dir: dir, dataDir: dataDir, openTofu: openTofu}
	installed := files.installedModules()
	var required Required
	known := map[string]*moduleNeeds{}
	var visit func(prefix, moduleDir string)
	visit = func(prefix, moduleDir string) {
		if known[moduleDir] == nil {
			known[moduleDir] = files.readNeeds(moduleDir)
			required = append(required, known[moduleDir].required()...)
		}
		for _, call := range known[moduleDir].calls {
			if called, found := installed[prefix+call]; found {
				visit(prefix+call+".", called)
			}
		}
	}
	visit("", ".")
	return required
}

// majorOnly is a constraint such as "~> 5", which Terraform reads as "~> 5.0" and the library as ">= 5".
var majorOnly = regexp.MustCompile(`(~>\s*\d+)\s*(,|$)`)

// Allow reports whether a version of the provider meets every constraint.
func (r Required) Allow(provider address.Provider, release string) bool {
	offered, err := version.NewVersion(release)
	if err != nil {
		return true
	}
	return !slices.ContainsFunc(r, func(each requirement) bool {
		constraint, err := version.NewConstraint(majorOnly.ReplaceAllString(each.constraint, "$1.0$2"))
		return err == nil && provider.Named(each.source) && !constraint.Check(offered)
	})
}

// moduleNeeds is what one module's files say of providers, by their local names, and of other modules.
type moduleNeeds struct {
	declared map[string]requirement
	// inBlocks are the constraints that provider blocks hold, in the old way.
	inBlocks map[string][]string
	calls    []string
}

func (m *moduleNeeds) required() Required {
	var required Required
	add := func(name, constraint string) {
		source := m.declared[name].source
		if source == "" {
			source = "hashicorp/" + name
		}
		required = append(required, requirement{source, constraint})
	}
	for name, declared := range m.declared {
		add(name, declared.constraint)
	}
	for name, constraints := range m.inBlocks {
		for _, constraint := range constraints {
			add(name, constraint)
		}
	}
	return required
}

var (
	needsSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: "terraform"},
		{Type: "provider", LabelNames: []string{"name"}},
		{Type: "module", LabelNames: []string{"name"}},
	}}
	terraformSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "required_providers"}}}
	versionSchema   = &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "version"}}}
)

func (l loader) readNeeds(dir string) *moduleNeeds {
	needs := &moduleNeeds{declared: map[string]requirement{}, inBlocks: map[string][]string{}}
	for block := range l.blocks(dir, l.ModuleFiles(dir), needsSchema, "provider", "module") {
		switch block.Type {
		case "module":
			needs.calls = append(needs.calls, block.Labels[0])
		case "provider":
			settings, _, _ := block.Body.PartialContent(versionSchema)
			if constraint := settings.Attributes["version"]; constraint != nil {
				needs.inBlocks[block.Labels[0]] = append(needs.inBlocks[block.Labels[0]], literalText(constraint.Expr))
			}
		default:
			needs.declare(block.Body)
		}
	}
	return needs
}

// declare reads a terraform block. An entry replaces an earlier one, as in an override file.
func (m *moduleNeeds) declare(terraform hcl.Body) {
	content, _, _ := terraform.PartialContent(terraformSchema)
	for _, block := range content.Blocks {
		entries, _ := block.Body.JustAttributes()
		for name, entry := range entries {
			// An entry is a constraint alone, or an object.
			declared := requirement{constraint: literalText(entry.Expr)}
			pairs, _ := hcl.ExprMap(entry.Expr)
			for _, pair := range pairs {
				switch literalText(pair.Key) {
				case "source":
					declared.source = literalText(pair.Value)
				case "version":
					declared.constraint = literalText(pair.Value)
				}
			}
			m.declared[name] = declared
		}
	}
}

func literalText(expression hcl.Expression) string {
	literal, problems := expression.Value(nil)
	if problems.HasErrors() || literal.IsNull() || !literal.IsKnown() || literal.Type() != cty.String {
		return ""
	}
	return literal.AsString()
}
