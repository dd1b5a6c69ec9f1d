package config

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tftrace/tftrace/internal/address"
	"github.com/tftrace/tftrace/internal/evidence"
	"github.com/tftrace/tftrace/internal/value"
)

// This file reads what a plan does not show of a resource. "${a.id}-old" and "${a.id}-new" are both just unknown there,
// and a digest does not say what it was made of.

// Inputs is all that some of a resource's values are made from. It may hold too much, but never too little.
type Inputs struct {
	// Text is that of the expressions, without comments and layout. It may hold secrets, so it is only to be compared.
	Text string
	// Sources are the module files and var files in which the expressions stand. All paths are absolute.
	Sources []string
	// Files are the files and directories that a function or a data source reads.
	Files []string
	// MaybeFiles are those that a string happens to name, as a function's filename or a provisioner's command does.
	MaybeFiles []string
	// Resources are the managed resources that the expressions refer to.
	Resources []address.Config
	// Unverifiable names each input that no file holds, such as a variable from the command line.
	Unverifiable []string
}

// Unseen returns the inputs of each value that is unknown until apply or write-only, of the provisioners that
// applying runs, and of what triggers a replacement.
func (r Resource) Unseen(resource *evidence.Resource) Inputs {
	w := r.newWalk()
	w.keepsText = true
	if resource.Detail != nil {
		configured := resource.Detail.Config.Or(resource.Detail.Planned)
		configured.Walk(func(at value.Path, v value.Value) bool {
			if v.Kind == value.Unknown || (len(at) == 1 && strings.HasSuffix(at.Top(), "_wo")) {
				w.argument(r, at)
			}
			return true
		})
	}
	if resource.Action != evidence.Update && r.Block.Exists() {
		w.member(r.Block, value.Attr("provisioner"))
		w.member(r.Block, value.Attr("connection"))
	}
	if resource.Action == evidence.Replace {
		w.triggers(r.Block)
	}
	return w.result()
}

// Inputs returns those of the values at the paths, and for an object that comes or goes, those that decide so.
// It leaves Text empty.
func (r Resource) Inputs(resource *evidence.Resource, paths []value.Path) Inputs {
	w := r.newWalk()
	for _, at := range paths {
		w.argument(r, at)
		if resource.Detail != nil && resource.Detail.Config.At(at).Unset() && IsMergedWithDefaults(at.Top()) {
			for _, provider := range w.providers() {
				w.member(provider, value.Attr("default_tags"))
				w.member(provider, value.Attr("default_labels"))
			}
		}
	}
	switch {
	case resource.Action == evidence.Create && resource.InState == evidence.Yes:
		// An object also vanishes when its provider is sent to another region.
		for _, provider := range w.providers() {
			w.body(provider.Parts[0].Body, provider.Scope)
		}
	case !resource.Action.Compares() && resource.Action != evidence.Read:
		w.existence(r)
	}
	return w.result()
}

// IsMergedWithDefaults knows tags_all, and Google's terraform_labels and effective_labels.
func IsMergedWithDefaults(name string) bool {
	return strings.HasSuffix(name, "_all") || strings.HasSuffix(name, "_labels")
}

func (w *inputWalk) argument(r Resource, at value.Path) {
	switch {
	case len(at) == 0:
	case !r.Block.Exists():
		w.unverifiable("a block that tftrace cannot read")
	case !w.member(r.Block, at):
		// It may have been taken out.
		w.declaredIn(r.Block)
	}
}

// triggers adds all of replace_triggered_by. The log names only the first entry that changes.
func (w *inputWalk) triggers(b Block) {
	for _, lifecycle := range b.Written("lifecycle") {
		if list := lifecycle.Body.Attributes["replace_triggered_by"]; list != nil {
			w.expression(ScopedExpr{Expr: list.Expr, Scope: b.Scope}, nil)
		}
	}
	if written, isJSON := b.Expr("lifecycle"); isJSON && w.Member(written, "replace_triggered_by").Stop != AtNothing {
		w.unverifiable("replace_triggered_by in a JSON file")
	}
}

func (w *inputWalk) declaredIn(b Block) {
	for _, part := range b.Parts {
		w.source(part.DefRange.Filename)
	}
}

// existence adds what decides whether an instance is in the configuration.
func (w *inputWalk) existence(r Resource) {
	if !r.Block.Exists() {
		for _, module := range []*Instance{w.Root, r.Module} {
			if module == nil || module.Dir == "" {
				continue
			}
			for _, name := range w.ModuleFiles(module.Dir) {
				w.source(path.Join(module.Dir, name))
			}
		}
	}
	w.repetition(r.Block)
	for module := r.Module; module != nil && module.Call.Exists(); module = module.Call.Scope.Instance {
		w.repetition(module.Call)
	}
}

func (w *inputWalk) repetition(b Block) {
	w.declaredIn(b)
	for _, name := range []string{"count", "for_each"} {
		if written, isWritten := b.Expr(name); isWritten {
			w.expression(written, nil)
		}
	}
}

var providersSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "provider", LabelNames: []string{"name"}}}}

// providers returns the root module's provider blocks.
func (w *inputWalk) providers() (found []Block) {
	for _, name := range w.ModuleFiles(w.Root.Dir) {
		if file := w.readFile(path.Join(w.Root.Dir, name)); file != nil {
			content, _, _ := file.Body.PartialContent(providersSchema)
			for _, declared := range content.Blocks {
				found = append(found, Block{Parts: []*hcl.Block{declared}, Scope: w.Root.Top})
			}
		}
	}
	return found
}

func (w *inputWalk) result() Inputs {
	w.found.Text = strings.Join(w.words, " ")
	for _, list := range []*[]string{&w.found.Sources, &w.found.Files, &w.found.MaybeFiles, &w.found.Unverifiable} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return w.found
}
