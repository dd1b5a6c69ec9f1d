package uses

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/internal/config"
	"github.com/tftrace/tftrace/internal/fspath"
)

// This file follows patches through a Terragrunt unit's files, and finds the other units that read a file.

// inputs returns the changes of all that a Terragrunt file, with its includes, passes to the root module.
func (t *tracer) inputs(in *config.Instance) changes {
	return t.once(in, "inputs", func() (found changes) {
		for _, inputs := range in.Inputs() {
			found = append(found, t.expr(inputs.Expr, &scope{Instance: inputs.Scope.Instance})...)
		}
		return found
	})
}

// terragruntFile returns the changes of a file as another one refers to it.
func (t *tracer) terragruntFile(in *config.Instance) changes {
	if in.Broken() {
		// It may be any file but the unit's own.
		var found changes
		for file := range t.spans {
			if config.IsTerragruntFile(file) && file != t.realPath(t.tree.Unit.Own.Terragrunt.Path) {
				found = append(found, t.written(file, func(Span) bool { return true })...)
			}
		}
		return found.result().referenced()
	}
	found := t.inputs(in).under("inputs")
	for _, name := range in.LocalNames() {
		local := t.once(in, "local."+name, func() changes { return t.expr(in.Local(name), &scope{Instance: in}) })
		found = append(found, local.under(name).under("locals")...)
	}
	return found
}

// unit notes what a patch changes in Terragrunt's own settings, such as a backend's key or a generated provider.
func (t *tracer) unit() {
	if t.tree.Unit == nil {
		return
	}
	for _, in := range t.tree.Unit.Files() {
		top, body := &scope{Instance: in}, in.Terragrunt.Body
		for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
			if setting := body.Attributes[name]; name != "inputs" {
				t.noting(Use{Name: name, Meta: true})(nil, setting.SrcRange, t.expr(setting.Expr, top).whole())
			}
		}
		for _, block := range body.Blocks {
			if name := strings.Join(append([]string{block.Type}, block.Labels...), "."); name != "locals" {
				t.body(block.Body, nil, top, anyName, t.noting(Use{Name: name, Meta: true}))
			}
		}
	}
}

// included follows a reference such as include.root.locals.env. No patch changes a dependency's outputs before it
// is applied.
func (t *tracer) included(traversal hcl.Traversal, s *scope) changes {
	in, rest := s.Included(traversal)
	if in == nil {
		return nil
	}
	return traverse(t.terragruntFile(in), rest)
}

// OtherUnit names a Terragrunt unit, other than the planned one, that may read the file of any of the spans.
// It returns "" if there is none. Find must have seen the spans.
func (p *Project) OtherUnit(spans []Span) string {
	planned := p.roots[0]
	for _, dir := range p.units {
		if dir == planned.dir {
			continue
		}
		if p.opened[dir] == nil {
			p.opened[dir] = newRoot(config.OpenUnit(dir, p.env))
		}
		if slices.ContainsFunc(spans, func(span Span) bool { return p.unitReads(p.opened[dir], span.File) }) {
			return p.display(p.opened[dir], ".")
		}
	}
	return ""
}

// unitReads takes a path that starts at the planned unit. What another unit names in a way that cannot be followed may
// be any file, but one in the planned unit's own directory.
func (p *Project) unitReads(unit *root, planned string) bool {
	file := p.roots[0].realPath(planned)
	mayBeShared := filepath.Dir(file) != p.roots[0].dir || p.roots[0].tree.Unit == nil ||
		fspath.IsWithin(unit.dir, p.roots[0].dir)
	modules := slices.Concat(p.loadedBy(unit.realPath(unit.tree.Root.Dir)), p.loadedBy(unit.dir))
	switch {
	case slices.Contains(p.linkedFrom(modules), file):
		return true
	case config.IsTerragruntFile(file):
		return slices.ContainsFunc(unit.tree.Unit.Files(), func(in *config.Instance) bool {
			return unit.realPath(in.Terragrunt.Path) == file || (in.Broken() && mayBeShared)
		})
	case config.IsVarFile(file):
		return mayBeShared && (p.roots[0].tree.Unit != nil || slices.Contains(modules, filepath.Dir(file)))
	default:
		return slices.Contains(modules, filepath.Dir(file)) || (unit.tree.Unit.HasUnknownSource && mayBeShared)
	}
}
